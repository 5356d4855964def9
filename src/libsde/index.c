#include "libsde/index.h"

enum { FIRST_CAPACITY = 16, LARGEST_SPARSE = 8192 };

bool ppl_sde_index_grow(struct sde_index *index)
{
    size_t capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY;
    struct sde_cell *cells = malloc(capacity * sizeof *cells);
    if (!cells)
        return false;
    memset(cells, 0xff, capacity * sizeof *cells);
    for (size_t from = 0; from < index->capacity; from++) {
        if (index->cells[from].position == SDE_VACANT)
            continue;
        size_t to = index->cells[from].hash & (capacity - 1);
        while (cells[to].position != SDE_VACANT)
            to = (to + 1) & (capacity - 1);
        cells[to] = index->cells[from];
    }
    free(index->cells);
    index->cells = cells;
    index->capacity = capacity;
    /* In the cache, collisions are what a probe costs; beyond it, the memory is. */
    index->limit = capacity <= LARGEST_SPARSE ? capacity / 4 : capacity / 5 * 4;
    return true;
}

void ppl_sde_index_clear(struct sde_index *index)
{
    free(index->cells);
    *index = (struct sde_index){.cells = NULL};
}
