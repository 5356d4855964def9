/*
 * Counting shared activity once. Threads that share a counter add up over separate times, but at
 * one time they all see the same.
 */
#ifndef CLI_RESULTS_OVERLAP_H
#define CLI_RESULTS_OVERLAP_H

#include "cli/results/result.h"

/** What one or more threads saw of a quantity at a place, between two times in nanoseconds. */
struct sighting {
    uint32_t place, quantity;
    int32_t core;  /* for an event of a whole core; otherwise 0 */
    bool is_time;  /* the quantity is the time itself, of which any part is known */
    bool has_gaps; /* they were not at the place all that time, and it is not known when */
    bool is_estimate;
    double start, end;
    struct amount amount;
    struct amount lone; /* more, from visits while no other thread of the process was there */
};

/** All zero is empty. */
struct sightings {
    struct sighting *items;
    size_t count;
    size_t settled; /* the count after the latest pass */
};

enum sightings_pass {
    SIGHTINGS_OF_ONE_THREAD, /* which never sees anything twice, so those that touch add up */
    SIGHTINGS_APART,         /* leaves one for each stretch of time */
    SIGHTINGS_IN_TOTAL,      /* leaves one for each place, quantity and core */
};

void sightings_add(struct sightings *sightings, struct sighting sighting);

/** Sorts them, and joins those that overlap. */
void sightings_settle(struct sightings *sightings, enum sightings_pass pass);

/** Keeps their memory from growing with the files read; past a limit, by joining them in pairs. */
void sightings_compact(struct sightings *sightings);

#endif
