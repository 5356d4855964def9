/*
 * A hash table from keys to positions in an array of the user's: open addressing with linear
 * probing. Cells hold the hash, so a miss and a growth never touch the keys.
 */
#ifndef PPL_LIBSDE_INDEX_H
#define PPL_LIBSDE_INDEX_H

#include "libsde/internal.h"

#define SDE_VACANT UINT32_MAX

struct sde_cell {
    uint32_t hash;
    uint32_t position; /* or SDE_VACANT */
};

/** All zero is an empty one. */
struct sde_index {
    struct sde_cell *cells;
    size_t capacity, count;
    size_t limit; /* the count at which it grows */
};

bool ppl_sde_index_grow(struct sde_index *index);

/** Makes room for one more key, which moves the cells. False without memory. */
static inline bool sde_index_reserve(struct sde_index *index)
{
    return PPL_LIKELY(index->count < index->limit) || ppl_sde_index_grow(index);
}

/** The key's cell, or the vacant one where it would go. The index has had room reserved. */
SDE_INLINE struct sde_cell *sde_index_probe(const struct sde_index *index, uint32_t hash,
                                            bool (*is_at)(const void *key, uint32_t position),
                                            const void *key)
{
    for (size_t i = hash;; i++) {
        struct sde_cell *cell = &index->cells[i & (index->capacity - 1)];
        if (cell->position == SDE_VACANT || (cell->hash == hash && is_at(key, cell->position)))
            return cell;
    }
}

static inline void sde_index_fill(struct sde_index *index, struct sde_cell *vacant, uint32_t hash,
                                  uint32_t position)
{
    *vacant = (struct sde_cell){hash, position};
    index->count++;
}

/** Moves later cells up, so that no probe stops short of its key. */
static inline void sde_index_vacate(struct sde_index *index, struct sde_cell *cell)
{
    struct sde_cell *cells = index->cells;
    size_t mask = index->capacity - 1, gap = (size_t)(cell - cells);
    for (size_t i = (gap + 1) & mask; cells[i].position != SDE_VACANT; i = (i + 1) & mask) {
        if (((i - cells[i].hash) & mask) >= ((i - gap) & mask)) {
            cells[gap] = cells[i];
            gap = i;
        }
    }
    cells[gap].position = SDE_VACANT;
    index->count--;
}

void ppl_sde_index_clear(struct sde_index *index);

#endif
