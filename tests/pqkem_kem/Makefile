# Runs on RIOT's default main stack.
KEM = ml-kem-512 ml-kem-768 ml-kem-1024

USEMODULE += pqkem
USEMODULE += ztimer_usec
FEATURES_OPTIONAL += periph_eeprom

include ../Makefile.tests_common
