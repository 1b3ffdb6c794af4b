APPLICATION = kem_node

USEMODULE += pqkem_channel
USEMODULE += pqkem_platform

MAIN_STACK ?= 4096

include ../../mk/riot.mk
