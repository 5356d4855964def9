/*
 * The library's lock, and the holding back of overflow handlers.
 *
 * Whatever changes the library's structure takes this lock, and then claims the set concerned.
 * Counting only claims the set. A handler may call the library, so it must not run while its thread
 * has either: overflows are queued meanwhile, and delivered when the thread lets go.
 */
#ifndef PPL_CORE_RUNTIME_LOCK_H
#define PPL_CORE_RUNTIME_LOCK_H

#include "common/base.h"

/** The calling thread. Its address tells threads apart, and survives a fork. */
struct ppl_self {
    volatile unsigned holds;
    unsigned cancel_states; /* a bit for each nested lock: the thread could be cancelled before */
    int stopping;           /* 1 + the handle of a set whose last overflows are being delivered */
    struct ppl_thread *volatile record;     /* NULL until it registers */
    void (*volatile deliver_backlog)(void); /* set by whoever adds to it; else NULL */
};

extern PPL_THREAD_LOCAL struct ppl_self ppl_self PPL_HIDDEN;

static inline void ppl_hold_handlers(void)
{
    ppl_self.holds++;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline void ppl_allow_handlers(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    void (*deliver)(void) = --ppl_self.holds == 0 ? ppl_self.deliver_backlog : NULL;
    if (PPL_UNLIKELY(deliver))
        deliver();
}

/** Recursive. A fork waits for it, so the child never sees a change half made. */
void ppl_lock(void);
void ppl_unlock(void);

/** Unlocks and passes @p result on. */
static inline int ppl_unlock_with(int result)
{
    ppl_unlock();
    return result;
}

/** Runs @p work without the lock. A fork waits for it, but for a second at most. */
void ppl_run_before_any_fork(void (*work)(void));

/** How the runtime reaches a layer above it. It runs under the lock, and stays for good. */
struct ppl_hook {
    enum ppl_occasion {
        PPL_IN_FORKED_CHILD,
        PPL_THREAD_LEAVES, /* the caller, which is registered, exits or unregisters */
    } occasion;
    void (*run)(void);
    struct ppl_hook *next;
};

/** Hooks run in the order of their adding. Adding one again does nothing. Both need the lock. */
void ppl_hook_add(struct ppl_hook *hook);
void ppl_hooks_run(enum ppl_occasion occasion);

/** Whether the fork handlers are in place, which fails only for lack of memory. Needs the lock. */
bool ppl_handle_forks(void);

/**
 * For a child that our fork handler has not reached: one made by _Fork() or clone(), or one that
 * is in a fork handler of its own. Does nothing in any other process.
 */
void ppl_notice_fork(void);

/** The two locks that PAPI offers to programs; @p which is valid. */
void ppl_user_lock(int which);
void ppl_user_unlock(int which);

#endif
