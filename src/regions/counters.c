#include "regions/counters.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/library.h"
#include "regions/notes.h"

#include <math.h>

bool ppl_counters_init(struct ppl_counters *counters, struct ppl_arena *arena)
{
    size_t count = ppl_metrics.count;
    struct ppl_reading *reading = &counters->reading;
    counters->core = -1;
    return (counters->position = ppl_arena_take(arena, count * sizeof(int))) &&
           (counters->own_raw = ppl_arena_take(arena, count * sizeof(long long))) &&
           (counters->raw_qualities = ppl_arena_take(arena, count * sizeof(papillon_quality_t))) &&
           (reading->values = ppl_arena_take(arena, count * sizeof(union ppl_value))) &&
           (reading->qualities = ppl_arena_take(arena, count * sizeof(papillon_quality_t)));
}

/* The event's position in the set, which may hold it already as an operand; or -1. */
static int add_to_set(struct ppl_counters *counters, const char *name)
{
    int codes[PPL_MAX_REGION_EVENTS], count = PPL_MAX_REGION_EVENTS, code = 0, position = 0;
    papillon_scope_t scope;
    if (PAPI_list_events(counters->set.handle, codes, &count) != PAPI_OK ||
        PAPI_event_name_to_code(name, &code) != PAPI_OK ||
        papillon_get_scope(code, &scope) != PAPI_OK)
        return -1;
    if (scope.kind == PAPILLON_CORE)
        counters->core = scope.instance;
    while (position < count && codes[position] != code)
        position++;
    return position < count || PAPI_add_event(counters->set.handle, code) == PAPI_OK ? position
                                                                                     : -1;
}

static int start_set(struct ppl_counters *counters)
{
    int status = ppl_metrics_new_set(&counters->set);
    if (status != PAPI_OK)
        return status;
    counters->are_in_order = true;
    for (unsigned metric = PPL_FIRST_EVENT; metric < ppl_metrics.count; metric++) {
        const char *name = ppl_metrics.items[metric].counted;
        counters->position[metric] = name ? add_to_set(counters, name) : -1;
        if (name && counters->position[metric] < 0)
            ppl_note(PPL_NOTE_BOTH, "a thread does not count '%.100s': %s", name,
                     papillon_last_error());
        counters->are_in_order &= counters->position[metric] == (int)(metric - PPL_FIRST_EVENT) &&
                                  !ppl_metrics.items[metric].instant;
    }
    counters->raw = counters->are_in_order ? &counters->reading.values[PPL_FIRST_EVENT].whole
                                           : counters->own_raw;
    status = PAPI_start(counters->set.handle);
    if (status == PAPI_ECNFLCT && PAPI_rate_stop() == PAPI_OK)
        status = PAPI_start(counters->set.handle);
    if (status != PAPI_OK)
        ppl_hidden_set_discard(&counters->set);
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
    PPL_TRACE("started set %d: status %d", counters->set.handle, status);

    counters->are_started = true;
    counters->epoch = ppl_thread_epoch();
    counters->reading.is_plain = false;
    counters->reading.start++;
    counters->reading.started_ns = (long long)ppl_hal_steady_ns();
}

static union ppl_value take_event(struct ppl_counters *counters, unsigned metric, int position)
{
    const papillon_quality_t *quality = &counters->raw_qualities[position];
    union ppl_value value = {.whole = counters->raw[position]};
    if (quality->status == PAPILLON_ABSENT || (quality->is_double && !isfinite(value.real)))
        return PPL_ABSENT;
    if (quality->is_double)
        value.real += 0.0;
    counters->reading.qualities[metric] = *quality;
    return value;
}

void ppl_counters_take_raw(struct ppl_counters *counters, int status, bool is_plain)
{
    if (status == PAPI_OK)
        status = papillon_get_quality(counters->set.handle, counters->raw_qualities);
    if (status != PAPI_OK && status != PAPI_ENOTRUN)
        ppl_note(PPL_NOTE_BOTH, "some regions lack their counts: %s", papillon_last_error());
    for (unsigned metric = PPL_FIRST_EVENT, count = ppl_metrics.count; metric < count; metric++)
        counters->reading.values[metric] =
            status == PAPI_OK && counters->position[metric] >= 0
                ? take_event(counters, metric, counters->position[metric])
                : PPL_ABSENT;
    counters->reading.is_plain = status == PAPI_OK && is_plain && counters->are_in_order;
}

bool ppl_counters_stop(struct ppl_counters *counters)
{
    bool started = ppl_counters_are_current(counters);
    ppl_hidden_set_discard(&counters->set);
    counters->are_started = false;
    return started;
}
