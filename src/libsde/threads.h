/*
 * Each thread's private state, and sections: the stretches in which it uses shared data without a
 * lock. Whatever was unlinked after a section began stays valid until it ends (see reclaim.h).
 *
 * A section that begins inside another, in a signal handler or a callback, gets a second record,
 * so a record never has two users at once. Records are never freed: a new thread takes over that
 * of a dead one, with its totals, so nothing is lost when threads come and go.
 */
#ifndef PPL_LIBSDE_THREADS_H
#define PPL_LIBSDE_THREADS_H

#include "libsde/pool.h"

/* How many counters can be busy enough to have a slot in every thread. Slot 0 means none. */
enum { SDE_SLOTS = 16384 };

struct sde_thread {
    /* These never change, and other threads walk them, so they have a cache line to themselves. */
    struct sde_thread *older;
    struct sde_thread *outermost; /* the record of the same thread that is not nested */
    unsigned index;

    uint64_t section __attribute__((aligned(128))); /* the epoch at its beginning; 0 outside */
    const bool
        *callback_is_removed; /* while the section calls one: its flag, for the lock holder */
    struct sde_thread *inner;
    long task;       /* outermost only: the kernel's id of the thread; 0 between owners */
    bool is_waiting; /* outermost only, under the lock: for other threads' sections to end */
    struct sde_pool pool;
    uint64_t slots[SDE_SLOTS] __attribute__((aligned(128))); /* untouched pages cost nothing */
};

extern struct sde_thread *ppl_sde_threads PPL_HIDDEN; /* newest first */
extern PPL_THREAD_LOCAL struct sde_thread *ppl_sde_self PPL_HIDDEN;
extern uint64_t ppl_sde_epoch PPL_HIDDEN;
extern bool ppl_sde_has_membarrier PPL_HIDDEN;

void ppl_sde_threads_start(void);
void ppl_sde_threads_forked(void);

bool ppl_sde_thread_is_dead(const struct sde_thread *thread);

/** A record of the calling thread that is outside any section; NULL without memory. */
struct sde_thread *ppl_sde_find_idle(void);

/** The cheap half of a memory barrier, which counts only against ppl_sde_heavy_fence(). */
static inline void sde_light_fence(void)
{
    if (PPL_LIKELY(SDE_PEEK(ppl_sde_has_membarrier)))
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    else
        __sync_synchronize();
}

void ppl_sde_heavy_fence(void);

/** The calling thread's record, if it has one and is outside any section. */
static inline struct sde_thread *sde_idle_self(void)
{
    struct sde_thread *self = ppl_sde_self;
    return PPL_LIKELY(self && !SDE_PEEK(self->section)) ? self : NULL;
}

/** Takes an idle record for private use. Shared data needs sde_enter(). */
static inline void sde_occupy(struct sde_thread *self)
{
    SDE_STORE(self->section, SDE_LOAD(ppl_sde_epoch));
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/** Begins a section; NULL without memory. Safe in a signal handler. */
static inline struct sde_thread *sde_enter(void)
{
    struct sde_thread *self = sde_idle_self();
    if (PPL_UNLIKELY(!self))
        self = ppl_sde_find_idle();
    if (PPL_LIKELY(self)) {
        sde_occupy(self);
        sde_light_fence();
    }
    return self;
}

static inline void sde_leave(struct sde_thread *self)
{
    SDE_STORE(self->section, 0);
}

#endif
