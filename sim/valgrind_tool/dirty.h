/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The lines that a thread has written since they last came from memory: a bit for each, in leaves
 * that are made on first use. A line that has left the caches keeps its bit until it comes back,
 * so evictions need not know of it.
 */
#ifndef PPL_TOOL_DIRTY_H
#define PPL_TOOL_DIRTY_H

#include "tool.h"

#include <pub_tool_mallocfree.h>

enum { LINES_IN_LEAF = 1 << 18, LINES_IN_WORD = 64 };

struct dirty_lines {
    ULong *leaves[(1L << 32) / LINES_IN_LEAF];
};

INLINE void make_clean(struct dirty_lines *dirty, UInt line)
{
    ULong *leaf = dirty->leaves[line / LINES_IN_LEAF];
    if (leaf)
        leaf[line % LINES_IN_LEAF / LINES_IN_WORD] &= ~(1ULL << line % LINES_IN_WORD);
}

/** @return whether it was clean. */
INLINE Bool make_dirty(struct dirty_lines *dirty, UInt line)
{
    ULong **leaf = &dirty->leaves[line / LINES_IN_LEAF];
    if (UNLIKELY(!*leaf))
        *leaf = VG_(calloc)("papillon.dirty", LINES_IN_LEAF / LINES_IN_WORD, sizeof **leaf);
    ULong *word = &(*leaf)[line % LINES_IN_LEAF / LINES_IN_WORD], was = *word;
    *word |= 1ULL << line % LINES_IN_WORD;
    return *word != was;
}

static inline void free_dirty_lines(struct dirty_lines *dirty)
{
    for (SizeT i = 0; i < COUNT_OF(dirty->leaves); i++)
        if (dirty->leaves[i])
            VG_(free)(dirty->leaves[i]);
}

#endif
