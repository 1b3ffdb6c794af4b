/* SPDX-License-Identifier: MIT */

/* The EVP interface cannot keep a hash in the caller's memory, so this uses the older one. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "pqkem/sha512.h"
#include "pqkem/util.h"
#include "require.h"

void pqkem_sha512_init(pqkem_sha512_t *hash)
{
    require(SHA512_Init(&hash->openssl));
}

void pqkem_sha512_update(pqkem_sha512_t *hash, const void *in, size_t len)
{
    require(SHA512_Update(&hash->openssl, in, len));
}

void pqkem_sha512_final(pqkem_sha512_t *hash, uint8_t digest[PQKEM_SHA512_BYTES])
{
    require(SHA512_Final(digest, &hash->openssl));
    pqkem_wipe(hash, sizeof(*hash));
}
