#include "cli/stat/observers.h"

#include "cli/support/machine.h"

#include <stdlib.h>
#include <sys/resource.h>

enum { MOST_TRIES = 50, PATIENCE_NS = 2000000000 };

static struct stat_counters *observe(struct stat_observers *observers, struct stat_events *events,
                                     struct stat_subject subject)
{
    struct stat_counters *counters = stat_counters_for(events, subject);
    observers->items = cli_grow(observers->items, observers->count, sizeof *observers->items);
    observers->items[observers->count++] = (struct stat_observer){subject, counters, NULL};
    stat_counters_add_clock(counters);
    for (size_t i = 0; i < events->count; i++)
        stat_counters_add(counters, i);
    stat_counters_keep_together(counters);
    stat_counters_start(counters);
    return counters;
}

static void keep_first(struct stat_observers *observers, size_t count)
{
    while (observers->count > count)
        stat_counters_free(observers->items[--observers->count].counters);
}

void stat_observers_free(struct stat_observers *observers)
{
    keep_first(observers, 0);
    free(observers->items);
}

void stat_observers_miss_some(struct stat_events *events, char *why)
{
    for (size_t i = 0; i < events->count; i++)
        events->items[i].quantity->is_estimate |= stat_event_is_of_cpus(&events->items[i]);
    result_note(events->result, why);
}

/* ---- Processes ---- */

/* False, with a message, if it cannot be counted although it lives. */
static bool observe_thread(struct stat_observers *observers, struct stat_events *events, long id,
                           size_t all)
{
    const char *refusal =
        stat_counters_refusal(observe(observers, events, (struct stat_subject){STAT_THREAD, id}));
    if (refusal && !stat_thread_has_ended(id)) {
        char *name = stat_thread_name(id);
        cli_warn("cannot attach to %s, thread %zu of %zu: %s", name, observers->count, all,
                 refusal);
        free(name);
        return false;
    }
    if (refusal)
        keep_first(observers, observers->count - 1);
    return true;
}

static bool observe_threads(struct stat_observers *observers, struct stat_events *events,
                            const struct stat_ids *threads)
{
    /* Initial threads first, whose ids are not the lowest once ids have wrapped. */
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < threads->count; i++)
            if (stat_ids_include(&events->target->ids, threads->items[i]) == (round == 0) &&
                !observe_thread(observers, events, threads->items[i], threads->count))
                return false;
    return true;
}

static size_t count_newcomers(const struct stat_target *target, const struct stat_ids *known)
{
    struct stat_ids now = stat_target_threads(target);
    size_t count = 0;
    for (size_t i = 0; i < now.count; i++)
        count += !stat_ids_include(known, now.items[i]) && !stat_thread_has_ended(now.items[i]);
    free(now.items);
    return count;
}

/*
 * A thread that is born meanwhile has the counters if its maker had them by then, and nothing tells
 * which. To attach to it could count it twice, and to pass it over not at all. So all starts over.
 */
static bool observe_all_threads(struct stat_observers *observers, struct stat_events *events)
{
    long long give_up = cli_steady_ns() + PATIENCE_NS;
    size_t newcomers = 1;
    for (int tries = 0; newcomers && tries < MOST_TRIES && cli_steady_ns() < give_up; tries++) {
        keep_first(observers, 0);
        struct stat_ids threads = stat_target_threads(events->target);
        bool is_attached = observe_threads(observers, events, &threads);
        newcomers = count_newcomers(events->target, &threads);
        free(threads.items);
        if (!is_attached)
            return false;
    }
    if (newcomers)
        stat_observers_miss_some(
            events, cli_print("threads were born all through the attach, and up to %zu may have "
                              "been missed; 'papillon stat -- COMMAND' misses none",
                              newcomers));
    return true;
}

static void give_threads_rows(struct stat_observers *observers, struct stat_events *events)
{
    struct result *result = events->result;
    for (size_t i = 0; i < observers->count; i++) {
        char *name = stat_thread_name(observers->items[i].subject.id);
        observers->items[i].place = result_place(result, result->places[0], name);
        free(name);
    }
    for (size_t i = 0; i < events->count; i++)
        events->items[i].quantity->is_by_thread = stat_event_is_of_cpus(&events->items[i]);
    result_note(result,
                cli_copy(cli_simulated_machine()
                             ? "a simulated machine gives the initial thread the work of all"
                             : "a thread's row includes the threads and processes that it "
                               "started while it was counted"));
}

static bool observe_processes(struct stat_observers *observers, struct stat_events *events)
{
    const struct stat_target *target = events->target;
    if (!observe_all_threads(observers, events))
        return false;
    if (!observers->count) {
        cli_warn("the process ended before it could be counted");
        return false;
    }
    if (target->per_thread)
        give_threads_rows(observers, events);
    for (size_t i = 0; i < target->ids.count; i++)
        observe(observers, events, (struct stat_subject){STAT_PROCESS, target->ids.items[i]});
    return true;
}

/* ---- CPUs ---- */

static void mark_if_partial(struct stat_events *events, struct stat_event *event,
                            const struct quantity *shown)
{
    size_t all = events->target->ids.count;
    size_t lacking =
        stat_event_is_of_cpus(event) ? stat_cpus_lacking(events->target, event->code) : 0;
    if (!lacking)
        return;
    /* Such an event is about its own kind of core, and is whole without the others. */
    if (strcasestr(papillon_event_name(event->code), ":own_cores=1")) {
        event->is_zero = lacking == all;
    } else if (lacking == all) {
        stat_fail(event->quantity, "none of these CPUs has it; choose others with -C");
    } else {
        event->quantity->is_estimate = true;
        result_note(events->result,
                    cli_print("%s is short, since %zu of the %zu CPUs lack it; choose the others "
                              "with -C",
                              shown->name, lacking, all));
    }
}

static bool observe_cpus(struct stat_observers *observers, struct stat_events *events,
                         pid_t command)
{
    const struct stat_ids *cpus = &events->target->ids;
    const struct quantity *shown = NULL;
    for (struct stat_event *event = events->items; event < events->items + events->count; event++) {
        shown = shown && event->quantity->role == ROLE_OPERAND ? shown : event->quantity;
        mark_if_partial(events, event, shown);
    }
    for (size_t i = 0; i < cpus->count; i++) {
        const char *refusal = stat_counters_refusal(
            observe(observers, events, (struct stat_subject){STAT_CPU, cpus->items[i]}));
        if (refusal) {
            cli_warn("cannot attach to CPU %ld: %s", cpus->items[i], refusal);
            return false;
        }
    }
    if (!cli_simulated_machine())
        return true;
    if (command)
        observe(observers, events, (struct stat_subject){STAT_GUEST, command});
    result_note(events->result, cli_copy("only stat and its command work on the simulated CPUs"));
    return true;
}

bool stat_observers_start(struct stat_observers *observers, struct stat_events *events,
                          pid_t command)
{
    /* Each thread or CPU takes a descriptor for each event, and a thread two locked pages. */
    cli_raise_limit(RLIMIT_NOFILE);
    cli_raise_limit(RLIMIT_MEMLOCK);
    const struct stat_target *target = events->target;
    if ((target->kind == STAT_OF_PROCESSES && !observe_processes(observers, events)) ||
        (target->kind == STAT_OF_CPUS && !observe_cpus(observers, events, command)))
        return false;
    observe(observers, events,
            (struct stat_subject){target->kind == STAT_OF_COMMAND ? STAT_COMMAND : STAT_SHARED,
                                  command});
    if (target->interval_ms)
        observe(observers, events, (struct stat_subject){STAT_LEVELS, 0});
    return true;
}
