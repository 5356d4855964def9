#include "cli/stat/watch.h"

#include "cli/results/intervals.h"
#include "cli/stat/audit.h"
#include "cli/stat/observers.h"
#include "cli/stat/orphans.h"
#include "cli/stat/peak.h"
#include "cli/stat/tally.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* A process that is not our child sends no signal as it ends, so it is looked at this often. */
enum { NS_PER_MS = 1000000, LOOK_NS = 10 * NS_PER_MS };

struct watch {
    struct stat_events *events;
    struct stat_listener listener;
    struct stat_observers observers;
    struct cli_child child; /* its pid is 0 if there is no command */
    struct stat_orphans orphans;
    /* Many counters take a while to read, so these two are the middles of such times. */
    long long start, latest; /* of the counting, and of the interval that is under way */
    long long all_read;      /* when the latest reading was over */
    bool is_heard;
    struct stat_reading *readings;         /* for each event */
    struct stat_tally *intervals, *totals; /* for each place, and within it each event */
};

static struct stat_tally *tally_at(const struct watch *watch, struct stat_tally *tallies,
                                   const struct place *place, size_t event)
{
    return &tallies[place->id * watch->events->count + event];
}

/* The kernel switches off the events of a CPU that goes offline, for good and without a word. */
static void check_cpu(struct watch *watch, const struct stat_observer *observer, long long now)
{
    double elapsed = (double)(now - watch->all_read);
    if (observer->subject.kind == STAT_CPU && papillon_origin() == PAPILLON_MEASURED &&
        stat_counters_time(observer->counters) < 0.99 * elapsed - NS_PER_MS)
        stat_observers_miss_some(watch->events,
                                 cli_print("CPU %ld went offline, and was not counted from then on",
                                           observer->subject.id));
}

static void take(struct watch *watch, const struct stat_observer *observer, bool is_last)
{
    const struct place *whole = watch->events->result->places[0];
    memset(watch->readings, 0, watch->events->count * sizeof *watch->readings);
    stat_counters_take(observer->counters, watch->readings, is_last);
    for (size_t i = 0; i < watch->events->count; i++) {
        const struct stat_reading *reading = &watch->readings[i];
        const struct place *const places[] = {whole, observer->place};
        for (size_t k = 0; reading->has_interval && k < (observer->place ? 2U : 1U); k++)
            stat_tally_add(tally_at(watch, watch->intervals, places[k], i), reading->of_interval,
                           reading->quality, reading->time);
        if (reading->has_total && is_last)
            stat_tally_add(tally_at(watch, watch->totals, whole, i), reading->total,
                           reading->quality, NAN);
    }
}

static void put_values(struct watch *watch, struct stat_tally *tallies, long long elapsed)
{
    struct result *result = watch->events->result;
    intervals_clear(result, elapsed);
    for (size_t i = 0; i < watch->events->count; i++) {
        const struct stat_event *event = &watch->events->items[i];
        /* The whole comes last, since its share of the time is the event's. */
        for (size_t id = result->place_count; id-- > 0 && !event->quantity->formula;) {
            struct place *place = result->places[id];
            const struct stat_tally zero = {.has_value = true};
            event->quantity->quality.status = PAPILLON_ABSENT;
            event->quantity->quality.share = 0;
            stat_tally_put(event->is_zero ? &zero : tally_at(watch, tallies, place, i), place,
                           event->quantity);
        }
    }
    intervals_compute(result);
}

static void end_interval(struct watch *watch, bool is_last)
{
    struct stat_events *events = watch->events;
    struct result *result = events->result;
    long long before = cli_steady_ns();
    memset(watch->intervals, 0, result->place_count * events->count * sizeof *watch->intervals);
    for (size_t i = 0; i < watch->observers.count; i++) {
        take(watch, &watch->observers.items[i], is_last);
        check_cpu(watch, &watch->observers.items[i], before);
    }
    watch->all_read = cli_steady_ns();
    long long now = before + (watch->all_read - before) / 2;
    if (stat_target_has_grown(events->target))
        stat_observers_miss_some(events, cli_copy("a CPU came online, and was not counted"));
    for (size_t i = 0; i < result->place_count * events->count; i++)
        if (events->items[i % events->count].is_summed)
            stat_tally_include(&watch->totals[i], &watch->intervals[i]);

    result->interval_end_ns = now - watch->start;
    if (result->interval_ns && watch->is_heard) {
        put_values(watch, watch->intervals, now - watch->latest);
        watch->is_heard = watch->listener.hear(watch->listener.context, result);
    }
    watch->latest = now;
}

/* False if the counting is to end. */
static bool wait_until(struct watch *watch, long long deadline)
{
    if (watch->child.pid)
        return !stat_orphans_wait(&watch->orphans, &watch->child, deadline);
    const struct stat_target *target = watch->events->target;
    for (long long now; watch->is_heard && !cli_interruption() && !stat_target_has_ended(target);) {
        if ((now = cli_steady_ns()) >= deadline)
            return true;
        cli_sleep_until(target->accounts && deadline - now > LOOK_NS ? now + LOOK_NS : deadline);
    }
    return false;
}

