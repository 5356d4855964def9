#include "common/table.h"

#include "hal/memory.h"

#include <stdlib.h>

void *ppl_table_reserve(struct ppl_table *table, unsigned index, size_t size)
{
    unsigned chunk = ppl_table_chunk_of(index);
    if (chunk < PPL_TABLE_CHUNKS && !table->chunks[chunk]) {
        char *elements = ppl_hal_alloc((size_t)PPL_TABLE_FIRST << chunk, size);
        __atomic_store_n(&table->chunks[chunk], elements, __ATOMIC_RELEASE);
    }
    return ppl_table_at(table, index, size);
}

void ppl_table_clear(struct ppl_table *table)
{
    for (size_t chunk = 0; chunk < PPL_TABLE_CHUNKS; chunk++)
        free(__atomic_exchange_n(&table->chunks[chunk], NULL, __ATOMIC_RELAXED));
}
