/* SPDX-License-Identifier: MIT */

#include "ring.h"

#define ADD      0x00
#define SUBTRACT 0xff

static PQKEM_NOINLINE void _combine(uint8_t to[HALF + 1], const uint8_t from[HALF + 1],
                                    uint8_t mask)
{
    ring_add_half(to, from, mask);
    to[HALF] += (from[HALF] ^ mask) - mask;
}

void pqkem_ring_add(ring_t *ring)
{
    ring_add_half(ring->sum.low, ring->b, ADD);
    ring_add_half(ring->sum.high, ring->b + HALF, ADD);
}

/*
 * Since L^2 = L + 1, Karatsuba's three products give
 *
 *     a * b = a1 b1 L^2 + a0 b0 L - (a0 - a1) (b0 - b1).
 *
 * No product is shifted: the sum is divided by L^2, and then multiplied by L twice. Multiplying
 * by L takes the halves (x, y) to (y, x + y), which is one addition and a change of names. That is
 * exact even if a top byte wraps on the way, and each call adds less than 5 L to a half.
 */
void pqkem_ring_multiply_add(ring_t *ring)
{
    uint8_t *low = ring->sum.low;
    uint8_t *high = ring->sum.high;
    uint8_t *a = ring->a;
    uint8_t *b = ring->b;

    _combine(high, low, SUBTRACT);
    _combine(low, high, SUBTRACT);
    pqkem_ring_add_product(ring, low, high, a + HALF, b + HALF, ADD);
    _combine(low, high, ADD);
    pqkem_ring_add_product(ring, high, low, a, b, ADD);
    _combine(high, low, ADD);

    uint8_t a_sign = pqkem_vector_distance(a, a, a + HALF, TRIPLES(HALF));
    uint8_t b_sign = pqkem_vector_distance(b, b, b + HALF, TRIPLES(HALF));
    pqkem_ring_add_product(ring, low, high, a, b, ~(a_sign ^ b_sign));
    pqkem_vector_add(a, a + HALF, a, TRIPLES(HALF), a_sign);
}

/* Adds `count` times L + 1, which is what L^2 is worth, and returns the overflow. */
static int8_t _fold(uint8_t x[ELEMENT_BYTES], int8_t count)
{
    int8_t middle = pqkem_vector_carry(x, TRIPLES(HALF), count);

    return pqkem_vector_carry(x + HALF, TRIPLES(HALF), middle + count);
}

void pqkem_ring_reduce(ring_t *ring)
{
    uint8_t *x = ring->b;

    memcpy(x, ring->sum.low, HALF);
    memcpy(x + HALF, ring->sum.high, HALF);
    int8_t excess =
        ring->sum.high[HALF] + pqkem_vector_carry(x + HALF, TRIPLES(HALF), ring->sum.low[HALF]);

    /* After an overflow x is near 0 or near L^2, so a second fold has none. */
    _fold(x, _fold(x, excess));
    /* x + L + 1 overflows just if x >= N, and is then x - N. If it does not, that is undone. */
    _fold(x, _fold(x, 1) - 1);
}

void pqkem_ring_from_digits(uint8_t element[ELEMENT_BYTES])
{
    /* Writing never catches up with reading. */
    _fold(element, pqkem_vector_pack(element, element + ELEMENT_BYTES - DIGITS, DIGITS / 4));
}
