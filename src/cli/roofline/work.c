#include "cli/roofline/work.h"

#include <math.h>

enum { TRACED_LINE_SIZE = 64 }; /* only x86-64 is traced */

enum count {
    SCALAR_DOUBLE,
    SCALAR_SINGLE,
    VECTOR_DOUBLE,
    VECTOR_SINGLE,
    NARROW_INSTRUCTIONS,
    WIDE_INSTRUCTIONS,
    SCALAR_INSTRUCTIONS,
    ACCESSES,
    SCALAR_LOADS,
    SCALAR_STORES,
    L1_MISSES,
    L1_STORE_MISSES,
    L2_MISSES,
    L2_STORE_MISSES,
    L3_MISSES,
    WRITE_BACKS,
    COUNTS
};

static const char *const traced_events[COUNTS] = {
    [SCALAR_DOUBLE] = "sim::FP_OPERATIONS:SCALAR:DOUBLE",
    [SCALAR_SINGLE] = "sim::FP_OPERATIONS:SCALAR:SINGLE",
    [VECTOR_DOUBLE] = "sim::FP_OPERATIONS:VECTOR:DOUBLE",
    [VECTOR_SINGLE] = "sim::FP_OPERATIONS:VECTOR:SINGLE",
    [NARROW_INSTRUCTIONS] = "sim::FP_INSTRUCTIONS:128",
    [WIDE_INSTRUCTIONS] = "sim::FP_INSTRUCTIONS:256",
    [SCALAR_INSTRUCTIONS] = "sim::FP_INSTRUCTIONS:SCALAR",
    [ACCESSES] = "PAPI_L1_DCA",
    [SCALAR_LOADS] = "sim::LOADS:INTEGER:FP",
    [SCALAR_STORES] = "sim::STORES:INTEGER:FP",
    [L1_MISSES] = "PAPI_L1_DCM",
    [L1_STORE_MISSES] = "PAPI_L1_STM",
    [L2_MISSES] = "PAPI_L2_TCM",
    [L2_STORE_MISSES] = "PAPI_L2_STM",
    [L3_MISSES] = "PAPI_L3_TCM",
    [WRITE_BACKS] = "sim::WRITE_BACKS",
};

char *work_traced_events(void)
{
    char *list = cli_copy(traced_events[0]);
    for (size_t i = 1; i < COUNTS; i++)
        cli_append(&list, ",%s", traced_events[i]);
    return list;
}

double work_amount(const struct result *result, const struct place *place,
                   const struct quantity *quantity)
{
    const struct value *value = quantity ? place_value(place, quantity) : NULL;
    if (!value || value->status == PAPILLON_ABSENT)
        return NAN;
    return result->kind == RESULT_OF_CODE ? value_parts(value)->exclusive : (double)value->amount;
}

/* The tool does not keep the size of an access, so that of the arithmetic stands in for it. */
static double bytes_accessed(const double *n)
{
    double in_double = n[SCALAR_DOUBLE] + n[VECTOR_DOUBLE];
    double element = n[SCALAR_SINGLE] + n[VECTOR_SINGLE] > in_double ? 4 : 8;
    double instructions = n[SCALAR_INSTRUCTIONS] + n[NARROW_INSTRUCTIONS] + n[WIDE_INSTRUCTIONS];
    double bytes =
        element * n[SCALAR_INSTRUCTIONS] + 16 * n[NARROW_INSTRUCTIONS] + 32 * n[WIDE_INSTRUCTIONS];
    double operand = instructions > 0 ? bytes / instructions : element;
    double scalars = n[SCALAR_LOADS] + n[SCALAR_STORES];
    return round(element * scalars + operand * (n[ACCESSES] - scalars));
}

/*
 * Only memory's write-backs are modelled. A cache has at least as many as the level after it, and
 * one for each line that a store has fetched.
 */
struct work work_traced(const struct result *result, const struct place *place)
{
    double n[COUNTS];
    for (size_t i = 0; i < COUNTS; i++)
        if (isnan(n[i] = work_amount(result, place,
                                     result_find(result, ROLE_EVENT, traced_events[i]))))
            return unknown_work;
    double to_l3 = fmax(n[WRITE_BACKS], n[L2_STORE_MISSES]);
    double to_l2 = fmax(to_l3, n[L1_STORE_MISSES]);
    return (struct work){
        {{n[SCALAR_DOUBLE], n[SCALAR_SINGLE]}, {n[VECTOR_DOUBLE], n[VECTOR_SINGLE]}},
        {[LEVEL_L1] = bytes_accessed(n),
         [LEVEL_L2] = TRACED_LINE_SIZE * (n[L1_MISSES] + to_l2),
         [LEVEL_L3] = TRACED_LINE_SIZE * (n[L2_MISSES] + to_l3),
         [LEVEL_MEMORY] = TRACED_LINE_SIZE * (n[L3_MISSES] + n[WRITE_BACKS])}};
}
