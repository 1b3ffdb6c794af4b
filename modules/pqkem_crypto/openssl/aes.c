/* SPDX-License-Identifier: MIT */

#include <errno.h>
#include <pthread.h>

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "pqkem/aes.h"
#include "require.h"

/* Looking an algorithm up costs more than using it on a frame, so it is done once. */
static pthread_once_t _once = PTHREAD_ONCE_INIT;
static EVP_CIPHER *_ccm;
static EVP_MAC_CTX *_cmac;

static void _fetch(void)
{
    static const uint8_t placeholder_key[PQKEM_AES_KEY_BYTES];
    char cipher[] = "AES-128-CBC";
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_CIPHER, cipher, 0),
        OSSL_PARAM_construct_end(),
    };
    EVP_MAC *cmac = EVP_MAC_fetch(NULL, "CMAC", NULL);

    _ccm = EVP_CIPHER_fetch(NULL, "AES-128-CCM", NULL);
    require(cmac && _ccm);
    _cmac = EVP_MAC_CTX_new(cmac);
    /* only a context with a key can be duplicated */
    require(_cmac && EVP_MAC_init(_cmac, placeholder_key, sizeof(placeholder_key), params));
    EVP_MAC_free(cmac);
}

/* Starts an encryption, or a decryption if there is a tag to check. */
static EVP_CIPHER_CTX *_ccm_start(const pqkem_ccm_t *ccm, uint16_t len, uint8_t *tag)
{
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();
    int written;

    pthread_once(&_once, _fetch);
    require(ctx && EVP_CipherInit_ex(ctx, _ccm, NULL, NULL, NULL, tag == NULL));
    require(EVP_CIPHER_CTX_ctrl(ctx, EVP_CTRL_AEAD_SET_IVLEN, PQKEM_CCM_NONCE_BYTES, NULL) > 0);
    require(EVP_CIPHER_CTX_ctrl(ctx, EVP_CTRL_AEAD_SET_TAG, ccm->tag_len, tag) > 0);
    require(EVP_CipherInit_ex(ctx, NULL, NULL, ccm->key, ccm->nonce, -1));
    require(EVP_CipherUpdate(ctx, NULL, &written, NULL, len));
    if (ccm->associated_len) {
        require(EVP_CipherUpdate(ctx, NULL, &written, ccm->associated, ccm->associated_len));
    }
    return ctx;
}

void pqkem_ccm_seal(const pqkem_ccm_t *ccm, uint8_t *text, uint16_t len)
{
    EVP_CIPHER_CTX *ctx = _ccm_start(ccm, len, NULL);
    int written;

    require(EVP_CipherUpdate(ctx, text, &written, text, len));
    require(EVP_CIPHER_CTX_ctrl(ctx, EVP_CTRL_AEAD_GET_TAG, ccm->tag_len, text + len) > 0);
    EVP_CIPHER_CTX_free(ctx);
}

int pqkem_ccm_open(const pqkem_ccm_t *ccm, uint8_t *text, uint16_t len)
{
    EVP_CIPHER_CTX *ctx = _ccm_start(ccm, len, text + len);
    int written;
    bool authentic = EVP_CipherUpdate(ctx, text, &written, text, len) > 0;

    EVP_CIPHER_CTX_free(ctx);
    if (!authentic) {
        ERR_clear_error();
        pqkem_wipe(text, len);
        return -EBADMSG;
    }
    return 0;
}

void pqkem_cmac(uint8_t mac[PQKEM_AES_BLOCK_BYTES], const uint8_t key[PQKEM_AES_KEY_BYTES],
                const uint8_t *prefix, const uint8_t *in, size_t len)
{
    size_t written;

    pthread_once(&_once, _fetch);
    EVP_MAC_CTX *ctx = EVP_MAC_CTX_dup(_cmac);
    require(ctx && EVP_MAC_init(ctx, key, PQKEM_AES_KEY_BYTES, NULL));
    require(!prefix || EVP_MAC_update(ctx, prefix, PQKEM_AES_BLOCK_BYTES));
    require(EVP_MAC_update(ctx, in, len));
    require(EVP_MAC_final(ctx, mac, &written, PQKEM_AES_BLOCK_BYTES));
    EVP_MAC_CTX_free(ctx);
}
