/*
 * Memory. It is part of the HAL so that a simulator can make any allocation fail.
 *
 * Throughout the HAL, a call that returns a signed integer gives a negative errno on failure.
 */
#ifndef PPL_HAL_MEMORY_H
#define PPL_HAL_MEMORY_H

#include <stddef.h>

/** Zeroed room for @p count elements, or NULL. Released with free(), as are the next two. */
void *ppl_hal_alloc(size_t count, size_t size);

/** As realloc(): on failure gives NULL and leaves @p block as it was. */
void *ppl_hal_resize(void *block, size_t count, size_t size);

char *ppl_hal_copy_text(const char *text);

/** Zeroed pages, or NULL. Unlike the heap, these two are safe in a signal handler. */
void *ppl_hal_map_pages(size_t bytes);
void ppl_hal_unmap_pages(void *pages, size_t bytes);

#endif
