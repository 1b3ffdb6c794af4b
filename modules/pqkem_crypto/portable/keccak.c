/* SPDX-License-Identifier: MIT */

/* Keccak-f[1600] in portable C, after section 3 of FIPS 202. */

#include "pqkem/keccak.h"
#include "pqkem/util.h"

#define ROUNDS 24

/* Unrolled, every index below is a constant. GCC learnt the pragma in version 8. */
#if (__GNUC__ >= 8 || defined(__clang__)) && !defined(__OPTIMIZE_SIZE__)
#  define UNROLL _Pragma("GCC unroll 7")
#else
#  define UNROLL
#endif

/* The rotation of lane (x, y), at x + 5y */
static const uint8_t _rho[PQKEM_KECCAK_LANES] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

static inline uint64_t _rotate(uint64_t lane, unsigned bits)
{
    return lane << bits | lane >> (-bits & 63);
}

/* Algorithm 5's shift register gives the next round constant, seven bits at a time. */
static inline uint64_t _next_round_constant(uint8_t *lfsr)
{
    uint64_t constant = 0;

    UNROLL
    for (unsigned j = 0; j < 7; j++) {
        constant |= (uint64_t)(*lfsr & 1) << ((1u << j) - 1);
        *lfsr = (uint8_t)(*lfsr << 1) ^ (*lfsr >> 7) * 0x71;
    }
    return constant;
}

static inline void _round(uint64_t *restrict out, const uint64_t *restrict in, uint64_t constant)
{
    uint64_t parity[5];
    uint64_t theta[5];

    UNROLL
    for (unsigned x = 0; x < 5; x++) {
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    }
    UNROLL
    for (unsigned x = 0; x < 5; x++) {
        theta[x] = parity[(x + 4) % 5] ^ _rotate(parity[(x + 1) % 5], 1);
    }
    UNROLL
    for (unsigned y = 0; y < 5; y++) {
        uint64_t row[5];
        UNROLL
        for (unsigned x = 0; x < 5; x++) {
            /* pi brings lane (x + 3y, x) to (x, y) */
            unsigned column = (x + 3 * y) % 5;
            row[x] = _rotate(in[column + 5 * x] ^ theta[column], _rho[column + 5 * x]);
        }
        UNROLL
        for (unsigned x = 0; x < 5; x++) {
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
        }
    }
    out[0] ^= constant;
}

void pqkem_keccak_permute(pqkem_keccak_t *state)
{
    uint64_t other[PQKEM_KECCAK_LANES];
    uint8_t lfsr = 1;

    for (unsigned round = 0; round < ROUNDS; round += 2) {
        _round(other, state->lanes, _next_round_constant(&lfsr));
        _round(state->lanes, other, _next_round_constant(&lfsr));
    }
    pqkem_wipe(other, sizeof(other));
}
