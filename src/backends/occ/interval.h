/* What one sensor measured over an interval, from the differences between its records. */
#ifndef PPL_OCC_INTERVAL_H
#define PPL_OCC_INTERVAL_H

#include "backends/occ/parser.h"

/** Sums are in raw counts. All zero but the start is an interval that has just begun. */
struct ppl_occ_interval {
    uint64_t start_ns; /* on the host's steady clock */
    uint64_t sum;      /* of the samples; for a counter, its events */
    uint64_t samples;
    double integral;        /* of the sensor over time, in count-seconds */
    double seconds;         /* from the first record to the last */
    double sampled_seconds; /* the part of that time for which there are samples */
    bool has_update;
    bool is_estimate; /* the OCC paused, restarted or lost its clock */
};

/** Two different records of one sensor, in the order in which they were read. */
struct ppl_occ_step {
    const struct ppl_occ_sensor *sensor;
    const struct ppl_occ_record *before, *after;
    uint64_t now_ns;
    bool is_sampled_every_tick; /* whatever rate it advertises */
    /* What another sensor has shown of the OCC: */
    bool occ_restarted;
    double occ_share; /* of the time, in which it ran */
};

/** Whether the sensor's totals began again from 0 between the two records. */
bool ppl_occ_step_restarted(const struct ppl_occ_step *step);

/** The share of a step in which the OCC ran, going by a sensor that keeps a steady rate. */
double ppl_occ_step_share(const struct ppl_occ_step *step);

void ppl_occ_interval_extend(struct ppl_occ_interval *interval, const struct ppl_occ_step *step);

#endif
