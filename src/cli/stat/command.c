#include "cli/groups/groups.h"
#include "cli/results/formats.h"
#include "cli/results/intervals.h"
#include "cli/results/merge.h"
#include "cli/results/metrics.h"
#include "cli/stat/meters.h"
#include "cli/stat/peak.h"
#include "cli/stat/ranks.h"
#include "cli/stat/request.h"
#include "cli/stat/runs.h"
#include "cli/stat/selection.h"
#include "cli/stat/watch.h"
#include "cli/support/machine.h"
#include "cli/support/output.h"
#include "cli/support/tracing.h"

#include <math.h>
#include <stdlib.h>

static const char help[] =
    "Usage: papillon stat [OPTION...] [--] COMMAND [ARGUMENT...]\n"
    "       papillon stat [OPTION...] -p PIDS | -a | -C CPUS [[--] COMMAND [ARGUMENT...]]\n"
    "\n"
    "Runs a command, counts it with its threads and children, and exits with its status.\n"
    "With -p, -a or -C it counts those instead: while the command runs or, without one,\n"
    "until the processes end or Ctrl-C.\n"
    "\n"
    "  -e, --events LIST    events to count, with commas between them; may be repeated\n"
    "                       (default: times, faults, cycles, energy and more)\n" GROUPS_HELP
    "  -I, --interval MS    also give the counts and metrics of every MS milliseconds, as\n"
    "                       they come; 'papillon report' draws those of -o NAME.json\n"
    "  -p, --pid LIST       count running processes, such as 1234,1240\n"
    "      --per-thread     with -p, give each thread rows of its own\n"
    "  -a, --all-cpus       count everything that runs on this node\n"
    "  -C, --cpu LIST       the same on these CPUs, such as 0-3,8\n"
    "  -r, --repeat N       run it N times, and give the mean and the standard deviation\n"
    "      --passes         if the events do not fit the counters, run it once for each part\n"
    "                       of them, so that all values are exact (default: they take turns)\n"
    "  -o, --output FILE    write the report to FILE; %r in it stands for the rank of a\n"
    "                       parallel job, and makes json the default, for 'papillon report'\n"
    "      --format FORMAT  table (the default), csv or json\n"
    "\n"
    "Without -o the table goes to stderr. CSV and JSON go to stdout, and the command's own\n"
    "output then goes to stderr, so that a script reads only the report.\n";

static void conclude_event(struct place *whole, const struct stat_event *item)
{
    struct quantity *event = item->quantity;
    for (size_t i = 0; i < event->operand_count; i++)
        if (event->operands[i]->error)
            stat_fail(event, event->operands[i]->error);
    if (isnan(place_value(whole, event)->amount) && !event->error)
        stat_fail(event, event->formula ? "its formula divides by 0" : item->why_absent);
    if (event->error) {
        struct value *value = place_edit(whole, event);
        free(value->parts);
        *value = (struct value){NAN, PAPILLON_ABSENT, NULL};
        ppl_quality_worsen(&event->quality, &(papillon_quality_t){.status = PAPILLON_ABSENT});
    }
    /* Saved, it is the same quantity as in a result without passes. */
    if (item->is_split) {
        free(event->formula);
        event->formula = NULL;
        event->operand_count = 0;
    }
}

static void conclude_metric(const struct place *whole, struct quantity *metric)
{
    bool is_absent = isnan(place_value(whole, metric)->amount);
    if (metric->is_asked_for && is_absent) {
        char *why = metric->least_ns > 0
                        ? cli_print("it needs a run of more than %g s", metric->least_ns / 1e9)
                        : cli_copy("its formula divides by 0");
        stat_fail(metric, why);
        free(why);
    }
    /* An event in another unit would only repeat its row. */
    if (quantity_only_converts_event(metric) || (!metric->is_asked_for && is_absent))
        metric->role = ROLE_OPERAND;
}

static void conclude(struct stat_events *events)
{
    struct result *result = events->result;
    /* Backwards, since operands follow their event. */
    for (size_t i = events->count; i-- > 0;) {
        struct quantity *event = events->items[i].quantity;
        if (event->formula && !event->error) {
            merge_apply_formula(result, event);
            pass_values_apply(&events->by_pass, result, event);
        }
        conclude_event(result->places[0], &events->items[i]);
    }
    stat_note_stale_meters(events);
    /* A traced command's elapsed time is Valgrind's. */
    if (result->origin != PAPILLON_TRACED)
        result->busy = result->busy_on_hosts = result->quantities[0];
    if (stat_target_is_watched(events->target))
        intervals_compute(result);
    else
        metrics_derive(result);
    EACH_QUANTITY (metric, result) {
        if (metric->role == ROLE_METRIC && metric->formula) {
            pass_values_apply(&events->by_pass, result, metric);
            conclude_metric(result->places[0], metric);
        }
    }
}

static void describe_machine(struct result *result)
{
    const char *source = cli_simulated_machine() ? getenv("PAPILLON_SIM_SOURCE") : NULL;
    if (source && !strcmp(source, "scripted"))
        result_note(result, cli_copy("no script drives a counted command; try --source timed"));
    PPL_SET_TEXT(result->conditions.machine, cli_machine_model());
    result->notice = cli_origin_notice() ? cli_copy(cli_origin_notice()) : NULL;
}

