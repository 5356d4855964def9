/*
 * The events of Gracemont, the efficiency core of Alder Lake, from Intel's perfmon list. It issues
 * 5 operations a cycle, and has no event for floating-point arithmetic.
 */
#include "cpus/intel.h"

enum { WIDTH = 5 };

// clang-format off
#define ALL(config, ...) .usual_mask = "ALL", CODES(CODE("ALL", config, "All", __VA_ARGS__))
#define COMPLETED_WALKS(event, access) \
    CODE("WALK_COMPLETED", 0x0e00 | (event), "Walks for any page", WALKS(access))

static const struct ppl_sim_entry events[] = {
    {"CPU_CLK_UNHALTED", "Cycles", CODES(
        CODE("CORE_P", 0x003c, "Of this core", ONE(CYCLES)),
        COMBINED("THREAD_P", 0x003c, "Of this core"),
        CODE("REF_TSC", 0x0300, "At the nominal clock rate", ONE(CYCLES)),
        CODE("REF_TSC_P", 0x013c, "The same, on a general counter", ONE(CYCLES)))},
    {"INST_RETIRED", "Instructions", .usual_mask = "ANY_P", CODES(
        CODE("ANY_P", 0x00c0, "All", INSTRUCTIONS))},
    {"BR_INST_RETIRED", "Branches", .usual_mask = "ALL_BRANCHES", CODES(
        CODE("ALL_BRANCHES", 0x00c4, "All", BRANCHES),
        CODE("COND", 0x7ec4, "Conditional", CONDITIONAL_BRANCHES),
        CODE("COND_TAKEN", 0xfec4, "Conditional and taken", ONE(BRANCHES_TAKEN)),
        CODE("NEAR_TAKEN", 0xc0c4, "Taken, conditional or not", TAKEN_BRANCHES),
        CODE("INDIRECT", 0xebc4, "Indirect, but for returns", ONE(INDIRECT_JUMPS)),
        CODE("NEAR_RETURN", 0xf7c4, "Returns", ONE(RETURNS)),
        CODE("NEAR_CALL", 0xf9c4, "Calls", ONE(CALLS)),
        CODE(NULL, 0x80c4, "Taken, near or far", TAKEN_BRANCHES),
        CODE(NULL, 0xdfc4, "Direct jumps", ONE(JUMPS)),
        CODE(NULL, 0xefc4, "Indirect jumps", ONE(INDIRECT_JUMPS)))},
    {"BR_MISP_RETIRED", "Mispredicted branches", .usual_mask = "ALL_BRANCHES", CODES(
        CODE("ALL_BRANCHES", 0x00c5, "All", MISPREDICTS(1)),
        CODE("COND", 0x7ec5, "Conditional", ONE(WRONG_DIRECTIONS)),
        CODE("INDIRECT", 0xebc5, "Indirect, but for returns", ONE(WRONG_TARGETS)))},
    {"MEM_UOPS_RETIRED", "Operations that use memory", BY_BITS, CODES(
        CODE("ALL_LOADS", 0x81d0, "Loads", ALL_LOADS),
        CODE("ALL_STORES", 0x82d0, "Stores", ALL_STORES),
        CODE(NULL, 0x11d0, "Loads that missed the last TLB", WALKS(LOAD)),
        CODE(NULL, 0x12d0, "Stores that missed the last TLB", WALKS(STORE)),
        CODE(NULL, 0x21d0, "Locked loads", RUN(ATOMICS, FAILED_ATOMICS)))},
    {"MEM_LOAD_UOPS_RETIRED", "Loads, by where the data was", BY_BITS, CODES(
        CODE("L1_HIT", 0x01d1, "That hit L1", ALL_LOADS, LESS_MISSES(LOADS)),
        CODE("L2_HIT", 0x02d1, "That hit L2", ONE(LOADS_FROM_L2)),
        CODE("L3_HIT", 0x04d1, "That hit L3", ONE(LOADS_FROM_L3)),
        CODE("L1_MISS", 0x08d1, "That missed L1", FROM(LOADS, L2, MEMORY)),
        CODE("L2_MISS", 0x10d1, "That missed L2", FROM(LOADS, L3, MEMORY)),
        CODE("DRAM_HIT", 0x80d1, "That came from memory", ONE(LOADS_FROM_MEMORY)))},
    {"MEM_LOAD_UOPS_RETIRED_MISC", "Loads, by where the data was", CODES(
        CODE("L3_MISS", 0x20d2, "That missed L3", ONE(LOADS_FROM_MEMORY)))},

    {"ICACHE", "Requests to the first-level instruction cache", CODES(
        CODE("MISSES", 0x0280, "That missed", FROM(FETCHES, L2, MEMORY)),
        CODE("ACCESSES", 0x0380, "All", INSTRUCTIONS))},
    {"L2_REQUEST", "Requests to L2", BY_BITS, "ALL", CODES(
        CODE("ALL", 0x0024, "All", ANY_FROM(L2, MEMORY)),
        CODE("MISS", 0x0124, "That missed", ANY_FROM(L3, MEMORY)),
        CODE("HIT", 0x0224, "That hit", ANY_FROM(L2, L2)))},
    {"OCR0", OFFCORE_MEANING, CLIENT_RESPONSES(0x01b7, 0x3f84400000)},
    {"OCR1", OFFCORE_MEANING, CLIENT_RESPONSES(0x02b7, 0x3f84400000)},
    {"DTLB_LOAD_MISSES", "Loads that missed both TLBs", .usual_mask = "WALK_COMPLETED",
        CODES(COMPLETED_WALKS(0x08, LOAD))},
    {"DTLB_STORE_MISSES", "Stores that missed both TLBs", .usual_mask = "WALK_COMPLETED",
        CODES(COMPLETED_WALKS(0x49, STORE))},
    {"ITLB_MISSES", "Fetches that missed both TLBs", CODES(
        CODE("MISS_CAUSED_WALK", 0x0185, "Walks begun", WALKS(FETCH)),
        COMPLETED_WALKS(0x85, FETCH))},

    {"UOPS_ISSUED", "Operations issued", .usual_mask = "ANY", CODES(
        CODE("ANY", 0x000e, "All", INSTRUCTIONS, WASTED_SLOTS))},
    {"UOPS_RETIRED", "Operations retired", .usual_mask = "ALL", CODES(
        CODE("ALL", 0x00c2, "All", INSTRUCTIONS),
        CODE(NULL, 0x00c2 | WITH_NONE, "Cycles without any", STALLS))},
    {"TOPDOWN_RETIRING", "Slots whose operation retired", ALL(0x00c2, INSTRUCTIONS)},
    {"TOPDOWN_BAD_SPECULATION", "Slots lost to wrong speculation", ALL(0x0073, WASTED_SLOTS)},
    {"TOPDOWN_FE_BOUND", "Slots that the front end left empty", ALL(0x0071, FRONTEND_SLOTS(WIDTH))},
    {"TOPDOWN_BE_BOUND", "Slots for which the back end had no room",
        ALL(0x0074, BACKEND_SLOTS(WIDTH))},
    {0}};
// clang-format on

const struct ppl_sim_catalog ppl_sim_gracemont_catalog = {{events, ppl_sim_intel_events}, true};
