#include "hal/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* An empty block takes one byte, so that NULL always means failure. */

void *ppl_hal_alloc(size_t count, size_t size)
{
    return count && size ? calloc(count, size) : calloc(1, 1);
}

void *ppl_hal_resize(void *block, size_t count, size_t size)
{
    if (size && count > PTRDIFF_MAX / size)
        return NULL;
    return realloc(block, count && size ? count * size : 1);
}

char *ppl_hal_copy_text(const char *text)
{
    return strdup(text);
}

void *ppl_hal_map_pages(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void ppl_hal_unmap_pages(void *pages, size_t bytes)
{
    munmap(pages, bytes);
}
