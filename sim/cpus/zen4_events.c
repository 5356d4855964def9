/*
 * The core events of Zen 4, from AMD's list in Linux. It issues 6 operations a cycle. An event
 * number above 0xff has its high digit at bit 32.
 */
#include "cpus/catalogs.h"
#include "cpus/words.h"

enum { WIDTH = 6 };

// clang-format off
#define FLOPS(kind, each) \
    [FP(kind, SINGLE, SCALAR)] = (each), [FP(kind, DOUBLE, SCALAR)] = (each), \
    [FP(kind, SINGLE, 128_BITS)] = 4 * (each), [FP(kind, DOUBLE, 128_BITS)] = 2 * (each), \
    [FP(kind, SINGLE, 256_BITS)] = 8 * (each), [FP(kind, DOUBLE, 256_BITS)] = 4 * (each), \
    [FP(kind, SINGLE, 512_BITS)] = 16 * (each), [FP(kind, DOUBLE, 512_BITS)] = 8 * (each)

/* Scalar kinds are numbered in the mask's low digit, and vector kinds in its high one. */
#define KIND_CODES(name, digit, narrow, wide) \
    CODE(name "_ADD", 0x1 * (digit) | 0x0a, "Additions", FP_OF(ADD, narrow, wide)), \
    NEVER(name "_SUB", 0x2 * (digit) | 0x0a, "Subtractions, which count as additions here"), \
    CODE(name "_MUL", 0x3 * (digit) | 0x0a, "Multiplications", FP_OF(MULTIPLY, narrow, wide)), \
    CODE(name "_MAC", 0x4 * (digit) | 0x0a, "Fused multiply-adds", FP_OF(FMA, narrow, wide)), \
    CODE(name "_DIV", 0x5 * (digit) | 0x0a, "Divisions", FP_OF(DIVIDE, narrow, wide)), \
    CODE(name "_SQRT", 0x6 * (digit) | 0x0a, "Square roots", FP_OF(SQRT, narrow, wide)), \
    CODE(name "_CMP", 0x7 * (digit) | 0x0a, "Comparisons", FP_OF(COMPARE, narrow, wide)), \
    CODE(name "_CVT", 0x8 * (digit) | 0x0a, "Conversions", FP_OF(CONVERT, narrow, wide)), \
    CODE(name "_OTHER", 0xe * (digit) | 0x0a, "Other kinds", FP_OF(MOVE, narrow, wide), \
         FP_OF(OTHER, narrow, wide)), \
    CODE(name "_ALL", 0xf * (digit) | 0x0a, "All kinds", ANY_FP(narrow, wide))

#define FAR_FILL_CODES(event) \
    NEVER("NEAR_CACHE_NEAR_FAR", 0x0400 | (event), "From another core complex"), \
    NEVER("FAR_CACHE_NEAR_FAR", 0x1000 | (event), "From a cache of another node"), \
    NEVER("DRAM_IO_FAR", 0x4000 | (event), "From the memory of another node"), \
    NEVER("ALT_MEM_NEAR_FAR", 0x8000 | (event), "From extension memory"), \
    NEVER(NULL, 0x2000 | (event), "Reserved")
#define FILL_CODES(event) CODES( \
    CODE("LCL_L2", 0x0100 | (event), "From L2", DATA_FROM(L2, L2)), \
    CODE("LOCAL_CCX", 0x0200 | (event), "From L3", DATA_FROM(L3, L3)), \
    CODE("DRAM_IO_NEAR", 0x0800 | (event), "From memory", DATA_FROM(MEMORY, MEMORY)), \
    FAR_FILL_CODES(event))
#define PREFETCH_FILL_CODES(event) CODES( \
    NEVER("LCL_L2", 0x0100 | (event), "From L2"), \
    NEVER("LOCAL_CCX", 0x0200 | (event), "From L3"), \
    NEVER("DRAM_IO_NEAR", 0x0800 | (event), "From memory"), \
    FAR_FILL_CODES(event))
