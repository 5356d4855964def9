#include "cli/stat/passes.h"

#include "cli/stat/packing.h"
#include "cli/support/events.h"
#include "cli/support/units.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>

/* ---- The plan ---- */

/* The items that go into one pass, and their load on the counters. */
struct planning {
    const struct stat_events *events;
    struct stat_bundle *bundles;
    struct stat_load *loads;
    size_t count;
    bool *is_placed; /* by item */
};

/* Trials leave out the kernel's own events, since a tracepoint is slow to close. */
static bool takes_counter(const struct stat_event *event)
{
    struct perf_event_attr attr = {0};
    if (!stat_event_is_counted(event) || PAPI_get_event_component(event->code) != 0)
        return false;
    return papillon_get_perf_attr(event->code, PAPI_DOM_USER, 0, &attr) != PAPI_OK ||
           (attr.type != PERF_TYPE_SOFTWARE && attr.type != PERF_TYPE_TRACEPOINT);
}

/* Presets may share natives, and it is those that take the counters. */
static void add_natives(struct stat_load *load, int code)
{
    PAPI_event_info_t info = {.count = 0};
    if (!IS_NATIVE(code))
        cli_describe_event(code, &info);
    for (size_t i = 0; i < info.count; i++)
        stat_load_add(load, (int)info.code[i]);
    if (!info.count)
        stat_load_add(load, code);
}

/* False if the counters cannot hold the items at once. A single one is placed all the same. */
static bool place(struct planning *planning, const struct stat_bundle *bundle)
{
    struct stat_load load = {0};
    for (size_t i = 0; i < bundle->count; i++)
        if (takes_counter(&planning->events->items[bundle->items[i]]))
            add_natives(&load, planning->events->items[bundle->items[i]].code);
    bool fits = bundle->count == 1 ||
                papillon_which_fit(PAPI_NULL, load.codes, (int)load.count, NULL) == PAPI_OK;
    if (!fits || !load.count) {
        free(load.codes);
        return fits;
    }
    planning->loads = cli_grow(planning->loads, planning->count, sizeof *planning->loads);
    planning->bundles = cli_grow(planning->bundles, planning->count, sizeof *planning->bundles);
    planning->loads[planning->count] = load;
    struct stat_bundle *copy = &planning->bundles[planning->count++];
    *copy = (struct stat_bundle){0};
    for (size_t i = 0; i < bundle->count; i++) {
        stat_bundle_add(copy, bundle->items[i]);
        planning->is_placed[bundle->items[i]] = true;
    }
    return true;
}

static void place_all(struct planning *planning)
{
    const struct stat_events *events = planning->events;
    for (size_t i = 0; i < events->bundle_count; i++) {
        const struct stat_bundle *bundle = &events->bundles[i];
        if (!planning->is_placed[bundle->items[0]] || bundle->is_braced)
            place(planning, bundle);
    }
    for (size_t i = 0; i < events->count; i++)
        if (!planning->is_placed[i])
            place(planning, &(struct stat_bundle){&i, 1, false});
}

static bool *counts(const struct stat_passes *passes, size_t pass, size_t item)
{
    return &passes->counts[pass * passes->events->count + item];
}

struct stat_passes stat_passes_plan(struct stat_events *events)
{
    struct stat_passes passes = {events, .count = 1};
    struct planning planning = {events, .is_placed = cli_allocate(events->count, sizeof(bool))};
    if (events->in_passes)
        place_all(&planning);
    if (planning.count)
        passes.count = stat_pack(planning.loads, planning.count, &passes.is_proven);
    passes.counts = cli_allocate(passes.count * events->count, sizeof *passes.counts);
    passes.work = cli_allocate(passes.count, sizeof *passes.work);
    for (size_t i = 0; i < events->count; i++)
        *counts(&passes, 0, i) = !planning.is_placed[i];
    for (size_t i = 0; i < planning.count; i++) {
        for (size_t j = 0; j < planning.bundles[i].count; j++)
            *counts(&passes, planning.loads[i].pass, planning.bundles[i].items[j]) = true;
        free(planning.bundles[i].items);
        free(planning.loads[i].codes);
    }
    free(planning.bundles);
    free(planning.loads);
    free(planning.is_placed);
    return passes;
}

void stat_passes_free(struct stat_passes *passes)
{
    free(passes->counts);
    free(passes->work);
}

/* An operand may also be an event of the list, or another's operand. */
static bool repeats_another(const struct stat_passes *passes, size_t pass, size_t item)
{
    const struct stat_event *items = passes->events->items;
    for (size_t i = 0; items[item].quantity->role == ROLE_OPERAND && i < passes->events->count; i++)
        if (*counts(passes, pass, i) && items[i].code == items[item].code &&
            (i < item || items[i].quantity->role != ROLE_OPERAND))
            return true;
    return false;
}

