/* The core events of Skylake-SP, from Intel's perfmon list. It issues 4 operations a cycle. */
#include "cpus/intel.h"

enum { WIDTH = 4 };

// clang-format off
static const struct ppl_sim_mask fp_arith[] = {FP_ARITH_CODES, {0}};
static const struct ppl_sim_mask cycles[] = {COMBINED("THREAD_P", 0x003c, "Of this thread"), {0}};

#define STARTED_WALKS(event, access) \
    CODE("MISS_CAUSES_A_WALK", 0x0100 | (event), "That missed the second level too", WALKS(access))

/* A name combines requests with one response. */
#define RESPONSE_CODES(event) CODES( \
    RESPONSE("DMND_DATA_RD", event, 0x0001, "Loads"), \
    RESPONSE("DMND_RFO", event, 0x0002, "Stores"), \
    RESPONSE("DMND_CODE_RD", event, 0x0004, "Fetches"), \
    RESPONSE("ANY_REQUEST", event, 0x85b7, "All requests"), \
    RESPONSE("ANY_RESPONSE", event, 0x10000, "Wherever they were answered"), \
    RESPONSE("L3_HIT", event, 0x3f803c0000, "That hit L3"), \
    RESPONSE("L3_MISS", event, 0x3f84000000, "That came from the socket's memory"))

