# Builds the simulator. Run from the root: make -f mk/sim.mk

SRC := $(wildcard dist/tools/sim/*.c) boards/linux/zep.c

build/pqkem-sim: $(SRC) $(wildcard dist/tools/sim/*.h) boards/linux/zep.h
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -O2 -flto -Wall -Wextra -Wshadow -Werror -Iboards/linux \
	  $(patsubst -I%,-isystem %,$(shell pkg-config --cflags simavr)) $(SRC) -lsimavr -lelf -o $@
