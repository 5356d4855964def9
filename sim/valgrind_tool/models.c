/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Caches, translation buffers and a branch predictor. Each thread has its own, so that its misses
 * do not depend on how the host schedules the others.
 */
#include "tool.h"

#include <pub_tool_aspacemgr.h>

enum { FETCH_TLB = PPL_TRACE_CACHES, DATA_TLB, ALL_CACHES };
enum { PAGE_BITS = 12, DIRECTION_BITS = 14, HISTORY_BITS = 8, TARGETS = 1024 };

struct models {
    /* Each set's lines, newest first. Valgrind's addresses leave a line's number within 32 bits. */
    UInt *lines[ALL_CACHES];
    UInt history;
    UChar directions[1 << DIRECTION_BITS]; /* 0 to 3; from 2 on, a branch is expected to be taken */
    Addr targets[TARGETS];
    UInt room[];
};

struct cache_shape cache_shapes[ALL_CACHES] = {
    [FETCH_TLB] = {PAGE_BITS, 32, 4}, [DATA_TLB] = {PAGE_BITS, 256, 4}};

static SizeT models_size = sizeof(struct models);

void models_start(void)
{
    for (Int i = 0; i < PPL_TRACE_CACHES; i++) {
        const struct ppl_trace_cache *cache = &ledger->caches[i];
        if (!cache->bytes)
            continue;
        UInt sets = (UInt)(cache->bytes / cache->ways / cache->line_bytes);
        tl_assert(i == PPL_TRACE_L3 || VG_(log2)(sets) >= 0);
        tl_assert(i > PPL_TRACE_L1D || sets <= MAX_L1_SETS);
        cache_shapes[i] =
            (struct cache_shape){(UInt)VG_(log2)((UInt)cache->line_bytes), sets, (UInt)cache->ways};
    }
    for (Int i = 0; i < ALL_CACHES; i++)
        models_size += sizeof(UInt) * cache_shapes[i].sets * cache_shapes[i].ways;
    models_size = VG_PGROUNDUP(models_size);
}

struct models *models_new(void)
{
    struct models *models = VG_(am_shadow_alloc)(models_size);
    tl_assert(models);
    UInt *next = models->room;
    for (Int i = 0; i < ALL_CACHES; i++) {
        models->lines[i] = next;
        next += (SizeT)cache_shapes[i].sets * cache_shapes[i].ways;
    }
    return models;
}

void models_free(struct models *models)
{
    VG_(am_munmap_valgrind)((Addr)models, models_size);
}

static inline void note(UInt activity)
{
    hot.count[activity]++;
    for (UInt i = 0; i < goal_count; i++)
        hot.to_goal[i] -= goal_weights[i][activity];
}

/* Makes the line the newest of its set, in place of the oldest. @return whether it was there. */
static inline Bool touch(Int cache, Addr address)
{
    const struct cache_shape shape = cache_shapes[cache];
    UInt line = (UInt)(address >> shape.line_bits), moving = line;
    /* An L3 is made of any number of slices. */
    UInt index = cache == PPL_TRACE_L3 && shape.sets ? line % shape.sets : line & (shape.sets - 1);
    UInt *set = running->models->lines[cache] + (SizeT)index * shape.ways;
    for (UInt way = 0; way < shape.ways; way++) {
        UInt was = set[way];
        set[way] = moving;
        if (was == line)
            return True;
        moving = was;
    }
    return False;
}

enum source { FROM_L1, FROM_L2, FROM_L3, FROM_MEMORY };

struct access {
    Int cache, tlb;
    UInt from_l2, tlb_miss; /* activities */
};

/* The first level is found by virtual address, so only its misses need a translation. */
static inline enum source bring_line(struct access kind, Addr address)
{
    Addr line = address >> cache_shapes[kind.cache].line_bits;
    hot.newest_line[kind.cache][line & (cache_shapes[kind.cache].sets - 1)] = line;
    if (touch(kind.cache, address))
        return FROM_L1;
    if (!touch(kind.tlb, address))
        note(kind.tlb_miss);
    return touch(PPL_TRACE_L2, address)   ? FROM_L2
           : touch(PPL_TRACE_L3, address) ? FROM_L3
                                          : FROM_MEMORY;
}

/* An access that spans lines misses once, as far out as its farthest line. */
__attribute__((always_inline)) static inline void access(struct access kind, Addr address,
                                                         UWord size)
{
    if (is_in_library())
        return;
    enum source farthest = FROM_L1;
    Addr end = address + size, within_line = ((Addr)1 << cache_shapes[kind.cache].line_bits) - 1;
    do {
        enum source source = bring_line(kind, address);
        farthest = source > farthest ? source : farthest;
        address = (address | within_line) + 1;
    } while (address < end);
    if (farthest != FROM_L1)
        note(kind.from_l2 + farthest - FROM_L2);
}

void model_fetch(Addr address, UWord size)
{
    access((struct access){PPL_TRACE_L1I, FETCH_TLB, PAPILLON_SIM_FETCHES_FROM_L2,
                           PAPILLON_SIM_FETCH_TLB_MISSES},
           address, size);
}

void model_load(Addr address, UWord size)
{
    access((struct access){PPL_TRACE_L1D, DATA_TLB, PAPILLON_SIM_LOADS_FROM_L2,
                           PAPILLON_SIM_LOAD_TLB_MISSES},
           address, size);
}

void model_store(Addr address, UWord size)
{
    access((struct access){PPL_TRACE_L1D, DATA_TLB, PAPILLON_SIM_STORES_FROM_L2,
                           PAPILLON_SIM_STORE_TLB_MISSES},
           address, size);
}

void model_direction(Addr branch, UWord taken)
{
    static const UChar next_state[2][4] = {{0, 0, 1, 2}, {1, 2, 3, 3}};
    if (is_in_library())
        return;
    struct models *models = running->models;
    UWord index = branch ^ (UWord)models->history << (DIRECTION_BITS - HISTORY_BITS);
    UChar *state = &models->directions[index % COUNT_OF(models->directions)];
    if (*state >> 1 != taken)
        note(PAPILLON_SIM_WRONG_DIRECTIONS);
    *state = next_state[taken][*state];
    models->history = models->history << 1 | (UInt)taken;
}

void model_target(Addr branch, Addr target)
{
    if (is_in_library())
        return;
    Addr *latest = &running->models->targets[branch % TARGETS];
    if (*latest != target)
        note(PAPILLON_SIM_WRONG_TARGETS);
    *latest = target;
}
