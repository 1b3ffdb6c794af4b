/* SPDX-License-Identifier: MIT */

/* An interrupt that is pending at `sei; sleep` runs before the instruction after them. */

#include <avr/interrupt.h>
#include <avr/sleep.h>

__attribute__((noinline)) void served(void)
{
    TIMSK0 = 0;
}

ISR(TIMER0_OVF_vect)
{
    served();
}

int main(void)
{
    TIMSK0 = _BV(TOIE0);
    TCCR0B = _BV(CS00);
    loop_until_bit_is_set(TIFR0, TOV0);
    sleep_enable();
    __asm__ volatile("sei\nsleep\ncli\nsleep");
}
