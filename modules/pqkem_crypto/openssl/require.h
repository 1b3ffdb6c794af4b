/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <openssl/err.h>

/* For calls that fail only when OpenSSL is broken or out of memory: going on could leak a key. */
static inline void require(bool ok)
{
    if (!ok) {
        fputs("pqkem: OpenSSL failed\n", stderr);
        ERR_print_errors_fp(stderr);
        abort();
    }
}
