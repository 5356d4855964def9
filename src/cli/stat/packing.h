/* Sharing out events among the fewest passes, each of which the counters can hold at once. */
#ifndef CLI_STAT_PACKING_H
#define CLI_STAT_PACKING_H

#include <stdbool.h>
#include <stddef.h>

/** Events that must be in one pass. Loads may have events in common. */
struct stat_load {
    int *codes;
    size_t count;
    size_t pass; /* the answer, from 0 */
};

/** Adds an event unless it is there. The codes are for free(). */
void stat_load_add(struct stat_load *load, int code);

/**
 * Gives each load a pass, and returns how many there are. The search has a limit;
 * @p is_proven says whether it has shown that no fewer will do.
 */
size_t stat_pack(struct stat_load *loads, size_t count, bool *is_proven);

#endif
