/* SPDX-License-Identifier: MIT */

#pragma once

/* Hex constants for tests. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint8_t hex_byte(const char *hex)
{
    uint8_t byte = 0;

    for (unsigned i = 0; i < 2; i++) {
        byte = byte << 4 | (hex[i] <= '9' ? hex[i] - '0' : hex[i] - 'a' + 10);
    }
    return byte;
}

/* Returns the number of bytes. */
static inline size_t hex_decode(uint8_t *out, const char *hex)
{
    size_t len = strlen(hex) / 2;

    for (size_t i = 0; i < len; i++) {
        out[i] = hex_byte(&hex[2 * i]);
    }
    return len;
}

static inline bool hex_equals(const uint8_t *bytes, const char *hex)
{
    for (; *hex; hex += 2) {
        if (*bytes++ != hex_byte(hex)) {
            return false;
        }
    }
    return true;
}
