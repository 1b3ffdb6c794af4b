/* SPDX-License-Identifier: MIT */

#include "pqkem/avr.inc"

#define BLOCK 22

#define SUM   0 /* to r21 */
#define PLANE 22
#define BYTE  24
#define COUNT 25
#define K     28

.macro EACH_SUM operation:vararg
    .set .Lsum, SUM
    .rept BLOCK
    \operation
    .set .Lsum, .Lsum + 1
    .endr
.endm

.macro ADD_BYTE
    ld BYTE, Z+
    add .Lsum, BYTE
.endm

/*
 * void pqkem_rlizard_sum_block(out, plane, terms, k, count), for a count that is a multiple of 4.
 * With the block in registers, a term takes 9 cycles, and 3 for each byte.
 */
FUNCTION pqkem_rlizard_sum_block
    SAVE
    PUSH_RANGE 24, 25
    movw r26, r20
    movw K, r18
    mov COUNT, r16
    EACH_SUM clr .Lsum
1:  .rept 4
    ld r30, X+
    ld r31, X+
    WIDE add, adc, 30, K, 2
    andi r31, hi8(2047)
    WIDE add, adc, 30, PLANE, 2
    EACH_SUM ADD_BYTE
    .endr
    subi COUNT, 4
    BRNE_FAR 1b
    POP_RANGE 30, 31
    EACH_SUM st Z+, .Lsum
    RETURN
END pqkem_rlizard_sum_block
