/* SPDX-License-Identifier: MIT */

#pragma once

/**
 * @ingroup     pqkem
 * @{
 * @file
 * @brief       ThreeBears (NIST round 2), a research scheme: sizes and working memory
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
#define PQKEM_BABYBEAR_PUBLIC_KEY_BYTES       804
#define PQKEM_BABYBEAR_SECRET_KEY_BYTES       40
#define PQKEM_BABYBEAR_CIPHERTEXT_BYTES       917
#define PQKEM_BABYBEAR_SEED_BYTES             40
#define PQKEM_BABYBEAR_EPHEM_PUBLIC_KEY_BYTES 804
#define PQKEM_BABYBEAR_EPHEM_SECRET_KEY_BYTES 40
#define PQKEM_BABYBEAR_EPHEM_CIPHERTEXT_BYTES 917
#define PQKEM_BABYBEAR_EPHEM_SEED_BYTES       40
#define PQKEM_MAMABEAR_PUBLIC_KEY_BYTES       1194
#define PQKEM_MAMABEAR_SECRET_KEY_BYTES       40
#define PQKEM_MAMABEAR_CIPHERTEXT_BYTES       1307
#define PQKEM_MAMABEAR_SEED_BYTES             40
#define PQKEM_MAMABEAR_EPHEM_PUBLIC_KEY_BYTES 1194
#define PQKEM_MAMABEAR_EPHEM_SECRET_KEY_BYTES 40
#define PQKEM_MAMABEAR_EPHEM_CIPHERTEXT_BYTES 1307
#define PQKEM_MAMABEAR_EPHEM_SEED_BYTES       40
#define PQKEM_PAPABEAR_PUBLIC_KEY_BYTES       1584
#define PQKEM_PAPABEAR_SECRET_KEY_BYTES       40
#define PQKEM_PAPABEAR_CIPHERTEXT_BYTES       1697
#define PQKEM_PAPABEAR_SEED_BYTES             40
#define PQKEM_PAPABEAR_EPHEM_PUBLIC_KEY_BYTES 1584
#define PQKEM_PAPABEAR_EPHEM_SECRET_KEY_BYTES 40
#define PQKEM_PAPABEAR_EPHEM_CIPHERTEXT_BYTES 1697
#define PQKEM_PAPABEAR_EPHEM_SEED_BYTES       40
/** @} */

/** @brief  Half of a ring element, which has 3120 bits */
#define PQKEM_BEAR_HALF_BYTES 195

/** @brief  A sum in the ring, as two signed halves. Private. */
typedef struct {
    uint8_t low[PQKEM_BEAR_HALF_BYTES + 1];  /**< Little-endian, in two's complement */
    uint8_t high[PQKEM_BEAR_HALF_BYTES + 1]; /**< Likewise; it counts 2^1560 times */
} pqkem_bear_sum_t;

/** @brief  The ring's working memory. Private. */
typedef struct {
    pqkem_bear_sum_t sum;                 /**< The accumulator */
    uint8_t a[2 * PQKEM_BEAR_HALF_BYTES]; /**< The factor that a product leaves intact */
    uint8_t b[2 * PQKEM_BEAR_HALF_BYTES]; /**< The one that it destroys */
#ifdef PQKEM_KECCAK_FIXED
    uint8_t karatsuba[192 + 96 + 128]; /**< A middle product for each level */
#endif
} pqkem_bear_ring_t;

/** @brief  Working memory, the same for every parameter set. Private. */
typedef struct {
    uint8_t dimension;       /**< 2, 3 or 4 */
    uint8_t variance;        /**< Of the noise, times 128 */
    uint8_t cca;             /**< 0 for an ephemeral scheme */
    uint8_t in_a;            /**< Which element of a secret vector `ring.a` holds */
    uint8_t matrix_seed[24]; /**< The first part of a public key */
    uint8_t message[35];     /**< The seed that is sent, and its check bits */
    pqkem_sponge_t sponge;   /**< Every hash */
    pqkem_bear_ring_t ring;  /**< All arithmetic */
} pqkem_bear_work_t;

/** @cond */
/* The entries of PQKEM_SCHEMES */
#ifdef MODULE_PQKEM_BABYBEAR
#  define PQKEM_ENTRY_BABYBEAR(X) X(BABYBEAR, 16, "babybear", bear, 2, pqkem_bear_work_t)
#else
#  define PQKEM_ENTRY_BABYBEAR(X)
#endif
#ifdef MODULE_PQKEM_BABYBEAR_EPHEM
#  define PQKEM_ENTRY_BABYBEAR_EPHEM(X) \
    X(BABYBEAR_EPHEM, 17, "babybear-ephem", bear_ephem, 2, pqkem_bear_work_t)
#else
#  define PQKEM_ENTRY_BABYBEAR_EPHEM(X)
#endif
#ifdef MODULE_PQKEM_MAMABEAR
#  define PQKEM_ENTRY_MAMABEAR(X) X(MAMABEAR, 18, "mamabear", bear, 3, pqkem_bear_work_t)
#else
#  define PQKEM_ENTRY_MAMABEAR(X)
#endif
#ifdef MODULE_PQKEM_MAMABEAR_EPHEM
#  define PQKEM_ENTRY_MAMABEAR_EPHEM(X) \
    X(MAMABEAR_EPHEM, 19, "mamabear-ephem", bear_ephem, 3, pqkem_bear_work_t)
#else
#  define PQKEM_ENTRY_MAMABEAR_EPHEM(X)
#endif
#ifdef MODULE_PQKEM_PAPABEAR
#  define PQKEM_ENTRY_PAPABEAR(X) X(PAPABEAR, 20, "papabear", bear, 4, pqkem_bear_work_t)
#else
#  define PQKEM_ENTRY_PAPABEAR(X)
#endif
#ifdef MODULE_PQKEM_PAPABEAR_EPHEM
#  define PQKEM_ENTRY_PAPABEAR_EPHEM(X) \
    X(PAPABEAR_EPHEM, 21, "papabear-ephem", bear_ephem, 4, pqkem_bear_work_t)
#else
#  define PQKEM_ENTRY_PAPABEAR_EPHEM(X)
#endif
#define PQKEM_FAMILY_THREEBEARS(X) \
  PQKEM_ENTRY_BABYBEAR(X)          \
  PQKEM_ENTRY_BABYBEAR_EPHEM(X)    \
  PQKEM_ENTRY_MAMABEAR(X)          \
  PQKEM_ENTRY_MAMABEAR_EPHEM(X)    \
  PQKEM_ENTRY_PAPABEAR(X)          \
  PQKEM_ENTRY_PAPABEAR_EPHEM(X)
/** @endcond */

#ifdef __cplusplus
}
#endif

/** @} */
