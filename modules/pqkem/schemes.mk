# The pseudomodule of each scheme.

PQKEM_MLKEM_MODULES := pqkem_mlkem512 pqkem_mlkem768 pqkem_mlkem1024
PQKEM_SCHEME_MODULES := $(PQKEM_MLKEM_MODULES)
