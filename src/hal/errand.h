/*
 * An errand is work that needs the dynamic loader's lock. The loader holds that while it runs a
 * library's constructor, which may call us, so a thread that has a lock of ours must not wait for
 * it.
 *
 * Code that needs an errand therefore only asks for it, and fails as if memory had run out, which
 * every caller passes on and none remembers. core/runtime/errands.h then runs the errand without a
 * lock, and makes the call again. Several threads may run one errand at once.
 */
#ifndef PPL_HAL_ERRAND_H
#define PPL_HAL_ERRAND_H

#include "common/base.h"

typedef void ppl_errand(void);

/** Of one call into the library. */
struct ppl_errands {
    ppl_errand *wanted;
    unsigned done_count;
    ppl_errand *done[4];
};

/** Those of the calling thread's outermost call, or NULL. */
extern PPL_THREAD_LOCAL struct ppl_errands *ppl_errands PPL_HIDDEN;

/** True if @p errand has run during this call. Otherwise the caller fails for lack of memory. */
bool ppl_errand_require(ppl_errand *errand);

/** Whether the call will be made again, so that it must leave no trace of this attempt. */
static inline bool ppl_errand_is_wanted(void)
{
    return ppl_errands && ppl_errands->wanted;
}

#endif
