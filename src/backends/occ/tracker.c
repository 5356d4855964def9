#include "backends/occ/tracker.h"

#include "backends/occ/decimal.h"
#include "backends/occ/node.h"
#include "common/error.h"
#include "hal/memory.h"

#include <float.h>
#include <papi.h>
#include <stdlib.h>

/* A running OCC publishes every 40 to 88 ms, by the size of its buffer. */
enum { PATIENCE_NS = 250000000, PATIENCE_TICKS = PPL_OCC_TICKS_PER_SECOND / 4 };

static void follow(struct ppl_occ_track *track, const struct ppl_occ_sensor *sensor)
{
    /* These can go unsampled for days while all is well. */
    bool is_sampled_on_change =
        strncmp(sensor->name, "STOPDEEP", 8) == 0 || strncmp(sensor->name, "MEMSPSTAT", 9) == 0;
    double rate = ppl_occ_scale(1, sensor->rate);
    track->sensor = *sensor;
    track->is_listed = true;
    track->quiet_ticks = rate > 0 && !is_sampled_on_change
                             ? PATIENCE_TICKS + 3.0 * PPL_OCC_TICKS_PER_SECOND / rate
                             : DBL_MAX;
}

/* An insertion sort: qsort() may allocate, and the firmware lists sensors in this order anyway. */
static void sort_by_offset(struct ppl_occ_tracker *tracker)
{
    tracker->listed = 0;
    for (struct ppl_occ_track *track = tracker->tracks; track < tracker->tracks + tracker->count;
         track++) {
        if (!track->is_listed)
            continue;
        size_t place = tracker->listed++;
        for (; place > 0 && tracker->by_offset[place - 1]->sensor.offset > track->sensor.offset;
             place--)
            tracker->by_offset[place] = tracker->by_offset[place - 1];
        tracker->by_offset[place] = track;
    }
}

