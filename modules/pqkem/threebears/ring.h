/* SPDX-License-Identifier: MIT */

#pragma once

/*
 * Arithmetic modulo N = L^2 - L - 1, where L = 2^1560, on full-radix numbers. An element is any
 * 390 little-endian bytes. A product is clarified: a * b stands for a b / L.
 */

#include "pqkem/threebears.h"
#include "pqkem/util.h"
#include "vector.h"

#define HALF          PQKEM_BEAR_HALF_BYTES
#define ELEMENT_BYTES (2 * HALF)
#define DIGITS        312 /* of 10 bits */

typedef pqkem_bear_ring_t ring_t;

/* sum += b */
void pqkem_ring_add(ring_t *ring);

/* sum += a * b, up to 25 times. It destroys b, and on AVR may need the Keccak state to be open. */
void pqkem_ring_multiply_add(ring_t *ring);

/* b = sum, from 0 to N - 1 */
void pqkem_ring_reduce(ring_t *ring);

/* Turns DIGITS small signed digits, which end the element's bytes, into the element. */
void pqkem_ring_from_digits(uint8_t element[ELEMENT_BYTES]);

/*
 * low + high L += x y for two halves, or -= under the mask. product_scanning.c needs no memory for
 * it; avr/product_karatsuba.c is twice as fast.
 */
void pqkem_ring_add_product(ring_t *ring, uint8_t low[HALF + 1], uint8_t high[HALF + 1],
                            const uint8_t x[HALF], const uint8_t y[HALF], uint8_t mask);

/* A signed half plus or minus an unsigned one. */
static inline void ring_add_half(uint8_t to[HALF + 1], const uint8_t from[HALF], uint8_t mask)
{
    to[HALF] += pqkem_vector_add(to, to, from, TRIPLES(HALF), mask);
}
