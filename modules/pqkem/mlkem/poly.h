/* SPDX-License-Identifier: MIT */

#pragma once

/*
 * Polynomial arithmetic for ML-KEM: poly.c in portable C, or avr/ in assembly.
 *
 * A coefficient is any 16-bit number in its residue class. The portable code keeps it below q; the
 * assembly lets it wander round a bias, so these sequences are the only ones allowed:
 *
 *     zero, one add, ntt, then pack or reduce
 *     zero or reduce, up to four multiply_adds, then pack or inverse_ntt
 *     inverse_ntt, up to two adds, compress
 *
 * Functions on a `block` take 32 coefficients, which always fill whole bytes.
 */

#include <stdbool.h>
#include <stdint.h>

#define MLKEM_Q            3329
#define MLKEM_N            256
#define MLKEM_BLOCK        32
#define MLKEM_BLOCKS       (MLKEM_N / MLKEM_BLOCK)
#define MLKEM_PACKED_BLOCK 48
#define MLKEM_PACKED_POLY  384

/* What one call of pqkem_mlkem_sample() reads; it divides the rate of SHAKE128. */
#define MLKEM_SAMPLE_BYTES 24

/* What pqkem_mlkem_pack() writes. */
typedef enum {
    MLKEM_PLAIN,           /* ByteEncode_12 */
    MLKEM_FACTOR,          /* the form in which pqkem_mlkem_multiply_add() takes its factor */
    MLKEM_NEGATIVE_FACTOR, /* the same, negated */
} mlkem_form_t;

void pqkem_mlkem_zero(uint16_t poly[MLKEM_N]);
void pqkem_mlkem_reduce(uint16_t poly[MLKEM_N]);
void pqkem_mlkem_ntt(uint16_t poly[MLKEM_N]);
void pqkem_mlkem_inverse_ntt(uint16_t poly[MLKEM_N]);
void pqkem_mlkem_pack(uint8_t out[MLKEM_PACKED_POLY], const uint16_t poly[MLKEM_N], uint8_t form);

/* block += a * factor in the NTT domain, for block number `index`; a is below 4096. */
void pqkem_mlkem_multiply_add(uint16_t *block, const uint16_t *a, const uint8_t *factor,
                              uint8_t index);

/* block += SamplePolyCBD of 8 * eta bytes, for eta = 2 or 3. */
void pqkem_mlkem_add_noise(uint16_t *block, const uint8_t *in, uint8_t eta);

/* block += Decompress(ByteDecode(in)) and the reverse, for bits = 1, 4, 5, 10 or 11. */
void pqkem_mlkem_add_decompressed(uint16_t *block, const uint8_t *in, uint8_t bits);
void pqkem_mlkem_compress(uint8_t *out, const uint16_t *block, uint8_t bits);

/* Unpacks 12-bit numbers, and tells in constant time whether all are below q. */
bool pqkem_mlkem_unpack(uint16_t *block, const uint8_t *in);

/* Keeps those of 16 packed numbers that are below q, and counts them. Public data only. */
uint8_t pqkem_mlkem_sample(uint16_t *out, const uint8_t in[MLKEM_SAMPLE_BYTES]);
