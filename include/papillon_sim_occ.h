/**
 * @file
 * Controls for the OCCs and the power cap of the simulated power9 machine, which run on its clock.
 * They add to those of papillon_sim.h, where the faults of files are: failures, short reads, and
 * actions between two reads. papillon_sim_reset() undoes them all.
 *
 * Each call gives 0; -ENODEV on another machine; or -EINVAL if there is no such OCC, sensor or
 * firmware, or a value is out of range.
 */
#ifndef PAPILLON_SIM_OCC_H
#define PAPILLON_SIM_OCC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *firmware;  /**< "op920", "master" or "p10" */
    unsigned occs;         /**< 1 to 8 */
    unsigned master;       /**< the OCC that has PWRSYS */
    uint32_t absent_cores; /**< a bit for each core that every chip lacks */
    uint64_t uptime_ns;    /**< for which the OCCs have run, idle */
} papillon_sim_occ_node_t;

/** Replaces the default OCCs, which are two with op920 and 16 cores that have run for an hour. */
int papillon_sim_occ_replace(const papillon_sim_occ_node_t *node);

/**
 * Holds a sensor at @p raw counts, from 0 to 65535, whatever the load. Samples are whole numbers
 * that average to it. For a counter it is the events in each sample.
 */
int papillon_sim_occ_pin(unsigned occ, const char *sensor, double raw);

/** Sets a sensor's totals, as if it had run for long: to bring on a wrap of the tag, for one. */
int papillon_sim_occ_set_totals(unsigned occ, const char *sensor, uint64_t accumulator,
                                uint32_t tag);

/** A sensor's raw values. */
typedef struct {
    uint64_t timestamp;
    int64_t sampled_ns; /**< the same on the machine's clock, which began later than the OCCs' */
    uint64_t accumulator;
    uint32_t tag;
    uint16_t sample;
} papillon_sim_occ_record_t;

/** What the OCC put into the buffer that it last marked valid. */
int papillon_sim_occ_published(unsigned occ, const char *sensor, papillon_sim_occ_record_t *record);

/**
 * Restarts an OCC, with @p firmware and as the master or not, either of which moves its records.
 * Its header is invalid for 16 ms, and its old buffers stay valid until they are overwritten.
 */
int papillon_sim_occ_restart(unsigned occ, const char *firmware, int is_master);

/** Stops an OCC wherever it is, or lets it go on. While the master is stopped, the cap gives EIO.
 */
int papillon_sim_occ_freeze(unsigned occ, int frozen);

/**
 * Switches off the groups whose type is among @p frozen_types, whose records stop changing, or
 * among
 * @p blank_types, whose records become zeros; and switches the others on. Power is 0x80.
 */
int papillon_sim_occ_switch_off(unsigned occ, uint16_t frozen_types, uint16_t blank_types);

/** While @p lost, the OCC cannot read the clock, and its timestamps are all ones. */
int papillon_sim_occ_lose_clock(unsigned occ, int lost);

/** Clears the CSM, profiler and job scheduler extremes of all its sensors. */
int papillon_sim_occ_clear_extremes(unsigned occ);

/** Lets the OCCs run while the machine's clock stands still: a rewrite that no clock betrays. */
int papillon_sim_occ_hurry(uint64_t nanoseconds);

/** Overwrites bytes of the sensor file, until an OCC writes there again. */
int papillon_sim_occ_corrupt(uint64_t offset, const void *bytes, size_t size);

/** Cuts the sensor file short. */
int papillon_sim_occ_truncate(uint64_t size);

/** With 0 the cap can only be read, as by most users. */
int papillon_sim_occ_allow_capping(int allowed);

#ifdef __cplusplus
}
#endif

#endif
