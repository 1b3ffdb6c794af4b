/* SPDX-License-Identifier: MIT */

/*
 * Multiplication in the NTT domain. The factor carries 2^16, which two Montgomery steps take off,
 * so each product adds between -q and 700 to a coefficient.
 */

#include "arithmetic.inc"

#define GAMMA   4 /* to r7, and then the sum of the cross products in r5:r4 */
#define CROSS   4
#define A0      8
#define A1      10
#define SUM     12 /* to r15 */
#define B0      16
#define B1      18
#define OTHER_Z 20 /* Z takes turns between the table and the factor */
#define COUNT   22

.macro ADD_CROSS a, b
    mul \a, \b
    add CROSS, r0
    adc CROSS + 1, r1
.endm

/*
 * The coefficient at Y += (a b + c d) / 2^16. High bytes are at most 15, and d's at most 27, so
 * the four cross products fit 16 bits, and the high bytes' product leaves room for one carry.
 */
.macro ACCUMULATE a, b, c, d
    mul \a, \b
    movw SUM, r0
    mul \a + 1, \b + 1
    movw SUM + 2, r0
    mul \c, \d
    add SUM, r0
    adc SUM + 1, r1
    adc SUM + 2, ZERO
    mul \c + 1, \d + 1
    add SUM + 2, r0
    adc SUM + 3, r1
    mul \a, \b + 1
    movw CROSS, r0
    ADD_CROSS (\a + 1), \b
    ADD_CROSS \c, (\d + 1)
    ADD_CROSS (\c + 1), \d
    add SUM + 1, CROSS
    adc SUM + 2, CROSS + 1
    adc SUM + 3, ZERO

    mul SUM, THIRTEEN
    sub SUM + 1, r0
    sbc SUM + 2, r1
    sbc SUM + 3, ZERO
    mul SUM + 1, THIRTEEN
    sub SUM + 2, r0
    sbc SUM + 3, r1

    ld r0, Y
    add r0, SUM + 2
    st Y+, r0
    ld r0, Y
    adc r0, SUM + 3
    st Y+, r0
.endm

/* void pqkem_mlkem_multiply_add(block, a, factor, index) */
FUNCTION pqkem_mlkem_multiply_add
    SAVE
    movw r28, r24
    movw r26, r22
    ldi r24, 16 * 4
    mul r18, r24
    movw r30, r0
    ADDI16 30, pqkem_mlkem_gammas
    MULTIPLY_SETUP
    ldi COUNT, 16

1:  LOAD_CONSTANT GAMMA
    movw PRODUCT, r30
    movw r30, OTHER_Z
    UNPACK_PAIR B0, B1, Z
    movw OTHER_Z, r30
    movw r30, PRODUCT
    .irp i, 0, 1, 2, 3
    ld A0 + \i, X+
    .endr
    MULTIPLY B1, GAMMA
    ADDI16 PRODUCT, Q
    ACCUMULATE A0, B0, A1, PRODUCT
    ACCUMULATE A0, B1, A1, B0
    dec COUNT
    BRNE_FAR 1b
    RETURN
END pqkem_mlkem_multiply_add
