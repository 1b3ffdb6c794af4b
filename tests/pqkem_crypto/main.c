/* SPDX-License-Identifier: MIT */

/* Each back end against the vectors of its standard. */

#include <errno.h>

#include "embUnit.h"

#include "hex.h"
#include "pqkem/aes.h"
#include "pqkem/random.h"
#include "pqkem/sha512.h"
#include "pqkem/sponge.h"
#include "pqkem/x25519.h"

static uint8_t _key[64];
static uint8_t _text[200];

/* NIST's examples for FIPS 202: 200 bytes of 0xa3, and output from the second block too */
static void test_shake128(void)
{
    pqkem_sponge_t sponge;

    memset(_text, 0xa3, sizeof(_text));
    pqkem_sponge_open(&sponge);
    pqkem_sponge_start(&sponge, PQKEM_RATE_SHAKE128);
    pqkem_sponge_absorb(&sponge, _text, 3);
    pqkem_sponge_absorb(&sponge, _text, 197);
    pqkem_sponge_finish(&sponge, PQKEM_PAD_SHAKE);
    pqkem_sponge_squeeze(&sponge, _text, 5);
    pqkem_sponge_squeeze(&sponge, &_text[5], 195);
    pqkem_sponge_close(&sponge);
    TEST_ASSERT(hex_equals(_text, "131ab8d2b594946b9c81333f9bb6e0ce"));
    TEST_ASSERT(hex_equals(&_text[184], "a82fa1bbefb7b8db0066e16a85e0493f"));
}

/* FIPS 180-4's "abc", and case 2 of RFC 4231 */
static void test_sha512_and_hmac(void)
{
    pqkem_sha512_t hash;
    pqkem_hmac_key_t key;

    pqkem_sha512_init(&hash);
    pqkem_sha512_update(&hash, "abc", 3);
    pqkem_sha512_final(&hash, _text);
    TEST_ASSERT(
        hex_equals(_text, "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"));

    memset(_key, 0, sizeof(_key));
    memcpy(_key, "Jefe", 4);
    pqkem_hmac_key(&key, _key);
    pqkem_hmac(_text, &key, "what do ya want for nothing?", 28);
    TEST_ASSERT(
        hex_equals(_text, "164b7a7bfcf819e2e395fbe73b56e0a387bd64222e831fd610270cd7ea250554"));
}

/* RFC 3610, packet vector 1 */
static void test_ccm(void)
{
    uint8_t header[8];
    pqkem_ccm_t ccm = { _key, { 0 }, header, sizeof(header), 8 };

    hex_decode(_key, "c0c1c2c3c4c5c6c7c8c9cacbcccdcecf");
    hex_decode(ccm.nonce, "00000003020100a0a1a2a3a4a5");
    hex_decode(header, "0001020304050607");
    size_t len = hex_decode(_text, "08090a0b0c0d0e0f101112131415161718191a1b1c1d1e");
    pqkem_ccm_seal(&ccm, _text, len);
    TEST_ASSERT(
        hex_equals(_text, "588c979a61c663d2f066d0c2c0f989806d5f6b61dac38417e8d12cfdf926e0"));
    TEST_ASSERT_EQUAL_INT(0, pqkem_ccm_open(&ccm, _text, len));
    TEST_ASSERT(hex_equals(_text, "08090a0b0c0d0e0f101112131415161718191a1b1c1d1e"));
    TEST_ASSERT_EQUAL_INT(-EBADMSG, pqkem_ccm_open(&ccm, _text, len));
}

/* From the Python package cryptography, with a key, a nonce and 32 associated bytes of zeros */
static void test_ccm_without_text(void)
{
    const pqkem_ccm_t ccm = { _key, { 0 }, _key, 32, 16 };

    memset(_key, 0, sizeof(_key));
    pqkem_ccm_seal(&ccm, _text, 0);
    TEST_ASSERT(hex_equals(_text, "5eadadafa0bd37886d0fdc5066aaf28f"));
    TEST_ASSERT_EQUAL_INT(0, pqkem_ccm_open(&ccm, _text, 0));
    _text[15] ^= 1;
    TEST_ASSERT_EQUAL_INT(-EBADMSG, pqkem_ccm_open(&ccm, _text, 0));
}

/* RFC 4493, examples 1 to 4 */
static void test_cmac(void)
{
    uint8_t mac[PQKEM_AES_BLOCK_BYTES];

    hex_decode(_key, "2b7e151628aed2a6abf7158809cf4f3c");
    hex_decode(_text, "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51"
                      "30c81c46a35ce411e5fbc1191a0a52eff69f2445df4f9b17ad2b417be66c3710");
    pqkem_cmac(mac, _key, NULL, _text, 0);
    TEST_ASSERT(hex_equals(mac, "bb1d6929e95937287fa37d129b756746"));
    pqkem_cmac(mac, _key, NULL, _text, 16);
    TEST_ASSERT(hex_equals(mac, "070a16b46b4d4144f79bdd9dd04a287c"));
    pqkem_cmac(mac, _key, _text, &_text[16], 24);
    TEST_ASSERT(hex_equals(mac, "dfa66747de9ae63030ca32611497c827"));
    pqkem_cmac(mac, _key, _text, &_text[16], 48);
    TEST_ASSERT(hex_equals(mac, "51f0bebf7e3b9d92fc49741779363cfe"));
}

/* RFC 7748, section 6.1, and a point of order 4 */
static void test_x25519(void)
{
    uint8_t *peer = &_key[32];

    hex_decode(_key, "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
    hex_decode(peer, "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f");
    pqkem_x25519_public(_text, _key);
    TEST_ASSERT(
        hex_equals(_text, "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"));
    TEST_ASSERT_EQUAL_INT(0, pqkem_x25519(_text, _key, peer));
    TEST_ASSERT(
        hex_equals(_text, "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"));
    memset(peer, 0, PQKEM_X25519_BYTES);
    peer[0] = 1;
    TEST_ASSERT_EQUAL_INT(-EBADMSG, pqkem_x25519(_text, _key, peer));
}

static void test_generator_fails_closed(void)
{
    memset(_text, 0x55, sizeof(_text));
    TEST_ASSERT_EQUAL_INT(-EIO, pqkem_random_seed_noise(_text));
    TEST_ASSERT_EQUAL_INT(-EINVAL, pqkem_random_seed(_text, PQKEM_SEED_BYTES - 1));
    TEST_ASSERT_EQUAL_INT(-ENODEV, pqkem_random(_key, 32));
    TEST_ASSERT_EQUAL_INT(0, pqkem_random_seed(_text, PQKEM_SEED_BYTES));
    TEST_ASSERT_EQUAL_INT(0, pqkem_random(_key, 32));
    TEST_ASSERT_EQUAL_INT(0, pqkem_random(&_key[32], 32));
    TEST_ASSERT(memcmp(_key, &_key[32], 32) != 0);
}

static Test *_tests(void)
{
    EMB_UNIT_TESTFIXTURES(fixtures){
        new_TestFixture(test_shake128),
        new_TestFixture(test_sha512_and_hmac),
        new_TestFixture(test_ccm),
        new_TestFixture(test_ccm_without_text),
        new_TestFixture(test_cmac),
        new_TestFixture(test_x25519),
        new_TestFixture(test_generator_fails_closed),
    };
    EMB_UNIT_TESTCALLER(tests, NULL, NULL, fixtures);
    return (Test *)&tests;
}

int main(void)
{
    TESTS_START();
    TESTS_RUN(_tests());
    return TESTS_END();
}
