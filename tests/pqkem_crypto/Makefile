USEMODULE += pqkem
USEMODULE += pqkem_crypto_aes
USEMODULE += pqkem_crypto_x25519

# The test needs a generator that has not been seeded.
DISABLE_MODULE += auto_init_pqkem_random
MAIN_STACK ?= 2048

include ../Makefile.tests_common
