/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stretches.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>

/* Those of a profile differ by their sites, which run out with the store's room, well before this.
 */
enum { MOST_STRETCHES = 1 << 22, NEIGHBOURS = 16 };

/* The first are the commonest, such as that of a branch alone, and are always looked at. */
enum { UNFLAGGED = 4 * NEIGHBOURS };

static struct {
    union {
        UChar flags[MOST_STRETCHES / NEIGHBOURS];
        ULong words[MOST_STRETCHES / NEIGHBOURS / sizeof(ULong)];
    } has_run;
    ULong runs[MOST_STRETCHES];
    ULong paths[MOST_STRETCHES];
    struct stretch *stretches[MOST_STRETCHES];
} all;

#define NO_PATH (~(ULong)0)

static UInt stretch_count;
static struct stretch *moved; /* the leaders that have a path; a profile needs no flags */

static Word differ(const void *first, const void *second)
{
    const struct stretch *one = first, *two = second;
    return one->leader != two->leader || one->tally_count != two->tally_count ||
           VG_(memcmp)(one->tallies, two->tallies, one->tally_count * sizeof *one->tallies);
}

static void join_profile(struct stretch *stretch, SizeT size)
{
    stretch->entry = store_entry(PPL_STORE_STRETCH, stretch->tallies, size);
    if (stretch->leader) {
        stretch->follower = stretch->leader->follower;
        stretch->leader->follower = stretch;
    } else {
        stretch->path = &all.paths[stretch->index];
        *stretch->path = NO_PATH;
    }
}

static struct stretch *new_stretch(const struct stretch *model, SizeT size)
{
    tl_assert(stretch_count < MOST_STRETCHES);
    struct stretch *stretch = VG_(perm_malloc)(sizeof *stretch + size, sizeof(ULong));
    *stretch = *model;
    stretch->tallies = VG_(memcpy)(stretch + 1, model->tallies, size);
    stretch->runs = &all.runs[stretch_count];
    stretch->index = stretch_count;
    if (store_of_profile)
        join_profile(stretch, size);
    else if (stretch_count >= UNFLAGGED)
        stretch->has_run = &all.has_run.flags[stretch_count / NEIGHBOURS];
    return all.stretches[stretch_count++] = stretch;
}

struct stretch *stretch_of(const struct ppl_store_tally *tallies, UInt count,
                           struct stretch *leader)
{
    static VgHashTable *table;
    if (!table)
        table = VG_(HT_construct)("papillon.stretches");
    SizeT size = count * sizeof *tallies;
    struct stretch model = {
        .hash = hash_of(tallies, size), .leader = leader, .tally_count = count, .tallies = tallies};
    struct stretch *stretch = VG_(HT_gen_lookup)(table, &model, differ);
    if (!stretch) {
        stretch = new_stretch(&model, size);
        VG_(HT_add_node)(table, stretch);
    }
    return stretch;
}

static inline void charge(struct stretch *stretch, ULong path)
{
    ULong count = *stretch->runs - stretch->runs_charged;
    stretch->runs_charged = *stretch->runs;
    if (count && stretch->entry && !is_in_library())
        charge_runs((UInt)path, stretch->entry, count);
}

void move_leader(UWord index)
{
    struct stretch *leader = all.stretches[index];
    ULong earlier = all.paths[index];
    all.paths[index] = hot.path;
    if (earlier == NO_PATH) {
        leader->next_moved = moved;
        moved = leader;
        return;
    }
    for (struct stretch *stretch = leader; stretch; stretch = stretch->follower)
        charge(stretch, earlier);
}

static void collect(struct stretch *stretch)
{
    if (!is_in_library())
        for (UInt i = 0; i < stretch->tally_count; i++)
            hot.count[stretch->tallies[i].activity] +=
                *stretch->runs * (ULong)(Long)stretch->tallies[i].amount;
    *stretch->runs = stretch->runs_charged = 0;
}

static void collect_moved(void)
{
    for (; moved; moved = moved->next_moved) {
        for (struct stretch *stretch = moved; stretch; stretch = stretch->follower) {
            charge(stretch, *moved->path);
            collect(stretch);
        }
        *moved->path = NO_PATH;
    }
}

static void collect_flagged(void)
{
    enum { IN_WORD = NEIGHBOURS * sizeof(ULong) };
    VG_(memset)(all.has_run.flags, 1, UNFLAGGED / NEIGHBOURS);
    for (UInt word = 0; word * IN_WORD < stretch_count; word++) {
        /* A flag is 0 or 1, so each bit that is set stands for one. */
        for (ULong *flags = &all.has_run.words[word]; *flags; *flags &= *flags - 1) {
            UInt first = word * IN_WORD + (UInt)__builtin_ctzll(*flags) / 8 * NEIGHBOURS;
            for (UInt i = first; i < first + NEIGHBOURS; i++)
                if (all.runs[i])
                    collect(all.stretches[i]);
        }
    }
}

void collect_runs(void)
{
    if (store_of_profile)
        collect_moved();
    else
        collect_flagged();
}
