/* SPDX-License-Identifier: MIT */

#include <pthread.h>

#include "pqkem/lock.h"

static pthread_mutex_t _mutexes[PQKEM_LOCK_NUMOF] = {
    PTHREAD_MUTEX_INITIALIZER,
    PTHREAD_MUTEX_INITIALIZER,
};

void pqkem_lock(pqkem_lock_t lock)
{
    pthread_mutex_lock(&_mutexes[lock]);
}

void pqkem_unlock(pqkem_lock_t lock)
{
    pthread_mutex_unlock(&_mutexes[lock]);
}
