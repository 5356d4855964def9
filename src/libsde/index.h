/*
 * A hash table from keys to positions in an array of the user's: open addressing with linear
 * probing. Buckets hold the hash, so a miss and a growth never touch the keys.
 */
#ifndef PPL_LIBSDE_INDEX_H
#define PPL_LIBSDE_INDEX_H

#include "libsde/internal.h"

#define SDE_VACANT UINT32_MAX

struct sde_bucket {
    uint32_t hash;
    uint32_t position; /* or SDE_VACANT */
};

/** All zero is an empty one. */
struct sde_index {
    struct sde_bucket *buckets;
    size_t capacity, count;
    size_t limit; /* the count at which it grows */
};

bool ppl_sde_index_grow(struct sde_index *index);

/** Makes room for one more key, which moves the buckets. False without memory. */
static inline bool sde_index_reserve(struct sde_index *index)
{
    return PPL_LIKELY(index->count < index->limit) || ppl_sde_index_grow(index);
}

/** The key's bucket, or the vacant one where it would go. The index has had room reserved. */
SDE_INLINE struct sde_bucket *sde_index_probe(const struct sde_index *index, uint32_t hash,
                                              bool (*is_at)(const void *key, uint32_t position),
                                              const void *key)
{
    for (size_t i = hash;; i++) {
        struct sde_bucket *bucket = &index->buckets[i & (index->capacity - 1)];
        if (bucket->position == SDE_VACANT ||
            (bucket->hash == hash && is_at(key, bucket->position)))
            return bucket;
    }
}

static inline void sde_index_fill(struct sde_index *index, struct sde_bucket *vacant, uint32_t hash,
                                  uint32_t position)
{
    *vacant = (struct sde_bucket){hash, position};
    index->count++;
}

/** Moves later buckets up, so that no probe stops short of its key. */
static inline void sde_index_vacate(struct sde_index *index, struct sde_bucket *bucket)
{
    struct sde_bucket *buckets = index->buckets;
    size_t mask = index->capacity - 1, gap = (size_t)(bucket - buckets);
    for (size_t i = (gap + 1) & mask; buckets[i].position != SDE_VACANT; i = (i + 1) & mask) {
        if (((i - buckets[i].hash) & mask) >= ((i - gap) & mask)) {
            buckets[gap] = buckets[i];
            gap = i;
        }
    }
    buckets[gap].position = SDE_VACANT;
    index->count--;
}

void ppl_sde_index_clear(struct sde_index *index);

#endif
