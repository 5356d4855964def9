/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Caches, translation buffers and a branch predictor. Each thread has its own, so that its misses
 * do not depend on how the host schedules the others. It may use an equal part of the last level.
 */
#include "lru.h"
#include "misses.h"
#include "predictor.h"

#include <pub_tool_aspacemgr.h>

enum { PAGE_BITS = 12, TLB_WAYS = 4 };

struct models {
    struct predictor predictor;
    UInt lines[]; /* Valgrind's addresses leave a line's number within 32 bits */
};

struct cache_shape cache_shapes[ALL_CACHES] = {
    [FETCH_TLB] = {PAGE_BITS, 32, TLB_WAYS}, [DATA_TLB] = {PAGE_BITS, 256, TLB_WAYS}};

static Int last_level;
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
        last_level = i;
    }
    for (Int i = 0; i < ALL_CACHES; i++)
        models_size += sizeof(UInt) * cache_shapes[i].sets * cache_shapes[i].ways;
    models_size = VG_PGROUNDUP(models_size);
}

void models_new(struct hot_state *state)
{
    struct models *models = VG_(am_shadow_alloc)(models_size);
    tl_assert(models);
    state->predictor = &models->predictor;
    UInt *next = models->lines;
    for (Int i = 0; i < ALL_CACHES; i++) {
        state->lines[i] = next;
        next += (SizeT)cache_shapes[i].sets * cache_shapes[i].ways;
    }
}

void models_free(struct hot_state *state)
{
    VG_(am_munmap_valgrind)((Addr)state->predictor, models_size);
}

/* @return whether the line was there. @p ways is a constant where that is worth it. */
INLINE Bool touch(Int cache, UInt ways, Addr address)
{
    const struct cache_shape shape = cache_shapes[cache];
    UInt line = (UInt)(address >> shape.line_bits), index = line & (shape.sets - 1);
    /* An L3 is made of any number of slices. */
    if (cache == PPL_TRACE_L3 && shape.sets & (shape.sets - 1))
        index = line % shape.sets;
    UInt age = renew(hot.lines[cache] + (SizeT)index * ways, ways, line);
    /* A thread's part is the newest ways of each set. Those left over go to each set in turn. */
    if (cache >= PPL_TRACE_L2 && cache <= PPL_TRACE_L3 && UNLIKELY(sharers > 1) &&
        cache == last_level)
        return age < (ways + index % sharers) / sharers;
    return age < ways;
}

INLINE Bool is_in(Int cache, Addr address)
{
    return touch(cache, cache_shapes[cache].ways, address);
}

enum source { FROM_L1, FROM_L2, FROM_L3, FROM_MEMORY };

struct access {
    UChar cache, tlb;
    UChar from_l2, tlb_miss; /* activities */
};

INLINE Bool is_in_first_level(struct access kind, Addr address)
{
    Addr line = address >> cache_shapes[kind.cache].line_bits;
    hot.newest_line[kind.cache][line & (cache_shapes[kind.cache].sets - 1)] = line;
    return is_in(kind.cache, address);
}

/* The first level is found by virtual address, so only its misses need a translation. */
INLINE Bool is_in_second_level(struct access kind, Addr address, UInt site)
{
    Bool is_there = is_in(PPL_TRACE_L2, address);
    note_if(!touch(kind.tlb, TLB_WAYS, address), kind.tlb_miss, site);
    return is_there;
}

/* An access that spans lines misses once, as far out as its farthest line. */
__attribute__((noinline)) static void access_lines(Addr address, struct extent extent,
                                                   struct access kind)
{
    enum source farthest = FROM_L1;
    Addr within_line = ((Addr)1 << cache_shapes[kind.cache].line_bits) - 1;
    for (Addr end = address + extent.size; address < end; address = (address | within_line) + 1) {
        enum source source = is_in_first_level(kind, address)                 ? FROM_L1
                             : is_in_second_level(kind, address, extent.site) ? FROM_L2
                             : is_in(PPL_TRACE_L3, address)                   ? FROM_L3
                                                                              : FROM_MEMORY;
        farthest = VG_MAX(source, farthest);
    }
    if (farthest != FROM_L1)
        note_if(True, kind.from_l2 + farthest - FROM_L2, extent.site);
}

__attribute__((noinline)) static void bring_line(Addr address, UInt site, struct access kind)
{
    if (is_in_second_level(kind, address, site)) {
        note_if(True, kind.from_l2, site);
    } else {
        Bool is_in_l3 = is_in(PPL_TRACE_L3, address);
        note_if(is_in_l3, kind.from_l2 + FROM_L3 - FROM_L2, site);
        note_if(!is_in_l3, kind.from_l2 + FROM_MEMORY - FROM_L2, site);
    }
}

/* Most of these end in the first level, and the rest is kept out of their way. */
INLINE void access(struct access kind, Addr address, struct extent extent)
{
    if (UNLIKELY(is_in_library()))
        return;
    if (UNLIKELY((address ^ (address + extent.size - 1)) >> cache_shapes[kind.cache].line_bits))
        access_lines(address, extent, kind);
    else if (!is_in_first_level(kind, address))
        bring_line(address, extent.site, kind);
}

void model_fetch(Addr address, struct extent extent)
{
    access((struct access){PPL_TRACE_L1I, FETCH_TLB, PAPILLON_SIM_FETCHES_FROM_L2,
                           PAPILLON_SIM_FETCH_TLB_MISSES},
           address, extent);
}

void model_load(Addr address, struct extent extent)
{
    access((struct access){PPL_TRACE_L1D, DATA_TLB, PAPILLON_SIM_LOADS_FROM_L2,
                           PAPILLON_SIM_LOAD_TLB_MISSES},
           address, extent);
}

void model_store(Addr address, struct extent extent)
{
    access((struct access){PPL_TRACE_L1D, DATA_TLB, PAPILLON_SIM_STORES_FROM_L2,
                           PAPILLON_SIM_STORE_TLB_MISSES},
           address, extent);
}
