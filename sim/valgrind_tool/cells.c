/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Adds counts to the cells of a profile. They gather here first, since processes that run the same
 * code would otherwise contend for the same memory.
 */
#include "profile.h"

enum { CHARGES = 1 << 14, NO_MISS = 0 };

static struct charge {
    UInt path, subject, activity;
    UInt cell; /* 0 until it has been looked up */
    ULong count;
} charges[CHARGES];

static struct charge *unsettled[CHARGES];
static UInt unsettled_count;

static UInt cell_of(const struct charge *charge)
{
    enum ppl_store_kind kind = charge->activity == NO_MISS ? PPL_STORE_RUNS : PPL_STORE_MISSES;
    struct ppl_store_cell key = {charge->path, charge->subject, charge->activity};
    UInt cell = store_spread(kind, &key, sizeof key);
    key.path = PPL_STORE_OTHER;
    return cell ? cell : store_entry(kind, &key, sizeof key);
}

static void settle(struct charge *charge)
{
    if (!charge->cell)
        charge->cell = cell_of(charge);
    if (charge->cell)
        __atomic_fetch_add(&ppl_store_entry(store_of_profile, charge->cell)->value, charge->count,
                           __ATOMIC_RELAXED);
    charge->count = 0;
}

INLINE Bool is_for(const struct charge *charge, UInt path, UInt subject, UInt activity)
{
    return charge->path == path && charge->subject == subject && charge->activity == activity;
}

__attribute__((noinline)) static void begin(UInt path, UInt subject, UInt activity, ULong count,
                                            struct charge *charge)
{
    if (!charge->count)
        unsettled[unsettled_count++] = charge;
    else
        settle(charge);
    if (!is_for(charge, path, subject, activity))
        *charge = (struct charge){path, subject, activity, 0, 0};
    charge->count = count;
}

INLINE void add(UInt path, UInt subject, UInt activity, ULong count)
{
    struct charge *charge = &charges[(subject + path * 0x9e3779b1 + activity * 0x3d1) % CHARGES];
    if (LIKELY(charge->count && is_for(charge, path, subject, activity)))
        charge->count += count;
    else
        begin(path, subject, activity, count, charge);
}

void charge_runs(UInt path, UInt stretch, ULong count)
{
    add(path, stretch, NO_MISS, count);
}

void charge_miss(UInt site, UInt activity)
{
    add((UInt)hot.path, site, activity, 1);
}

void settle_charges(void)
{
    while (unsettled_count)
        settle(unsettled[--unsettled_count]);
}
