/*
 * The events of Golden Cove, the core of Sapphire Rapids and the performance core of Alder Lake,
 * from Intel's perfmon lists. It issues 6 operations a cycle.
 */
#include "cpus/intel.h"

enum { WIDTH = 6 };

// clang-format off
static const struct ppl_sim_mask bubbles[] = {
    CODE("CORE", 0x019c, "Slots", FRONTEND_SLOTS(WIDTH)),
    CODE("CYCLES_0_UOPS_DELIV_CORE", 0x019c | AT_LEAST(WIDTH), "Whole cycles",
         ONE(FRONTEND_STALLS)),
    {0}};

static const struct ppl_sim_entry events[] = {
    {"CPU_CLK_UNHALTED", "Cycles", CODES(
        COMBINED("THREAD_P", 0x003c, "Of this thread"),
        COMBINED("REF_TSC", 0x0300, "At the nominal clock rate"),
        CODE("REF_TSC_P", 0x013c, "The same, on a general counter", ONE(CYCLES)))},
    {"INST_RETIRED", "Instructions", .usual_mask = "ANY", CODES(
        CODE("ANY", 0x0100, "All, on the fixed counter", INSTRUCTIONS),
        COMBINED("ANY_P", 0x00c0, "All"))},
    {"BR_INST_RETIRED", "Branches", BY_BITS, "ALL_BRANCHES", CODES(
        CODE("ALL_BRANCHES", 0x00c4, "All", BRANCHES),
        CODE("COND_TAKEN", 0x01c4, "Conditional and taken", ONE(BRANCHES_TAKEN)),
        CODE("NEAR_CALL", 0x02c4, "Calls", ONE(CALLS)),
        CODE("NEAR_RETURN", 0x08c4, "Returns", ONE(RETURNS)),
        CODE("COND_NTAKEN", 0x10c4, "Conditional and not taken", ONE(BRANCHES_NOT_TAKEN)),
        COMBINED("COND", 0x11c4, "Conditional"),
        CODE("NEAR_TAKEN", 0x20c4, "Taken, conditional or not", TAKEN_BRANCHES),
        CODE("INDIRECT", 0x80c4, "Indirect, but for returns", ONE(INDIRECT_JUMPS)))},
    {"BR_MISP_RETIRED", "Mispredicted branches", BY_BITS, "ALL_BRANCHES", CODES(
        CODE("ALL_BRANCHES", 0x00c5, "All", MISPREDICTS(1)),
        CODE("COND", 0x11c5, "Conditional", ONE(WRONG_DIRECTIONS)),
        CODE("INDIRECT", 0x80c5, "Indirect, but for returns", ONE(WRONG_TARGETS)))},
    {"FP_ARITH_INST_RETIRED", FP_ARITH_MEANING, BY_BITS, CODES(
        FP_ARITH_CODES,
        COMBINED("SCALAR", 0x03c7, "On one number"),
        COMBINED("4_FLOPS", 0x18c7, "On 4 numbers"),
        COMBINED("8_FLOPS", 0x60c7, "On 8 numbers"),
        COMBINED("VECTOR", 0xfcc7, "On vectors"))},
    {"SW_PREFETCH_ACCESS", "Prefetch instructions", BY_BITS, "ANY", CODES(
        PREFETCH_CODES(0x40),
        COMBINED("ANY", 0x0f40, "All"))},

    {"L2_RQSTS", "Requests to L2", BY_BITS, CODES(
        L2_DEMAND_CODES,
        NEVER("SWPF_MISS", 0x2824, "Prefetch instructions that missed"),
        NEVER("SWPF_HIT", 0xc824, "Prefetch instructions that hit"),
        NEVER("HWPF_MISS", 0x3024, "Hardware prefetches that missed"),
        COMBINED("ALL_HWPF", 0xf024, "Hardware prefetches"),
        NEVER(NULL, 0xd024, "Hardware prefetches that hit"))},
    {"L2_LINES_IN", "Lines brought into L2", .usual_mask = "ALL", CODES(
        CODE("ALL", 0x1f25, "All", ANY_FROM(L3, MEMORY)))},
    {"OFFCORE_REQUESTS", "Requests that leave the core", BY_BITS,
        CODES(OFFCORE_REQUEST_CODES(0x21, "DATA_RD"))},
    {"DTLB_LOAD_MISSES", "Loads that missed the first-level TLB", BY_SUM,
        CODES(TLB_CODES(0x12, LOAD))},
    {"DTLB_STORE_MISSES", "Stores that missed the first-level TLB", BY_SUM,
        CODES(TLB_CODES(0x13, STORE))},
    {"ITLB_MISSES", "Fetches that missed the first-level TLB", BY_SUM,
        CODES(TLB_CODES(0x11, FETCH))},

    {"IDQ_UOPS_NOT_DELIVERED", "What the front end failed to deliver", .codes = bubbles},
    {"IDQ_BUBBLES", "What the front end failed to deliver", .codes = bubbles},
    /* The 12 slots of a misprediction are 6 operations and a cycle of recovery. */
    {"UOPS_ISSUED", "Operations issued", .usual_mask = "ANY", CODES(
        CODE("ANY", 0x01ae, "All", INSTRUCTIONS, MISPREDICTS(6)),
        CODE(NULL, 0x01ae | WITH_NONE, "Cycles without any", STALLS))},
    {"INT_MISC", "Interruptions of issue", CODES(
        CODE("RECOVERY_CYCLES", 0x01ad, "Cycles of recovery from a misprediction", MISPREDICTS(1)),
        NEVER("UOP_DROPPING", 0x10ad, "Slots whose operation the front end dropped"))},
    {"UOPS_EXECUTED", "Operations executed", CODES(
        CODE("STALLS", 0x01b1 | WITH_NONE, "Cycles without any", STALLS))},
    {"UOPS_RETIRED", "Operations retired", CODES(
        CODE("SLOTS", 0x02c2, "The slots that they took", INSTRUCTIONS),
        CODE("STALLS", 0x02c2 | WITH_NONE, "Cycles without any", STALLS),
        COMBINED("STALL_CYCLES", 0x02c2 | WITH_NONE, "Cycles without any"))},
    {"CYCLE_ACTIVITY", "Cycles, by what the core did", CODES(
        CODE("STALLS_TOTAL", 0x04a3 | AT_LEAST(4), "Nothing was executed", STALLS))},
    {0}};

