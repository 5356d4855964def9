/* Whether the library is up. */
#ifndef PPL_CORE_RUNTIME_STATE_H
#define PPL_CORE_RUNTIME_STATE_H

#include "core/runtime/errands.h"

#include <papi.h>

/** For init and shutdown, under the lock. The latter waits here while the library is pinned. */
void ppl_library_mark(bool up);

bool ppl_library_is_up(void);

/** PAPI_OK if the library is up; otherwise records PAPI_ENOINIT. */
int ppl_library_require(void);

/** Takes the lock if the library is up; otherwise records PAPI_ENOINIT. */
int ppl_library_enter(void);

/** @p result, under the lock of a library that is up. If it needs the loader, it is worked out
 * again. */
#define PPL_LOCKED(result) \
    PPL_WITH_ERRANDS(false, ppl_library_enter() == PAPI_OK ? ppl_unlock_with(result) : PAPI_ENOINIT)

/** The same for the calls that work before init. */
#define PPL_LOCKED_ANY_TIME(result) PPL_WITH_ERRANDS(false, (ppl_lock(), ppl_unlock_with(result)))

/**
 * ppl_library_enter() for looking up a code's name without the lock, which an overflow handler must
 * not wait for.
 */
int ppl_library_pin(void);
void ppl_library_unpin(void);

#endif
