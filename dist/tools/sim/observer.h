/* SPDX-License-Identifier: MIT */

#pragma once

/* Measurements of running firmware, which it cannot notice: stacks, calls and a profile. */

#include "node.h"

void observer_attach(node_t *node);

/*
 * Watches a function. A call that returns with a callee-saved register changed, or r1 not zero, is
 * a fault. With `report`, each call gives a "call" event with its cycles, its stack and a hash of
 * the addresses that it executed.
 */
void observer_watch(node_t *node, const char *function, bool report);

/* Counts cycles by function. */
void observer_profile(node_t *node);

void observer_before(node_t *node);
void observer_after(node_t *node, uint16_t opcode, unsigned cycles);

/* Reports the totals, and prints them if `observer_verbose` is set. */
void observer_finish(node_t *node);

extern bool observer_verbose;