/*
 * Intervals end at multiples of their length, so they do not drift. After a delay the next may be
 * too near: the rates of a sliver would be mostly the error of its length.
 */
static long long next_deadline(const struct watch *watch)
{
    long long length = watch->events->result->interval_ns;
    long long earliest = watch->all_read - watch->start + length / 2;
    return length ? watch->start + (earliest / length + 1) * length : CLI_NEVER;
}

/* What was counted on CPUs is not some thread's, and ranks on one node must not add it up. */
static void widen_scopes(struct stat_events *events)
{
    papillon_scope_t scope = events->target->is_whole_node ? (papillon_scope_t){PAPILLON_NODE, 0}
                                                           : (papillon_scope_t){PAPILLON_CORE, -1};
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i].quantity->scope.kind == PAPILLON_THREAD)
            events->items[i].quantity->scope = scope;
}

/* False if the command could not be run. */
static bool count(struct watch *watch)
{
    struct stat_events *events = watch->events;
    struct result *result = events->result;
    watch->readings = cli_allocate(events->count, sizeof *watch->readings);
    watch->intervals = cli_allocate(result->place_count * events->count, sizeof *watch->intervals);
    watch->totals = cli_allocate(result->place_count * events->count, sizeof *watch->totals);
    intervals_define_metrics(result);
    if (events->target->kind == STAT_OF_CPUS)
        widen_scopes(events);

    clock_gettime(CLOCK_REALTIME, &result->places[0]->time);
    long long before = cli_steady_ns();
    for (size_t i = 0; i < watch->observers.count; i++)
        stat_counters_begin(watch->observers.items[i].counters);
    watch->all_read = cli_steady_ns();
    watch->start = watch->latest = before + (watch->all_read - before) / 2;
    if (watch->child.pid && !cli_child_release(&watch->child))
        return false;
    watch->is_heard = !result->interval_ns || watch->listener.hear(watch->listener.context, result);
    while (wait_until(watch, next_deadline(watch)))
        end_interval(watch, false);
    end_interval(watch, true);
    put_values(watch, watch->totals, watch->latest - watch->start);
    result->places[0]->visits = 1;
    return true;
}

/* The kernel's accounts, on which a simulated machine rests too, pass from a child only at its end.
 */
static void note_children(const struct stat_events *events, long process)
{
    bool is_simulated = events->result->origin == PAPILLON_SIMULATED, has_accounts = false;
    for (size_t i = 0; i < events->count; i++)
        has_accounts |=
            stat_event_is_counted_by(&events->items[i], PAPI_get_component_index("rusage"));
    if ((is_simulated || has_accounts) && stat_process_has_reaped(process))
        result_note(events->result,
                    cli_print("%s add all the work of a child at once, when it is waited for",
                              is_simulated ? "simulated counters" : "rusage events"));
}

static void count_command(struct watch *watch)
{
    int audit = stat_audit_start(watch->events, watch->child.pid);
    if (count(watch)) {
        stat_audit_check(audit, watch->events);
        note_children(watch->events, watch->child.pid);
        stat_orphans_collect(&watch->orphans);
    }
    stat_audit_free(audit);
}

void stat_watch(struct stat_events *events, struct stat_listener listener, bool stdout_to_stderr)
{
    struct result *result = events->result;
    bool is_of_command = events->target->kind == STAT_OF_COMMAND;
    struct watch watch = {events, listener,
                          .child = {result->words, stdout_to_stderr, .prepare = stat_shrink}};
    result->interval_ns = events->target->interval_ms * NS_PER_MS;
    result->passes = 1;
    events->by_pass = pass_values_new(result);
    if (*result->words && !cli_child_spawn(&watch.child)) {
        result->conditions.exit_status = CLI_FAILURE;
        return;
    }
    if (watch.child.pid)
        stat_reset_peak(watch.child.pid);
    else
        cli_outlive_signals();
    stat_orphans_expect(&watch.orphans);
    bool is_started = stat_observers_start(&watch.observers, events, watch.child.pid);
    if (is_started && is_of_command)
        count_command(&watch);
    else if (is_started)
        count(&watch);
    stat_observers_free(&watch.observers);
    for (size_t i = 0; events->target->accounts && i < events->target->ids.count; i++)
        note_children(events, events->target->ids.items[i]);

    int status = watch.child.pid ? cli_child_reap(&watch.child) : CLI_OK;
    stat_events_end_run(events, is_started ? status : CLI_FAILURE);
    if (watch.child.pid && stat_target_has_ended(events->target))
        result_note(result, cli_print("%s ended before the command did", result->target));
    watch.orphans.any &= is_of_command;
    stat_orphans_conclude(&watch.orphans, events);
    stat_events_add_notes(events);
    free(watch.readings);
    free(watch.intervals);
    free(watch.totals);
}
