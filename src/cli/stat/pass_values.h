/*
 * What each of several passes gave. The result has an event's first pass alone, but runs differ, so
 * a formula must take all of its operands from one.
 */
#ifndef CLI_STAT_PASS_VALUES_H
#define CLI_STAT_PASS_VALUES_H

#include "cli/results/result.h"

struct pass_values {
    size_t passes, width;
    struct pass_value *cells; /* for each pass, by a quantity's index */
    bool work_differs, time_differs;
};

/** For the quantities that the result has so far. The caller frees the cells. */
struct pass_values pass_values_new(const struct result *result);

/** A value of the repeat that is under way. */
void pass_values_put(struct pass_values *values, size_t pass, const struct quantity *quantity,
                     double amount, papillon_quality_t quality);

/** Takes those into the means, as of repeat @p run, from 1. */
void pass_values_end_repeat(struct pass_values *values, long run);

/**
 * After merge_apply_formula(): computes the quantity anew from the first pass that has all of its
 * operands. If none has, and the passes differ, it becomes an estimate.
 */
void pass_values_apply(const struct pass_values *values, struct result *result,
                       struct quantity *quantity);

#endif
