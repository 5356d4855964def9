/*
 * Small blocks, for libraries that register events by the thousand: that cost is mostly page faults
 * and malloc(). Calls need the lock.
 */
#ifndef PPL_LIBSDE_BLOCKS_H
#define PPL_LIBSDE_BLOCKS_H

#include "libsde/internal.h"

/** A zeroed block, or NULL. *class is to be kept for the give; 0 is a block of the plain heap. */
void *ppl_sde_block_take(size_t bytes, uint8_t *class);

void ppl_sde_block_give(void *block, uint8_t class);

#endif
