/* The kernel's generic events, under the names that libpfm4 and perf give them. */
#include "backends/perf/event.h"
#include "common/error.h"

/* A cache event's config has the cache, the operation and the result in its three low bytes. */
enum { OPERATION_SHIFT = 8, RESULT_SHIFT = 16, FIELD_MASK = 0xff };
enum cache_mask { READ, WRITE, PREFETCH, ACCESS, MISS };

static const struct {
    const char *name, *description;
    unsigned shift, value;
} cache_masks[] = {
    [READ] = {"READ", "reads (the default)", OPERATION_SHIFT, PERF_COUNT_HW_CACHE_OP_READ},
    [WRITE] = {"WRITE", "writes", OPERATION_SHIFT, PERF_COUNT_HW_CACHE_OP_WRITE},
    [PREFETCH] = {"PREFETCH", "prefetches", OPERATION_SHIFT, PERF_COUNT_HW_CACHE_OP_PREFETCH},
    [ACCESS] = {"ACCESS", "all accesses", RESULT_SHIFT, PERF_COUNT_HW_CACHE_RESULT_ACCESS},
    [MISS] = {"MISS", "misses (the default)", RESULT_SHIFT, PERF_COUNT_HW_CACHE_RESULT_MISS},
};

enum {
    READ_MASKS = 1 << READ | 1 << ACCESS | 1 << MISS,
    FETCH_MASKS = READ_MASKS | 1 << PREFETCH,
    ALL_MASKS = FETCH_MASKS | 1 << WRITE,
};

enum trait { PLAIN, IN_CYCLES, IN_NS, KERNEL_ONLY };

struct row {
    const char *name, *description;
    uint32_t config;
    uint8_t length, type, trait, masks;
};

#define ROW(name, text, type, config, trait, masks)                          \
    {                                                                        \
        name, text, config, sizeof(name) - 1, PERF_TYPE_##type, trait, masks \
    }

