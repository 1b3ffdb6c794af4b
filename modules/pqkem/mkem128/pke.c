/* SPDX-License-Identifier: MIT */

#include "pke.h"

#define NOISE_BYTES (MKEM_N / 4) /* of one polynomial */

/* Keys and the matrix are read in blocks, from wherever they lie. */
#define ENCRYPT_GROUPS 4
#define DECRYPT_GROUPS 2

static const uint8_t PQKEM_ROM(mkem_matrix)[MKEM_RANK * MKEM_VECTOR_BYTES] = {
#include "matrix.inc"
};

#define MATRIX PQKEM_KEY_IN(PQKEM_FLASH, (uintptr_t)mkem_matrix, sizeof(mkem_matrix))

void pqkem_mkem_hash(mkem_t *w, const uint8_t *in, size_t len)
{
    pqkem_sponge_start(mkem_sponge(w), PQKEM_RATE_SHAKE256);
    pqkem_sponge_absorb(mkem_sponge(w), in, len);
}

void pqkem_mkem_squeeze(mkem_t *w, uint8_t domain, uint8_t columns, uint8_t *out, size_t len)
{
    pqkem_sponge_absorb_byte(mkem_sponge(w), domain);
    pqkem_sponge_absorb_byte(mkem_sponge(w), columns);
    pqkem_sponge_finish(mkem_sponge(w), PQKEM_PAD_SHAKE);
    pqkem_sponge_squeeze(mkem_sponge(w), out, len);
}

/* With all noise on the tape, the hash's memory is free for the polynomial. */
static uint16_t *_poly(mkem_t *w)
{
#ifdef PQKEM_KECCAK_FIXED
    (void)w;
    return (uint16_t *)pqkem_keccak_fast_memory;
#else
    return w->encrypt.shared.poly;
#endif
}

/* poly = NTT(the tape's polynomial `index` + 128 times a column of the message, if any) */
static void _transform(mkem_t *w, uint8_t index, const uint8_t *message)
{
    uint16_t *poly = _poly(w);

    pqkem_mkem_noise(poly, &w->encrypt.tape[index * NOISE_BYTES]);
    for (uint8_t i = 0; message && i < MKEM_COLUMN_BYTES; i++) {
        uint8_t bits = message[i];
        for (uint8_t bit = 0; bit < 8; bit++, bits >>= 1) {
            *poly++ += (uint8_t)(bits << 7);
        }
    }
    pqkem_mkem_ntt(_poly(w));
}

/* Groups from `group` on, of the polynomial at `offset` in a key. They are only ever read. */
static inline __attribute__((always_inline)) mkem_packed_t _view(const pqkem_key_t *key,
                                                                 size_t offset, uint8_t group,
                                                                 uint8_t groups, uint8_t *low,
                                                                 uint8_t *signs)
{
    return (mkem_packed_t){
        (uint8_t *)pqkem_key_view(key, offset + 8 * group, low, 8 * groups),
        (uint8_t *)pqkem_key_view(key, offset + MKEM_N + group, signs, groups),
    };
}

/* sum += poly times the polynomial at `offset` in a key */
static void _multiply_add(mkem_t *w, uint8_t *sum, const pqkem_key_t *key, size_t offset,
                          uint8_t keep)
{
    uint8_t *block = w->encrypt.block;

    for (uint8_t group = 0; group < MKEM_N / 8; group += ENCRYPT_GROUPS) {
        const mkem_packed_t to = { sum + 8 * group, sum + MKEM_N + group };
        mkem_packed_t a =
            _view(key, offset, group, ENCRYPT_GROUPS, block, block + 8 * ENCRYPT_GROUPS);
        pqkem_mkem_multiply_add(&to, &a, _poly(w) + 8 * group, ENCRYPT_GROUPS, keep);
    }
}

/*
 * Rows `first` to `end` of the matrix, or of its transpose, times the tape's first vector, plus its
 * second. As in the paper's Algorithm 7, each element is transformed once and serves all rows.
 */
static void _matrix_rows(mkem_t *w, uint8_t *out, uint8_t first, uint8_t end, bool transposed)
{
    const pqkem_key_t *matrix = MATRIX;

    for (uint8_t row = first; row < end; row++) {
        _transform(w, MKEM_RANK + row, NULL);
        pqkem_mkem_add(out + (row - first) * MKEM_PACKED, _poly(w), 0);
    }
    for (uint8_t i = 0; i < MKEM_RANK; i++) {
        _transform(w, i, NULL);
        for (uint8_t row = first; row < end; row++) {
            size_t entry = transposed ? MKEM_RANK * i + row : MKEM_RANK * row + i;
            _multiply_add(w, out + (row - first) * MKEM_PACKED, matrix, entry * MKEM_PACKED,
                          MKEM_KEEP);
        }
    }
}

