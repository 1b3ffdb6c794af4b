/* SPDX-License-Identifier: MIT */

#pragma once

/*
 * What the CCA and the ephemeral ThreeBears share. With the matrix M and noise vectors,
 *
 *     public key   z = b + M a             from the secret key
 *     ciphertext   y = b' + M^T a'         from the sender's seed,
 *                  and the top bits of c + z . a', with the message added
 *
 * Only one sum and two factors are ever in memory; noise is drawn again when it is needed again.
 */

#include "../family.h"
#include "melas.h"
#include "ring.h"

#define BEAR_SECRET_KEY_BYTES  40
#define BEAR_MATRIX_SEED_BYTES 24
#define BEAR_ROUNDED_BYTES     (MELAS_WORD_BITS / 2)

/* The hash's purposes */
enum {
    BEAR_UNIFORM,
    BEAR_KEYGEN,
    BEAR_ENCAPS,
    BEAR_REJECTION,
};

/* In place of a secret key, this names the sender: the matrix seed and `message`. */
#define BEAR_SENDER NULL

typedef pqkem_bear_work_t bear_t;

bear_t *pqkem_bear_open(void *work, uint8_t dimension, bool cca);

/* Starts cSHAKE256 on the parameters and a purpose. */
void pqkem_bear_start(bear_t *w, uint8_t purpose);

/* Starts it on a party's secret. This may use the first bytes of `buffer`. */
void pqkem_bear_start_secret(bear_t *w, const pqkem_key_t *party, uint8_t *buffer);

void pqkem_bear_squeeze(bear_t *w, uint8_t *out, size_t len);

/* The hash of a party's secret alone: the matrix seed for a key, the shared secret for a sender. */
void pqkem_bear_digest(bear_t *w, const pqkem_key_t *party, uint8_t *out, size_t len);

/* A party's noise number `index` into one of the two factors, negated under the mask. */
void pqkem_bear_noise(bear_t *w, uint8_t *factor, const pqkem_key_t *party, uint8_t index,
                      uint8_t mask);

/* z for a secret key, or y for the sender. */
void pqkem_bear_vector(bear_t *w, pqkem_sink_t *sink, const pqkem_key_t *party);

/* sum = a party's secret vector times the one at `offset` in `other` */
void pqkem_bear_inner_product(bear_t *w, const pqkem_key_t *party, const pqkem_key_t *other,
                              size_t offset);

/* sum += the sender's last noise, c */
void pqkem_bear_add_last_noise(bear_t *w);

/* The ciphertext's last part, from a message and the sum, which this destroys. */
void pqkem_bear_round(bear_t *w, pqkem_sink_t *sink, const uint8_t message[MELAS_MESSAGE_BYTES]);

/* Recovers `message` and the matrix seed, and leaves a . y in the sum. */
void pqkem_bear_decrypt(bear_t *w, const uint8_t *ct, const pqkem_key_t *sk);

int pqkem_bear_generate(uint8_t dimension, bool cca, void *work, uint8_t *pk, uint8_t *sk,
                        pqkem_coins_t *coins);

int pqkem_bear_encapsulate(uint8_t dimension, bool cca, void *work, uint8_t *ct, uint8_t *secret,
                           const pqkem_key_t *pk, pqkem_coins_t *coins);

static inline size_t bear_vector_bytes(const bear_t *w)
{
    return (size_t)w->dimension * ELEMENT_BYTES;
}
