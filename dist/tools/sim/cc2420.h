/* SPDX-License-Identifier: MIT */

#pragma once

#include "node.h"

typedef struct {
    char port;
    uint8_t bit;
} pin_t;

typedef struct {
    pin_t select, reset, regulator;
    pin_t fifo, fifop, cca, sfd;
} cc2420_wiring_t;

/* Puts a CC2420 on the node's SPI bus. */
void cc2420_attach(node_t *node, const cc2420_wiring_t *wiring);
