/* What the calling thread is doing. */
#ifndef PPL_REGIONS_CALLER_H
#define PPL_REGIONS_CALLER_H

#include "hal/ending.h"
#include "regions/document.h"

#include <signal.h>

struct ppl_region_caller {
    struct ppl_region_thread *thread;  /* NULL before its first region in this process */
    const struct ppl_frame *inherited; /* the regions that were open when it was forked */
    /* While it is inside regions that found no memory, it is set aside here, and those are counted.
     */
    struct ppl_region_thread *aside;
    size_t lost_depth;
    volatile sig_atomic_t inside;  /* in a region call, so a termination signal has to wait */
    volatile sig_atomic_t waiting; /* one does */
};

extern PPL_THREAD_LOCAL struct ppl_region_caller ppl_region_caller PPL_HIDDEN;

static inline bool ppl_regions_lock(ppl_spin *lock)
{
    return ppl_spin_lock(lock, &ppl_region_caller);
}

/** These two bracket the library's work on a thread. False if that is under way already. */
static inline bool ppl_regions_enter(void)
{
    if (ppl_region_caller.inside)
        return false;
    ppl_region_caller.inside = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return true;
}

static inline void ppl_regions_leave(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    ppl_region_caller.inside = false;
    if (PPL_UNLIKELY(ppl_region_caller.waiting)) {
        ppl_region_caller.waiting = false;
        ppl_hal_raise_postponed();
    }
}

#endif
