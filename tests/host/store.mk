SRC += modules/pqkem_platform/store.c
LINK_FLAGS := -Wl,--wrap=pqkem_random_seed
