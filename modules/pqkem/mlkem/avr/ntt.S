/* SPDX-License-Identifier: MIT */

/*
 * The NTT and its inverse, two layers to a pass.
 *
 * Both use Cooley-Tukey butterflies, whose outputs grow by a sum and never double, so no layer
 * needs a reduction. The inverse is a cyclic transform followed by a twist that also divides by
 * 128. Each reads its constants in one run through a table of twiddles.S.
 */

#include "arithmetic.inc"

#define W1    4  /* the three constants of a group of butterflies */
#define W2    8
#define W3    12
#define C0    16 /* four coefficients */
#define C1    18
#define C2    20
#define C3    26
#define COUNT 22

/* a, b = a + b w, a - b w */
.macro BUTTERFLY a, b, w
    MULTIPLY \b, \w
    movw \b, \a
    add \a, PRODUCT
    adc \a + 1, PRODUCT + 1
    sub \b, PRODUCT
    sbc \b + 1, PRODUCT + 1
.endm

/* Moves Y only if `offset` is out of the reach of ldd; .Lat is Y's own offset. */
.macro REACH offset
    .if \offset < .Lat || \offset > .Lat + 62
    ADDI16 28, (\offset - .Lat)
    .set .Lat, \offset
    .endif
.endm

.macro GET c, offset
    REACH \offset
    ldd \c, Y + \offset - .Lat
    ldd \c + 1, Y + \offset - .Lat + 1
.endm

.macro PUT c, offset
    REACH \offset
    std Y + \offset - .Lat, \c
    std Y + \offset - .Lat + 1, \c + 1
.endm

/*
 * Two layers on four coefficients `stride` bytes apart, after which Y is `step` further on. The
 * forward transform pairs the distant ones first, the inverse the near ones.
 */
.macro RADIX4 stride, step, inverse
    .set .Lat, 0
    .set .Lsecond, C1 + (C2 - C1) * \inverse
    .set .Lthird, C2 + (C1 - C2) * \inverse
    GET C0, 0
    GET .Lsecond, \stride
    GET .Lthird, (2 * \stride)
    GET C3, (3 * \stride)
    BUTTERFLY C0, C2, W1
    BUTTERFLY C1, C3, W1
    BUTTERFLY C0, C1, W2
    BUTTERFLY C2, C3, W3
    PUT C3, (3 * \stride)
    PUT .Lthird, (2 * \stride)
    PUT .Lsecond, \stride
    PUT C0, 0
    ADDI16 28, (\step - .Lat)
.endm

/* Ends a loop over groups when Z has read `bytes` of `table`; the low byte is enough to tell. */
.macro UNTIL_READ table, bytes, label
    cpi r30, lo8(\table + \bytes)
    BRNE_FAR \label
.endm

.macro LOAD_CONSTANTS
    LOAD_CONSTANT W1
    LOAD_CONSTANT W2
    LOAD_CONSTANT W3
.endm

/* Each group is a run of 4 * `stride` bytes. */
.macro FORWARD_PASS stride
    .set .Lread, .Lread + 12 * 128 / \stride
1:  LOAD_CONSTANTS
    ldi COUNT, \stride / 2
2:  RADIX4 \stride, 2, 0
    dec COUNT
    BRNE_FAR 2b
    ADDI16 28, (3 * \stride)
    UNTIL_READ pqkem_mlkem_forward_twiddles, .Lread, 1b
    subi r29, 2
.endm

/* Each group is one pair of coefficients from every run; both of a pair take the same constants. */
.macro INVERSE_PASS stride
    .set .Lread, .Lread + 12 * \stride / 4
1:  LOAD_CONSTANTS
    ldi COUNT, 2 * 128 / \stride
2:  RADIX4 \stride, 2, 1
    dec COUNT
    sbrc COUNT, 0
    rjmp 2b
    breq 3f
    ADDI16 28, (4 * \stride - 4)
    rjmp 2b
3:  ADDI16 28, (4 * \stride - 512)
    UNTIL_READ pqkem_mlkem_inverse_twiddles, .Lread, 1b
    ADDI16 28, -\stride
.endm

/* void pqkem_mlkem_ntt(poly) */
FUNCTION pqkem_mlkem_ntt
    SAVE
    movw r28, r24
    MULTIPLY_SETUP
    LDI16 30, pqkem_mlkem_forward_twiddles
    .set .Lread, 4

    LOAD_CONSTANT W1
    ldi COUNT, 128
1:  .set .Lat, 0
    GET C0, 0
    GET C1, 256
    BUTTERFLY C0, C1, W1
    PUT C1, 256
    ADDI16 28, -256
    st Y+, C0
    st Y+, C0 + 1
    dec COUNT
    brne 1b
    dec r29

    FORWARD_PASS 64
    FORWARD_PASS 16
    FORWARD_PASS 4
    RETURN
END pqkem_mlkem_ntt

/* c -= q * floor(20 * (c >> 8) / 256), which leaves -787 to 3327. Needs r22 = 20. */
.macro REDUCE c
    mul \c + 1, r22
    sub \c, r1
    sbci \c + 1, 0
    mul r1, THIRTEEN
    sub \c + 1, r0
.endm

/* void pqkem_mlkem_reduce(poly) */
FUNCTION pqkem_mlkem_reduce
    PUSH_RANGE ZERO, THIRTEEN
    MULTIPLY_SETUP
    movw r30, r24
    ldi r22, 20
    clr r24
1:  ld C1, Z
    ldd C1 + 1, Z + 1
    REDUCE C1
    ADDI16 C1, BIAS
    st Z+, C1
    st Z+, C1 + 1
    dec r24
    brne 1b
    POP_RANGE ZERO, THIRTEEN
    clr r1
    ret
END pqkem_mlkem_reduce

/* void pqkem_mlkem_inverse_ntt(poly) */
FUNCTION pqkem_mlkem_inverse_ntt
    SAVE
    movw r28, r24
    MULTIPLY_SETUP

    /* The first layer's constant is 1, so a reduction stands in for the product. */
    ldi r22, 20
    ldi r23, 128
1:  .set .Lat, 0
    GET C0, 0
    GET C1, 4
    REDUCE C0
    REDUCE C1
    ADDI16 C0, BIAS
    movw C2, C0
    add C0, C1
    adc C0 + 1, C1 + 1
    sub C2, C1
    sbc C2 + 1, C1 + 1
    PUT C2, 4
    st Y+, C0
    st Y+, C0 + 1
    sbrc r23, 0
    adiw r28, 4
    dec r23
    brne 1b
    subi r29, 2

    LDI16 30, pqkem_mlkem_inverse_twiddles
    .set .Lread, 0
    INVERSE_PASS 8
    INVERSE_PASS 32
    INVERSE_PASS 128

    ldi COUNT, 128
4:  LOAD_CONSTANT W1
    .rept 2
    ld C0, Y
    ldd C0 + 1, Y + 1
    MULTIPLY C0, W1
    ADDI16 PRODUCT, BIAS
    st Y+, PRODUCT
    st Y+, PRODUCT + 1
    .endr
    dec COUNT
    brne 4b
    RETURN
END pqkem_mlkem_inverse_ntt

/* void pqkem_mlkem_zero(poly) */
FUNCTION pqkem_mlkem_zero
    movw r30, r24
    LDI16 24, BIAS
    ldi COUNT, 256 / 4
1:  .rept 4
    st Z+, r24
    st Z+, r25
    .endr
    dec COUNT
    brne 1b
    ret
END pqkem_mlkem_zero
