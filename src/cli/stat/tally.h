/* A sum of one event over threads, CPUs or intervals, some of which may have had no turn. */
#ifndef CLI_STAT_TALLY_H
#define CLI_STAT_TALLY_H

#include "cli/results/result.h"

/** All zero is empty. */
struct stat_tally {
    long double sum;
    double time, time_given, time_counted; /* in all; of the parts with a value; on a counter */
    papillon_status_t status;
    bool has_value, is_lost, is_double;
};

/**
 * @p time is how long the part was at work. One without an amount is estimated from the others by
 * that, unless it is NAN.
 */
void stat_tally_add(struct stat_tally *tally, long double amount, papillon_quality_t quality,
                    double time);

/** Adds the value of @p part, if it is not empty. */
void stat_tally_include(struct stat_tally *tally, const struct stat_tally *part);

void stat_tally_put(const struct stat_tally *tally, struct place *place, struct quantity *event);

#endif
