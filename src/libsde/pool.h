/* Memory for the calls that may run in a signal handler. It comes from mmap and takes no lock. */
#ifndef PPL_LIBSDE_POOL_H
#define PPL_LIBSDE_POOL_H

#include "libsde/internal.h"

enum { SDE_POOL_CLASSES = 9 };

/** One thread's share of the pool. All zero is an empty one. */
struct sde_pool {
    struct sde_spare *spares[SDE_POOL_CLASSES];
    char *slab;
    size_t slab_left;
};

/** Zeroed pages, or NULL. Without further @p flags for mmap() they cost nothing until touched. */
void *ppl_sde_map(size_t bytes, int flags);

/** Zeroed memory that starts on a 64-byte line, or NULL. */
void *ppl_sde_pool_take(struct sde_pool *pool, size_t bytes);

/** Any thread may give a block back, with the size that it was taken with. NULL is ignored. */
void ppl_sde_pool_give(void *block, size_t bytes);

#endif
