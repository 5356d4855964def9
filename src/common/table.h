/* A growing array whose elements never move, so that they can be looked up without a lock. */
#ifndef PPL_COMMON_TABLE_H
#define PPL_COMMON_TABLE_H

#include "common/base.h"

/* Chunk c holds PPL_TABLE_FIRST << c elements. */
enum {
    PPL_TABLE_FIRST_BITS = 3,
    PPL_TABLE_FIRST = 1 << PPL_TABLE_FIRST_BITS,
    PPL_TABLE_CHUNKS = 24
};

/** All zero is an empty table. */
struct ppl_table {
    char *chunks[PPL_TABLE_CHUNKS];
};

static inline unsigned ppl_table_chunk_of(unsigned index)
{
    return 63U - PPL_TABLE_FIRST_BITS -
           (unsigned)__builtin_clzll((uint64_t)index + PPL_TABLE_FIRST);
}

/** The element, or NULL if no room was made for it. Safe from any thread and signal handler. */
static inline void *ppl_table_at(const struct ppl_table *table, unsigned index, size_t size)
{
    unsigned chunk = ppl_table_chunk_of(index);
    if (chunk >= PPL_TABLE_CHUNKS)
        return NULL;
    char *elements = __atomic_load_n(&table->chunks[chunk], __ATOMIC_ACQUIRE);
    size_t offset = index + PPL_TABLE_FIRST - ((size_t)PPL_TABLE_FIRST << chunk);
    return elements ? elements + offset * size : NULL;
}

/** The element, zeroed if it is new; NULL without memory. One caller at a time. */
void *ppl_table_reserve(struct ppl_table *table, unsigned index, size_t size);

/** Frees the elements. Nobody may be looking one up. */
void ppl_table_clear(struct ppl_table *table);

#endif
