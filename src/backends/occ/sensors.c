/* The sensors_ppc component: groups of events over the sensors of a node's OCCs. */
#include "backends/occ/decimal.h"
#include "backends/occ/events.h"
#include "backends/occ/node.h"
#include "backends/occ/tracker.h"
#include "common/error.h"
#include "hal/memory.h"

#include <stdlib.h>

struct member {
    const struct ppl_occ_tracker *tracker;
    const struct ppl_occ_track *track;
    unsigned qualifier;
};

struct group {
    struct ppl_occ_window window;
    struct ppl_occ_tracker trackers[PPL_OCC_MAX_BLOCKS];
    size_t tracker_count;
    bool needs_baseline;
    bool is_reading;
    size_t count;
    struct member members[];
};

static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    int status = ppl_occ_node_open();
    if (status != PAPI_OK)
        return status;
    ppl_opal_set_capabilities(info, ppl_occ_event_count());
    ppl_occ_node_refusals(info->partially_disabled_reason, sizeof info->partially_disabled_reason);
    info->partially_disabled = info->partially_disabled_reason[0] != '\0';
    return PAPI_OK;
}

/* ---- Groups ---- */

static void close_group(void *handle)
{
    struct group *group = handle;
    for (size_t i = 0; i < group->tracker_count; i++)
        ppl_occ_tracker_close(&group->trackers[i]);
    free(group);
}

/* Events of one sensor share a track, so they come from one record. */
static int add_members(struct group *group, unsigned occ, const struct ppl_counter *counters)
{
    uint16_t *places = NULL;
    for (size_t i = 0; i < group->count; i++) {
        struct ppl_occ_event event = ppl_occ_event_of(counters[i].event);
        if (event.occ != occ)
            continue;
        if (!places)
            places = ppl_hal_alloc(ppl_occ_node.blocks[occ].header.sensor_count, sizeof *places);
        if (!places)
            return ppl_out_of_memory();
        places[event.sensor] = 1;
    }
    if (!places)
        return PAPI_OK;

    struct ppl_occ_tracker *tracker = &group->trackers[group->tracker_count++];
    int status = ppl_occ_tracker_open(tracker, occ, places);
    for (size_t i = 0; i < group->count && status == PAPI_OK; i++) {
        struct ppl_occ_event event = ppl_occ_event_of(counters[i].event);
        if (event.occ != occ)
            continue;
        const struct ppl_occ_track *track = &tracker->tracks[places[event.sensor]];
        group->members[i] = (struct member){tracker, track, event.qualifier};
        group->needs_baseline |= ppl_occ_spans_interval(&track->sensor, event.qualifier);
    }
    free(places);
    return status;
}

static int configure(void **handle, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count)
{
    (void)config;
    struct group *group = ppl_hal_alloc(1, sizeof *group + count * sizeof group->members[0]);
    if (!group)
        return ppl_out_of_memory();
    group->count = count;
    for (unsigned occ = 0; occ < ppl_occ_node.block_count; occ++) {
        int status = add_members(group, occ, counters);
        if (status != PAPI_OK) {
            close_group(group);
            return status;
        }
    }
    if (*handle)
        close_group(*handle);
    *handle = group;
    return PAPI_OK;
}

/* ---- Values ---- */

static double real_value(const struct ppl_occ_track *track, unsigned qualifier)
{
    const struct ppl_occ_interval *interval = &track->interval;
    double raw = track->record.readings[PPL_OCC_SAMPLE];
    if (track->sensor.is_counter)
        raw = (double)track->record.accumulator;
    else if (qualifier == PPL_OCC_MEAN && interval->samples > 0)
        raw = (double)interval->sum / (double)interval->samples;
    return ppl_occ_scale(raw, track->sensor.scale);
}

static uint64_t integer_value(const struct ppl_occ_track *track, unsigned qualifier)
{
    const struct ppl_occ_sensor *sensor = &track->sensor;
    if (qualifier < PPL_OCC_READINGS)
        return ppl_occ_multiply(track->record.readings[qualifier], sensor->scale);
    if (qualifier == PPL_OCC_ENERGY)
        return ppl_occ_round(ppl_occ_scale(track->interval.integral * 1e6, sensor->scale));
    if (sensor->is_counter)
        return ppl_occ_multiply(track->interval.sum, sensor->scale);
    return ppl_occ_divide(track->record.accumulator, sensor->rate);
}