/* Where the rows go. */
struct outlet {
    const struct stat_request *request;
    struct cli_output output;
    struct printer printer;
    bool has_begun;
};

static bool is_for_stderr(const struct stat_request *request)
{
    return request->format == &table_format && !request->path;
}

static bool print_interval(void *context, const struct result *result)
{
    struct outlet *outlet = context;
    const struct stat_request *request = outlet->request;
    struct printer *printer = &outlet->printer;
    if (outlet->has_begun) {
        request->format->print_interval(printer, result);
    } else if (is_for_stderr(request) || cli_output_open_live(&outlet->output, request->path)) {
        printer->out = is_for_stderr(request) ? stderr : outlet->output.stream;
        request->format->begin_intervals(printer, result);
    }
    outlet->has_begun = true;
    return printer->out && fflush(printer->out) == 0 && !ferror(printer->out);
}

static void print(const struct format *format, struct printer *printer, const struct result *result)
{
    format_print(format, printer, result);
    format_end(format, printer);
}

static bool report(const struct result *result, struct outlet *outlet)
{
    const struct stat_request *request = outlet->request;
    if (!is_for_stderr(request)) {
        /* Most are the same in every rank, and the files have them all. */
        if (result->job.rank <= 0 || cli_output_is_stdout(request->path))
            format_warn(result);
        if (!outlet->has_begun && cli_output_open(&outlet->output, request->path))
            outlet->printer.out = outlet->output.stream;
        if (outlet->printer.out) {
            print(request->format, &outlet->printer, result);
            if (cli_output_commit(&outlet->output))
                return true;
        }
    }
    /* Also if the file cannot be written, since the run may have taken hours. */
    print(&table_format, &(struct printer){.out = stderr}, result);
    return is_for_stderr(request);
}

static bool prepare_tracing(const struct stat_events *events)
{
    struct result *result = events->result;
    if (result->origin != PAPILLON_TRACED)
        return true;
    unsigned needs = 0;
    for (size_t i = 0; i < events->count; i++)
        needs |= events->items[i].quantity->error ? 0 : cli_tracing_needs(events->items[i].code);
    return cli_tracing_prepare(result->words[0], needs, result->conditions.models,
                               sizeof result->conditions.models);
}

static bool prepare(struct stat_request *request, struct stat_events *events)
{
    static const struct recipe_limits traced = {
        .no_time = "a traced command's elapsed time is Valgrind's; 'papillon roofline' gives rates",
        .no_node = "a traced command has no events of a whole socket or node"};
    static const struct recipe_limits none = {0};
    static const char *const counted[] = {
        [STAT_OF_COMMAND] = "", [STAT_OF_PROCESSES] = "processes", [STAT_OF_CPUS] = "CPUs"};
    struct result *result = events->result;
    if (!cli_output_check(request->path) || !cli_start_library() ||
        !stat_target_find(&request->target))
        return false;
    result_add(result, ROLE_CLOCK, "elapsed_time", "ns")->label = "elapsed time";
    result_place(result, NULL, "");
    result->origin = papillon_origin();
    result->target = stat_target_name(&request->target);
    PPL_SET_TEXT(result->conditions.counted, counted[request->target.kind]);
    if (!groups_add(request->groups, result->origin == PAPILLON_TRACED ? &traced : &none,
                    &request->events, result) ||
        !stat_select_events(events, request->events) || !prepare_tracing(events))
        return false;
    stat_explain_peak(events);
    stat_explain_meters(events);
    describe_machine(result);
    return true;
}

static int count(struct stat_request *request, struct stat_events *events)
{
    struct result *result = events->result;
    if (!prepare(request, events))
        return CLI_FAILURE;
    struct outlet outlet = {.request = request};
    bool needs_stdout = request->format != &table_format && cli_output_is_stdout(request->path);
    if (stat_target_is_watched(&request->target))
        stat_watch(events, (struct stat_listener){print_interval, &outlet}, needs_stdout);
    else
        stat_run_all(events, request->runs, needs_stdout);
    if (result->places[0]->visits > 0) {
        conclude(events);
        if (!report(result, &outlet))
            return CLI_FAILURE;
    }
    return (int)result->conditions.exit_status;
}

static int stat_main(int argc, char **argv)
{
    struct stat_request request;
    int status = CLI_USAGE;
    if (stat_read_request(&request, argc, argv)) {
        struct stat_events events = {result_new(RESULT_OF_COMMAND), &request.target,
                                     .in_passes = request.in_passes};
        events.result->words = request.words;
        char *path = stat_join_job(events.result, request.path);
        request.path = path;
        /* Nothing tells whether two ranks named the same processes or CPUs. */
        if (request.target.kind != STAT_OF_COMMAND && !request.target.is_whole_node)
            events.result->job.is_parallel = false;
        status = count(&request, &events);
        free(path);
        stat_events_free(&events);
    }
    stat_request_free(&request);
    return status;
}

const struct cli_command cli_stat_command = {
    .name = "stat",
    .summary = "count the events of a command, of processes or of CPUs",
    .help = help,
    .run = stat_main};
