/* SPDX-License-Identifier: MIT */

#pragma once

/* Keeps format strings in flash, as RIOT does on AVR. The format must be a literal. */

#include_next <stdio.h>

#include <avr/pgmspace.h>

/* `sizeof` keeps the compiler's check of the arguments, and generates no code. */
#define printf(format, ...) \
  ((void)sizeof((printf)(format, ##__VA_ARGS__)), printf_P(PSTR(format), ##__VA_ARGS__))
#define snprintf(out, size, format, ...)                       \
  ((void)sizeof((snprintf)(out, size, format, ##__VA_ARGS__)), \
   snprintf_P(out, size, PSTR(format), ##__VA_ARGS__))
