/* SPDX-License-Identifier: MIT */

#pragma once

/* The thread flags with which the radio and the console wake the application. */

#include "thread_flags.h"

#define WAKE_RADIO   (1u << 0)
#define WAKE_CONSOLE (1u << 1)

/* Whether the radio has frames that it has already taken from the driver. */
bool pqkem_radio_has_frames(void);