#define HW_ALIAS(name, id, trait, text) ROW(name, text, HARDWARE, PERF_COUNT_HW_##id, trait, 0)
#define SW_ALIAS(name, id, trait, text) ROW(name, text, SOFTWARE, PERF_COUNT_SW_##id, trait, 0)
#define HW(name, id, trait, text) \
    HW_ALIAS("PERF_COUNT_HW_" #id, id, trait, text), HW_ALIAS(name, id, trait, text)
#define SW(name, id, trait, text) \
    SW_ALIAS("PERF_COUNT_SW_" #id, id, trait, text), SW_ALIAS(name, id, trait, text)
#define HW2(name, other, ...) HW(name, __VA_ARGS__), HW_ALIAS(other, __VA_ARGS__)
#define SW2(name, other, ...) SW(name, __VA_ARGS__), SW_ALIAS(other, __VA_ARGS__)

#define CACHE_ROW(name, text, id, operation, result, masks)                                \
    ROW(name, text, HW_CACHE,                                                              \
        PERF_COUNT_HW_CACHE_##id | PERF_COUNT_HW_CACHE_OP_##operation << OPERATION_SHIFT | \
            PERF_COUNT_HW_CACHE_RESULT_##result << RESULT_SHIFT,                           \
        PLAIN, masks)
#define CACHE_PAIR(all, missed, id, operation, text) \
    CACHE_ROW(all, text, id, operation, ACCESS, 0),  \
        CACHE_ROW(missed, text " that miss", id, operation, MISS, 0)
#define CACHE_WITH(masks, name, id, text)                                           \
    CACHE_ROW("PERF_COUNT_HW_CACHE_" #id, text " accesses", id, READ, MISS, masks), \
        CACHE_PAIR(name "-LOADS", name "-LOAD-MISSES", id, READ, text " reads")
#define STORES(name, id, text) \
    CACHE_PAIR(name "-STORES", name "-STORE-MISSES", id, WRITE, text " writes")
#define PREFETCHES(name, id, text) \
    CACHE_PAIR(name "-PREFETCHES", name "-PREFETCH-MISSES", id, PREFETCH, text " prefetches")
#define READ_CACHE(...) CACHE_WITH(READ_MASKS, __VA_ARGS__)
#define FETCH_CACHE(...) CACHE_WITH(FETCH_MASKS, __VA_ARGS__), PREFETCHES(__VA_ARGS__)
#define DATA_CACHE(...) \
    CACHE_WITH(ALL_MASKS, __VA_ARGS__), STORES(__VA_ARGS__), PREFETCHES(__VA_ARGS__)

static const struct row rows[] = {
    HW2("CYCLES", "CPU-CYCLES", CPU_CYCLES, IN_CYCLES,
        "Processor cycles, at the current clock rate"),
    HW("INSTRUCTIONS", INSTRUCTIONS, PLAIN, "Instructions completed"),
    HW("CACHE-REFERENCES", CACHE_REFERENCES, PLAIN,
       "Cache accesses; which level depends on the CPU"),
    HW("CACHE-MISSES", CACHE_MISSES, PLAIN, "Cache misses; which level depends on the CPU"),
    HW2("BRANCH-INSTRUCTIONS", "BRANCHES", BRANCH_INSTRUCTIONS, PLAIN, "Branches completed"),
    HW("BRANCH-MISSES", BRANCH_MISSES, PLAIN, "Branches mispredicted"),
    HW("BUS-CYCLES", BUS_CYCLES, IN_CYCLES, "Bus cycles"),
    HW2("STALLED-CYCLES-FRONTEND", "IDLE-CYCLES-FRONTEND", STALLED_CYCLES_FRONTEND, IN_CYCLES,
        "Cycles in which the front end delivered nothing"),
    HW2("STALLED-CYCLES-BACKEND", "IDLE-CYCLES-BACKEND", STALLED_CYCLES_BACKEND, IN_CYCLES,
        "Cycles in which the back end accepted nothing"),
    HW("REF-CYCLES", REF_CPU_CYCLES, IN_CYCLES, "Processor cycles, at a fixed reference rate"),

    SW("CPU-CLOCK", CPU_CLOCK, IN_NS, "Time on a CPU, by that CPU's clock"),
    SW("TASK-CLOCK", TASK_CLOCK, IN_NS, "Time that the task ran, in user and kernel mode"),
    SW2("PAGE-FAULTS", "FAULTS", PAGE_FAULTS, PLAIN, "Page faults"),
    SW2("CONTEXT-SWITCHES", "CS", CONTEXT_SWITCHES, KERNEL_ONLY, "Context switches"),
    SW2("CPU-MIGRATIONS", "MIGRATIONS", CPU_MIGRATIONS, KERNEL_ONLY, "Moves to another CPU"),
    SW("MINOR-FAULTS", PAGE_FAULTS_MIN, PLAIN, "Page faults served from memory"),
    SW("MAJOR-FAULTS", PAGE_FAULTS_MAJ, PLAIN, "Page faults that waited for storage"),
    SW("ALIGNMENT-FAULTS", ALIGNMENT_FAULTS, PLAIN, "Unaligned accesses that the kernel mended"),
    SW("EMULATION-FAULTS", EMULATION_FAULTS, PLAIN, "Instructions that the kernel emulated"),
    /* By number, since headers from before Linux 5.13 lack it. */
    ROW("PERF_COUNT_SW_CGROUP_SWITCHES", "Switches to another cgroup", SOFTWARE, 11, KERNEL_ONLY,
        0),
    ROW("CGROUP-SWITCHES", "Switches to another cgroup", SOFTWARE, 11, KERNEL_ONLY, 0),

    DATA_CACHE("L1-DCACHE", L1D, "Level 1 data cache"),
    FETCH_CACHE("L1-ICACHE", L1I, "Level 1 instruction cache"),
    DATA_CACHE("LLC", LL, "Last-level cache"),
    DATA_CACHE("DTLB", DTLB, "Data TLB"),
    READ_CACHE("ITLB", ITLB, "Instruction TLB"),
    READ_CACHE("BRANCH", BPU, "Branch predictor"),
    DATA_CACHE("NODE", NODE, "Local NUMA node"),
};

const char *ppl_perf_generic_name(size_t index)
{
    return index < PPL_COUNT_OF(rows) ? rows[index].name : NULL;
}

bool ppl_perf_find_generic(struct ppl_perf_word name, struct ppl_perf_event *event)
{
    for (size_t i = 0; i < PPL_COUNT_OF(rows); i++) {
        const struct row *row = &rows[i];
        if (row->length != name.length || !ppl_perf_word_is(name, row->name))
            continue;
        event->source = PPL_PERF_GENERIC;
        event->entry = (struct ppl_hal_event){.index = i,
                                              .name = row->name,
                                              .description = row->description,
                                              .masks = (size_t)__builtin_popcount(row->masks)};
        event->units = row->trait == IN_NS ? "ns" : row->trait == IN_CYCLES ? "cycles" : "";
        event->unit = row->type == PERF_TYPE_SOFTWARE ? PPL_PERF_IN_KERNEL : PPL_PERF_IN_CORE;
        event->type = row->type;
        event->config = row->config;
        event->kernel_only = row->trait == KERNEL_ONLY;
        return true;
    }
    return false;
}

bool ppl_perf_software_is_kernel_only(uint64_t config)
{
    for (size_t i = 0; i < PPL_COUNT_OF(rows); i++)
        if (rows[i].trait == KERNEL_ONLY && rows[i].config == config)
            return true;
    return false;
}

int ppl_perf_apply_generic_masks(struct ppl_perf_event *event, const char *masks)
{
    const struct row *row = &rows[event->entry.index];
    uint64_t chosen = 0;
    for (struct ppl_perf_word word; ppl_perf_take_word(&masks, &word);) {
        size_t m = 0;
        while (m < PPL_COUNT_OF(cache_masks) && !ppl_perf_word_is(word, cache_masks[m].name))
            m++;
        if (!(row->masks & 1U << m))
            return ppl_fail(
                PAPI_EATTR,
                "%s has no qualifier ':%.*s'; 'papi_native_avail -e perf::%s' lists them",
                row->name, (int)word.length, word.text, row->name);
        uint64_t field = (uint64_t)FIELD_MASK << cache_masks[m].shift;
        uint64_t value = (uint64_t)cache_masks[m].value << cache_masks[m].shift;
        if ((chosen & field) && (event->config & field) != value)
            return ppl_fail(
                PAPI_EATTR,
                "':%s' clashes with an earlier mask; %s takes one operation and one result",
                cache_masks[m].name, row->name);
        chosen |= field;
        event->config = (event->config & ~field) | value;
    }
    return PAPI_OK;
}

void ppl_perf_generic_mask(const struct ppl_perf_event *event, size_t index,
                           struct ppl_hal_mask *out)
{
    unsigned masks = rows[event->entry.index].masks;
    for (; index > 0; index--)
        masks &= masks - 1;
    int m = __builtin_ctz(masks);
    *out = (struct ppl_hal_mask){cache_masks[m].name, cache_masks[m].description, false};
}
