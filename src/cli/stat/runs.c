#include "cli/stat/runs.h"

#include "cli/results/merge.h"
#include "cli/stat/audit.h"
#include "cli/stat/orphans.h"
#include "cli/stat/passes.h"
#include "cli/stat/peak.h"
#include "cli/support/input.h"
#include "cli/support/tracing.h"

#include <math.h>
#include <stdlib.h>

struct runs {
    struct stat_events *events;
    struct place *whole;
    struct stat_passes passes;
    struct cli_child child;
    struct stat_orphans orphans;
    struct cli_gaps gaps;
    bool replays_input, has_run;
    struct cli_input input;
};

/* The host's, whatever machine is simulated. */
static const papillon_quality_t of_clock = {.share = 1};

/* False if it gave no values. */
static bool count_child(struct runs *runs, size_t pass)
{
    struct cli_child *child = &runs->child;
    struct stat_counters *counters = stat_counters_new(runs->events, child->pid);
    stat_passes_fill(&runs->passes, pass, counters);
    stat_orphans_expect(&runs->orphans);
    int audit = stat_audit_start(runs->events, child->pid);
    stat_counters_start(counters);
    if (pass == 0)
        clock_gettime(CLOCK_REALTIME, &runs->whole->time);
    long long start = cli_steady_ns();
    bool started = cli_child_release(child);
    stat_orphans_wait(&runs->orphans, child, CLI_NEVER);
    long long elapsed = cli_steady_ns() - start;
    cli_tracing_await_rest(cli_interruption);
    /* A run that was cut short does not go with whole ones. */
    bool is_first = pass == 0 && runs->whole->visits == 0;
    bool counts = started && !cli_tracing_missed(child->pid) && (is_first || !cli_interruption());
    if (counts) {
        runs->passes.work[pass].elapsed = elapsed;
        pass_values_put(&runs->events->by_pass, pass, runs->events->result->quantities[0],
                        (double)elapsed, of_clock);
        stat_counters_record(counters, pass);
        stat_audit_check(audit, runs->events);
        stat_orphans_collect(&runs->orphans);
    }
    stat_audit_free(audit);
    stat_counters_free(counters);
    return counts;
}

static bool run_pass(struct runs *runs, size_t pass)
{
    int status = CLI_FAILURE;
    bool is_counted = false;
    if (runs->replays_input && runs->has_run && !cli_input_rewind(&runs->input))
        return false;
    runs->has_run = true;
    if (cli_child_spawn(&runs->child)) {
        stat_reset_peak(runs->child.pid);
        is_counted = count_child(runs, pass);
        status = cli_child_reap(&runs->child);
        cli_tracing_find_gaps(&runs->gaps, false);
    }
    if (is_counted)
        stat_passes_compare(&runs->passes, pass, status);
    stat_events_end_run(runs->events, status);
    return is_counted;
}

static void record_repeat(struct runs *runs)
{
    const struct stat_events *events = runs->events;
    struct place *whole = runs->whole;
    merge_repeat(whole, events->result->quantities[0], (long)++whole->visits,
                 runs->passes.work[0].elapsed, of_clock);
    pass_values_end_repeat(&runs->events->by_pass, (long)whole->visits);
    for (const struct stat_event *event = events->items; event < events->items + events->count;
         event++)
        if (event->has_latest)
            merge_repeat(whole, event->quantity, (long)whole->visits, event->latest,
                         event->latest_quality);
    /* A formula has a value of its own in each repeat, for the spread. */
    EACH_QUANTITY (event, events->result) {
        double operands[PAPI_MAX_INFO_TERMS];
        for (size_t i = 0; i < event->operand_count; i++)
            operands[i] = (double)events->items[event->operands[i]->index - 1].latest;
        if (event->formula)
            series_add(&value_edit_parts(place_edit(whole, event))->visits,
                       ppl_formula_value(event->formula, operands), 0);
    }
}

/* False if there is to be no other. */
static bool repeat(struct runs *runs)
{
    struct stat_event *items = runs->events->items, *end = items + runs->events->count;
    for (struct stat_event *event = items; event < end; event++) {
        event->has_latest = false;
        event->latest = event->again = NAN;
    }
    size_t done = 0;
    while (done < runs->passes.count && (done == 0 || !cli_interruption()) && run_pass(runs, done))
        done++;
    bool is_whole = done == runs->passes.count;
    if (!is_whole && (done == 0 || runs->whole->visits > 0))
        return false;
    record_repeat(runs);
    for (struct stat_event *event = items; !is_whole && event < end; event++)
        if (stat_event_is_counted(event) && !event->has_latest)
            stat_fail(event->quantity, "the runs were stopped before the end of its pass");
    return is_whole && !cli_interruption();
}

static void run_repeats(struct runs *runs, long repeats)
{
    runs->replays_input = runs->events->in_passes && (runs->passes.count > 1 || repeats > 1);
    if (runs->replays_input && !cli_input_keep(&runs->input)) {
        runs->events->result->conditions.exit_status = CLI_FAILURE;
        repeats = 0;
    }
    for (long i = 0; i < repeats && repeat(runs);)
        i++;
    if (runs->replays_input)
        cli_input_end(&runs->input);
}

void stat_run_all(struct stat_events *events, long repeats, bool stdout_to_stderr)
{
    struct result *result = events->result;
    struct runs runs = {events, result->places[0], stat_passes_plan(events),
                        .child = {.argv = result->words,
                                  .stdout_to_stderr = stdout_to_stderr,
                                  .prepare = stat_shrink}};
    result->passes = runs.passes.count;
    events->by_pass = pass_values_new(result);
    stat_passes_announce(&runs.passes, repeats);
    run_repeats(&runs, repeats);
    stat_passes_free(&runs.passes);

    stat_orphans_conclude(&runs.orphans, events);
    result_lacks(result, runs.gaps.uncounted);
    for (size_t i = 0; runs.gaps.lacks_work && i < events->count; i++)
        stat_fail(events->items[i].quantity, "Valgrind could not run all of the command");
    if (runs.whole->visits < (double)repeats)
        result_note(result,
                    cli_print("stopped after %.0f of %ld runs", runs.whole->visits, repeats));
    stat_events_add_notes(events);
}
