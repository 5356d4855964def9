/*
 * The mock's memory. It is taken under the machine's lock, for which a signal handler that has
 * interrupted malloc() may be waiting, so it cannot come from the heap.
 */
#include "mock.h"

#include <sys/mman.h>

union header {
    size_t bytes;
    long double alignment;
};

void *ppl_mock_grow(void *block, size_t bytes)
{
    union header *header = mmap(NULL, sizeof *header + bytes, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (header == MAP_FAILED)
        return NULL;
    header->bytes = bytes;
    if (block)
        memcpy(header + 1, block, ((union header *)block)[-1].bytes);
    ppl_mock_free(block);
    return header + 1;
}

void ppl_mock_free(void *block)
{
    union header *header = block;
    if (header)
        munmap(header - 1, sizeof *header + header[-1].bytes);
}
