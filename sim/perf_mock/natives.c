/* The sim PMU. A config word is the event's number, from 1, and above it a bit for each mask. */
#include "perf_mock/natives.h"

#include "cpus/cpu.h"

#include <errno.h>
#include <strings.h>

enum { NUMBER_BITS = 8 };

/* A run of activities; for floating point, of kinds, precisions or widths. */
struct run {
    int first, last;
};

enum fp_group { FP_KIND, FP_PRECISION, FP_WIDTH, FP_GROUPS };

struct mask {
    const char *name, *description;
    struct run run;
    enum fp_group group;
};

enum counting { ACTIVITY, FP_INSTRUCTIONS, FP_OPERATIONS };

struct native {
    const char *name, *description;
    struct run run;           /* for an event without masks */
    const struct mask *masks; /* ends with an empty one */
    enum counting counts;
};

// clang-format off
#define RUN(first, last) .run = {PAPILLON_SIM_##first, PAPILLON_SIM_##last}
#define ONE(activity) RUN(activity, activity)
#define MASKS(...) .masks = (const struct mask[]){__VA_ARGS__, {0}}
#define BY_ACCESS(first, last) MASKS( \
    {"LOAD", "Of loads", RUN(LOADS_FROM_##first, LOADS_FROM_##last)}, \
    {"STORE", "Of stores", RUN(STORES_FROM_##first, STORES_FROM_##last)}, \
    {"FETCH", "Of instruction fetches", RUN(FETCHES_FROM_##first, FETCHES_FROM_##last)})
#define BY_REGISTER(access) MASKS( \
    {"INTEGER", "With an integer register", ONE(access)}, \
    {"FP", "With a floating-point register", ONE(FP_##access)}, \
    {"VECTOR", "With a vector register", ONE(VECTOR_##access)}, \
    {"OPERAND", "Made by an instruction of another class", ONE(OPERAND_##access)})

static const struct mask fp_masks[] = {
    {"ADD", "Additions and subtractions", ONE(FP_ADD)},
    {"MULTIPLY", "Multiplications", ONE(FP_MULTIPLY)},
    {"FMA", "Fused multiply-adds", ONE(FP_FMA)},
    {"DIVIDE", "Divisions", ONE(FP_DIVIDE)},
    {"SQRT", "Square roots", ONE(FP_SQRT)},
    {"COMPARE", "Comparisons; counted only if named", ONE(FP_COMPARE)},
    {"CONVERT", "Conversions; counted only if named", ONE(FP_CONVERT)},
    {"MOVE", "Moves between registers; counted only if named", ONE(FP_MOVE)},
    {"OTHER", "Any other kind; counted only if named", ONE(FP_OTHER)},
    {"SINGLE", "In single precision", ONE(SINGLE), FP_PRECISION},
    {"DOUBLE", "In double precision", ONE(DOUBLE), FP_PRECISION},
    {"SCALAR", "On one number", ONE(SCALAR), FP_WIDTH},
    {"128", "On vectors of 128 bits", ONE(128_BITS), FP_WIDTH},
    {"256", "On vectors of 256 bits", ONE(256_BITS), FP_WIDTH},
    {"512", "On vectors of 512 bits", ONE(512_BITS), FP_WIDTH},
    {"VECTOR", "On vectors of any width", RUN(128_BITS, 512_BITS), FP_WIDTH},
    {0}};

static const struct native natives[] = {
    {"CYCLES", "Processor cycles", ONE(CYCLES)},
    {"REF_CYCLES", "Cycles at the nominal clock rate, which this processor never leaves", ONE(CYCLES)},
    {"STALLS", "Cycles in which no instruction was issued", MASKS(
        {"FRONTEND", "For lack of instructions", ONE(FRONTEND_STALLS)},
        {"BACKEND", "For lack of data or of a free unit", ONE(BACKEND_STALLS)})},
    {"INSTRUCTIONS", "Instructions completed", RUN(OTHER_INSTRUCTIONS, LAST_FP)},
    {"OTHER_INSTRUCTIONS", "Instructions of no other class", ONE(OTHER_INSTRUCTIONS)},
    {"INTEGER", "Integer instructions", MASKS(
        {"ADD", "Additions and subtractions", ONE(INTEGER_ADDS)},
        {"MULTIPLY", "Multiplications", ONE(INTEGER_MULTIPLIES)},
        {"DIVIDE", "Divisions", ONE(INTEGER_DIVIDES)},
        {"COMPARE", "Comparisons", ONE(INTEGER_COMPARES)},
        {"LOGIC", "Logic, shifts and rotations", ONE(INTEGER_LOGIC)},
        {"MOVE", "Moves between registers", ONE(INTEGER_MOVES)})},
    {"LOADS", "Loads from memory", BY_REGISTER(LOADS)},
    {"STORES", "Stores to memory", BY_REGISTER(STORES)},
    {"MEMORY_ACCESSES", "Loads and stores", MASKS(
        {"INSTRUCTION", "Load and store instructions", RUN(LOADS, VECTOR_STORES)},
        {"OPERAND", "Made by an instruction of another class", RUN(OPERAND_LOADS, OPERAND_STORES)})},
    {"BRANCHES", "Branch instructions", MASKS(
        {"TAKEN", "Conditional and taken", ONE(BRANCHES_TAKEN)},
        {"NOT_TAKEN", "Conditional and not taken", ONE(BRANCHES_NOT_TAKEN)},
        {"JUMP", "Direct jumps", ONE(JUMPS)},
        {"INDIRECT", "Indirect jumps", ONE(INDIRECT_JUMPS)},
        {"CALL", "Calls", ONE(CALLS)},
        {"RETURN", "Returns", ONE(RETURNS)})},
    {"MISPREDICTS", "Mispredicted branches", MASKS(
        {"DIRECTION", "Conditional branches that went the other way", ONE(WRONG_DIRECTIONS)},
        {"TARGET", "Other branches that went to another address", ONE(WRONG_TARGETS)})},
    {"PREFETCHES", "Prefetch instructions", ONE(PREFETCHES)},
    {"BARRIERS", "Memory barriers", ONE(BARRIERS)},
    {"ATOMICS", "Atomic updates and conditional stores", MASKS(
        {"SUCCEEDED", "That succeeded", ONE(ATOMICS)},
        {"FAILED", "That failed", ONE(FAILED_ATOMICS)})},
    {"FP_INSTRUCTIONS", "Floating-point instructions, by kind, precision and width",
        .masks = fp_masks, .counts = FP_INSTRUCTIONS},
    {"FP_OPERATIONS", "Floating-point operations: one in each lane, or two for a fused multiply-add",
        .masks = fp_masks, .counts = FP_OPERATIONS},
    {"L1_MISSES", "Misses in the first-level caches", BY_ACCESS(L2, MEMORY)},
    {"L2_HITS", "Hits in the second-level cache", BY_ACCESS(L2, L2)},
    {"L2_MISSES", "Misses in the second-level cache", BY_ACCESS(L3, MEMORY)},
    {"L3_HITS", "Hits in the third-level cache", BY_ACCESS(L3, L3)},
    {"L3_MISSES", "Misses in the third-level cache", BY_ACCESS(MEMORY, MEMORY)},
    {"TLB_MISSES", "Misses in the translation buffers", MASKS(
        {"LOAD", "Of loads", ONE(LOAD_TLB_MISSES)},
        {"STORE", "Of stores", ONE(STORE_TLB_MISSES)},
        {"FETCH", "Of instruction fetches", ONE(FETCH_TLB_MISSES)})},
    {"INTERRUPTS", "Hardware interrupts", ONE(INTERRUPTS)},
    {"SYSTEM_CALLS", "System calls", ONE(SYSTEM_CALLS)},
    {"WRITE_BACKS", "Lines written from the last-level cache to memory, counted when they are made dirty",
        ONE(WRITE_BACKS)},
};
// clang-format on

static size_t mask_count(const struct native *native)
{
    size_t count = 0;
    while (native->masks && native->masks[count].name)
        count++;
    return count;
}

static unsigned bits_of(struct run run)
{
    return (2U << run.last) - (1U << run.first);
}

static uint8_t operations_of(unsigned kind, unsigned precision, unsigned width)
{
    unsigned bytes = precision == PAPILLON_SIM_SINGLE ? 4 : 8;
    unsigned lanes = width == PAPILLON_SIM_SCALAR ? 1 : (8U << width) / bytes;
    return (uint8_t)(kind == PAPILLON_SIM_FP_FMA ? 2 * lanes : lanes);
}

/* Masks of one group add up, and the groups narrow each other down. */
static void weigh_fp(const struct native *native, uint64_t masks, struct ppl_sim_meter *meter)
{
    unsigned chosen[FP_GROUPS] = {0};
    for (size_t i = 0; fp_masks[i].name; i++)
        if (masks >> i & 1)
            chosen[fp_masks[i].group] |= bits_of(fp_masks[i].run);
    if (!chosen[FP_KIND])
        chosen[FP_KIND] = bits_of((struct run){PAPILLON_SIM_FP_ADD, PAPILLON_SIM_FP_SQRT});
    for (unsigned i = 0; i <= PAPILLON_SIM_LAST_FP - PAPILLON_SIM_FIRST_FP; i++) {
        const unsigned is[FP_GROUPS] = {i / 8, i / 4 % 2, i % 4};
        bool counts = true;
        for (int group = 0; group < FP_GROUPS; group++)
            counts &= !chosen[group] || chosen[group] >> is[group] & 1;
        if (counts)
            meter->weight[PAPILLON_SIM_FIRST_FP + i] =
                native->counts == FP_OPERATIONS
                    ? operations_of(is[FP_KIND], is[FP_PRECISION], is[FP_WIDTH])
                    : 1;
    }
}

static void weigh_run(struct run run, struct ppl_sim_meter *meter)
{
    for (int i = run.first; i <= run.last; i++)
        meter->weight[i] = 1;
}

int ppl_sim_native_meter(uint64_t config, struct ppl_sim_meter *meter)
{
    uint64_t index = config % (1 << NUMBER_BITS) - 1, masks = config >> NUMBER_BITS;
    if (index >= PPL_COUNT_OF(natives) || masks >> mask_count(&natives[index]))
        return -EINVAL;
    const struct native *native = &natives[index];
    if (native->counts != ACTIVITY)
        weigh_fp(native, masks, meter);
    else if (!native->masks)
        weigh_run(native->run, meter);
    else
        for (size_t i = 0; native->masks[i].name; i++)
            if (!masks || masks >> i & 1)
                weigh_run(native->masks[i].run, meter);
    return 0;
}

int ppl_sim_native_config(const char *name, uint64_t *config)
{
    static const char prefix[] = "sim::";
    if (strncasecmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    size_t index = 0;
    while (index < PPL_COUNT_OF(natives) && !ppl_sim_begins_with(name, natives[index].name))
        index++;
    if (index == PPL_COUNT_OF(natives))
        return -ENOENT;

    *config = index + 1;
    size_t masks = mask_count(&natives[index]);
    while ((name = strchr(name, ':'))) {
        name++;
        size_t mask = 0;
        while (mask < masks && !ppl_sim_begins_with(name, natives[index].masks[mask].name))
            mask++;
        if (mask == masks)
            return -EINVAL;
        *config |= UINT64_C(1) << (NUMBER_BITS + mask);
    }
    return 0;
}

static struct ppl_hal_event describe(size_t index)
{
    const struct native *native = &natives[index];
    return (struct ppl_hal_event){.index = index,
                                  .name = native->name,
                                  .description = native->description,
                                  .masks = mask_count(native)};
}

static int describe_pmu(size_t pmu, struct ppl_hal_pmu *out)
{
    if (pmu > 0)
        return -ENOENT;
    *out = (struct ppl_hal_pmu){.name = "sim",
                                .counters = (int)ppl_sim_cpu()->core->general_counters,
                                .events = PPL_COUNT_OF(natives),
                                .is_core = true};
    return 0;
}

static int describe_event(size_t pmu, size_t index, struct ppl_hal_event *out)
{
    if (pmu > 0 || index >= PPL_COUNT_OF(natives))
        return -ENOENT;
    *out = describe(index);
    return 0;
}

static void describe_mask(const struct ppl_hal_event *event, size_t index, struct ppl_hal_mask *out)
{
    const struct mask *mask = &natives[event->index].masks[index];
    *out = (struct ppl_hal_mask){.name = mask->name, .description = mask->description};
}

static int encode(const char *name, struct perf_event_attr *attr, struct ppl_hal_event *event)
{
    uint64_t config = 0;
    int result = ppl_sim_native_config(name, &config);
    if (result)
        return result;
    attr->type = PERF_TYPE_RAW;
    attr->config = config;
    attr->config1 = attr->config2 = 0;
    *event = describe(config % (1 << NUMBER_BITS) - 1);
    return 0;
}

const struct ppl_sim_names ppl_sim_native_names = {describe_pmu, describe_event, describe_mask,
                                                   encode};
