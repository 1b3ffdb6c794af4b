# The pseudomodule of each scheme.

PQKEM_MLKEM_MODULES := pqkem_mlkem512 pqkem_mlkem768 pqkem_mlkem1024
PQKEM_BEAR_MODULES := $(foreach bear,baby mama papa,pqkem_$(bear)bear pqkem_$(bear)bear_ephem)
PQKEM_MKEM_MODULES := pqkem_mkem128 pqkem_mkem128_256 pqkem_mkem128_cpa pqkem_mkem128_256_cpa

PQKEM_RESEARCH_MODULES := $(PQKEM_BEAR_MODULES) $(PQKEM_MKEM_MODULES)
PQKEM_SCHEME_MODULES := $(PQKEM_MLKEM_MODULES) $(PQKEM_RESEARCH_MODULES)
