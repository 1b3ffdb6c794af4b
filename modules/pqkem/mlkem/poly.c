/* SPDX-License-Identifier: MIT */

/* Portable arithmetic. Coefficients stay below q; no branch, index or division sees a secret. */

#include <string.h>

#include "poly.h"

#define Q MLKEM_Q

/* 128^-1 mod q */
#define INVERSE_OF_128 3303

/* 17^BitRev7(i) mod q */
static const uint16_t _zetas[128] = {
#include "zetas.inc"
};

/* For x < 2q. If x - q is negative its top bit is set, and a product, not a mask, adds q back:
 * compilers turn masks into branches. */
static inline uint16_t _subtract_q(uint16_t x)
{
    x -= Q;
    return x + (uint16_t)(x >> 15) * Q;
}

/* For x < 2^25. The quotient is estimated with floor(2^27 / q), and is at most one too small. */
static inline uint16_t _reduce(uint32_t x)
{
    uint32_t quotient = ((x >> 9) * 40317) >> 18;

    return _subtract_q(x - quotient * Q);
}

static inline uint16_t _multiply(uint16_t a, uint16_t b)
{
    return _reduce((uint32_t)a * b);
}

static inline void _unpack_pair(uint16_t out[2], const uint8_t in[3])
{
    out[0] = in[0] | (uint16_t)(in[1] & 0x0f) << 8;
    out[1] = in[1] >> 4 | (uint16_t)in[2] << 4;
}

/* A little-endian stream of bits, in either direction. */
typedef struct {
    uint32_t bits;
    uint8_t count;
} window_t;

static inline uint16_t _take(window_t *window, const uint8_t **in, uint8_t bits)
{
    for (; window->count < bits; window->count += 8) {
        window->bits |= (uint32_t) * (*in)++ << window->count;
    }
    uint16_t value = window->bits & ((1u << bits) - 1);
    window->bits >>= bits;
    window->count -= bits;
    return value;
}

static inline void _put(window_t *window, uint8_t **out, uint16_t value, uint8_t bits)
{
    window->bits |= (uint32_t)value << window->count;
    for (window->count += bits; window->count >= 8; window->count -= 8) {
        *(*out)++ = window->bits;
        window->bits >>= 8;
    }
}

void pqkem_mlkem_zero(uint16_t poly[MLKEM_N])
{
    memset(poly, 0, MLKEM_N * sizeof(*poly));
}

void pqkem_mlkem_reduce(uint16_t poly[MLKEM_N])
{
    (void)poly;
}

void pqkem_mlkem_ntt(uint16_t poly[MLKEM_N])
{
    const uint16_t *zeta = &_zetas[1];

    for (unsigned len = 128; len >= 2; len /= 2) {
        for (uint16_t *a = poly; a < poly + MLKEM_N; a += 2 * len, zeta++) {
            for (unsigned j = 0; j < len; j++) {
                uint16_t t = _multiply(*zeta, a[j + len]);
                a[j + len] = _subtract_q(a[j] + Q - t);
                a[j] = _subtract_q(a[j] + t);
            }
        }
    }
}

void pqkem_mlkem_inverse_ntt(uint16_t poly[MLKEM_N])
{
    const uint16_t *zeta = &_zetas[127];

    for (unsigned len = 2; len <= 128; len *= 2) {
        for (uint16_t *a = poly; a < poly + MLKEM_N; a += 2 * len, zeta--) {
            for (unsigned j = 0; j < len; j++) {
                uint16_t t = a[j];
                a[j] = _subtract_q(t + a[j + len]);
                a[j + len] = _multiply(*zeta, a[j + len] + Q - t);
            }
        }
    }
    for (unsigned i = 0; i < MLKEM_N; i++) {
        poly[i] = _multiply(poly[i], INVERSE_OF_128);
    }
}

void pqkem_mlkem_pack(uint8_t out[MLKEM_PACKED_POLY], const uint16_t poly[MLKEM_N], uint8_t form)
{
    window_t window = { 0, 0 };

    for (unsigned i = 0; i < MLKEM_N; i++) {
        _put(&window, &out, form == MLKEM_NEGATIVE_FACTOR ? _subtract_q(Q - poly[i]) : poly[i], 12);
    }
}

void pqkem_mlkem_multiply_add(uint16_t *block, const uint16_t *a, const uint8_t *factor,
                              uint8_t index)
{
    for (unsigned pair = 0; pair < MLKEM_BLOCK / 2; pair++, block += 2, a += 2, factor += 3) {
        uint16_t zeta = _zetas[64 + index * (MLKEM_BLOCK / 4) + pair / 2];
        uint16_t b[2];
        _unpack_pair(b, factor);
        uint16_t wrapped = _multiply(b[1], pair % 2 ? Q - zeta : zeta);
        block[0] = _reduce(block[0] + (uint32_t)a[0] * b[0] + (uint32_t)a[1] * wrapped);
        block[1] = _reduce(block[1] + (uint32_t)a[0] * b[1] + (uint32_t)a[1] * b[0]);
    }
}

void pqkem_mlkem_add_noise(uint16_t *block, const uint8_t *in, uint8_t eta)
{
    window_t window = { 0, 0 };

    for (unsigned i = 0; i < MLKEM_BLOCK; i++) {
        /* a number below 8 has x - x/2 - x/4 one bits */
        uint16_t plus = _take(&window, &in, eta);
        uint16_t minus = _take(&window, &in, eta);
        plus -= (plus >> 1) + (plus >> 2);
        minus -= (minus >> 1) + (minus >> 2);
        block[i] = _subtract_q(_subtract_q(block[i] + plus) + Q - minus);
    }
}

void pqkem_mlkem_add_decompressed(uint16_t *block, const uint8_t *in, uint8_t bits)
{
    window_t window = { 0, 0 };

    for (unsigned i = 0; i < MLKEM_BLOCK; i++) {
        uint32_t scaled = (uint32_t)_take(&window, &in, bits) * Q + (1u << (bits - 1));
        block[i] = _subtract_q(block[i] + (scaled >> bits));
    }
}

void pqkem_mlkem_compress(uint8_t *out, const uint16_t *block, uint8_t bits)
{
    window_t window = { 0, 0 };

    for (unsigned i = 0; i < MLKEM_BLOCK; i++) {
        /* round(x 2^bits / q), with the remainder taken off so that q's inverse mod 2^16 divides */
        uint32_t scaled = ((uint32_t)block[i] << bits) + Q / 2;
        uint16_t quotient = (scaled - _reduce(scaled)) * 62209u;
        _put(&window, &out, quotient & ((1u << bits) - 1), bits);
    }
}

bool pqkem_mlkem_unpack(uint16_t *block, const uint8_t *in)
{
    uint16_t below = 0xffff;

    for (unsigned i = 0; i < MLKEM_BLOCK; i += 2, in += 3) {
        _unpack_pair(&block[i], in);
        below &= (uint16_t)(block[i] - Q) & (uint16_t)(block[i + 1] - Q);
    }
    return below >> 15;
}

uint8_t pqkem_mlkem_sample(uint16_t *out, const uint8_t in[MLKEM_SAMPLE_BYTES])
{
    uint8_t count = 0;

    for (unsigned i = 0; i < MLKEM_SAMPLE_BYTES; i += 3) {
        uint16_t pair[2];
        _unpack_pair(pair, &in[i]);
        for (unsigned j = 0; j < 2; j++) {
            out[count] = pair[j];
            count += pair[j] < Q;
        }
    }
    return count;
}
