/* SPDX-License-Identifier: MIT */

#pragma once

/* avr-libc declares these functions in string.h. */

#include <string.h>
