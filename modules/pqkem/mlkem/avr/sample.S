/* SPDX-License-Identifier: MIT */

/* From hash output to coefficients. */

#include "arithmetic.inc"

#define LOW   18
#define HIGH  20
#define COUNT 22

.macro KEEP_IF_REDUCED c
    cpi \c, lo8(Q)
    cpc \c + 1, r23
    brsh 2f
    st X+, \c
    st X+, \c + 1
2:
.endm

/* uint8_t pqkem_mlkem_sample(out, in). Its time depends on the input, which is public. */
FUNCTION pqkem_mlkem_sample
    movw r26, r24
    movw r30, r22
    ldi r23, hi8(Q)
    ldi COUNT, 8
1:  UNPACK_PAIR LOW, HIGH, Z
    KEEP_IF_REDUCED LOW
    KEEP_IF_REDUCED HIGH
    dec COUNT
    brne 1b
    sub r26, r24
    lsr r26
    mov r24, r26
    ret
END pqkem_mlkem_sample

/* Adds the next 2 eta bits' sample to the coefficient at Z; .Lbits counts those left in r0. */
.macro ADD_SAMPLE eta
    ldi r24, \eta
    .irp operation, adc, sbc
    .rept \eta
    .if .Lbits == 0
    ld r0, X+
    .set .Lbits, 8
    .endif
    lsr r0
    \operation r24, r1
    .set .Lbits, .Lbits - 1
    .endr
    .endr
    ld LOW, Z
    ldd LOW + 1, Z + 1
    add LOW, r24
    adc LOW + 1, r1
    ADDI16 LOW, -\eta
    st Z+, LOW
    st Z+, LOW + 1
.endm

/* void pqkem_mlkem_add_noise(block, in, eta) */
FUNCTION pqkem_mlkem_add_noise
    movw r30, r24
    movw r26, r22
    .set .Lbits, 0
    cpi r20, 2
    brne 2f

    ldi COUNT, 32 / 2
1:  .rept 2
    ADD_SAMPLE 2
    .endr
    dec COUNT
    brne 1b
    ret

2:  ldi COUNT, 32 / 4
3:  .rept 4
    ADD_SAMPLE 3
    .endr
    dec COUNT
    BRNE_FAR 3b
    ret
END pqkem_mlkem_add_noise
