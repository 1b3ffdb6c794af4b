/* SPDX-License-Identifier: MIT */

#pragma once

/* The block cipher of aes.S, for the modes in aes_modes.c and for the benchmark. */

#include "pqkem/aes.h"

#define AES_ROUND_KEY_BYTES 176

void pqkem_aes_expand(uint8_t round_keys[AES_ROUND_KEY_BYTES],
                      const uint8_t key[PQKEM_AES_KEY_BYTES]);

void pqkem_aes_encrypt(uint8_t block[PQKEM_AES_BLOCK_BYTES],
                       const uint8_t round_keys[AES_ROUND_KEY_BYTES]);
