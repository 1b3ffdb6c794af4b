# The sources of pqkem, for RIOT's build and the top-level Makefile alike.
#
# In:  USEMODULE; PQKEM_ARCH (avr or generic)
# Out: pqkem_SRC, relative to this folder

include $(dir $(lastword $(MAKEFILE_LIST)))schemes.mk

pqkem_mlkem_avr := $(addprefix mlkem/avr/,ntt.S multiply.S sample.S encode.S twiddles.S)
pqkem_mlkem_generic := mlkem/poly.c

pqkem_SRC := pqkem.c schemes.c key.c
ifneq (,$(filter $(PQKEM_MLKEM_MODULES),$(USEMODULE)))
  pqkem_SRC += mlkem/kem.c mlkem/pke.c $(pqkem_mlkem_$(PQKEM_ARCH))
endif
