/* Memory that lasts as long as the process. It avoids the heap, whose locks a signal may find held.
 */
#ifndef PPL_REGIONS_ARENA_H
#define PPL_REGIONS_ARENA_H

#include <stddef.h>

/** All zero is an empty arena. One thread owns it. */
struct ppl_arena {
    char *next;
    size_t left, total;
};

/** Zeroed bytes, aligned to 8; or NULL. */
void *ppl_arena_take(struct ppl_arena *arena, size_t size);

#endif
