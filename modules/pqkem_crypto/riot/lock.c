/* SPDX-License-Identifier: MIT */

#include "mutex.h"

#include "pqkem/lock.h"

/* A mutex of all zeros is unlocked. */
static mutex_t _mutexes[PQKEM_LOCK_NUMOF];

void pqkem_lock(pqkem_lock_t lock)
{
    mutex_lock(&_mutexes[lock]);
}

void pqkem_unlock(pqkem_lock_t lock)
{
    mutex_unlock(&_mutexes[lock]);
}
