/* SPDX-License-Identifier: MIT */

#include <stdio.h>
#include <stdlib.h>

#include "port.h"

uint8_t *port_open(size_t *size)
{
    static uint64_t memory[0xf000 / sizeof(uint64_t)];

    *size = sizeof(memory);
    return (uint8_t *)memory;
}

void port_read(void *out, size_t len)
{
    if (fread(out, 1, len, stdin) != len) {
        exit(0);
    }
}

void port_write(const void *in, size_t len)
{
    fwrite(in, 1, len, stdout);
    fflush(stdout);
}
