/* SPDX-License-Identifier: MIT */

/* Bare metal has one thread. A port to a kernel overrides these. */

#include "pqkem/lock.h"

__attribute__((weak)) void pqkem_lock(pqkem_lock_t lock)
{
    (void)lock;
}

__attribute__((weak)) void pqkem_unlock(pqkem_lock_t lock)
{
    (void)lock;
}