#define PREFETCHER_CODES(event) CODES( \
    NEVER("L2_STREAM", 0x0100 | (event), "Of L2, for a stream"), \
    NEVER("L2_NEXT_LINE", 0x0200 | (event), "Of L2, for the next line"), \
    NEVER("L2_UP_DOWN", 0x0400 | (event), "Of L2, for a neighbouring line"), \
    NEVER("L2_BURST", 0x0800 | (event), "Of L2, in a burst"), \
    NEVER("L2_STRIDE", 0x1000 | (event), "Of L2, for a stride"), \
    NEVER("L1_STREAM", 0x2000 | (event), "Of L1, for a stream"), \
    NEVER("L1_STRIDE", 0x4000 | (event), "Of L1, for a stride"), \
    NEVER("L1_REGION", 0x8000 | (event), "Of L1, for a region"))

static const struct ppl_sim_entry events[] = {
    EVENT("CYCLES_NOT_IN_HALT", 0x76, "Cycles", ONE(CYCLES)),
    {"P0_FREQ_CYCLES_NOT_IN_HALT", "Cycles at the nominal clock rate",
        .usual_mask = "P0_FREQ_CYCLES", CODES(
        CODE("P0_FREQ_CYCLES", 0x100000120, "All", ONE(CYCLES)))},
    EVENT("RETIRED_INSTRUCTIONS", 0xc0, "Instructions", INSTRUCTIONS),
    EVENT("DIV_OP_COUNT", 0xd4, "Integer divisions", ONE(INTEGER_DIVIDES)),
    EVENT("INTERRUPT_TAKEN", 0x2c, "Hardware interrupts", ONE(INTERRUPTS)),

    EVENT("RETIRED_BRANCH_INSTRUCTIONS", 0xc2, "Branches", BRANCHES),
    EVENT("RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED", 0xc3, "Mispredicted branches",
          MISPREDICTS(1)),
    EVENT("RETIRED_TAKEN_BRANCH_INSTRUCTIONS", 0xc4, "Taken branches, conditional or not",
          TAKEN_BRANCHES),
    EVENT("RETIRED_NEAR_RETURNS", 0xc8, "Returns", ONE(RETURNS)),
    EVENT("RETIRED_INDIRECT_BRANCH_INSTRUCTIONS", 0xcc, "Indirect branches", ONE(INDIRECT_JUMPS)),
    EVENT("RETIRED_INDIRECT_BRANCH_INSTRUCTIONS_MISPREDICTED", 0xca,
          "Mispredicted indirect branches", ONE(WRONG_TARGETS)),
    EVENT("RETIRED_CONDITIONAL_BRANCH_INSTRUCTIONS", 0xd1, "Conditional branches",
          CONDITIONAL_BRANCHES),
    EVENT("RETIRED_BRANCH_MISPREDICTED_DIRECTION_MISMATCH", 0x1000000c7,
          "Conditional branches that went the other way", ONE(WRONG_DIRECTIONS)),
    EVENT("RETIRED_UNCONDITIONAL_INDIRECT_BRANCH_INSTRUCTIONS_MISPREDICTED", 0x1000000c8,
          "Unconditional branches that went to another address", ONE(WRONG_TARGETS)),
    EVENT("RETIRED_UNCONDITIONAL_BRANCH_INSTRUCTIONS", 0x1000000c9, "Unconditional branches",
          UNCONDITIONAL_BRANCHES),

    {"RETIRED_SSE_AVX_FLOPS", "Floating-point operations; it takes two counters",
        BY_BITS, "ANY", CODES(
        CODE("ADD_SUB_FLOPS", 0x0103, "Additions and subtractions", FLOPS(ADD, 1)),
        CODE("MULT_FLOPS", 0x0203, "Multiplications", FLOPS(MULTIPLY, 1)),
        CODE("DIV_FLOPS", 0x0403, "Divisions and square roots", FLOPS(DIVIDE, 1), FLOPS(SQRT, 1)),
        CODE("MAC_FLOPS", 0x0803, "Of fused multiply-adds, two in each lane", FLOPS(FMA, 2)),
        NEVER("BFLOAT_MAC_FLOPS", 0x1003, "The same in bfloat16"),
        COMBINED("ANY", 0x1f03, "All"))},
    {"RETIRED_FP_OPS_BY_WIDTH", "Floating-point instructions, by width", BY_BITS, CODES(
        NEVER("X87_UOPS_RETIRED", 0x0108, "Of the x87 unit, which count as scalar here"),
        NEVER("MMX_UOPS_RETIRED", 0x0208, "Of the MMX unit"),
        CODE("SCALAR_UOPS_RETIRED", 0x0408, "On one number", ANY_FP(SCALAR, SCALAR)),
        CODE("PACK128_UOPS_RETIRED", 0x0808, "On 128 bits", ANY_FP(128_BITS, 128_BITS)),
        CODE("PACK256_UOPS_RETIRED", 0x1008, "On 256 bits", ANY_FP(256_BITS, 256_BITS)),
        CODE("PACK512_UOPS_RETIRED", 0x2008, "On 512 bits", ANY_FP(512_BITS, 512_BITS)))},
    {"RETIRED_FP_OPS_BY_TYPE", "Floating-point instructions, by kind",
        .masking = PPL_SIM_BY_DIGITS, CODES(
        KIND_CODES("SCALAR", 0x0100, SCALAR, SCALAR),
        KIND_CODES("VECTOR", 0x1000, 128_BITS, 512_BITS))},
    {"RETIRED_MMX_FP_INSTRUCTIONS", "Instructions of the floating-point units", BY_BITS, CODES(
        NEVER("X87_INSTR", 0x01cb, "Of x87, which count as SSE here"),
        NEVER("MMX_INSTR", 0x02cb, "Of MMX"),
        CODE("SSE_INSTR", 0x04cb, "Of SSE and AVX, with their loads and stores",
             RUN(FIRST_FP, LAST_FP), RUN(FP_LOADS, VECTOR_LOADS), RUN(FP_STORES, VECTOR_STORES)))},

    {"LS_DISPATCH", "Operations that use memory", BY_BITS, CODES(
        CODE("LD_DISPATCH", 0x0129, "Loads", ALL_LOADS),
        CODE("STORE_DISPATCH", 0x0229, "Stores", ALL_STORES),
        NEVER("LD_ST_DISPATCH", 0x0429, "Updates, which count as a load and a store here"),
        CODE(NULL, 0x0040, "Accesses to the data cache, by an earlier core's code", ALL_LOADS,
             ALL_STORES))},
    {"PREFETCH_INSTRUCTIONS_DISPATCHED", "Prefetch instructions", BY_BITS, "ANY", CODES(
        CODE("PREFETCH_T0_T1_T2", 0x014b, "For a load", ONE(PREFETCHES)),
        NEVER("PREFETCHW", 0x024b, "For a store"),
        NEVER("PREFETCHNTA", 0x044b, "Of data that is used once"),
        COMBINED("ANY", 0x074b, "All"))},
    {"MAB_ALLOCATION_BY_TYPE", "Misses of the first-level data cache", BY_BITS, "ALL", CODES(
        CODE("LS", 0x3f41, "Of loads and stores", DATA_FROM(L2, MEMORY)),
        NEVER("HW_PF", 0x4041, "Of hardware prefetches"),
        COMBINED("ALL", 0x7f41, "All"))},
    {"DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM", "Lines brought into L1 for loads and stores", BY_BITS,
        FILL_CODES(0x43)},
    {"ANY_DATA_CACHE_FILLS_FROM_SYSTEM", "Lines brought into the first-level data cache", BY_BITS,
        FILL_CODES(0x44)},
    {"SOFTWARE_PREFETCH_DATA_CACHE_FILLS", "Lines brought into L1 by prefetch instructions",
        BY_BITS, PREFETCH_FILL_CODES(0x59)},
    {"HARDWARE_PREFETCH_DATA_CACHE_FILLS", "Lines brought into L1 by the prefetchers", BY_BITS,
        PREFETCH_FILL_CODES(0x5a)},
    EVENT("INSTRUCTION_CACHE_REFILLS_FROM_L2", 0x82, "Fetches that hit L2", ONE(FETCHES_FROM_L2)),
    EVENT("INSTRUCTION_CACHE_REFILLS_FROM_SYSTEM", 0x83, "Fetches that missed L2",
          FROM(FETCHES, L3, MEMORY)),
    {"IC_TAG_HIT_MISS", "Look-ups in the first-level instruction cache",
        BY_BITS, "ALL_IC_ACCESS", CODES(
        CODE("IC_HIT", 0x10000078e, "That hit", INSTRUCTIONS, LESS_MISSES(FETCHES)),
        CODE("IC_MISS", 0x10000188e, "That missed", FROM(FETCHES, L2, MEMORY)),
        COMBINED("ALL_IC_ACCESS", 0x100001f8e, "All"),
        CODE(NULL, 0x0080, "All, by an earlier core's code", INSTRUCTIONS),
        CODE(NULL, 0x0081, "That missed, by an earlier core's code", FROM(FETCHES, L2, MEMORY)))},
    {"REQUESTS_TO_L2_GROUP1", "Requests to L2", BY_BITS, CODES(
        CODE("RD_BLK_L", 0x8060, "Of loads", FROM(LOADS, L2, MEMORY)),
        CODE("RD_BLK_X", 0x4060, "Of stores", FROM(STORES, L2, MEMORY)),
        NEVER("LS_RD_BLK_C_S", 0x2060, "Of loads, for a shared line"),
        CODE("CACHEABLE_IC_READ", 0x1060, "Of fetches", FROM(FETCHES, L2, MEMORY)),
        NEVER("CHANGE_TO_X", 0x0860, "To make a shared line writable"),
        NEVER("PREFETCH_L2_CMD", 0x0460, "Of prefetch instructions"),
        NEVER("L2_HW_PF", 0x0260, "Of its prefetcher"),
        NEVER("MISC", 0x0160, "That bypass the caches"))},
    {"CORE_TO_L2_CACHEABLE_REQUEST_ACCESS_STATUS", "Requests of the core to L2, by outcome",
        BY_BITS, CODES(
        NEVER("LS_RD_BLK_C_S", 0x8064, "Loads that hit, for a shared line"),
        CODE("LS_RD_BLK_L_HIT_X", 0x4064, "Loads that hit a writable line", ONE(LOADS_FROM_L2)),
        NEVER("LS_RD_BLK_L_HIT_S", 0x2064, "Loads that hit a shared line"),
        CODE("LS_RD_BLK_X", 0x1064, "Stores that hit", ONE(STORES_FROM_L2)),
        CODE("LS_RD_BLK_C", 0x0864, "Loads and stores that missed", DATA_FROM(L3, MEMORY)),
        NEVER("IC_FILL_HIT_X", 0x0464, "Fetches that hit a writable line"),
        CODE("IC_FILL_HIT_S", 0x0264, "Fetches that hit a shared line", ONE(FETCHES_FROM_L2)),
        CODE("IC_FILL_MISS", 0x0164, "Fetches that missed", FROM(FETCHES, L3, MEMORY)))},
    {"L2_PREFETCH_HIT_L2", "Prefetches that hit L2", BY_BITS, PREFETCHER_CODES(0x70)},
    {"L2_PREFETCH_HIT_L3", "Prefetches that hit L3", BY_BITS, PREFETCHER_CODES(0x71)},
    {"L2_PREFETCH_MISS_L3", "Prefetches that missed L3", BY_BITS, PREFETCHER_CODES(0x72)},

    {"L1_DTLB_MISS", "Loads and stores that missed the first-level TLB", BY_SUM, CODES(
        CODE("TLB_RELOAD_4K_L2_HIT", 0x0145, "And hit the second, for a small page",
             SECOND_TLB_HITS(LOAD), SECOND_TLB_HITS(STORE)),
        NEVER("TLB_RELOAD_COALESCED_PAGE_HIT", 0x0245, "And hit the second, for joined pages"),
        NEVER("TLB_RELOAD_2M_L2_HIT", 0x0445, "And hit the second, for a large page"),
        NEVER("TLB_RELOAD_1G_L2_HIT", 0x0845, "And hit the second, for a huge page"),
        CODE("TLB_RELOAD_4K_L2_MISS", 0x1045, "And the second, for a small page", WALKS(LOAD),
             WALKS(STORE)),
        NEVER("TLB_RELOAD_COALESCED_PAGE_MISS", 0x2045, "And the second, for joined pages"),
        NEVER("TLB_RELOAD_2M_L2_MISS", 0x4045, "And the second, for a large page"),
        NEVER("TLB_RELOAD_1G_L2_MISS", 0x8045, "And the second, for a huge page"))},
    EVENT("L1_ITLB_MISS_L2_ITLB_HIT", 0x84, "Fetches that missed only the first-level TLB",
          SECOND_TLB_HITS(FETCH)),
    {"L1_ITLB_MISS_L2_ITLB_MISS", "Fetches that missed both TLBs", BY_BITS, CODES(
        CODE("IF4K", 0x0185, "For a small page", WALKS(FETCH)),
        NEVER("IF2M", 0x0285, "For a large page"),
        NEVER("IF1G", 0x0485, "For a huge page"),
        NEVER("COALESCED4K", 0x0885, "For joined pages"),
        NEVER(NULL, 0xf085, "Reserved"))},

    EVENT("RETIRED_OPS", 0xc1, "Operations retired", INSTRUCTIONS),
    EVENT("OPS_QUEUE_EMPTY", 0xa9, "Cycles without an operation to issue", ONE(FRONTEND_STALLS)),
    {"OPS_SOURCE_DISPATCHED_FROM_DECODER", "Operations issued, by their source", BY_BITS, CODES(
        CODE("DECODER", 0x01aa, "The decoder", INSTRUCTIONS, WASTED_SLOTS),
        NEVER("OPCACHE", 0x02aa, "The cache of decoded operations"),
        NEVER("LOOP_BUFFER", 0x04aa, "The loop buffer"))},
    {"DISPATCH_STALLS_1", "Unused slots", CODES(
        CODE("FE_NO_OPS", 0x1000001a0, "That the front end left empty", FRONTEND_SLOTS(WIDTH)),
        CODE("BE_STALLS", 0x100001ea0, "For which the back end had no room", BACKEND_SLOTS(WIDTH)),
        NEVER("SMT_CONTENTION", 0x1000060a0, "That went to the core's other thread"),
        CODE(NULL, 0x1000001a0 | AT_LEAST(WIDTH), "Whole cycles of the front end",
             ONE(FRONTEND_STALLS)))},
    {"CYCLES_NO_RETIRE", "Cycles in which nothing retired", BY_BITS, CODES(
        CODE("EMPTY", 0x01d6, "For lack of operations", ONE(FRONTEND_STALLS)),
        CODE("NOT_COMPLETE_LOAD_AND_ALU", 0x02d6, "As the oldest was not done",
             ONE(BACKEND_STALLS)),
        NEVER("OTHER", 0x08d6, "For another reason"),
        NEVER("THREAD_NOT_SELECTED", 0x10d6, "As it was the other thread's turn"))},
    {0}};
// clang-format on

const struct ppl_sim_catalog ppl_sim_zen4_catalog = {{events}, true};
