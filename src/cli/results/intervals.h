/*
 * A result of a command, processes or CPUs that is given interval by interval. Its places hold one
 * interval at a time, and at last the totals, so a series of any length takes the same memory.
 */
#ifndef CLI_RESULTS_INTERVALS_H
#define CLI_RESULTS_INTERVALS_H

#include "cli/results/result.h"

/** Adds the metrics before there are any values. */
void intervals_define_metrics(struct result *result);

/** Makes all values absent but for the elapsed time, which is the first quantity. */
void intervals_clear(struct result *result, long long elapsed_ns);

/** Applies the formulas to the values that the places have now. */
void intervals_compute(struct result *result);

/** "delta" for what adds up over intervals, "instant" for a level, and otherwise "ratio". */
const char *intervals_type(const struct quantity *quantity);

/** Whether @p quantity has a row at @p place, which is the whole or a thread. */
static inline bool intervals_have_row(const struct place *place, const struct quantity *quantity)
{
    return quantity->role != ROLE_OPERAND && (!place->parent || quantity->is_by_thread);
}

/** The same for a list that is to add up, in which the threads stand for the whole. */
static inline bool intervals_have_part(const struct place *place, const struct quantity *quantity)
{
    return quantity->role != ROLE_OPERAND && (place->parent != NULL) == quantity->is_by_thread;
}

#endif
