#include "regions/counters.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/library.h"
#include "hal/task.h"
#include "regions/allowance.h"
#include "regions/bundles.h"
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
        __atomic_store_n(&counters->core, scope.instance, __ATOMIC_RELAXED);
    while (position < count && codes[position] != code)
        position++;
    return position < count || PAPI_add_event(counters->set.handle, code) == PAPI_OK ? position
                                                                                     : -1;
}

static const char *event_for(const struct ppl_counters *counters, unsigned metric)
{
    const struct ppl_metric *event = &ppl_metrics.items[metric];
    return counters->reach == PPL_CALLER_ONLY || counters->reach == event->reach ? event->counted
                                                                                 : NULL;
}

static int follow_task(struct ppl_counters *counters)
{
    int set = counters->set.handle, code = 0;
    unsigned metric = PPL_FIRST_EVENT;
    while (!event_for(counters, metric))
        metric++;
    /* The options need a component. A multiplexed set has one already. */
    int status = PAPI_event_name_to_code(event_for(counters, metric), &code);
    PAPI_assign_eventset_component(set, PAPI_get_event_component(code));
    if (status == PAPI_OK && counters->task && counters->task != ppl_hal_task_id())
        status = PAPI_attach(set, (unsigned long)counters->task);
    PAPI_option_t inherit = {.inherit = {.eventset = set, .inherit = PAPI_INHERIT_ALL}};
    return status == PAPI_OK ? PAPI_set_opt(PAPI_INHERIT, &inherit) : status;
}

static int take_descriptors(struct ppl_counters *counters)
{
    unsigned count = 0;
    for (enum ppl_reach reach = PPL_CALLER_ONLY; reach <= PPL_SHARED; reach++)
        if (counters->reach == PPL_CALLER_ONLY || counters->reach == reach)
            count += ppl_metrics.descriptors[reach];
    int status = ppl_allowance_take_descriptors(count);
    counters->descriptors = status == PAPI_OK ? count : 0;
    return status;
}

static int fill_set(struct ppl_counters *counters, bool needs_all)
{
    bool has_any = false;
    counters->are_in_order = true;
    for (unsigned metric = PPL_FIRST_EVENT; metric < ppl_metrics.count; metric++) {
        const char *name = event_for(counters, metric);
        int position = counters->position[metric] = name ? add_to_set(counters, name) : -1;
        if (name && position < 0 && needs_all)
            return PAPI_EMISC;
        if (name && position < 0)
            ppl_note(PPL_NOTE_BOTH, "a thread does not count '%.100s': %s", name,
                     papillon_last_error());
        has_any |= position >= 0;
        counters->are_in_order &=
            position == (int)(metric - PPL_FIRST_EVENT) && !ppl_metrics.items[metric].instant;
    }
    counters->raw = counters->are_in_order ? &counters->reading.values[PPL_FIRST_EVENT].whole
                                           : counters->own_raw;
    return has_any ? PAPI_OK : PAPI_EMISC;
}

static int start_set(struct ppl_counters *counters, bool needs_all)
{
    int status = ppl_metrics_new_set(&counters->set);
    if (status == PAPI_OK)
        status = take_descriptors(counters);
    if (status == PAPI_OK && counters->reach != PPL_CALLER_ONLY && counters->reach != PPL_SHARED)
        status = follow_task(counters);
    if (status == PAPI_OK)
        status = fill_set(counters, needs_all);
    if (status == PAPI_OK && ppl_metrics.is_multiplexed)
        ppl_bundles_keep(counters->set.handle, counters->position);
    if (status == PAPI_OK)
        status = PAPI_start(counters->set.handle);
    if (status != PAPI_ECNFLCT)
        return status;
    /* A second start also restores the message. */
    PAPI_rate_stop();
    return PAPI_start(counters->set.handle);
}

static int start(struct ppl_counters *counters, bool needs_all)
{
    ppl_counters_stop(counters);
    int status = ppl_library_auto_init();
    if (status == PAPI_OK && ppl_metrics.count > PPL_FIRST_EVENT)
        status = start_set(counters, needs_all);
    if (status != PAPI_OK)
        ppl_counters_stop(counters);
    PPL_TRACE("started set %d: status %d", counters->set.handle, status);

    counters->are_started = true;
    counters->epoch = ppl_thread_epoch();
    counters->reading.is_plain = false;
    counters->reading.start++;
    counters->reading.started_ns = (long long)ppl_hal_steady_ns();
    return status;
}

int ppl_counters_try_start(struct ppl_counters *counters)
{
    return start(counters, true);
}

void ppl_counters_start(struct ppl_counters *counters)
{
    ppl_trial_begin();
    if (start(counters, false) != PAPI_OK)
        ppl_note(PPL_NOTE_BOTH, "a thread's regions record time alone: %s", papillon_last_error());
    ppl_trial_end();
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

/*
 * A meter goes on while the thread is off its CPU, which happens most as a system call returns. The
 * value would then belong to another time than the clocks', by which reports merge it.
 */
void ppl_counters_read_meters(struct ppl_counters *counters)
{
    enum { TRIES = 3, SLACK_NS = 100000 };
    for (int tries = 0; tries < TRIES; tries++) {
        uint64_t before = ppl_hal_steady_ns(), quickest = counters->quickest_ns;
        ppl_counters_read_once(counters);
        uint64_t took = (uint64_t)counters->reading.values[PPL_REAL_TIME].whole - before + 1;
        if (!quickest || took < quickest)
            counters->quickest_ns = took;
        if (took <= 2 * quickest + SLACK_NS)
            return;
    }
}

bool ppl_counters_stop(struct ppl_counters *counters)
{
    bool started = ppl_counters_are_current(counters);
    ppl_hidden_set_discard(&counters->set);
    ppl_allowance_return_descriptors(counters->descriptors);
    counters->descriptors = 0;
    counters->are_started = false;
    return started;
}
