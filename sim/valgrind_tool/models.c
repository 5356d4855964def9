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

static Int last_level, shared_cache = ALL_CACHES;
static UInt sharers;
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

void share_last_level(UInt thread_count)
{
    sharers = thread_count;
    shared_cache = sharers > 1 ? last_level : ALL_CACHES;
}

/* @return whether the line was there. */
INLINE Bool touch(Int cache, Addr address)
{
    const struct cache_shape shape = cache_shapes[cache];
    Bool is_tlb = cache >= FETCH_TLB;
    UInt ways = is_tlb ? TLB_WAYS : shape.ways;
    UInt line = (UInt)(address >> (is_tlb ? PAGE_BITS : shape.line_bits));
    UInt index = line & (shape.sets - 1);
    /* An L3 is made of any number of slices. */
    if (cache == PPL_TRACE_L3 && shape.sets & (shape.sets - 1))
        index = line % shape.sets;
    UInt age = renew(hot.lines[cache], index, ways, line);
    /* A thread's part is the newest ways of each set. Those left over go to each set in turn. */
    if (!is_tlb && cache >= PPL_TRACE_L2 && UNLIKELY(cache == shared_cache))
        return age < (ways + index % sharers) / sharers;
    return age < ways;
}

enum source { FROM_L1, FROM_L2, FROM_L3, FROM_MEMORY };

struct access {
    UChar cache, tlb;
    UChar from_l2, tlb_miss; /* activities */
};

static const struct access accesses[] = {
    [ACCESS_FETCH] = {PPL_TRACE_L1I, FETCH_TLB, PAPILLON_SIM_FETCHES_FROM_L2,
                      PAPILLON_SIM_FETCH_TLB_MISSES},
    [ACCESS_LOAD] = {PPL_TRACE_L1D, DATA_TLB, PAPILLON_SIM_LOADS_FROM_L2,
                     PAPILLON_SIM_LOAD_TLB_MISSES},
    [ACCESS_STORE] = {PPL_TRACE_L1D, DATA_TLB, PAPILLON_SIM_STORES_FROM_L2,
                      PAPILLON_SIM_STORE_TLB_MISSES},
};

INLINE Bool is_in_first_level(struct access kind, Addr address)
{
    Addr line = address >> cache_shapes[kind.cache].line_bits;
    hot.newest_line[kind.cache][line & (cache_shapes[kind.cache].sets - 1)] = line;
    return touch(kind.cache, address);
}

/* The first level is found by virtual address, so only its misses need a translation. */
INLINE enum source bring_line(struct access kind, Addr address, UInt site)
{
    enum source source = FROM_L2;
    if (!touch(PPL_TRACE_L2, address))
        source = FROM_MEMORY - touch(PPL_TRACE_L3, address);
    note_if(!touch(kind.tlb, address), kind.tlb_miss, site);
    return source;
}

/* An access that spans lines misses once, as far out as its farthest line. */
INLINE void access_lines(struct access kind, Addr address, struct extent extent)
{
    enum source farthest = FROM_L1;
    Addr within_line = ((Addr)1 << cache_shapes[kind.cache].line_bits) - 1;
    for (Addr end = address + extent.size; address < end; address = (address | within_line) + 1) {
        enum source source =
            is_in_first_level(kind, address) ? FROM_L1 : bring_line(kind, address, extent.site);
        farthest = VG_MAX(source, farthest);
    }
    if (farthest != FROM_L1)
        note_if(True, kind.from_l2 + farthest - FROM_L2, extent.site);
}

/*
 * Each kind of access has its own copy of the code, in which the kind is a constant. Most accesses
 * end in the first level, so the rest is kept out of their way.
 */
#define MODEL(name, kind)                                                                     \
    __attribute__((noinline)) static void name##_lines(Addr address, struct extent extent)    \
    {                                                                                         \
        access_lines(accesses[kind], address, extent);                                        \
    }                                                                                         \
    __attribute__((noinline)) static void name##_miss(Addr address, UInt site)                \
    {                                                                                         \
        note_if(True,                                                                         \
                accesses[kind].from_l2 + bring_line(accesses[kind], address, site) - FROM_L2, \
                site);                                                                        \
    }                                                                                         \
    INLINE void name##_at(Addr address, struct extent extent)                                 \
    {                                                                                         \
        if (UNLIKELY(is_in_library()))                                                        \
            return;                                                                           \
        if (UNLIKELY((address ^ (address + extent.size - 1)) >>                               \
                     cache_shapes[accesses[kind].cache].line_bits))                           \
            name##_lines(address, extent);                                                    \
        else if (!is_in_first_level(accesses[kind], address))                                 \
            name##_miss(address, extent.site);                                                \
    }                                                                                         \
    static void name(Addr address, struct extent extent)                                      \
    {                                                                                         \
        name##_at(address, extent);                                                           \
    }                                                                                         \
    static void name##_1(Addr address)                                                        \
    {                                                                                         \
        name##_at(address, (struct extent){1, 0});                                            \
    }                                                                                         \
    static void name##_4(Addr address)                                                        \
    {                                                                                         \
        name##_at(address, (struct extent){4, 0});                                            \
    }                                                                                         \
    static void name##_8(Addr address)                                                        \
    {                                                                                         \
        name##_at(address, (struct extent){8, 0});                                            \
    }

MODEL(fetch, ACCESS_FETCH)
MODEL(load, ACCESS_LOAD)
MODEL(store, ACCESS_STORE)

const struct cache_model cache_models[] = {
    [ACCESS_FETCH] = {fetch, {[1] = fetch_1, [4] = fetch_4, [8] = fetch_8}},
    [ACCESS_LOAD] = {load, {[1] = load_1, [4] = load_4, [8] = load_8}},
    [ACCESS_STORE] = {store, {[1] = store_1, [4] = store_4, [8] = store_8}},
};
