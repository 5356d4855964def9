#include "regions/counters.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/library.h"
#include "hal/clock.h"
#include "regions/events.h"
#include "regions/notes.h"

#include <math.h>

bool ppl_counters_init(struct ppl_counters *counters, struct ppl_arena *arena)
{
    size_t count = ppl_metrics.count;
    struct ppl_reading *reading = &counters->reading;
    return (counters->metric_of = ppl_arena_take(arena, count * sizeof(unsigned))) &&
           (counters->raw = ppl_arena_take(arena, count * sizeof(long long))) &&
           (counters->raw_qualities = ppl_arena_take(arena, count * sizeof(papillon_quality_t))) &&
           (reading->values = ppl_arena_take(arena, count * sizeof(union ppl_value))) &&
           (reading->qualities = ppl_arena_take(arena, count * sizeof(papillon_quality_t)));
}

static void destroy_set(struct ppl_counters *counters)
{
    PAPI_cleanup_eventset(counters->set);
    PAPI_destroy_eventset(&counters->set);
}

static int start_set(struct ppl_counters *counters)
{
    int status = ppl_metrics_new_set(&counters->set);
    if (status != PAPI_OK)
        return status;
    counters->count = 0;
    for (unsigned metric = PPL_FIRST_EVENT; metric < ppl_metrics.count; metric++) {
        const char *name = ppl_metrics.items[metric].name;
        if (PAPI_add_named_event(counters->set, name) == PAPI_OK)
            counters->metric_of[counters->count++] = metric;
        else
            ppl_note(PPL_NOTE_BOTH, "a thread does not count '%.100s': %s", name,
                     papillon_last_error());
    }
    status = PAPI_start(counters->set);
    if (status == PAPI_ECNFLCT && PAPI_rate_stop() == PAPI_OK)
        status = PAPI_start(counters->set);
    if (status != PAPI_OK)
        destroy_set(counters);
    return status;
}

void ppl_counters_start(struct ppl_counters *counters)
{
    ppl_trial_begin();
    int status = ppl_library_auto_init();
    bool has_events = ppl_metrics.count > PPL_FIRST_EVENT;
    if (status == PAPI_OK && has_events)
        status = start_set(counters);
    if (status != PAPI_OK)
        ppl_note(PPL_NOTE_BOTH, "a thread's regions record time alone: %s", papillon_last_error());
    ppl_trial_end();
    PPL_TRACE("started set %d: status %d", counters->set, status);

    counters->state =
        status == PAPI_OK && has_events ? PPL_COUNTERS_RUNNING : PPL_COUNTERS_CLOCKS_ONLY;
    counters->epoch = ppl_thread_epoch();
    counters->reading.start++;
    counters->reading.started_ns = (long long)ppl_hal_steady_ns();
}

static void take_events(struct ppl_counters *counters)
{
    for (unsigned i = 0; i < counters->count; i++) {
        const papillon_quality_t *quality = &counters->raw_qualities[i];
        union ppl_value value = {.whole = counters->raw[i]};
        if (quality->status == PAPILLON_ABSENT || (quality->is_double && !isfinite(value.real)))
            continue;
        if (quality->is_double)
            value.real += 0.0;
        counters->reading.values[counters->metric_of[i]] = value;
        counters->reading.qualities[counters->metric_of[i]] = *quality;
    }
}

void ppl_counters_finish_read(struct ppl_counters *counters, int status)
{
    union ppl_value *values = counters->reading.values;
    for (unsigned metric = PPL_FIRST_EVENT; metric < ppl_metrics.count; metric++)
        values[metric] = PPL_ABSENT;
    if (status == PAPI_OK)
        status = papillon_get_quality(counters->set, counters->raw_qualities);
    if (status == PAPI_OK)
        take_events(counters);
    else if (status != PAPI_ENOTRUN)
        ppl_note(PPL_NOTE_BOTH, "some regions lack their counts: %s", papillon_last_error());
    /* Last at both ends of a region, so that its time and its counts hold one read each. */
    values[PPL_CYCLES].whole = (long long)ppl_hal_cycles();
    values[PPL_REAL_TIME].whole = (long long)ppl_hal_steady_ns();
}

bool ppl_counters_ran_since(const struct ppl_counters *counters, unsigned start)
{
    return start == counters->reading.start && ppl_counters_are_current(counters);
}

bool ppl_counters_stop(struct ppl_counters *counters)
{
    bool started = ppl_counters_are_current(counters);
    if (started && counters->state == PPL_COUNTERS_RUNNING) {
        PAPI_stop(counters->set, NULL);
        destroy_set(counters);
    }
    counters->state = PPL_COUNTERS_IDLE;
    return started;
}