/* The kernel's codes for the bytes of the metrics register, which libpfm4 names in two ways. */
#define METRIC_CODES(retiring, bad, backend, mispredicts, memory) \
    CODE("SLOTS", 0x0400, "All", SLOTS(WIDTH)), \
    CODE(retiring, 0x8000, "Whose operation retired", INSTRUCTIONS), \
    CODE(bad, 0x8100, "Lost to wrong speculation", WASTED_SLOTS), \
    CODE(backend, 0x8300, "For which the back end had no room", BACKEND_SLOTS(WIDTH)), \
    CODE(mispredicts, 0x8500, "Lost to mispredictions", WASTED_SLOTS), \
    CODE(memory, 0x8700, "Lost in waiting for data", EACH(BACKEND_STALLS, WIDTH))
#define FRONTEND_METRIC_CODES(frontend, heavy, latency) \
    CODE(frontend, 0x8200, "That the front end left empty", FRONTEND_SLOTS(WIDTH)), \
    NEVER(heavy, 0x8400, "Retired for instructions of several operations"), \
    CODE(latency, 0x8600, "Lost in waiting for instructions", FRONTEND_SLOTS(WIDTH))
#define GENERAL_SLOT_CODES(bad) \
    CODE("SLOTS_P", 0x01a4, "All, on a general counter", SLOTS(WIDTH)), \
    CODE(bad, 0x04a4, "Lost to wrong speculation", WASTED_SLOTS), \
    CODE(NULL, 0x02a4, "For which the back end had no room", BACKEND_SLOTS(WIDTH)), \
    CODE(NULL, 0x08a4, "Lost to mispredictions", WASTED_SLOTS), \
    CODE(NULL, 0x10a4, "Lost in waiting for data", EACH(BACKEND_STALLS, WIDTH))

