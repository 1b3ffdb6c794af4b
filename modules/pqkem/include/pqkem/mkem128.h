/* SPDX-License-Identifier: MIT */

#pragma once

/**
 * @ingroup     pqkem
 * @{
 * @file
 * @brief       Module-KEM-128, a research scheme: sizes and working memory
 */

#include "pqkem/sponge.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @name    Sizes
 * @{
 */
/** In bytes */
#define PQKEM_MKEM128_PUBLIC_KEY_BYTES         432
#define PQKEM_MKEM128_SECRET_KEY_BYTES         928
#define PQKEM_MKEM128_CIPHERTEXT_BYTES         576
#define PQKEM_MKEM128_SEED_BYTES               64
#define PQKEM_MKEM128_256_PUBLIC_KEY_BYTES     864
#define PQKEM_MKEM128_256_SECRET_KEY_BYTES     1792
#define PQKEM_MKEM128_256_CIPHERTEXT_BYTES     720
#define PQKEM_MKEM128_256_SEED_BYTES           64
#define PQKEM_MKEM128_CPA_PUBLIC_KEY_BYTES     432
#define PQKEM_MKEM128_CPA_SECRET_KEY_BYTES     432
#define PQKEM_MKEM128_CPA_CIPHERTEXT_BYTES     576
#define PQKEM_MKEM128_CPA_SEED_BYTES           32
#define PQKEM_MKEM128_256_CPA_PUBLIC_KEY_BYTES 864
#define PQKEM_MKEM128_256_CPA_SECRET_KEY_BYTES 864
#define PQKEM_MKEM128_256_CPA_CIPHERTEXT_BYTES 720
#define PQKEM_MKEM128_256_CPA_SEED_BYTES       32
/** @} */

#if defined(MODULE_PQKEM_MKEM128_256) || defined(MODULE_PQKEM_MKEM128_256_CPA)
#  define PQKEM_MKEM_TAPE_BYTES 256
#else
/** @brief  The noise of one encryption, at two bits a coefficient */
#  define PQKEM_MKEM_TAPE_BYTES 224
#endif

/** @brief  Working memory of the CPA schemes. Private. */
typedef union {
    /** For key generation and encryption */
    struct {
        uint8_t block[36];                   /**< Part of a packed polynomial */
        uint8_t tape[PQKEM_MKEM_TAPE_BYTES]; /**< All the noise, drawn at the start */
        /** The fast AVR Keccak lends its own memory for the polynomial */
        union {
            pqkem_sponge_t sponge; /**< Every hash */
#ifndef PQKEM_KECCAK_FIXED
            uint16_t poly[128]; /**< The one polynomial that is ever unpacked */
#endif
        } shared;
    } encrypt;
    /** For decryption, which needs no hash */
    struct {
        uint8_t block[18];  /**< Part of a packed polynomial */
        uint16_t poly[128]; /**< The message, with noise */
    } decrypt;
} pqkem_mkem_cpa_work_t;

/** @brief  Working memory of the CCA schemes. Private. */
typedef struct {
    pqkem_mkem_cpa_work_t cpa; /**< For encryption and decryption */
    uint8_t message[32];       /**< m */
    uint8_t prekey[32];        /**< The key before the ciphertext is hashed in */
#ifndef PQKEM_KECCAK_FIXED
    uint8_t packed[144]; /**< A polynomial of the second encryption */
#endif
} pqkem_mkem_work_t;

/** @cond */
/* The entries of PQKEM_SCHEMES */
#ifdef MODULE_PQKEM_MKEM128
#  define PQKEM_ENTRY_MKEM128(X) X(MKEM128, 32, "mkem128", mkem, 1, pqkem_mkem_work_t)
#else
#  define PQKEM_ENTRY_MKEM128(X)
#endif
#ifdef MODULE_PQKEM_MKEM128_256
#  define PQKEM_ENTRY_MKEM128_256(X) X(MKEM128_256, 33, "mkem128-256", mkem, 2, pqkem_mkem_work_t)
#else
#  define PQKEM_ENTRY_MKEM128_256(X)
#endif
#ifdef MODULE_PQKEM_MKEM128_CPA
#  define PQKEM_ENTRY_MKEM128_CPA(X) \
    X(MKEM128_CPA, 34, "mkem128-cpa", mkem_cpa, 1, pqkem_mkem_cpa_work_t)
#else
#  define PQKEM_ENTRY_MKEM128_CPA(X)
#endif
#ifdef MODULE_PQKEM_MKEM128_256_CPA
#  define PQKEM_ENTRY_MKEM128_256_CPA(X) \
    X(MKEM128_256_CPA, 35, "mkem128-256-cpa", mkem_cpa, 2, pqkem_mkem_cpa_work_t)
#else
#  define PQKEM_ENTRY_MKEM128_256_CPA(X)
#endif
#define PQKEM_FAMILY_MKEM128(X) \
  PQKEM_ENTRY_MKEM128(X)        \
  PQKEM_ENTRY_MKEM128_256(X)    \
  PQKEM_ENTRY_MKEM128_CPA(X)    \
  PQKEM_ENTRY_MKEM128_256_CPA(X)
/** @endcond */

#ifdef __cplusplus
}
#endif

/** @} */
