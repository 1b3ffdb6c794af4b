/* SPDX-License-Identifier: MIT */

#pragma once

/* What the parts of the Linux board share. */

#include <stdbool.h>

/* Each of these ends the program with a message if it fails. */
void storage_open(const char *path);
void radio_open(const char *listen, const char *peer, bool paced);

int radio_socket(void);
