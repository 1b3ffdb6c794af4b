include sources.mk

NO_AUTO_SRC := 1
SRC := $(filter %.c,$(pqkem_SRC))
ASSMSRC := $(filter %.S,$(pqkem_SRC))

include $(RIOTBASE)/Makefile.base
