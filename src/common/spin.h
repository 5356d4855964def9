/*
 * A spin lock that signal handlers may take. One word both takes the lock and names its holder, so
 * a handler never finds its thread between the two and waits for itself.
 */
#ifndef PPL_COMMON_SPIN_H
#define PPL_COMMON_SPIN_H

#include "common/base.h"

#include <sched.h>

/** NULL when free. A thread names itself by a thread-local address, which survives a fork. */
typedef const void *ppl_spin;

static inline bool ppl_spin_try(ppl_spin *lock, const void *self)
{
    const void *nobody = NULL;
    return __atomic_compare_exchange_n(lock, &nobody, self, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

__attribute__((noinline, unused)) static bool ppl_spin_wait(ppl_spin *lock, const void *self)
{
    enum { SPINS_BEFORE_YIELD = 200 };
    for (unsigned spins = 1;; spins++) {
        const void *holder = __atomic_load_n(lock, __ATOMIC_RELAXED);
        if (holder == self)
            return false;
        if (!holder && ppl_spin_try(lock, self))
            return true;
        if (spins % SPINS_BEFORE_YIELD == 0)
            sched_yield();
    }
}

/** False, without waiting, if the caller holds it already. */
static inline bool ppl_spin_lock(ppl_spin *lock, const void *self)
{
    return PPL_LIKELY(ppl_spin_try(lock, self)) || ppl_spin_wait(lock, self);
}

static inline void ppl_spin_unlock(ppl_spin *lock)
{
    __atomic_store_n(lock, NULL, __ATOMIC_RELEASE);
}

#endif
