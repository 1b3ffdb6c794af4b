/* SPDX-License-Identifier: MIT */

#include "pqkem/sha512.h"
#include "pqkem/util.h"

static void _start_padded(pqkem_sha512_t *hash, const uint8_t key[PQKEM_SHA512_BYTES], uint8_t pad)
{
    uint8_t half[PQKEM_SHA512_BYTES];

    for (uint8_t i = 0; i < sizeof(half); i++) {
        half[i] = key[i] ^ pad;
    }
    pqkem_sha512_init(hash);
    pqkem_sha512_update(hash, half, sizeof(half));
    memset(half, pad, sizeof(half));
    pqkem_sha512_update(hash, half, sizeof(half));
}

void pqkem_hmac_key(pqkem_hmac_key_t *prepared, const uint8_t key[PQKEM_SHA512_BYTES])
{
    _start_padded(&prepared->inner, key, 0x36);
    _start_padded(&prepared->outer, key, 0x5c);
}

void pqkem_hmac(uint8_t mac[PQKEM_SHA512_BYTES], const pqkem_hmac_key_t *key, const void *in,
                size_t len)
{
    pqkem_sha512_t hash = key->inner;

    pqkem_sha512_update(&hash, in, len);
    pqkem_sha512_final(&hash, mac);
    hash = key->outer;
    pqkem_sha512_update(&hash, mac, PQKEM_SHA512_BYTES);
    pqkem_sha512_final(&hash, mac);
}
