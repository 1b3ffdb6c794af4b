/* SPDX-License-Identifier: MIT */

/* On AVR the terms are used as addresses. */

#include "../sparse.h"

/* In sum_block.S */
void pqkem_rlizard_sum_block(uint8_t out[RLIZARD_BLOCK], const uint8_t *plane,
                             const uint16_t *terms, uint16_t k, uint8_t count);

uint8_t pqkem_rlizard_offer(rlizard_t *w, uint8_t count, uint16_t term)
{
    uint8_t *used = &w->shared.plane[term % RLIZARD_N];
    uint8_t taken = pqkem_barrier(*used | count >> 7);

    *used = 1;
    w->terms[count] = term;
    return count + 1 - taken;
}

void pqkem_rlizard_use_terms(rlizard_t *w)
{
    (void)w;
}

void pqkem_rlizard_sum(uint8_t out[RLIZARD_BLOCK], const rlizard_t *w, uint16_t k, uint8_t first,
                       uint8_t count)
{
    pqkem_rlizard_sum_block(out, w->shared.plane, &w->terms[first], k, count);
}