void pqkem_mkem_expand(mkem_t *w, uint8_t columns, uint8_t *s, uint8_t *t, const pqkem_key_t *seed)
{
    for (uint8_t column = 0; column < columns; column++) {
        pqkem_mkem_hash(w, pqkem_key_view(seed, 0, w->encrypt.block, MKEM_SEED_BYTES),
                        MKEM_SEED_BYTES);
        pqkem_sponge_absorb_byte(mkem_sponge(w), column);
        pqkem_mkem_squeeze(w, MKEM_KEY_NOISE, columns, w->encrypt.tape,
                           2 * MKEM_RANK * NOISE_BYTES);
        for (uint8_t i = 0; s && i < MKEM_RANK; i++, s += MKEM_PACKED) {
            _transform(w, i, NULL);
            pqkem_mkem_add(s, _poly(w), 0);
        }
        if (t) {
            _matrix_rows(w, t + column * MKEM_VECTOR_BYTES, 0, MKEM_RANK, false);
        }
    }
}

void pqkem_mkem_draw_noise(mkem_t *w, uint8_t columns, const uint8_t seed[MKEM_SEED_BYTES])
{
    pqkem_mkem_hash(w, seed, MKEM_SEED_BYTES);
    pqkem_mkem_squeeze(w, MKEM_NOISE, columns, w->encrypt.tape,
                       (2 * MKEM_RANK + columns) * NOISE_BYTES);
}

void pqkem_mkem_encrypt(mkem_t *w, uint8_t columns, pqkem_sink_t *sink, uint8_t *packed,
                        const uint8_t *message, const pqkem_key_t *key, size_t offset)
{
    /*
     * V comes first, from its end. Where the ciphertext overwrites a key of two columns, V's second
     * polynomial lies on element 1 of that column, so its sum starts there.
     */
    for (uint8_t column = columns; column--;) {
        size_t at = MKEM_VECTOR_BYTES + column * MKEM_PACKED;
        uint8_t *v = sink->out ? sink->out + at : packed;
        for (uint8_t step = 0; step < MKEM_RANK; step++) {
            uint8_t i = step < 2 ? 1 - step : step;
            _transform(w, i, NULL);
            _multiply_add(w, v, key, offset + (MKEM_RANK * column + i) * MKEM_PACKED,
                          step ? MKEM_KEEP : 0);
        }
        _transform(w, 2 * MKEM_RANK + column, message + column * MKEM_COLUMN_BYTES);
        pqkem_mkem_add(v, _poly(w), MKEM_KEEP);
        if (!sink->out) {
            pqkem_sink_put(sink, at, v, MKEM_PACKED);
        }
    }
    if (sink->out) {
        _matrix_rows(w, sink->out, 0, MKEM_RANK, true);
        return;
    }
    for (uint8_t row = 0; row < MKEM_RANK; row++) {
        _matrix_rows(w, packed, row, row + 1, true);
        pqkem_sink_put(sink, row * MKEM_PACKED, packed, MKEM_PACKED);
    }
}

/*
 * The polynomial holds -128 times the noisy message, and 2 undoes that. A bit is 1 for the values
 * 65 to 192: those that are 128 to 255 once 63 is added.
 */
static PQKEM_NOINLINE void _decode(uint8_t *message, const uint16_t *poly)
{
    for (uint8_t i = 0; i < MKEM_COLUMN_BYTES; i++) {
        uint8_t bits = 0;
        for (uint8_t bit = 0; bit < 8; bit++) {
            uint16_t x = *poly++ + 64 * MKEM_Q;
            x = 2 * ((x & 0xff) - (x >> 8)) + 2 * MKEM_Q + 63;
            /* a negative result stands for 257 more, whose low byte is one more */
            x = (x & 0xff) - (x >> 8);
            bits = bits >> 1 | ((uint8_t)(x + (x >> 15)) & 0x80);
        }
        message[i] = bits;
    }
}

/* A block at a time: the polynomial holds U's part meanwhile, and the message S's. */
void pqkem_mkem_decrypt(mkem_t *w, uint8_t columns, uint8_t *message, const uint8_t *ct,
                        const pqkem_key_t *sk)
{
    const mkem_packed_t sum = { w->decrypt.block, w->decrypt.block + 8 * DECRYPT_GROUPS };
    uint8_t signs[DECRYPT_GROUPS];

    for (uint8_t column = 0; column < columns; column++, message += MKEM_COLUMN_BYTES) {
        const uint8_t *v = ct + MKEM_VECTOR_BYTES + column * MKEM_PACKED;
        for (uint8_t group = 0; group < MKEM_N / 8; group += DECRYPT_GROUPS) {
            uint16_t *x = w->decrypt.poly + 8 * group;
            memcpy(sum.low, v + 8 * group, 8 * DECRYPT_GROUPS);
            memcpy(sum.signs, v + MKEM_N + group, DECRYPT_GROUPS);
            for (size_t at = 0; at < MKEM_VECTOR_BYTES; at += MKEM_PACKED) {
                mkem_packed_t s = _view(sk, column * MKEM_VECTOR_BYTES + at, group, DECRYPT_GROUPS,
                                        message, signs);
                pqkem_mkem_unpack_negated(x, ct + at + 8 * group, ct + at + MKEM_N + group,
                                          DECRYPT_GROUPS);
                pqkem_mkem_multiply_add(&sum, &s, x, DECRYPT_GROUPS, MKEM_KEEP);
            }
            pqkem_mkem_unpack_negated(x, sum.low, sum.signs, DECRYPT_GROUPS);
        }
        pqkem_mkem_inverse_ntt(w->decrypt.poly);
        _decode(message, w->decrypt.poly);
    }
    pqkem_wipe(signs, sizeof(signs));
}
