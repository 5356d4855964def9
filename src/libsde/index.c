#include "libsde/index.h"

enum { FIRST_CAPACITY = 16, LARGEST_SPARSE = 8192 };

bool ppl_sde_index_grow(struct sde_index *index)
{
    size_t capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY;
    struct sde_bucket *buckets = malloc(capacity * sizeof *buckets);
    if (!buckets)
        return false;
    memset(buckets, 0xff, capacity * sizeof *buckets);
    for (size_t from = 0; from < index->capacity; from++) {
        if (index->buckets[from].position == SDE_VACANT)
            continue;
        size_t to = index->buckets[from].hash & (capacity - 1);
        while (buckets[to].position != SDE_VACANT)
            to = (to + 1) & (capacity - 1);
        buckets[to] = index->buckets[from];
    }
    free(index->buckets);
    index->buckets = buckets;
    index->capacity = capacity;
    /* In the cache, collisions are what a probe costs; beyond it, the memory is. */
    index->limit = capacity <= LARGEST_SPARSE ? capacity / 4 : capacity / 5 * 4;
    return true;
}

void ppl_sde_index_clear(struct sde_index *index)
{
    free(index->buckets);
    *index = (struct sde_index){.buckets = NULL};
}
