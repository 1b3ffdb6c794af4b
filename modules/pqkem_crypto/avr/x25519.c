/* SPDX-License-Identifier: MIT */

/* The Montgomery ladder of RFC 7748, section 5, over the assembly field arithmetic. */

#include "../x25519_check.h"
#include "field25519.h"

typedef struct {
    fe_t x;
    fe_t z;
} point_t;

typedef struct {
    point_t points[2];
    fe_t base;
    fe_t t0;
    fe_t t1;
    fe_scratch_t scratch;
} ladder_t;

#define ADD(out, a, b) pqkem_fe_add(out, a, b)
#define SUB(out, a, b) pqkem_fe_subtract(out, a, b)
#define MUL(out, a, b) pqkem_fe_multiply(out, a, b, l->scratch)
#define SQR(out, a)    pqkem_fe_square(out, a, l->scratch)

/* t0 = x + z and t1 = x - z, with which both halves of a step begin */
static void _prepare(ladder_t *l, const point_t *p)
{
    ADD(l->t0, p->x, p->z);
    SUB(l->t1, p->x, p->z);
}

/* q += p, after _prepare(p); it uses p as working memory */
static void _add(ladder_t *l, point_t *p, point_t *q)
{
    ADD(p->x, q->x, q->z);
    SUB(p->z, q->x, q->z);
    MUL(p->x, p->x, l->t1);
    MUL(p->z, p->z, l->t0);
    ADD(q->x, p->z, p->x);
    SUB(q->z, p->z, p->x);
    SQR(q->x, q->x);
    SQR(q->z, q->z);
    MUL(q->z, q->z, l->base);
}

/* p = 2p, after _prepare(p) */
static void _double(ladder_t *l, point_t *p)
{
    SQR(l->t0, l->t0);
    SQR(l->t1, l->t1);
    MUL(p->x, l->t0, l->t1);
    SUB(l->t1, l->t0, l->t1);
    pqkem_fe_multiply_a24_add(p->z, l->t1, l->t0);
    MUL(p->z, p->z, l->t1);
}

/* out = a^(2^squarings) * b */
static void _power(ladder_t *l, fe_t out, const fe_t a, uint8_t squarings, const fe_t b)
{
    SQR(l->base, a);
    while (--squarings) {
        SQR(l->base, l->base);
    }
    MUL(out, l->base, b);
}

/* z = z^(p - 2), where p - 2 = (2^250 - 1) * 2^5 + 11. The comments give the exponents. */
static void _invert(ladder_t *l, fe_t z)
{
    uint8_t *eleven = l->points[1].x;
    uint8_t *kept = l->points[1].z;
    uint8_t *t = l->t0;

    _power(l, t, z, 3, z);        /* 9 */
    _power(l, eleven, z, 1, t);   /* 11 */
    _power(l, t, eleven, 1, t);   /* 2^5 - 1 */
    _power(l, kept, t, 5, t);     /* 2^10 - 1 */
    _power(l, t, kept, 10, kept); /* 2^20 - 1 */
    _power(l, t, t, 20, t);       /* 2^40 - 1 */
    _power(l, kept, t, 10, kept); /* 2^50 - 1 */
    _power(l, t, kept, 50, kept); /* 2^100 - 1 */
    _power(l, t, t, 100, t);      /* 2^200 - 1 */
    _power(l, t, t, 50, kept);    /* 2^250 - 1 */
    _power(l, z, t, 5, eleven);
}

static void _multiply(uint8_t out[FE_BYTES], const uint8_t scalar[FE_BYTES],
                      const uint8_t u[FE_BYTES])
{
    ladder_t ladder = { .points = { { .z = { 1 } }, { .z = { 1 } } } };
    ladder_t *l = &ladder;
    point_t *result = &l->points[0];

    memcpy(l->base, u, FE_BYTES);
    l->base[FE_BYTES - 1] &= 0x7f;

    /* Clamping sets bit 254, so the ladder starts from (P, 2P). */
    memcpy(result->x, l->base, FE_BYTES);
    _prepare(l, result);
    _double(l, &l->points[1]);

    /* The secret bit picks addresses, which on AVR takes no more or less time. */
    for (uint8_t i = 253; i >= 3; i--) {
        uint8_t bit = pqkem_barrier((scalar[i / 8] >> (i % 8)) & 1);
        point_t *p = &l->points[bit];
        _prepare(l, p);
        _add(l, p, &l->points[bit ^ 1]);
        _double(l, p);
    }

    /* Clamping clears bits 2 to 0, and the other point is no longer needed. */
    for (uint8_t i = 0; i < 3; i++) {
        _prepare(l, result);
        _double(l, result);
    }

    _invert(l, result->z);
    MUL(out, result->x, result->z);
    pqkem_fe_freeze(out);
    pqkem_wipe(l, sizeof(*l));
}

void pqkem_x25519_public(uint8_t public_key[PQKEM_X25519_BYTES],
                         const uint8_t secret_key[PQKEM_X25519_BYTES])
{
    const fe_t base = { 9 };

    _multiply(public_key, secret_key, base);
}

int pqkem_x25519(uint8_t shared[PQKEM_X25519_BYTES], const uint8_t secret_key[PQKEM_X25519_BYTES],
                 const uint8_t peer_key[PQKEM_X25519_BYTES])
{
    _multiply(shared, secret_key, peer_key);
    return x25519_check(shared);
}
