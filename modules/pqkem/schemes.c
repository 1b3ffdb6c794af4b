/* SPDX-License-Identifier: MIT */

#include "pqkem/schemes.h"

#define PUBLIC_KEY(NAME, ...)         scheme == PQKEM_##NAME ? PQKEM_##NAME##_PUBLIC_KEY_BYTES:
#define SECRET_KEY(NAME, ...)         scheme == PQKEM_##NAME ? PQKEM_##NAME##_SECRET_KEY_BYTES:
#define CIPHERTEXT(NAME, ...)         scheme == PQKEM_##NAME ? PQKEM_##NAME##_CIPHERTEXT_BYTES:
#define SEED(NAME, ...)               scheme == PQKEM_##NAME ? PQKEM_##NAME##_SEED_BYTES:
#define NAME(NAME, number, name, ...) scheme == PQKEM_##NAME ? name:

size_t pqkem_public_key_bytes(pqkem_scheme_t scheme)
{
    return PQKEM_SCHEMES(PUBLIC_KEY) 0;
}

size_t pqkem_secret_key_bytes(pqkem_scheme_t scheme)
{
    return PQKEM_SCHEMES(SECRET_KEY) 0;
}

size_t pqkem_ciphertext_bytes(pqkem_scheme_t scheme)
{
    return PQKEM_SCHEMES(CIPHERTEXT) 0;
}

size_t pqkem_seed_bytes(pqkem_scheme_t scheme)
{
    return PQKEM_SCHEMES(SEED) 0;
}

const char *pqkem_name(pqkem_scheme_t scheme)
{
    return PQKEM_SCHEMES(NAME) NULL;
}

bool pqkem_needs_public_key(pqkem_scheme_t scheme)
{
#define IS(NAME, ...) scheme == PQKEM_##NAME ||
    (void)scheme;
    return PQKEM_FAMILY_RLIZARD(IS) false;
}