/* POWER10 samples these two or four times as often as it advertises, which would hide a pause. */
static bool is_rail(const struct ppl_occ_sensor *sensor)
{
    static const char *const starts[] = {"CURV", "VOLTV", "PWRV"};
    for (size_t i = 0; i < PPL_COUNT_OF(starts); i++)
        if (strncmp(sensor->name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* A block does not name its processor, but no POWER9 has this sensor. */
static bool is_of_power10(const struct ppl_occ_block *block)
{
    static const char name[] = "VOLTVCSSENSE";
    return ppl_occ_find_sensor(block->sensors, block->header.sensor_count, name, strlen(name)) >= 0;
}

int ppl_occ_tracker_open(struct ppl_occ_tracker *tracker, unsigned occ, uint16_t *places)
{
    const struct ppl_occ_block *block = &ppl_occ_node.blocks[occ];
    size_t count = 1;
    for (size_t i = 1; i < block->header.sensor_count; i++)
        count += places[i] != 0;
    *tracker = (struct ppl_occ_tracker){
        .occ = occ,
        .header = block->header,
        .tracks = ppl_hal_alloc(count, sizeof(struct ppl_occ_track)),
        .by_offset = ppl_hal_alloc(count, sizeof(struct ppl_occ_track *)),
    };
    if (!tracker->tracks || !tracker->by_offset)
        return ppl_out_of_memory();

    /* The first sensor is a fast one and lies beside the valid byte. It comes for free, and as a
     * heartbeat shows whether the OCC runs when the others are slow. */
    for (size_t i = 0; i < block->header.sensor_count; i++) {
        if (i > 0 && !places[i])
            continue;
        struct ppl_occ_track *track = &tracker->tracks[tracker->count];
        follow(track, &block->sensors[i]);
        track->is_wanted = places[i] != 0;
        track->is_sampled_every_tick = is_rail(&track->sensor) && is_of_power10(block);
        places[i] = (uint16_t)tracker->count++;
    }
    sort_by_offset(tracker);
    return PAPI_OK;
}

void ppl_occ_tracker_close(struct ppl_occ_tracker *tracker)
{
    free(tracker->tracks);
    free((void *)tracker->by_offset);
}

/* ---- A restarted OCC may list other sensors, in other places ---- */

static int relist_sensor(void *context, uint32_t index, const struct ppl_occ_sensor *sensor)
{
    (void)index;
    struct ppl_occ_tracker *tracker = context;
    for (size_t i = 0; i < tracker->count; i++) {
        struct ppl_occ_track *track = &tracker->tracks[i];
        const struct ppl_occ_sensor *old = &track->sensor;
        if (strcmp(old->name, sensor->name) != 0 || old->is_counter != sensor->is_counter)
            continue;
        if (memcmp(&old->scale, &sensor->scale, sizeof old->scale) != 0) {
            if (track->is_wanted && track->interval.has_update)
                return ppl_fail(PAPI_ECLOST, "%s has a new scale; stop the set and start it again",
                                sensor->name);
            track->record = (struct ppl_occ_record){.timestamp = 0};
        }
        follow(track, sensor);
    }
    return PAPI_OK;
}

static int relist(struct ppl_occ_tracker *tracker)
{
    struct ppl_occ_header header;
    int status = ppl_occ_read_header(tracker->occ, &header);
    if (status != PAPI_OK)
        return status;
    tracker->header = header;
    for (size_t i = 0; i < tracker->count; i++)
        tracker->tracks[i].is_listed = false;
    status = ppl_occ_read_names(tracker->occ, &header, relist_sensor, tracker);
    /* Without the whole list, nothing is known to have gone. */
    for (size_t i = 0; i < tracker->count && status != PAPI_OK; i++)
        tracker->tracks[i].is_listed = true;
    sort_by_offset(tracker);
    tracker->has_read_names = status == PAPI_OK;
    return status;
}

static struct ppl_occ_step step_of(const struct ppl_occ_track *track, uint64_t now_ns)
{
    return (struct ppl_occ_step){.sensor = &track->sensor,
                                 .before = &track->record,
                                 .after = &track->fetched.record,
                                 .now_ns = now_ns,
                                 .is_sampled_every_tick = track->is_sampled_every_tick,
                                 .occ_share = 1};
}

static bool hints_at_restart(const struct ppl_occ_track *track)
{
    struct ppl_occ_step step = step_of(track, 0);
    return track->is_listed && ppl_occ_track_changed(track) &&
           (track->fetched.finding != PPL_OCC_FOUND || ppl_occ_step_restarted(&step));
}

static int fetch_and_relist(struct ppl_occ_tracker *tracker, struct ppl_occ_window *window,
                            uint64_t *now_ns)
{
    int status = ppl_occ_fetch(tracker, window, now_ns);
    bool is_suspect = status == PAPI_OK && !tracker->has_read_names;
    for (size_t i = 0; i < tracker->count && status == PAPI_OK; i++)
        is_suspect |= hints_at_restart(&tracker->tracks[i]);
    if (is_suspect)
        status = relist(tracker);
    if (is_suspect && status == PAPI_OK)
        status = ppl_occ_fetch(tracker, window, now_ns);

    for (size_t i = 0; i < tracker->listed && status == PAPI_OK; i++) {
        const struct ppl_occ_track *track = tracker->by_offset[i];
        if (track->is_wanted && track->fetched.finding == PPL_OCC_FOREIGN)
            return ppl_fail(PAPI_ECLOST,
                            "the gsid of %s's record is %u but must be %u; read again, as it may "
                            "be left from before a restart",
                            track->sensor.name, track->fetched.record.gsid, track->sensor.gsid);
    }
    return status;
}

/* ---- Taking in what was fetched ---- */

static bool has_news(const struct ppl_occ_track *track)
{
    return track->is_listed && track->fetched.finding == PPL_OCC_FOUND &&
           track->fetched.record.timestamp != 0 &&
           memcmp(&track->fetched.record, &track->record, sizeof track->record) != 0;
}

static uint64_t newest_ticks(const struct ppl_occ_tracker *tracker)
{
    uint64_t newest = 0;
    for (size_t i = 0; i < tracker->listed; i++) {
        const struct ppl_occ_fetched *fetched = &tracker->by_offset[i]->fetched;
        if (fetched->finding == PPL_OCC_FOUND && fetched->record.timestamp != PPL_OCC_UNDATED &&
            fetched->record.timestamp > newest)
            newest = fetched->record.timestamp;
    }
    return newest;
}

/* A restart always begins with ping. If that was the newer buffer, pong shows older records. */
static bool is_leftover(const struct ppl_occ_tracker *tracker, const struct ppl_occ_track *track,
                        uint64_t newest)
{
    return track->record.timestamp != PPL_OCC_UNDATED &&
           track->fetched.record.timestamp < track->record.timestamp &&
           newest + PATIENCE_TICKS > tracker->newest_ticks;
}

/* An OCC that stopped after the last look has changed its records, but not for as long. */
static void note_update(struct ppl_occ_tracker *tracker, uint64_t newest, uint64_t now_ns)
{
    const double allowed_drift = 0.001;
    double host_ns = (double)(now_ns - tracker->updated_ns);
    double occ_ns = (double)(newest - tracker->newest_ticks) * 1e9 / PPL_OCC_TICKS_PER_SECOND;
    tracker->came_late = tracker->newest_ticks != 0 && newest >= tracker->newest_ticks &&
                         host_ns * (1 - allowed_drift) - occ_ns > PATIENCE_NS;
    tracker->newest_ticks = newest;
    tracker->updated_ns = now_ns;
}

static void take_in(struct ppl_occ_tracker *tracker, uint64_t now_ns)
{
    const struct ppl_occ_track *heartbeat = &tracker->tracks[0];
    struct ppl_occ_step heartbeat_step = step_of(heartbeat, now_ns);
    bool restarted = has_news(heartbeat) && ppl_occ_step_restarted(&heartbeat_step);
    double share = has_news(heartbeat) ? ppl_occ_step_share(&heartbeat_step) : 1;
    uint64_t newest = newest_ticks(tracker);
    bool updated = false;
    for (size_t i = 0; i < tracker->listed; i++) {
        struct ppl_occ_track *track = tracker->by_offset[i];
        track->checked = track->fetched;
        if (!has_news(track) || is_leftover(tracker, track, newest))
            continue;
        struct ppl_occ_step step = step_of(track, now_ns);
        /* The other buffer may still hold records from before the restart. */
        step.occ_restarted = restarted && track->fetched.buffer == heartbeat->fetched.buffer;
        step.occ_share = share;
        ppl_occ_interval_extend(&track->interval, &step);
        track->record = track->fetched.record;
        updated = true;
    }
    if (updated)
        note_update(tracker, newest, now_ns);
    tracker->refreshed_ns = now_ns;
}

int ppl_occ_tracker_refresh(struct ppl_occ_tracker *tracker, struct ppl_occ_window *window)
{
    uint64_t now_ns;
    int status = fetch_and_relist(tracker, window, &now_ns);
    if (status == PAPI_OK)
        take_in(tracker, now_ns);
    else
        ppl_error_prefix("OCC %u", tracker->occ);
    return status;
}

void ppl_occ_tracker_rebase(struct ppl_occ_tracker *tracker)
{
    for (size_t i = 0; i < tracker->count; i++)
        tracker->tracks[i].interval = (struct ppl_occ_interval){.start_ns = tracker->refreshed_ns};
}

papillon_status_t ppl_occ_track_status(const struct ppl_occ_tracker *tracker,
                                       const struct ppl_occ_track *track)
{
    uint64_t timestamp = track->record.timestamp;
    if (timestamp == 0)
        return PAPILLON_ABSENT;
    bool occ_stopped =
        tracker->came_late || tracker->refreshed_ns - tracker->updated_ns > PATIENCE_NS;
    bool is_gone = !track->is_listed || track->checked.finding != PPL_OCC_FOUND ||
                   track->checked.record.timestamp == 0;
    bool fell_behind = tracker->newest_ticks > timestamp &&
                       (double)(tracker->newest_ticks - timestamp) > track->quiet_ticks;
    return occ_stopped || is_gone || fell_behind ? PAPILLON_STALE : PAPILLON_EXACT;
}
