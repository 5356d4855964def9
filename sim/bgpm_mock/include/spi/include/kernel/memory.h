/* The sizes of the process's memory. */
#ifndef BGPM_MOCK_MEMORY_H
#define BGPM_MOCK_MEMORY_H

#include <spi/include/kernel/calls.h>

enum KERNEL_MEMSIZETYPE {
    KERNEL_MEMSIZE_SHARED = 200,
    KERNEL_MEMSIZE_STACK = 206, /* only the process's first thread may ask */
    KERNEL_MEMSIZE_ESTSTACK = 207,
    KERNEL_MEMSIZE_HEAP = 208, /* anonymous mappings included */
    KERNEL_MEMSIZE_HEAPMAX = 210,
    KERNEL_MEMSIZE_MMAP = 211
};

/** @return 0 or a positive errno. */
static inline int Kernel_GetMemorySize(enum KERNEL_MEMSIZETYPE kind, uint64_t *bytes)
{
    return papillon_sim_cnk_memory_size((int)kind, bytes);
}

#endif