void stat_passes_announce(const struct stat_passes *passes, long repeats)
{
    const struct stat_events *events = passes->events;
    if (passes->count == 1 || events->result->job.rank > 0)
        return;
    cli_warn("exact counts take %zu passes%s, so the command runs %zu times", passes->count,
             passes->is_proven ? "" : " (the fewest that a short search found)",
             passes->count * (size_t)repeats);
    for (size_t pass = 0; pass < passes->count; pass++) {
        struct stat_bundle own = {0};
        for (size_t i = 0; i < events->count; i++)
            if (*counts(passes, pass, i) && stat_event_is_counted(&events->items[i]) &&
                !repeats_another(passes, pass, i))
                stat_bundle_add(&own, i);
        char *names = stat_bundle_names(events, &own, true);
        cli_warn("pass %zu: %s", pass + 1, names);
        free(names);
        free(own.items);
    }
}

/* ---- The runs ---- */

/* Best first. Two runs differ if it does by both the share and the amount. */
static const struct yardstick {
    const char *event, *what, *unit;
    double share, amount;
} yardsticks[STAT_YARDSTICKS] = {
    {"PAPI_TOT_INS", "instructions", "", 0.02, 2e5},
    {"perf::TASK-CLOCK", "CPU time", "ns", 0.25, 2e7},
};

/* For an event that is in two passes. Misses and their like vary from run to run. */
static const struct yardstick any_event = {.share = 0.1, .amount = 1e4};

void stat_passes_fill(struct stat_passes *passes, size_t pass, struct stat_counters *counters)
{
    for (size_t i = 0; i < passes->events->count; i++)
        if (*counts(passes, pass, i))
            stat_counters_add(counters, i);
    stat_counters_keep_together(counters);
    for (size_t i = 0; passes->count > 1 && i < STAT_YARDSTICKS; i++)
        stat_counters_add_yardstick(counters, yardsticks[i].event,
                                    &passes->work[pass].yardsticks[i]);
}

/* Takes over @p evidence. */
static void warn(struct stat_passes *passes, char *evidence)
{
    if (!passes->events->by_pass.work_differs)
        result_note(passes->events->result,
                    cli_print("the passes did different work (%s), so their counts do not belong "
                              "together; give each run the same input, or leave out --passes",
                              evidence));
    passes->events->by_pass.work_differs = true;
    free(evidence);
}

/* In words, for free(); or NULL if they are alike. */
static char *difference(const struct yardstick *yardstick, size_t earlier, double then, size_t pass,
                        double now)
{
    if (!(fabs(now - then) > fmax(yardstick->amount, yardstick->share * fmax(then, now))))
        return NULL;
    struct cli_number old = cli_quantity(then, yardstick->unit);
    struct cli_number new = cli_quantity(now, yardstick->unit);
    return cli_print("%s: %s%s%s in pass %zu, %s%s%s in pass %zu", yardstick->what, old.text,
                     *old.unit ? " " : "", old.unit, earlier + 1, new.text, *new.unit ? " " : "",
                     new.unit, pass + 1);
}

static void compare(struct stat_passes *passes, const struct yardstick *yardstick, size_t earlier,
                    double then, size_t pass, double now)
{
    char *evidence = difference(yardstick, earlier, then, pass, now);
    if (evidence)
        warn(passes, evidence);
}

/* The same work may wait longer, as for a cold disk. */
static void compare_times(struct stat_passes *passes, size_t pass)
{
    static const struct yardstick time = {NULL, "elapsed", "ns", 0.25, 2e7};
    bool *differs = &passes->events->by_pass.time_differs;
    char *evidence = difference(&time, 0, (double)passes->work[0].elapsed, pass,
                                (double)passes->work[pass].elapsed);
    if (evidence && !*differs)
        result_note(passes->events->result,
                    cli_print("the passes took different times (%s); a rate is over the time of "
                              "the pass that counted its events",
                              evidence));
    *differs |= evidence != NULL;
    free(evidence);
}

static void compare_yardsticks(struct stat_passes *passes, size_t pass)
{
    for (size_t i = 0; i < STAT_YARDSTICKS; i++) {
        double now = passes->work[pass].yardsticks[i];
        for (size_t earlier = 0; earlier < pass && !isnan(now); earlier++) {
            double then = passes->work[earlier].yardsticks[i];
            compare(passes, &yardsticks[i], earlier, then, pass, now);
            /* A worse yardstick is needed only if this one does not reach the first pass. */
            if (earlier == 0 && !isnan(then))
                return;
        }
    }
}

void stat_passes_compare(struct stat_passes *passes, size_t pass, int status)
{
    passes->work[pass].status = status;
    if (status != passes->work[0].status)
        warn(passes, cli_print("exit status: %d in pass 1, %d in pass %zu", passes->work[0].status,
                               status, pass + 1));
    compare_yardsticks(passes, pass);
    compare_times(passes, pass);
    for (size_t i = 0; i < passes->events->count; i++) {
        const struct stat_event *event = &passes->events->items[i];
        size_t first = 0;
        while (first < pass && !*counts(passes, first, i))
            first++;
        struct yardstick own = any_event;
        own.what = event->quantity->label;
        own.unit = event->quantity->unit;
        if (first < pass && *counts(passes, pass, i) && takes_counter(event))
            compare(passes, &own, first, (double)event->latest, pass, event->again);
    }
}
