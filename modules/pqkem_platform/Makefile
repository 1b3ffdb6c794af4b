include sources.mk

NO_AUTO_SRC := 1
SRC := $(filter %.c,$(pqkem_platform_SRC))

include $(RIOTBASE)/Makefile.base
