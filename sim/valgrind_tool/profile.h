/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts by instruction and call path. */
#ifndef PPL_TOOL_PROFILE_H
#define PPL_TOOL_PROFILE_H

#include "tool.h"
#include "traced/store.h"

/* ---- store.c ---- */

/** NULL unless a profile is taken. */
extern struct ppl_store *store_of_profile;

/** The number of the entry with this key, which is made if need be; or 0 if the store is full. */
UInt store_entry(enum ppl_store_kind kind, const void *key, SizeT size);

/** The same for a path or a cell, of which there is a lower limit. */
UInt store_spread(enum ppl_store_kind kind, const void *key, SizeT size);

/** 0 without a profile. */
UInt site_of(Addr instruction);

/* ---- cells.c ---- */

/** Neither @p stretch nor @p count is 0. */
void charge_runs(UInt path, UInt stretch, ULong count);
void charge_miss(UInt site, UInt activity);

/** Until then, the store may lack what has been charged. */
void settle_charges(void);

/* ---- paths.c ---- */

/** Asks the core to report on signal handlers. */
void paths_follow_signals(void);

/** After a call, which has left its return address at @p stack_pointer. */
void path_call(Addr stack_pointer, Addr callee, UWord site);

/** After a return or an indirect jump: leaves the calls that are no longer on the stack. */
void path_unwind(Addr stack_pointer);

static inline ULong mix(ULong hash, ULong word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static inline ULong hash_of(const void *key, SizeT size)
{
    ULong hash = size;
    for (SizeT i = 0; i < size / sizeof hash; i++)
        hash = mix(hash, ((const ULong *)key)[i]);
    return hash;
}

#endif
