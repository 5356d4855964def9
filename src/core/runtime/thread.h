/* The threads that use the library. A record lasts until its thread exits or unregisters. */
#ifndef PPL_CORE_RUNTIME_THREAD_H
#define PPL_CORE_RUNTIME_THREAD_H

#include "core/runtime/backlog.h"
#include "core/runtime/lock.h"

#include <papi.h>

typedef unsigned long (*ppl_thread_id_fn)(void);

struct ppl_thread {
    struct ppl_thread *next;
    unsigned epoch; /* 0 once a shutdown has forgotten the thread */
    unsigned long id;
    ppl_thread_id_fn identified_by;
    void *specific[PAPI_NUM_TLS];
    struct ppl_backlog backlog;
};

/** Registers the caller if need be. Must not have the lock, since it may call the id function. */
int ppl_thread_register(void);

/** The same without asking for its id, under the lock. */
int ppl_thread_enlist(void);

/**
 * 0 while the caller is unregistered. Otherwise a number that changes when its sets are destroyed
 * for it, and in a forked child: hidden sets are then to be forgotten. Safe in a signal handler.
 */
static inline unsigned ppl_thread_epoch(void)
{
    const struct ppl_thread *thread = ppl_self.record;
    return thread ? __atomic_load_n(&thread->epoch, __ATOMIC_RELAXED) : 0;
}

/** Only the first call since init takes effect. */
int ppl_threads_identify_by(ppl_thread_id_fn identify);

/** NULL before that call. */
ppl_thread_id_fn ppl_threads_identifier(void);

/* The rest needs the library's lock. */

/** Destroys the caller's sets and its record. */
int ppl_thread_unregister(void);

/** Fills those of the arrays that are not NULL. With both NULL, *count becomes the total. */
int ppl_threads_list(unsigned long *ids, void **specific, int tag, int *count);

void ppl_threads_forget(void);
void ppl_threads_forked(void);

#endif
