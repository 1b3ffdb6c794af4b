/* SPDX-License-Identifier: MIT */

#pragma once

/*
 * Long little-endian numbers, in constant time: vector.c in portable C, or avr/vector.S. A length
 * is a number of triples of bytes, and a mask is 0 or 0xff. Results may overwrite operands.
 */

#include <stdint.h>

#define TRIPLES(bytes) ((uint8_t)((bytes) / 3u))

/* out = a + b, or a - b under the mask. Returns the signed overflow. */
int8_t pqkem_vector_add(uint8_t *out, const uint8_t *a, const uint8_t *b, uint8_t triples,
                        uint8_t mask);

/* out = |a - b|. Returns the mask for a < b. */
uint8_t pqkem_vector_distance(uint8_t *out, const uint8_t *a, const uint8_t *b, uint8_t triples);

/* x += value. Returns the signed overflow. */
int8_t pqkem_vector_carry(uint8_t *x, uint8_t triples, int8_t value);

/* Packs small signed digits, ten bits apart: each four give five bytes. Returns the signed
 * overflow. */
int8_t pqkem_vector_pack(uint8_t *out, const uint8_t *digits, uint8_t fours);

#define DIGIT_BYTES  5
#define COLUMN_BYTES (2 * DIGIT_BYTES + 1)

/* column = (column >> 40) + x[0] y[0] + x[1] y[-1] + ..., over `count` (up to 39) 40-bit digits. */
void pqkem_vector_column(uint8_t column[COLUMN_BYTES], const uint8_t *x, const uint8_t *y,
                         uint8_t count);

/* AVR only; len is a multiple of 3. x[0, len + 3) = x[0, len) + y[0, len) times the three bytes of
 * `small`. */
void pqkem_vector_multiply_add(uint8_t *x, const uint8_t *y, const uint8_t small[3], uint8_t len);
