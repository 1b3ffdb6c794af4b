/* SPDX-License-Identifier: MIT */

#pragma once

/*
 * Arithmetic in Z_257[X] / (X^128 + 1): poly.c in portable C, or avr/ in assembly.
 *
 * An unpacked coefficient is any 16-bit number of its class, within the bounds given below. A
 * packed one is in two's complement from -128 to 128: a polynomial is 128 low bytes, and then 16
 * bytes of signs. Since 256 = -1, its value is its low byte plus its sign, whatever those are.
 * Packed data goes in groups of eight coefficients.
 */

#include <stdint.h>

#define MKEM_Q      257
#define MKEM_N      128
#define MKEM_PACKED 144

/* A multiple of q that keeps every number in the forward transform above 0 */
#define MKEM_BIAS (8 * MKEM_Q)

typedef struct {
    uint8_t *low;
    uint8_t *signs;
} mkem_packed_t;

/* Coefficient i becomes the value at 3^(2 BitRev7(i) + 1). The input is within 130 of the bias. */
void pqkem_mkem_ntt(uint16_t poly[MKEM_N]);

/* The inverse, times 128. The input is at most q, and the signed output from -64 q to 128 q. */
void pqkem_mkem_inverse_ntt(uint16_t poly[MKEM_N]);

/* Each coefficient = the bias + the first of its two bits of noise - the second. */
void pqkem_mkem_noise(uint16_t poly[MKEM_N], const uint8_t noise[MKEM_N / 4]);

/* x = -packed, from 1 to q. */
void pqkem_mkem_unpack_negated(uint16_t *x, const uint8_t *low, const uint8_t *signs,
                               uint8_t groups);

/* sum += a x, or without `keep` sum = a x. `a` may be where the sum is. */
void pqkem_mkem_multiply_add(const mkem_packed_t *sum, const mkem_packed_t *a, const uint16_t *x,
                             uint8_t groups, uint8_t keep);

/* sum += x, for a whole polynomial; or without `keep` sum = x. x is below 2^15. */
void pqkem_mkem_add(uint8_t sum[MKEM_PACKED], const uint16_t x[MKEM_N], uint8_t keep);

#define MKEM_KEEP 0xff
