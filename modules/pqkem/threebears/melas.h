/* SPDX-License-Identifier: MIT */

#pragma once

/* The Melas code: 18 check bits correct any two errors among them and 256 message bits. */

#include <stdint.h>

#define MELAS_MESSAGE_BYTES 32
#define MELAS_WORD_BYTES    35
#define MELAS_WORD_BITS     274

/* Writes the check bits after the message. */
void pqkem_melas_encode(uint8_t word[MELAS_WORD_BYTES]);

/* Corrects the message in constant time. The word's six spare bits must be 0. */
void pqkem_melas_correct(uint8_t word[MELAS_WORD_BYTES]);