static const struct ppl_sim_entry events[] = {
    {"CPU_CLK_THREAD_UNHALTED", "Cycles", cycles, .usual_mask = "THREAD_P"},
    {"CPU_CLK_UNHALTED", "Cycles", cycles, .usual_mask = "THREAD_P"},
    {"INST_RETIRED", "Instructions", .usual_mask = "ANY_P", CODES(
        COMBINED("ANY_P", 0x00c0, "All"),
        CODE("PREC_DIST", 0x01c0, "All, on the counter that samples them best", INSTRUCTIONS))},
    SYNONYM("BRANCH_INSTRUCTIONS_RETIRED", 0x00c4, "Branches"),
    SYNONYM("MISPREDICTED_BRANCH_RETIRED", 0x00c5, "Mispredicted branches"),
    {"BR_INST_RETIRED", "Branches", BY_BITS, "ALL_BRANCHES", CODES(
        CODE("ALL_BRANCHES", 0x00c4, "All", BRANCHES),
        CODE("CONDITIONAL", 0x01c4, "Conditional", CONDITIONAL_BRANCHES),
        COMBINED("COND", 0x01c4, "Conditional"),
        CODE("NEAR_CALL", 0x02c4, "Calls", ONE(CALLS)),
        CODE("NEAR_RETURN", 0x08c4, "Returns", ONE(RETURNS)),
        CODE("NOT_TAKEN", 0x10c4, "Not taken", ONE(BRANCHES_NOT_TAKEN)),
        CODE("NEAR_TAKEN", 0x20c4, "Taken, conditional or not", TAKEN_BRANCHES),
        CODE(NULL, 0x04c4, "All, for precise samples", BRANCHES))},
    {"BR_MISP_RETIRED", "Mispredicted branches", BY_BITS, "ALL_BRANCHES", CODES(
        CODE("ALL_BRANCHES", 0x00c5, "All", MISPREDICTS(1)),
        CODE("CONDITIONAL", 0x01c5, "Conditional", ONE(WRONG_DIRECTIONS)),
        COMBINED("COND", 0x01c5, "Conditional"),
        CODE(NULL, 0x04c5, "All, for precise samples", MISPREDICTS(1)))},
    {"FP_ARITH_INST_RETIRED", FP_ARITH_MEANING, fp_arith, BY_BITS},
    {"FP_ARITH", FP_ARITH_MEANING, fp_arith, BY_BITS},
    {"MEM_UOPS_RETIRED", "Instructions that use memory", ppl_sim_memory_instructions, BY_BITS,
        "ANY"},
    {"MEM_LOAD_UOPS_RETIRED", "Loads, by where the data was", ppl_sim_load_sources, BY_BITS},
    {"SW_PREFETCH_ACCESS", "Prefetch instructions", BY_BITS, CODES(PREFETCH_CODES(0x32))},

    {"ICACHE_64B", "Look-ups in the first-level instruction cache", BY_BITS, CODES(
        CODE("IFTAG_HIT", 0x0183, "That hit", INSTRUCTIONS, LESS_MISSES(FETCHES)),
        CODE("IFTAG_MISS", 0x0283, "That missed", FROM(FETCHES, L2, MEMORY)))},
    {"L2_RQSTS", "Requests to L2", BY_BITS, "REFERENCES", CODES(
        L2_DEMAND_CODES,
        COMBINED("DEMAND_RFO_MISS", 0x2224, "Stores that missed"),
        COMBINED("DEMAND_RFO_HIT", 0xc224, "Stores that hit"),
        NEVER("PF_MISS", 0x3824, "Prefetches that missed"),
        NEVER("PF_HIT", 0xd824, "Prefetches that hit"),
        COMBINED("ALL_PF", 0xf824, "Prefetches"))},
    {"L2_LINES_IN", "Lines brought into L2", .usual_mask = "ALL", CODES(
        CODE("ALL", 0x1ff1, "All", ANY_FROM(L3, MEMORY)),
        COMBINED("ANY", 0x1ff1, "All"))},
    {"OFFCORE_REQUESTS", "Requests that leave the core", BY_BITS,
        CODES(OFFCORE_REQUEST_CODES(0xb0, "ALL_DATA_RD"))},
    {"OFFCORE_RESPONSE_0", OFFCORE_MEANING,
        .masking = PPL_SIM_OFFCORE, RESPONSE_CODES(0x01b7)},
    {"OFFCORE_RESPONSE_1", OFFCORE_MEANING,
        .masking = PPL_SIM_OFFCORE, RESPONSE_CODES(0x01bb)},
    {"DTLB_LOAD_MISSES", "Loads that missed the first-level TLB", BY_SUM,
        CODES(STARTED_WALKS(0x08, LOAD), TLB_CODES(0x08, LOAD))},
    {"DTLB_STORE_MISSES", "Stores that missed the first-level TLB", BY_SUM,
        CODES(STARTED_WALKS(0x49, STORE), TLB_CODES(0x49, STORE))},
    {"ITLB_MISSES", "Fetches that missed the first-level TLB", BY_SUM,
        CODES(STARTED_WALKS(0x85, FETCH), TLB_CODES(0x85, FETCH))},

    {"IDQ_UOPS_NOT_DELIVERED", "What the front end failed to deliver", .usual_mask = "CORE", CODES(
        CODE("CORE", 0x019c, "Slots", FRONTEND_SLOTS(WIDTH)),
        CODE("CYCLES_0_UOPS_DELIV_CORE", 0x019c | AT_LEAST(WIDTH), "Whole cycles",
             ONE(FRONTEND_STALLS)))},
    /* The 12 slots of a misprediction are 8 operations and a cycle of recovery. */
    {"UOPS_ISSUED", "Operations issued", .usual_mask = "ANY", CODES(
        CODE("ANY", 0x010e, "All", INSTRUCTIONS, MISPREDICTS(8)),
        CODE("STALL_CYCLES", 0x010e | WITH_NONE, "Cycles without any", STALLS))},
    {"INT_MISC", "Interruptions of issue", CODES(
        CODE("RECOVERY_CYCLES", 0x010d, "Cycles of recovery from a misprediction",
             MISPREDICTS(1)))},
    {"UOPS_EXECUTED", "Operations executed", CODES(
        CODE("STALL_CYCLES", 0x01b1 | WITH_NONE, "Cycles without any", STALLS))},
    {"UOPS_RETIRED", "Operations retired", .usual_mask = "ALL", CODES(
        CODE("ALL", 0x01c2, "All", INSTRUCTIONS),
        CODE("RETIRE_SLOTS", 0x02c2, "The slots that they took", INSTRUCTIONS),
        CODE("STALL_CYCLES", 0x01c2 | WITH_NONE, "Cycles without any", STALLS),
        CODE(NULL, 0x02c2 | WITH_NONE, "Cycles without a slot taken", STALLS))},
    {"CYCLE_ACTIVITY", "Cycles, by what the core did", CODES(
        CODE("STALLS_TOTAL", 0x04a3 | AT_LEAST(4), "Nothing was executed", STALLS),
        CODE("STALLS_MEM_ANY", 0x14a3 | AT_LEAST(20), "Nothing was executed while a load waited",
             ONE(BACKEND_STALLS)))},
    {"RESOURCE_STALLS", "Cycles in which the back end had no room", .usual_mask = "ANY", CODES(
        CODE("ANY", 0x01a2, "For any reason", ONE(BACKEND_STALLS)))},
    {"HW_INTERRUPTS", "Hardware interrupts", .usual_mask = "RECEIVED", CODES(
        CODE("RECEIVED", 0x01cb, "All", ONE(INTERRUPTS)))},
    {0}};
// clang-format on

const struct ppl_sim_catalog ppl_sim_skylake_catalog = {
    {ppl_sim_large_core_events, ppl_sim_intel_events, events}, true};