/* An accumulator over a rate of 0, and an extreme that was cleared and awaits a sample. */
static bool is_undefined(const struct ppl_occ_track *track, unsigned qualifier)
{
    if (qualifier == PPL_OCC_ACCUMULATOR)
        return !track->sensor.is_counter && track->sensor.rate.mantissa == 0;
    if (qualifier == PPL_OCC_SAMPLE || qualifier >= PPL_OCC_READINGS)
        return false;
    const uint16_t *pair = &track->record.readings[(qualifier - 1) | 1];
    return pair[0] == UINT16_MAX && pair[1] == 0;
}

static struct ppl_sample sample_of(const struct member *member)
{
    const struct ppl_occ_track *track = member->track;
    struct ppl_sample sample = {
        .status = ppl_occ_track_status(member->tracker, track),
        .is_double = member->qualifier == PPL_OCC_VALUE || member->qualifier == PPL_OCC_MEAN,
    };
    if (sample.is_double) {
        double value = real_value(track, member->qualifier);
        memcpy(&sample.value, &value, sizeof value);
    } else if (is_undefined(track, member->qualifier)) {
        sample.status = PAPILLON_ABSENT;
    } else {
        sample.value = integer_value(track, member->qualifier);
    }
    if (sample.status != PAPILLON_EXACT ||
        !ppl_occ_spans_interval(&track->sensor, member->qualifier))
        return sample;

    if (!track->interval.has_update) {
        sample.status = PAPILLON_STALE;
    } else if (track->interval.is_estimate) {
        sample.status = PAPILLON_SCALED;
        sample.enabled = ppl_occ_round(track->interval.seconds * 1e9);
        sample.running = ppl_occ_round(track->interval.sampled_seconds * 1e9);
    }
    return sample;
}

static int refresh(struct group *group, struct ppl_sample *samples, unsigned reasons)
{
    int status = ppl_opal_check(&ppl_occ_node.file);
    for (size_t i = 0; i < group->tracker_count && status == PAPI_OK; i++)
        status = ppl_occ_tracker_refresh(&group->trackers[i], &group->window);
    if (status != PAPI_OK)
        return status;
    for (size_t i = 0; i < group->count; i++)
        samples[i] = sample_of(&group->members[i]);
    for (size_t i = 0; i < group->tracker_count && (reasons & PPL_READ_REBASE); i++)
        ppl_occ_tracker_rebase(&group->trackers[i]);
    return PAPI_OK;
}

static int read_group(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    struct group *group = handle;
    /* A signal handler that interrupts a read gets the values of the read before. */
    if (__atomic_exchange_n(&group->is_reading, true, __ATOMIC_ACQUIRE))
        return PAPI_OK;
    int status = refresh(group, samples, reasons);
    __atomic_store_n(&group->is_reading, false, __ATOMIC_RELEASE);
    return status;
}

static int start(void *handle, struct ppl_sample *samples)
{
    struct group *group = handle;
    /* What an earlier run measured has no bearing on this one. */
    for (size_t i = 0; i < group->tracker_count; i++)
        ppl_occ_tracker_rebase(&group->trackers[i]);
    if (!group->needs_baseline) {
        /* This look only lets the first read tell whether the OCC has moved since. */
        ppl_trial_begin();
        read_group(group, samples, PPL_READ_REBASE);
        ppl_trial_end();
        return PAPI_OK;
    }
    int status = read_group(group, samples, PPL_READ_REBASE);
    for (size_t i = 0; i < group->count; i++)
        samples[i] = sample_of(&group->members[i]);
    return status;
}

const struct ppl_backend_ops ppl_occ_backend = {
    .name = "sensors_ppc",
    .short_name = "sensors_ppc",
    .description = "Power, energy, temperatures and clocks from the on-chip controllers of POWER9",
    .needs_prefix = true,
    .probe = probe,
    .shutdown = ppl_occ_node_close,
    .resolve = ppl_occ_resolve,
    .describe = ppl_occ_describe,
    .next = ppl_occ_next,
    .configure = configure,
    .close = close_group,
    .start = start,
    .read = read_group,
    .stop = read_group,
};
