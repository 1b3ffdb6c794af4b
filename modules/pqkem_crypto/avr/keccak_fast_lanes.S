/* SPDX-License-Identifier: MIT */

/*
 * Lanes into and out of the fast Keccak's state. There, byte j of a lane holds its bits j, j + 8,
 * ..., j + 56, which is the transpose of the usual layout, and six lanes are kept complemented.
 */

#include "pqkem/avr.inc"
#include "keccak_fast_layout.inc"

#define COUNT 16
#define TEMP  17
#define LANE  18 /* to r25 */

/* Exchanges the bits of `high` under `mask` with the bits of `low` that are `distance` above. */
.macro EXCHANGE low, high, distance, mask
    mov TEMP, LANE + \low
    .if \distance == 4
    swap TEMP
    .else
    .rept \distance
    lsr TEMP
    .endr
    .endif
    eor TEMP, LANE + \high
    andi TEMP, \mask
    eor LANE + \high, TEMP
    .if \distance == 4
    swap TEMP
    .else
    .rept \distance
    lsl TEMP
    .endr
    .endif
    eor LANE + \low, TEMP
.endm

/* Transposes LANE as a matrix of 8 x 8 bits, in 92 cycles. */
.macro TRANSPOSE
    .irp i, 0, 1, 2, 3
    EXCHANGE \i, \i + 4, 4, 0x0f
    .endr
    .irp i, 0, 1, 4, 5
    EXCHANGE \i, \i + 2, 2, 0x33
    .endr
    .irp i, 0, 2, 4, 6
    EXCHANGE \i, \i + 1, 1, 0x55
    .endr
.endm

/* From the arguments (state, first, buffer, count): Y is the lane, X the buffer. */
.macro ENTER
    SAVE COUNT
    mov COUNT, r18
    movw r26, r20
    ldi TEMP, 8
    mul r22, TEMP
    movw r28, r0
    ADDI16 28, pqkem_keccak_fast_memory
.endm

/* void pqkem_keccak_add(state, first, in, count). 152 cycles a lane. */
FUNCTION pqkem_keccak_add
    ENTER
1:  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ld LANE + \i, X+
    .endr
    TRANSPOSE
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ld TEMP, Y
    eor TEMP, LANE + \i
    st Y+, TEMP
    .endr
    dec COUNT
    BRNE_FAR 1b
    RETURN COUNT
END pqkem_keccak_add

/* void pqkem_keccak_read(state, first, out, count). 139 cycles a lane. */
FUNCTION pqkem_keccak_read
    ENTER
    mov r30, r22
    clr r31
    ADDI16 30, pqkem_keccak_fast_complement
1:  lpm r0, Z+
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ld LANE + \i, Y+
    eor LANE + \i, r0
    .endr
    TRANSPOSE
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    st X+, LANE + \i
    .endr
    dec COUNT
    BRNE_FAR 1b
    RETURN COUNT
END pqkem_keccak_read

/* void pqkem_keccak_reset(state) */
FUNCTION pqkem_keccak_reset
    LDI16 26, pqkem_keccak_fast_memory
    LDI16 30, pqkem_keccak_fast_complement
    ldi r24, 25
1:  lpm r0, Z+
    .rept 8
    st X+, r0
    .endr
    dec r24
    brne 1b
    ret
END pqkem_keccak_reset

/* void pqkem_keccak_fast_wipe(void): both copies of the state, and their corrections */
FUNCTION pqkem_keccak_fast_wipe
    LDI16 26, pqkem_keccak_fast_memory
    ldi r24, KECCAK_SECRET_BYTES / 10
1:  .rept 10
    st X+, r1
    .endr
    dec r24
    brne 1b
    ret
END pqkem_keccak_fast_wipe
