/* SPDX-License-Identifier: MIT */

/*
 * Module-KEM-128's CCA form (the paper's Algorithms 4 and 5).
 *
 * A secret key is S || T || H(T) || z, and its seed is d || z. A prepared public key is T || H(T).
 */

#include "pke.h"

#define HASH_BYTES 32

typedef pqkem_mkem_work_t cca_t;

static size_t _key_bytes(uint8_t columns)
{
    return columns * MKEM_VECTOR_BYTES;
}

static cca_t *_open(void *work)
{
    cca_t *w = work;

    pqkem_sponge_open(mkem_sponge(&w->cpa));
    return w;
}

static int _close(cca_t *w)
{
    pqkem_sponge_close(mkem_sponge(&w->cpa));
    return 0;
}

/* prekey = H(the public key at `offset`) */
static void _hash_public_key(cca_t *w, uint8_t columns, const pqkem_key_t *key, size_t offset)
{
    mkem_t *cpa = &w->cpa;

    pqkem_mkem_hash(cpa, NULL, 0);
    pqkem_key_absorb(mkem_sponge(cpa), key, offset, _key_bytes(columns), cpa->encrypt.tape,
                     sizeof(cpa->encrypt.tape));
    pqkem_mkem_squeeze(cpa, MKEM_KEY_HASH, columns, w->prekey, HASH_BYTES);
}

/* With H(T) in `prekey`: derives the pre-key and the noise from the message, and encrypts it. */
static void _encrypt(cca_t *w, uint8_t columns, pqkem_sink_t *sink, const pqkem_key_t *pk,
                     size_t offset)
{
    mkem_t *cpa = &w->cpa;
#ifdef PQKEM_KECCAK_FIXED
    uint8_t *packed = pqkem_keccak_fast_memory + 2 * MKEM_N;
#else
    uint8_t *packed = w->packed;
#endif

    pqkem_mkem_hash(cpa, w->prekey, HASH_BYTES);
    pqkem_sponge_absorb(mkem_sponge(cpa), w->message, columns * MKEM_COLUMN_BYTES);
    pqkem_mkem_squeeze(cpa, MKEM_PREKEY, columns, w->prekey, HASH_BYTES);
    pqkem_sponge_squeeze(mkem_sponge(cpa), cpa->encrypt.tape, MKEM_SEED_BYTES);
    pqkem_mkem_draw_noise(cpa, columns, cpa->encrypt.tape);
    pqkem_mkem_encrypt(cpa, columns, sink, packed, w->message, pk, offset);
}

static int _finish(cca_t *w, uint8_t columns, uint8_t *secret, const uint8_t *ct)
{
    pqkem_mkem_hash(&w->cpa, w->prekey, HASH_BYTES);
    pqkem_sponge_absorb(mkem_sponge(&w->cpa), ct, (MKEM_RANK + columns) * MKEM_PACKED);
    pqkem_mkem_squeeze(&w->cpa, MKEM_SECRET, columns, secret, PQKEM_SECRET_BYTES);
    return _close(w);
}

/* The end of decapsulation, with m' in `message` and H(T) in `prekey`. z ends the key `sk`. */
static int _reencrypt(cca_t *w, uint8_t columns, uint8_t *secret, const uint8_t *ct,
                      const pqkem_key_t *pk, size_t offset, const pqkem_key_t *sk)
{
    pqkem_sink_t sink = { .expected = ct };

    _encrypt(w, columns, &sink, pk, offset);
    pqkem_key_read(sk, sk->len - HASH_BYTES, w->message, HASH_BYTES);
    pqkem_copy_if(sink.differs, w->prekey, w->message, HASH_BYTES);
    pqkem_wipe(&sink, sizeof(sink));
    return _finish(w, columns, secret, ct);
}

int pqkem_mkem_keygen(uint8_t columns, void *work, uint8_t *pk, uint8_t *sk, bool as_seed,
                      pqkem_coins_t *coins)
{
    cca_t *w = work;
    const uint8_t *seed = w->cpa.encrypt.tape;
    size_t len = _key_bytes(columns);
    int res = pqkem_draw_last(coins, w->cpa.encrypt.tape, 2 * MKEM_SEED_BYTES);

    if (res < 0) {
        return res;
    }
    memcpy(w->message, seed, MKEM_SEED_BYTES);
    memcpy(as_seed ? sk : sk + 2 * len, seed, 2 * MKEM_SEED_BYTES); /* H(T) replaces d below */
    _open(w);
    pqkem_mkem_expand(&w->cpa, columns, as_seed ? NULL : sk, pk, PQKEM_KEY(w->message));
    if (!as_seed) {
        memcpy(sk + len, pk, len);
        _hash_public_key(w, columns, PQKEM_KEY_AT(pk, len), 0);
        memcpy(sk + 2 * len, w->prekey, HASH_BYTES);
    }
    return _close(w);
}

int pqkem_mkem_encaps(uint8_t columns, void *work, uint8_t *ct, uint8_t *secret,
                      const pqkem_key_t *pk, pqkem_coins_t *coins)
{
    cca_t *w = work;
    pqkem_sink_t sink = { .out = ct };
    int res = pqkem_draw_last(coins, w->message, columns * MKEM_COLUMN_BYTES);

    if (res < 0) {
        return res;
    }
    _open(w);
    if (pk->prepared) {
        pqkem_key_read(pk, _key_bytes(columns), w->prekey, HASH_BYTES);
    }
    else {
        _hash_public_key(w, columns, pk, 0);
    }
    _encrypt(w, columns, &sink, pk, 0);
    return _finish(w, columns, secret, ct);
}

int pqkem_mkem_decaps(uint8_t columns, void *work, uint8_t *secret, const uint8_t *ct,
                      const pqkem_key_t *sk)
{
    cca_t *w = _open(work);

    pqkem_mkem_decrypt(&w->cpa, columns, w->message, ct, sk);
    pqkem_key_read(sk, 2 * _key_bytes(columns), w->prekey, HASH_BYTES);
    return _reencrypt(w, columns, secret, ct, sk, _key_bytes(columns), sk);
}

/* `rebuilt` holds S for the decryption, and then T. */
int pqkem_mkem_decaps_seed(uint8_t columns, void *work, uint8_t *secret, const uint8_t *ct,
                           const pqkem_key_t *seed, uint8_t *rebuilt)
{
    cca_t *w = _open(work);
    const pqkem_key_t *key = PQKEM_KEY_AT(rebuilt, _key_bytes(columns));

    pqkem_mkem_expand(&w->cpa, columns, rebuilt, NULL, seed);
    pqkem_mkem_decrypt(&w->cpa, columns, w->message, ct, key);
    pqkem_mkem_expand(&w->cpa, columns, NULL, rebuilt, seed);
    _hash_public_key(w, columns, key, 0);
    return _reencrypt(w, columns, secret, ct, key, 0, seed);
}
