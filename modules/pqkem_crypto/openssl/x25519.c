/* SPDX-License-Identifier: MIT */

#include <errno.h>

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "pqkem/x25519.h"
#include "require.h"

void pqkem_x25519_public(uint8_t public_key[PQKEM_X25519_BYTES],
                         const uint8_t secret_key[PQKEM_X25519_BYTES])
{
    size_t len = PQKEM_X25519_BYTES;
    EVP_PKEY *key = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, secret_key, len);

    require(key && EVP_PKEY_get_raw_public_key(key, public_key, &len));
    EVP_PKEY_free(key);
}

/*
 * Given a secret key alone, OpenSSL computes its public key, which doubles the cost of a
 * derivation that never reads it. So it is handed one: any 32 bytes will do.
 */
static EVP_PKEY *_key_for_derivation(const uint8_t secret_key[PQKEM_X25519_BYTES])
{
    uint8_t unused[PQKEM_X25519_BYTES] = { 9 };
    OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, (void *)secret_key, PQKEM_X25519_BYTES),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, unused, sizeof(unused)),
        OSSL_PARAM_END,
    };
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_name(NULL, "X25519", NULL);
    EVP_PKEY *key = NULL;

    require(ctx && EVP_PKEY_fromdata_init(ctx) > 0);
    require(EVP_PKEY_fromdata(ctx, &key, EVP_PKEY_KEYPAIR, params) > 0);
    EVP_PKEY_CTX_free(ctx);
    return key;
}

int pqkem_x25519(uint8_t shared[PQKEM_X25519_BYTES], const uint8_t secret_key[PQKEM_X25519_BYTES],
                 const uint8_t peer_key[PQKEM_X25519_BYTES])
{
    size_t len = PQKEM_X25519_BYTES;
    EVP_PKEY *ours = _key_for_derivation(secret_key);
    EVP_PKEY *theirs = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, peer_key, len);
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new(ours, NULL);
    int res = 0;

    require(theirs && ctx && EVP_PKEY_derive_init(ctx) > 0);
    require(EVP_PKEY_derive_set_peer_ex(ctx, theirs, 0) > 0);
    /* OpenSSL itself refuses a result of all zeros */
    if (EVP_PKEY_derive(ctx, shared, &len) <= 0) {
        ERR_clear_error();
        pqkem_wipe(shared, PQKEM_X25519_BYTES);
        res = -EBADMSG;
    }
    EVP_PKEY_CTX_free(ctx);
    EVP_PKEY_free(theirs);
    EVP_PKEY_free(ours);
    return res;
}
