/*
 * The lock under which events are made and removed, and the freeing of what was removed. Updates
 * and reads never take the lock, and no code of a user runs under it.
 */
#ifndef PPL_LIBSDE_RECLAIM_H
#define PPL_LIBSDE_RECLAIM_H

#include "libsde/threads.h"

#include <pthread.h>

/** Part of anything that a section may be looking at when it is unlinked, and so is freed later. */
struct sde_garbage {
    struct sde_garbage *next;
    void (*destroy)(struct sde_garbage *garbage);
};

/** Taken before the lock. A fork holds it, so that no library is changing anything meanwhile. */
extern pthread_mutex_t ppl_sde_fork_gate PPL_HIDDEN;

void ppl_sde_lock(void);

/** Also frees what no section can reach any more. */
void ppl_sde_unlock(void);

/** Also waits until no other thread can be using the variables and code of a removed source. */
void ppl_sde_unlock_and_wait(void);

/**
 * The same lock for libpapi, which calls with a lock of its own that fork handlers take too. A fork
 * does not hold this one back, or the order of the two libraries' handlers could deadlock them.
 */
void ppl_sde_lock_for_tool(void);
void ppl_sde_unlock_for_tool(void);

/** Under the lock, after unlinking: destroys it once the sections of this moment have ended. */
void ppl_sde_retire(struct sde_garbage *garbage, void (*destroy)(struct sde_garbage *garbage));

/** A destroy function for a heap block that begins with its struct sde_garbage. */
void ppl_sde_free_garbage(struct sde_garbage *garbage);

#endif
