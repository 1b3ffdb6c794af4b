/* SPDX-License-Identifier: MIT */

/*
 * Polynomials over GF(2) are bit-reflected here, as in a CRC: a right shift multiplies by t, and in
 * the field GF(2^9) the number 1 is 0x100. With more than two errors the result is still the one
 * that the submission's decoder gives, which the known answers require.
 */

#include "melas.h"
#include "pqkem/util.h"

#define FIELD     0x211   /* t^9 + t^5 + 1 */
#define GENERATOR 0x46231 /* that polynomial times its reverse */
#define ORDER     511

/* x t^count modulo a polynomial */
static PQKEM_NOINLINE uint32_t _shift(uint32_t x, uint8_t count, uint32_t modulus)
{
    while (count--) {
        x = (x ^ (modulus & ((uint32_t)0 - pqkem_barrier(x & 1)))) >> 1;
    }
    return x;
}

static uint32_t _remainder(const uint8_t *bytes, uint8_t len)
{
    uint32_t x = 0;

    while (len--) {
        x = _shift(x ^ *bytes++, 8, GENERATOR);
    }
    return x;
}

static uint16_t _if_odd(uint16_t bits, uint16_t value)
{
    return value & (0u - pqkem_barrier(bits & 1));
}

static PQKEM_NOINLINE uint16_t _multiply(uint16_t a, uint16_t b)
{
    uint16_t product = 0;

    for (uint8_t i = 0; i < 9; i++, b >>= 1) {
        product = (product ^ _if_odd(product, FIELD)) >> 1 ^ _if_odd(b, a);
    }
    return product;
}

/* x^510, which is 1 / x, or 0 */
static uint16_t _invert(uint16_t x)
{
    uint16_t power = x;

    for (uint8_t i = 0; i < 7; i++) {
        power = _multiply(_multiply(power, power), x);
    }
    return _multiply(power, power);
}

/* A root of y^2 + y = x, if there is one. The map is linear, and these are its values on a basis.
 */
static uint16_t _half_trace(uint16_t x)
{
    static const uint8_t PQKEM_ROM(basis)[] = { 36, 10, 43, 215, 52, 11, 116, 244 };
    uint16_t root = 0;

    for (uint8_t i = 0; i < sizeof(basis); i++, x >>= 1) {
        root ^= _if_odd(x, pqkem_rom_byte(&basis[i]));
    }
    return root;
}

/* A locator moves eight places for each byte, and names a bit of that byte when only one is set. */
static void _flip(uint8_t *message, uint16_t locator)
{
    for (uint8_t i = 0; i < MELAS_MESSAGE_BYTES; i++) {
        uint16_t other_bits = locator & (locator - 1);
        message[i] ^= locator & pqkem_barrier((((other_bits | other_bits >> 8) & 0xffu) - 1) >> 8);
        locator = _shift(locator, 8, FIELD);
    }
}

void pqkem_melas_encode(uint8_t word[MELAS_WORD_BYTES])
{
    uint32_t check = _remainder(word, MELAS_MESSAGE_BYTES);

    for (uint8_t i = MELAS_MESSAGE_BYTES; i < MELAS_WORD_BYTES; i++, check >>= 8) {
        word[i] = check;
    }
}

/*
 * For errors at the locators X and Y, the syndrome gives X + Y and its reverse 1 / X + 1 / Y. Then
 * X / (X + Y) is a root of y^2 + y = 1 / ((X + Y) (1 / X + 1 / Y)).
 */
void pqkem_melas_correct(uint8_t word[MELAS_WORD_BYTES])
{
    uint32_t syndrome = _remainder(word, MELAS_WORD_BYTES);
    uint32_t reverse = 0;

    for (uint32_t bits = syndrome, i = 0; i < 18; i++, bits >>= 1) {
        reverse = reverse << 1 | (bits & 1);
    }
    uint16_t product = _multiply(_shift(syndrome, 9, FIELD), _shift(reverse, 9, FIELD));
    uint16_t sum = _shift(syndrome, ORDER - 8 * MELAS_WORD_BYTES, FIELD);
    uint16_t first = _multiply(sum, _half_trace(_shift(_invert(product), 17, FIELD)));

    _flip(word, first);
    _flip(word, first ^ sum);
}
