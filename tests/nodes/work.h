/* One stretch of work in which no two totals are the same, and the sums that tests expect of it. */
#ifndef TESTS_NODES_WORK_H
#define TESTS_NODES_WORK_H

#include "support/scripted.h"

#define ON_EVERY_NODE(test)                                                          \
    scripted_test_on("skylake-sp", test), scripted_test_on("sapphire-rapids", test), \
        scripted_test_on("alder-lake", test), scripted_test_on("zen4", test),        \
        scripted_test_on("grace", test)

enum { PERFORMANCE_CPU = 3, EFFICIENCY_CPU = 15 }; /* of alder-lake */

void do_the_work(void);

long long done_between(int first, int last);
#define DONE(activity) ALL_OF(activity, activity)
#define ALL_OF(first, last) done_between(PAPILLON_SIM_##first, PAPILLON_SIM_##last)

#define INSTRUCTIONS ALL_OF(OTHER_INSTRUCTIONS, LAST_FP)
#define BRANCHES ALL_OF(BRANCHES_TAKEN, RETURNS)
#define MISPREDICTS ALL_OF(WRONG_DIRECTIONS, WRONG_TARGETS)
#define READS (ALL_OF(LOADS, VECTOR_LOADS) + DONE(OPERAND_LOADS))
#define WRITES (ALL_OF(STORES, VECTOR_STORES) + DONE(OPERAND_STORES))

/* Of LOADS, STORES or FETCHES. */
#define L1_MISSES(access) ALL_OF(access##_FROM_L2, access##_FROM_MEMORY)
#define L2_MISSES(access) ALL_OF(access##_FROM_L3, access##_FROM_MEMORY)
#define L3_MISSES(access) DONE(access##_FROM_MEMORY)
#define OF_DATA(misses) (misses(LOADS) + misses(STORES))
#define OF_ALL(misses) (OF_DATA(misses) + misses(FETCHES))

/** A choice of floating-point instructions: bits of their kinds, precisions and widths. */
enum {
    ADDS = 1 << PAPILLON_SIM_FP_ADD,
    MULTIPLIES = 1 << PAPILLON_SIM_FP_MULTIPLY,
    FUSED = 1 << PAPILLON_SIM_FP_FMA,
    DIVIDES = 1 << PAPILLON_SIM_FP_DIVIDE,
    ROOTS = 1 << PAPILLON_SIM_FP_SQRT,
    ARITHMETIC = ADDS | MULTIPLIES | FUSED | DIVIDES | ROOTS,
    ANY_KIND = (1 << PAPILLON_SIM_FP_KINDS) - 1,
    SINGLES = 1,
    DOUBLES = 2,
    BOTH = 3,
    SCALARS = 1,
    UP_TO_256_BITS = 7,
    VECTORS = 14,
    ANY_WIDTH = 15,
};

long long fp_instructions(int kinds, int precisions, int widths);
long long flops(int precisions, int widths);

#endif
