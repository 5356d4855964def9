#include "libsde/blocks.h"

#include <errno.h>
#include <sys/mman.h>

/* Class c has blocks of c * GRAIN bytes. Most libraries never get past the first few. */
enum { GRAIN = 8, CLASSES = 32, FIRST_FROM_HEAP = 512 };
enum { SMALLEST_SLAB = 64 << 10, HUGE_PAGE = 2 << 20, POPULATE_WRITE = 23 /* Linux 5.14 */ };

struct link {
    struct link *next;
};

static struct {
    struct link *slabs, *spares[CLASSES];
    char *unused;
    size_t unused_bytes, slab_bytes;
    size_t taken; /* since the slabs were last freed */
    size_t live;  /* blocks of slabs */
} store;

/* Both kinds of advice only save time, so a kernel may refuse them. */
static bool add_slab(void)
{
    size_t bytes = store.slabs ? store.slab_bytes : SMALLEST_SLAB / 2;
    bytes = bytes < HUGE_PAGE ? 2 * bytes : bytes;
    void *slab = NULL;
    if (posix_memalign(&slab, bytes, bytes) != 0)
        return false;
    int saved = errno;
    madvise(slab, bytes, bytes == HUGE_PAGE ? MADV_HUGEPAGE : POPULATE_WRITE);
    errno = saved;

    *(struct link *)slab = (struct link){store.slabs};
    store.slabs = slab;
    store.slab_bytes = bytes;
    store.unused = (char *)(store.slabs + 1);
    store.unused_bytes = bytes - sizeof(struct link);
    return true;
}

void *ppl_sde_block_take(size_t bytes, uint8_t *class)
{
    size_t grains = (bytes + GRAIN - 1) / GRAIN;
    *class = 0;
    if (grains >= CLASSES || store.taken++ < FIRST_FROM_HEAP)
        return calloc(1, bytes);

    void *block = store.spares[grains];
    if (block) {
        store.spares[grains] = store.spares[grains]->next;
    } else {
        if (store.unused_bytes < grains * GRAIN && !add_slab())
            return NULL;
        block = store.unused;
        store.unused += grains * GRAIN;
        store.unused_bytes -= grains * GRAIN;
    }
    store.live++;
    *class = (uint8_t)grains;
    return memset(block, 0, bytes);
}

void ppl_sde_block_give(void *block, uint8_t class)
{
    if (class == 0) {
        free(block);
        return;
    }
    *(struct link *)block = (struct link){store.spares[class]};
    store.spares[class] = block;
    if (--store.live > 0)
        return;
    while (store.slabs) {
        struct link *slab = store.slabs;
        store.slabs = slab->next;
        free(slab);
    }
    memset(&store, 0, sizeof store);
}
