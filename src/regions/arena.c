#include "regions/arena.h"

#include "hal/memory.h"
#include "hal/process.h"
#include "regions/allowance.h"

enum { SMALLEST_BLOCK = 16 << 10, LARGEST_STEP = 48 << 10 };

void *ppl_arena_take(struct ppl_arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size > arena->left) {
        size_t step = arena->total < LARGEST_STEP ? arena->total : LARGEST_STEP;
        size_t block = size + step + SMALLEST_BLOCK;
        char *pages =
            !arena->total || ppl_allowance_take_memory(block) ? ppl_hal_map_pages(block) : NULL;
        if (!pages)
            return NULL;
        /* Cheaper than a fault for each page, which the enclosing regions would also count. */
        if (arena->total)
            ppl_hal_populate(pages, block);
        *arena = (struct ppl_arena){pages, block, arena->total + block};
    }
    void *taken = arena->next;
    arena->next += size;
    arena->left -= size;
    return taken;
}
