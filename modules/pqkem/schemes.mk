# The pseudomodule of each scheme.

PQKEM_MLKEM_MODULES := pqkem_mlkem512 pqkem_mlkem768 pqkem_mlkem1024
PQKEM_SNTRUP_MODULES := pqkem_sntrup653 pqkem_sntrup761 pqkem_sntrup857
PQKEM_BEAR_MODULES := $(foreach bear,baby mama papa,pqkem_$(bear)bear pqkem_$(bear)bear_ephem)
PQKEM_MKEM_MODULES := pqkem_mkem128 pqkem_mkem128_256 pqkem_mkem128_cpa pqkem_mkem128_256_cpa
PQKEM_RLIZARD_MODULES := pqkem_rlizard_cat1 pqkem_rlizard_cat1_packed

PQKEM_RESEARCH_MODULES := pqkem_sntrup653_pf $(PQKEM_RLIZARD_MODULES) \
  $(PQKEM_BEAR_MODULES) $(PQKEM_MKEM_MODULES)
PQKEM_SCHEME_MODULES := $(PQKEM_MLKEM_MODULES) $(PQKEM_SNTRUP_MODULES) $(PQKEM_RESEARCH_MODULES)
