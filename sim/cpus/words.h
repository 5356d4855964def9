/* The words in which the tables of events are written. docs/nodes.md gives their rules. */
#ifndef PPL_SIM_CPUS_WORDS_H
#define PPL_SIM_CPUS_WORDS_H

#include "cpus/events.h"

// clang-format off

/* ---- Rows ---- */

#define CODE(mask, config, description, ...) {mask, config, description, .weight = {__VA_ARGS__}}
#define COMBINED(mask, config, description) {mask, config, description, .never = false}
#define NEVER(mask, config, description) {mask, config, description, .never = true}
#define RESPONSE(mask, config, bits, description) {mask, config, description, .config1 = (bits)}
#define CODES(...) .codes = (const struct ppl_sim_mask[]){__VA_ARGS__, {0}}
#define BY_BITS .masking = PPL_SIM_BY_BITS
#define BY_SUM .masking = PPL_SIM_BY_SUM

/* Events without masks. A synonym leaves the weights to another row with the same code. */
#define EVENT(name, config, description, ...) \
    {name, description, CODES(CODE(NULL, config, description, __VA_ARGS__))}
#define SYNONYM(name, config, description) \
    {name, description, CODES(COMBINED(NULL, config, description))}
#define UNMODELLED SYNONYM /* of nothing */
#define NEVER_EVENT(name, config, description) \
    {name, description, CODES(NEVER(NULL, config, description))}

/* x86 counts the cycles with at least so many events, or with none. */
#define AT_LEAST(count) ((uint64_t)(count) << 24)
#define WITH_NONE (AT_LEAST(1) | 1 << 23)

/* ---- Weights ---- */

#define EACH(activity, weight) [PAPILLON_SIM_##activity] = (weight)
#define ONE(activity) EACH(activity, 1)
#define RUN(first, last) [PPL_SIM_RUN(first, last)] = 1

#define INSTRUCTIONS [PPL_SIM_ALL_INSTRUCTIONS] = 1
#define STALLS RUN(FRONTEND_STALLS, BACKEND_STALLS)

#define BRANCHES [PPL_SIM_ALL_BRANCHES] = 1
#define CONDITIONAL_BRANCHES RUN(BRANCHES_TAKEN, BRANCHES_NOT_TAKEN)
#define UNCONDITIONAL_BRANCHES RUN(JUMPS, RETURNS)
#define TAKEN_BRANCHES ONE(BRANCHES_TAKEN), UNCONDITIONAL_BRANCHES
#define MISPREDICTS(weight) [PPL_SIM_RUN(WRONG_DIRECTIONS, WRONG_TARGETS)] = (weight)

#define ALL_LOADS RUN(LOADS, VECTOR_LOADS), ONE(OPERAND_LOADS)
#define ALL_STORES RUN(STORES, VECTOR_STORES), ONE(OPERAND_STORES)

/* Accesses that missed the first level, by the nearest and the farthest level that served them. */
#define FROM(access, near, far) RUN(access##_FROM_##near, access##_FROM_##far)
#define LESS_MISSES(access) [PPL_SIM_RUN(access##_FROM_L2, access##_FROM_MEMORY)] = (-1)
#define DATA_FROM(near, far) FROM(LOADS, near, far), FROM(STORES, near, far)
#define ANY_FROM(near, far) DATA_FROM(near, far), FROM(FETCHES, near, far)

/* The totals have the misses of the last TLB. For each, the first level misses it and 3 more. */
#define WALKS(access) EACH(access##_TLB_MISSES, 1)
#define SECOND_TLB_HITS(access) EACH(access##_TLB_MISSES, 3)
#define FIRST_TLB_MISSES(access) EACH(access##_TLB_MISSES, 4)

#define MEMORY_READS(weight) EACH(LOADS_FROM_MEMORY, weight), EACH(STORES_FROM_MEMORY, weight), \
                             EACH(FETCHES_FROM_MEMORY, weight)
#define MEMORY_WRITES(weight) EACH(WRITE_BACKS, weight)

/*
 * The slots of a core that issues `width` operations a cycle. An instruction takes one, a
 * misprediction wastes 12, and the back end has those that nothing else explains.
 */
#define SLOTS(width) EACH(CYCLES, width)
#define FRONTEND_SLOTS(width) EACH(FRONTEND_STALLS, width)
#define WASTED_SLOTS MISPREDICTS(12)
#define UNUSED_SLOTS(width) SLOTS(width), [PPL_SIM_ALL_INSTRUCTIONS] = -1, MISPREDICTS(-12)
#define BACKEND_SLOTS(width) UNUSED_SLOTS(width), FRONTEND_SLOTS(-(width))

#define FP(kind, precision, width) \
    PAPILLON_SIM_FP(PAPILLON_SIM_FP_##kind, PAPILLON_SIM_##precision, PAPILLON_SIM_##width)

/* Instructions of one kind, in both precisions, from one width to another. */
#define FP_OF(kind, narrow, wide) [FP(kind, SINGLE, narrow) ... FP(kind, SINGLE, wide)] = 1, \
                                  [FP(kind, DOUBLE, narrow) ... FP(kind, DOUBLE, wide)] = 1
#define ANY_FP(narrow, wide) \
    FP_OF(ADD, narrow, wide), FP_OF(MULTIPLY, narrow, wide), FP_OF(FMA, narrow, wide), \
    FP_OF(DIVIDE, narrow, wide), FP_OF(SQRT, narrow, wide), FP_OF(COMPARE, narrow, wide), \
    FP_OF(CONVERT, narrow, wide), FP_OF(MOVE, narrow, wide), FP_OF(OTHER, narrow, wide)

/* Arithmetic of one precision and width, in which fused multiply-adds have their own weight. */
#define ARITHMETIC(precision, width, plain, fused) \
    [FP(ADD, precision, width)] = (plain), [FP(MULTIPLY, precision, width)] = (plain), \
    [FP(DIVIDE, precision, width)] = (plain), [FP(SQRT, precision, width)] = (plain), \
    [FP(FMA, precision, width)] = (fused)

// clang-format on

#endif
