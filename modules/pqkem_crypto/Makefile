include sources.mk

NO_AUTO_SRC := 1
SRC := $(filter %.c,$(pqkem_crypto_SRC))
ASSMSRC := $(filter %.S,$(pqkem_crypto_SRC))

include $(RIOTBASE)/Makefile.base
