/* The events that several of Intel's cores share, from Intel's perfmon lists. */
#include "cpus/intel.h"

// clang-format off
const struct ppl_sim_entry ppl_sim_intel_events[] = {
    {"LONGEST_LAT_CACHE", "Requests of this core to L3", CODES(
        CODE("MISS", 0x412e, "That missed", ANY_FROM(MEMORY, MEMORY)),
        CODE("REFERENCE", 0x4f2e, "All", ANY_FROM(L3, MEMORY)))},
    {0}};

/* Intel counts a prefetch instruction as a load. */
const struct ppl_sim_mask ppl_sim_memory_instructions[] = {
    CODE("STLB_MISS_LOADS", 0x11d0, "Loads that missed the last TLB", WALKS(LOAD)),
    CODE("STLB_MISS_STORES", 0x12d0, "Stores that missed the last TLB", WALKS(STORE)),
    CODE("LOCK_LOADS", 0x21d0, "Locked loads", RUN(ATOMICS, FAILED_ATOMICS)),
    CODE("ALL_LOADS", 0x81d0, "Loads and prefetches", ALL_LOADS, ONE(PREFETCHES)),
    CODE("ALL_STORES", 0x82d0, "Stores", ALL_STORES),
    COMBINED("ANY", 0x83d0, "Loads, prefetches and stores"),
    {0}};

const struct ppl_sim_mask ppl_sim_load_sources[] = {
    CODE("L1_HIT", 0x01d1, "That hit L1", ALL_LOADS, LESS_MISSES(LOADS)),
    CODE("L2_HIT", 0x02d1, "That hit L2", ONE(LOADS_FROM_L2)),
    CODE("L3_HIT", 0x04d1, "That hit L3", ONE(LOADS_FROM_L3)),
    CODE("L1_MISS", 0x08d1, "That missed L1", FROM(LOADS, L2, MEMORY)),
    CODE("L2_MISS", 0x10d1, "That missed L2", FROM(LOADS, L3, MEMORY)),
    CODE("L3_MISS", 0x20d1, "That missed L3", ONE(LOADS_FROM_MEMORY)),
    NEVER("FB_HIT", 0x40d1, "Whose line was already on its way"),
    {0}};

const struct ppl_sim_entry ppl_sim_large_core_events[] = {
    EVENT("UNHALTED_CORE_CYCLES", 0x003c, "Cycles", ONE(CYCLES)),
    EVENT("UNHALTED_REFERENCE_CYCLES", 0x0300, "Cycles at the nominal clock rate", ONE(CYCLES)),
    EVENT("INSTRUCTION_RETIRED", 0x00c0, "Instructions", INSTRUCTIONS),
    SYNONYM("INSTRUCTIONS_RETIRED", 0x00c0, "Instructions"),
    {"L1D", "Traffic of the first-level data cache", .usual_mask = "REPLACEMENT", CODES(
        CODE("REPLACEMENT", 0x0151, "Lines brought in", DATA_FROM(L2, MEMORY)))},
    {"MEM_INST_RETIRED", "Instructions that use memory", ppl_sim_memory_instructions, BY_BITS,
        "ANY"},
    {"MEM_LOAD_RETIRED", "Loads, by where the data was", ppl_sim_load_sources, BY_BITS},
    {0}};

static const struct ppl_sim_entry architectural_events[] = {
    SYNONYM("UNHALTED_CORE_CYCLES", 0x003c, "Cycles"),
    SYNONYM("INSTRUCTION_RETIRED", 0x00c0, "Instructions"),
    SYNONYM("LLC_REFERENCES", 0x4f2e, "Requests to the last-level cache"),
    SYNONYM("LLC_MISSES", 0x412e, "Misses in the last-level cache"),
    SYNONYM("BRANCH_INSTRUCTIONS_RETIRED", 0x00c4, "Branches"),
    SYNONYM("MISPREDICTED_BRANCH_RETIRED", 0x00c5, "Mispredicted branches"),
    {0}};

#define MEMORY_COMMANDS(reads, writes, all) (const struct ppl_sim_entry[]){ \
    {"UNC_M_CAS_COUNT", "Lines that one channel moved", CODES( \
        COMBINED("RD", reads, "From memory"), \
        COMBINED("WR", writes, "To memory"), \
        COMBINED("ALL", all, "Either way"))}, \
    {0}}

const struct ppl_sim_catalog
    ppl_sim_skylake_memory_catalog = {{MEMORY_COMMANDS(0x0304, 0x0c04, 0x0f04)}, false},
    ppl_sim_sapphire_rapids_memory_catalog = {{MEMORY_COMMANDS(0xcf05, 0xf005, 0xff05)}, false};
// clang-format on

const struct ppl_sim_catalog ppl_sim_architectural_catalog = {{architectural_events}, true};
