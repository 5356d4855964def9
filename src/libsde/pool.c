#include "libsde/pool.h"

#include <errno.h>
#include <sys/mman.h>

/* Class c has blocks of SMALLEST << c bytes. Larger blocks have a mapping each. */
enum { SMALLEST = 64, LARGEST = SMALLEST << (SDE_POOL_CLASSES - 1), SLAB_BYTES = 256 * 1024 };

/* Pages cost less in one call than in a fault each. The limit bounds the pause and the waste. */
enum { LARGEST_PREFAULTED = 1024 * 1024 };

struct sde_spare {
    struct sde_spare *next;
};

/* A thread takes a whole list at once: popping one block could be fooled by its reuse. */
static struct sde_spare *given_back[SDE_POOL_CLASSES];

static unsigned class_of(size_t bytes)
{
    return sde_log2((bytes - 1) / SMALLEST * 2 + 1);
}

void *ppl_sde_map(size_t bytes, int flags)
{
    int saved = errno;
    void *pages =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    errno = saved;
    return pages == MAP_FAILED ? NULL : pages;
}

static void *cut_from_slab(struct sde_pool *pool, size_t bytes)
{
    if (pool->slab_left < bytes) {
        char *slab = ppl_sde_map(SLAB_BYTES, 0);
        if (!slab)
            return NULL;
        pool->slab = slab;
        pool->slab_left = SLAB_BYTES;
    }
    pool->slab_left -= bytes;
    return pool->slab + pool->slab_left;
}

void *ppl_sde_pool_take(struct sde_pool *pool, size_t bytes)
{
    if (bytes > LARGEST)
        return ppl_sde_map(bytes, bytes <= LARGEST_PREFAULTED ? MAP_POPULATE : 0);
    unsigned class = class_of(bytes);
    struct sde_spare *spare = pool->spares[class];
    if (!spare)
        spare = SDE_SWAP(given_back[class], NULL);
    if (!spare)
        return cut_from_slab(pool, (size_t)SMALLEST << class);
    pool->spares[class] = spare->next;
    return memset(spare, 0, bytes);
}

void ppl_sde_pool_give(void *block, size_t bytes)
{
    struct sde_spare *spare = block;
    if (!spare)
        return;
    if (bytes > LARGEST)
        munmap(block, bytes);
    else
        SDE_PUSH(given_back[class_of(bytes)], spare, next);
}
