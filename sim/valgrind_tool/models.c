/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Caches and translation buffers. Each thread has its own, so that its misses do not depend on how
 * the host schedules the others. It may use an equal part of the last level.
 */
#include "dirty.h"
#include "lru.h"
#include "misses.h"

#include <pub_tool_aspacemgr.h>

enum { PAGE_BITS = 12, TLB_WAYS = 4 };

struct models {
    struct dirty_lines dirty;
    _Alignas(__m128i) UInt lines[]; /* Valgrind's addresses leave a line's number within 32 bits */
};

struct cache_shape cache_shapes[ALL_CACHES] = {
    [FETCH_TLB] = {PAGE_BITS, 32, TLB_WAYS}, [DATA_TLB] = {PAGE_BITS, 256, TLB_WAYS}};

static Int last_level, shared_cache = ALL_CACHES;
static UInt sharers;
static SizeT models_size = sizeof(struct models);

/* Each cache starts where vectors may. */
static SizeT room_for(Int cache)
{
    return VG_ROUNDUP((SizeT)cache_shapes[cache].sets * cache_shapes[cache].ways, LANES);
}

void models_start(void)
{
    for (Int i = 0; i < PPL_TRACE_CACHES; i++) {
        const struct ppl_trace_cache *cache = &ledger->caches[i];
        if (!cache->bytes)
            continue;
        UInt sets = (UInt)(cache->bytes / cache->ways / cache->line_bytes);
        tl_assert(i > PPL_TRACE_L1D || (sets <= MAX_L1_SETS && VG_(log2)(sets) >= 0));
        cache_shapes[i] =
            (struct cache_shape){(UInt)VG_(log2)((UInt)cache->line_bytes), sets, (UInt)cache->ways};
        last_level = i;
    }
    for (Int i = 0; i < ALL_CACHES; i++)
        models_size += sizeof(UInt) * room_for(i);
    models_size = VG_PGROUNDUP(models_size);
}

void models_new(struct hot_state *state)
{
    struct models *models = map_zeros(models_size);
    tl_assert(models);
    state->dirty = &models->dirty;
    UInt *next = models->lines;
    for (Int i = 0; i < ALL_CACHES; i++) {
        state->lines[i] = next;
        next += room_for(i);
    }
}

void models_free(struct hot_state *state)
{
    free_dirty_lines(state->dirty);
    VG_(am_munmap_valgrind)((Addr)state->dirty, models_size);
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
    /* An outer cache is made of any number of slices. */
    if (!is_tlb && cache >= PPL_TRACE_L2 && shape.sets & (shape.sets - 1))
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

INLINE Bool is_in_first_level(enum access_kind kind, Addr address)
{
    const struct cache_shape *shape = &cache_shapes[accesses[kind].cache];
    Addr line = address >> shape->line_bits, set = line & (shape->sets - 1);
    hot.newest_line[kind][set] = line;
    if (kind == ACCESS_LOAD)
        hot.newest_line[ACCESS_STORE][set] = 0;
    if (kind == ACCESS_STORE)
        hot.newest_line[ACCESS_LOAD][set] = line;
    Int cache = accesses[kind].cache;
    if (LIKELY(shape->ways == MATRIX_WAYS))
        return renew_in_place(&hot.lines[cache][set * MATRIX_WAYS], &hot.recency[cache][set],
                              (UInt)line);
    return touch(cache, address);
}

INLINE UInt last_level_line(Addr address)
{
    return (UInt)(address >> cache_shapes[last_level].line_bits);
}

/* The first level is found by virtual address, so only its misses need a translation. */
INLINE enum source bring_line(enum access_kind kind, Addr address, UInt site)
{
    enum source source = FROM_L2;
    if (!touch(PPL_TRACE_L2, address))
        source = FROM_MEMORY - touch(PPL_TRACE_L3, address);
    if (source == FROM_MEMORY)
        make_clean(hot.dirty, last_level_line(address));
    note_if(!touch(accesses[kind].tlb, address), accesses[kind].tlb_miss, site);
    return source;
}

/* A write-back is counted ahead, so that it goes to the store that causes it. */
INLINE void use_line(enum access_kind kind, Addr address, UInt site)
{
    if (kind == ACCESS_STORE && make_dirty(hot.dirty, last_level_line(address)))
        note_if(True, PAPILLON_SIM_WRITE_BACKS, site);
}

/* An access that spans lines misses once, as far out as its farthest line. */
INLINE void access_lines(enum access_kind kind, Addr address, struct extent extent)
{
    enum source farthest = FROM_L1;
    Addr within_line = ((Addr)1 << cache_shapes[accesses[kind].cache].line_bits) - 1;
    for (Addr end = address + extent.size; address < end; address = (address | within_line) + 1) {
        enum source source =
            is_in_first_level(kind, address) ? FROM_L1 : bring_line(kind, address, extent.site);
        use_line(kind, address, extent.site);
        farthest = VG_MAX(source, farthest);
    }
    if (farthest != FROM_L1)
        note_if(True, accesses[kind].from_l2 + farthest - FROM_L2, extent.site);
}

/*
 * Each kind of access has its own copy of the code, in which the kind is a constant. Most accesses
 * end in the first level, so the rest is kept out of their way.
 */
#define MODEL(name, kind)                                                                        \
    __attribute__((noinline)) static void name##_lines(Addr address, struct extent extent)       \
    {                                                                                            \
        access_lines(kind, address, extent);                                                     \
    }                                                                                            \
    __attribute__((noinline)) static void name##_miss(Addr address, UInt site)                   \
    {                                                                                            \
        note_if(True, accesses[kind].from_l2 + bring_line(kind, address, site) - FROM_L2, site); \
        use_line(kind, address, site);                                                           \
    }                                                                                            \
    INLINE void name##_at(Addr address, struct extent extent)                                    \
    {                                                                                            \
        if (UNLIKELY(is_in_library()))                                                           \
            return;                                                                              \
        if (UNLIKELY((address ^ (address + extent.size - 1)) >>                                  \
                     cache_shapes[accesses[kind].cache].line_bits))                              \
            name##_lines(address, extent);                                                       \
        else if (!is_in_first_level(kind, address))                                              \
            name##_miss(address, extent.site);                                                   \
        else                                                                                     \
            use_line(kind, address, extent.site);                                                \
    }                                                                                            \
    static void name(Addr address, struct extent extent)                                         \
    {                                                                                            \
        name##_at(address, extent);                                                              \
    }                                                                                            \
    OF_SIZE(name, 1) OF_SIZE(name, 2) OF_SIZE(name, 4) OF_SIZE(name, 8) OF_SIZE(name, 16)

#define OF_SIZE(name, size)                              \
    static void name##_##size(Addr address, UInt site)   \
    {                                                    \
        name##_at(address, (struct extent){size, site}); \
    }

#define BY_SIZE(name)                                                                    \
    {                                                                                    \
        [1] = name##_1, [2] = name##_2, [4] = name##_4, [8] = name##_8, [16] = name##_16 \
    }

MODEL(fetch, ACCESS_FETCH)
MODEL(load, ACCESS_LOAD)
MODEL(store, ACCESS_STORE)

const struct cache_model cache_models[] = {
    [ACCESS_FETCH] = {fetch, BY_SIZE(fetch)},
    [ACCESS_LOAD] = {load, BY_SIZE(load)},
    [ACCESS_STORE] = {store, BY_SIZE(store)},
};