#define SERVER_RESPONSES(event) .masking = PPL_SIM_OFFCORE, CODES( \
    RESPONSE("DEMAND_DATA_RD_ANY_RESPONSE", event, 0x10001, "Loads"), \
    RESPONSE("DEMAND_DATA_RD_L3_HIT", event, 0x3f803c0001, "Loads that hit L3"), \
    RESPONSE("DEMAND_DATA_RD_L3_MISS", event, 0x3fbfc00001, "Loads that missed L3"), \
    RESPONSE("DEMAND_RFO_ANY_RESPONSE", event, 0x3f3ffc0002, "Stores"), \
    RESPONSE("DEMAND_RFO_L3_HIT", event, 0x3f803c0002, "Stores that hit L3"), \
    RESPONSE("DEMAND_RFO_L3_MISS", event, 0x3f3fc00002, "Stores that missed L3"), \
    RESPONSE("DEMAND_CODE_RD_ANY_RESPONSE", event, 0x10004, "Fetches"), \
    RESPONSE("DEMAND_CODE_RD_L3_HIT", event, 0x3f803c0004, "Fetches that hit L3"), \
    RESPONSE("DEMAND_CODE_RD_L3_MISS", event, 0x3fbfc00004, "Fetches that missed L3"))

static const struct ppl_sim_entry server_events[] = {
    {"TOPDOWN", "Issue slots", CODES(
        COMBINED("SLOTS", 0x0400, "All"),
        GENERAL_SLOT_CODES("BAD_SPEC_SLOTS"))},
    {"TOPDOWN_M", "Issue slots, from the metrics register", CODES(
        METRIC_CODES("RETIRING", "BAD_SPEC", "BACKEND_BOUND", "BR_MISPREDICT", "MEMORY_BOUND"),
        FRONTEND_METRIC_CODES("FRONTEND_BOUND", "HEAVY_OPS", "FETCH_LAT"))},
    {"OCR", OFFCORE_MEANING, SERVER_RESPONSES(0x012a)},
    {"OFFCORE_RESPONSE_0", OFFCORE_MEANING, SERVER_RESPONSES(0x012a)},
    {"OFFCORE_RESPONSE_1", OFFCORE_MEANING, SERVER_RESPONSES(0x012b)},
    {"HW_INTERRUPTS", "Hardware interrupts", .usual_mask = "RECEIVED", CODES(
        CODE("RECEIVED", 0x01cb, "All", ONE(INTERRUPTS)))},
    {0}};

static const struct ppl_sim_entry client_events[] = {
    {"TOPDOWN", "Issue slots", CODES(
        METRIC_CODES("RETIRING_SLOTS", "BAD_SPEC_SLOTS", "BACKEND_BOUND_SLOTS",
                     "BR_MISPREDICT_SLOTS", "MEMORY_BOUND_SLOTS"),
        GENERAL_SLOT_CODES(NULL),
        FRONTEND_METRIC_CODES(NULL, NULL, NULL))},
    {"OCR0", OFFCORE_MEANING, CLIENT_RESPONSES(0x012a, 0x3fbfc00000)},
    {"OCR1", OFFCORE_MEANING, CLIENT_RESPONSES(0x012b, 0x3fbfc00000)},
    {0}};
// clang-format on

const struct ppl_sim_catalog ppl_sim_sapphire_rapids_catalog = {
    {ppl_sim_large_core_events, ppl_sim_intel_events, events, server_events}, true};

const struct ppl_sim_catalog ppl_sim_golden_cove_catalog = {
    {ppl_sim_large_core_events, ppl_sim_intel_events, events, client_events}, true};
