/* SPDX-License-Identifier: MIT */

/*
 * Module-KEM-128's CPA form (the paper's Algorithms 1 to 3). The variant is the number of columns.
 * The shared secret is the message, padded with zeros. The coins are the message and a seed.
 */

#include "pke.h"

int pqkem_mkem_cpa_keygen(uint8_t variant, void *work, uint8_t *pk, uint8_t *sk, bool as_seed,
                          pqkem_coins_t *coins)
{
    mkem_t *w = work;
    int res = pqkem_draw_last(coins, w->encrypt.tape, MKEM_SEED_BYTES);

    if (res == 0) {
        /* The seed waits at the end of the public key, which is written after its last use. */
        uint8_t *seed = pk + variant * MKEM_VECTOR_BYTES - MKEM_SEED_BYTES;
        memcpy(seed, w->encrypt.tape, MKEM_SEED_BYTES);
        if (as_seed) {
            memcpy(sk, seed, MKEM_SEED_BYTES);
        }
        pqkem_sponge_open(mkem_sponge(w));
        pqkem_mkem_expand(w, variant, as_seed ? NULL : sk, pk, PQKEM_KEY_AT(seed, MKEM_SEED_BYTES));
        pqkem_sponge_close(mkem_sponge(w));
    }
    return res;
}

int pqkem_mkem_cpa_encaps(uint8_t variant, void *work, uint8_t *ct, uint8_t *secret,
                          const pqkem_key_t *pk, pqkem_coins_t *coins)
{
    mkem_t *w = work;
    pqkem_sink_t sink = { .out = ct };
    size_t len = variant * MKEM_COLUMN_BYTES;
    int res = pqkem_draw_last(coins, w->encrypt.tape, len + MKEM_SEED_BYTES);

    if (res == 0) {
        memset(secret, 0, PQKEM_SECRET_BYTES);
        memcpy(secret, w->encrypt.tape, len);
        pqkem_sponge_open(mkem_sponge(w));
        pqkem_mkem_draw_noise(w, variant, w->encrypt.tape + len);
        pqkem_mkem_encrypt(w, variant, &sink, NULL, secret, pk, 0);
        pqkem_sponge_close(mkem_sponge(w));
    }
    return res;
}

int pqkem_mkem_cpa_decaps(uint8_t variant, void *work, uint8_t *secret, const uint8_t *ct,
                          const pqkem_key_t *sk)
{
    memset(secret, 0, PQKEM_SECRET_BYTES);
    pqkem_mkem_decrypt(work, variant, secret, ct, sk);
    return 0;
}

int pqkem_mkem_cpa_decaps_seed(uint8_t variant, void *work, uint8_t *secret, const uint8_t *ct,
                               const pqkem_key_t *seed, uint8_t *rebuilt)
{
    pqkem_sponge_open(mkem_sponge(work));
    pqkem_mkem_expand(work, variant, rebuilt, NULL, seed);
    pqkem_sponge_close(mkem_sponge(work));
    return pqkem_mkem_cpa_decaps(variant, work, secret, ct, PQKEM_KEY_AT(rebuilt, 0));
}
