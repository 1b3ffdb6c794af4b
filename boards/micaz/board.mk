# The Crossbow MICAz: an ATmega128L at 7.3728 MHz with 4 KB of RAM, and a CC2420.

SRC += $(wildcard boards/micaz/*.c)
FLAGS += -DF_CPU=7372800UL
# Variables may take all of RAM here, so that check-ram.sh is the one to say what does not fit.
LINK_FLAGS := -Wl,--defsym=__DATA_REGION_LENGTH__=0xfe00
AFTER_LINK = boards/avr/check-ram.sh $@ 4096
