/* SPDX-License-Identifier: MIT */

/* Drives the RFR2's transceiver by its registers. -DSENDER sends; the other build receives. */

#include <avr/io.h>
#include <stdio.h>
#include <string.h>
#include <util/delay.h>

enum {
    START = 0x02,
    LISTEN = 0x06,
    PLL = 0x09,
    LISTEN_WITH_ACK = 0x16,
    SEND_WITH_RETRIES = 0x19,
};

static int _put(char c, FILE *stream)
{
    (void)stream;
    loop_until_bit_is_set(UCSR1A, UDRE1);
    UDR1 = c;
    return 0;
}

static void _enter(uint8_t state)
{
    TRX_STATE = state;
    while ((TRX_STATUS & 0x1f) != state) {
    }
}

#ifdef SENDER
/* A frame of 100 bytes to a short address on the broadcast PAN */
static void _send(uint8_t to, uint8_t number)
{
    const uint8_t frame[] = { 100, 0x21, 0x08, number, 0xff, 0xff, to, 0 };

    memcpy((void *)&TRXFBST, frame, sizeof(frame));
    IRQ_STATUS = 0xff;
    TRX_STATE = START;
    loop_until_bit_is_set(IRQ_STATUS, TX_END);
    printf("frame %d status %d\n", number, TRX_STATE >> 5);
}

static void _run(void)
{
    _enter(SEND_WITH_RETRIES);
    _delay_ms(20);
    _send(9, 1); /* nobody has this address */
    _send(7, 2);
    _send(7, 3); /* the receiver's buffer still holds frame 2 */
    _delay_ms(200);
    _send(7, 4);
}
#else
static void _print_noise(void)
{
    uint8_t seen = 0;

    for (uint8_t i = 0; i < 100; i++) {
        _delay_us(1);
        seen |= 1 << (PHY_RSSI >> 5 & 3);
    }
    printf("noise %x\n", seen);
}

static void _run(void)
{
    _print_noise();
    _enter(LISTEN);
    _print_noise();
    SHORT_ADDR_0 = 7;
    SHORT_ADDR_1 = 0;
    TRX_CTRL_2 = _BV(RX_SAFE_MODE);
    for (;;) {
        _enter(PLL);
        IRQ_STATUS = 0xff;
        _enter(LISTEN_WITH_ACK);
        loop_until_bit_is_set(IRQ_STATUS, RX_END);
        _delay_ms(100);
        printf("got %d of %d bytes\n", (&TRXFBST)[2], TST_RX_LENGTH);
    }
}
#endif

int main(void)
{
    static FILE console = FDEV_SETUP_STREAM(_put, NULL, _FDEV_SETUP_WRITE);

    UBRR1L = 1;
    UCSR1B = _BV(TXEN1);
    stdout = &console;
    _run();
    return 0;
}
