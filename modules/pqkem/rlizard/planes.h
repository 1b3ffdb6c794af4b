/* SPDX-License-Identifier: MIT */

#pragma once

/* Between public keys and the planes of sparse.h. */

#include "../family.h"
#include "sparse.h"

/*
 * A key is a and then b. In the submission's form a coefficient is the top ten bits of a big-endian
 * word. In the packed form a polynomial is its 1024 top bytes, and then its low bits, four to a
 * byte.
 */
static inline size_t rlizard_poly_bytes(const rlizard_t *w)
{
    return w->packed ? RLIZARD_N + RLIZARD_N / 4 : 2 * RLIZARD_N;
}

/* Coefficient k of a key's polynomial += value, modulo 1024. */
void pqkem_rlizard_add(const rlizard_t *w, uint8_t *poly, uint16_t k, uint16_t value);

/* Fills the plane with the top eight bits of the polynomial at `offset`, and keeps the others. */
void pqkem_rlizard_load_high(rlizard_t *w, const pqkem_key_t *key, size_t offset);

/* Fills it with those others. */
void pqkem_rlizard_load_low(rlizard_t *w);

/* Fills it with a polynomial modulo 256. */
void pqkem_rlizard_load_bytes(rlizard_t *w, const uint8_t bytes[RLIZARD_N]);
