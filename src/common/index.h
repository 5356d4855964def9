/*
 * A hash table from keys to positions in an array of the user's: open addressing with linear
 * probing. Buckets hold the hash, so a miss and a growth never touch the keys. It is all in line,
 * since libsde shares no object with libpapi.
 */
#ifndef PPL_COMMON_INDEX_H
#define PPL_COMMON_INDEX_H

#include "common/base.h"

#include <stdlib.h>

#define PPL_VACANT UINT32_MAX

struct ppl_bucket {
    uint32_t hash;
    uint32_t position; /* or PPL_VACANT */
};

/** All zero is an empty one. */
struct ppl_index {
    struct ppl_bucket *buckets;
    size_t capacity, count;
    size_t limit; /* the count at which it grows */
};

/** As malloc(). */
typedef void *(*ppl_allocator)(size_t bytes);

__attribute__((noinline, unused)) static bool ppl_index_grow(struct ppl_index *index,
                                                             ppl_allocator allocate)
{
    enum { SMALLEST = 16, LARGEST_SPARSE = 8192 };
    size_t capacity = index->capacity ? 2 * index->capacity : SMALLEST;
    struct ppl_bucket *buckets = allocate(capacity * sizeof *buckets);
    if (!buckets)
        return false;
    memset(buckets, 0xff, capacity * sizeof *buckets);
    for (size_t from = 0; from < index->capacity; from++) {
        if (index->buckets[from].position == PPL_VACANT)
            continue;
        size_t to = index->buckets[from].hash & (capacity - 1);
        while (buckets[to].position != PPL_VACANT)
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

/** Makes room for one more key, which moves the buckets. False without memory. */
static inline bool ppl_index_reserve(struct ppl_index *index, ppl_allocator allocate)
{
    return PPL_LIKELY(index->count < index->limit) || ppl_index_grow(index, allocate);
}

/** The key's bucket, or the vacant one where it would go. The index has had room reserved. */
static inline __attribute__((always_inline)) struct ppl_bucket *
ppl_index_probe(const struct ppl_index *index, uint32_t hash,
                bool (*is_at)(const void *key, uint32_t position), const void *key)
{
    for (size_t i = hash;; i++) {
        struct ppl_bucket *bucket = &index->buckets[i & (index->capacity - 1)];
        if (bucket->position == PPL_VACANT ||
            (bucket->hash == hash && is_at(key, bucket->position)))
            return bucket;
    }
}

static inline void ppl_index_fill(struct ppl_index *index, struct ppl_bucket *vacant, uint32_t hash,
                                  uint32_t position)
{
    *vacant = (struct ppl_bucket){hash, position};
    index->count++;
}

/** Moves later buckets up, so that no probe stops short of its key. */
static inline void ppl_index_vacate(struct ppl_index *index, struct ppl_bucket *bucket)
{
    struct ppl_bucket *buckets = index->buckets;
    size_t mask = index->capacity - 1, gap = (size_t)(bucket - buckets);
    for (size_t i = (gap + 1) & mask; buckets[i].position != PPL_VACANT; i = (i + 1) & mask) {
        if (((i - buckets[i].hash) & mask) >= ((i - gap) & mask)) {
            buckets[gap] = buckets[i];
            gap = i;
        }
    }
    buckets[gap].position = PPL_VACANT;
    index->count--;
}

static inline void ppl_index_clear(struct ppl_index *index)
{
    free(index->buckets);
    *index = (struct ppl_index){.buckets = NULL};
}

#endif
