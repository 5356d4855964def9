/* Running what hal/errand.h asks for, outside the locks. */
#ifndef PPL_CORE_RUNTIME_ERRANDS_H
#define PPL_CORE_RUNTIME_ERRANDS_H

#include "core/runtime/lock.h"
#include "hal/errand.h"

/* A handler that ran meanwhile would be taken for a part of this call. */
static inline void ppl_errands_begin(struct ppl_errands *own)
{
    ppl_hold_handlers();
    own->wanted = NULL;
    own->done_count = 0;
    if (!ppl_errands)
        ppl_errands = own;
}

/** True if an errand was wanted. That of a call inside another is left to the outer one. */
static inline bool ppl_errands_run(struct ppl_errands *own)
{
    if (!own->wanted)
        return false;
    own->done[own->done_count++] = own->wanted;
    own->wanted = NULL;
    ppl_run_before_any_fork(own->done[own->done_count - 1]);
    return true;
}

static inline int ppl_errands_end(struct ppl_errands *own, int result)
{
    if (ppl_errands == own)
        ppl_errands = NULL;
    ppl_allow_handlers();
    return result;
}

/**
 * The value of @p result, which takes its locks and lets go of them. It is worked out again after
 * each errand; if @p is_change, only while it fails.
 */
#define PPL_WITH_ERRANDS(is_change, result)                                   \
    __extension__({                                                           \
        struct ppl_errands errands_;                                          \
        int attempt_;                                                         \
        ppl_errands_begin(&errands_);                                         \
        do                                                                    \
            attempt_ = (result);                                              \
        while (ppl_errands_run(&errands_) && (attempt_ < 0 || !(is_change))); \
        ppl_errands_end(&errands_, attempt_);                                 \
    })

#endif
