#include "cli/symbols/numbering.h"

#include "cli/support/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct key {
    const struct pair *pairs;
    struct pair pair;
};

static bool is_at(const void *wanted, uint32_t position)
{
    const struct key *key = wanted;
    return !memcmp(&key->pairs[position], &key->pair, sizeof key->pair);
}

static uint32_t hash_of(struct pair pair)
{
    return (uint32_t)XXH3_64bits(&pair, sizeof pair);
}

static struct ppl_bucket *bucket_of(const struct numbering *numbering, struct pair pair)
{
    const struct key key = {numbering->pairs, pair};
    return ppl_index_probe(&numbering->index, hash_of(pair), is_at, &key);
}

uint32_t numbering_add(struct numbering *numbering, struct pair pair)
{
    cli_need(ppl_index_reserve(&numbering->index, malloc) ? numbering : NULL);
    struct ppl_bucket *bucket = bucket_of(numbering, pair);
    if (bucket->position == PPL_VACANT) {
        ppl_index_fill(&numbering->index, bucket, hash_of(pair), (uint32_t)numbering->count);
        numbering->pairs = cli_grow(numbering->pairs, numbering->count, sizeof pair);
        numbering->pairs[numbering->count++] = pair;
    }
    return bucket->position;
}

uint32_t numbering_find(const struct numbering *numbering, struct pair pair)
{
    return numbering->count ? bucket_of(numbering, pair)->position : PPL_VACANT;
}

void numbering_clear(struct numbering *numbering)
{
    free(numbering->pairs);
    ppl_index_clear(&numbering->index);
    *numbering = (struct numbering){0};
}
