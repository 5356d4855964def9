#include "cli/groups/groups.h"
#include "cli/results/formats.h"
#include "cli/results/merge.h"
#include "cli/results/metrics.h"
#include "cli/stat/audit.h"
#include "cli/stat/counters.h"
#include "cli/stat/orphans.h"
#include "cli/stat/peak.h"
#include "cli/stat/ranks.h"
#include "cli/stat/selection.h"
#include "cli/support/child.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"
#include "cli/support/output.h"
#include "cli/support/tracing.h"

#include <math.h>
#include <stdlib.h>

static const char help[] =
    "Usage: papillon stat [OPTION...] [--] COMMAND [ARGUMENT...]\n"
    "\n"
    "Runs a command, counts it with its threads and children, and exits with its status.\n"
    "\n"
    "  -e, --events LIST    events to count, with commas between them; may be repeated\n"
    "                       (default: times, faults, cycles and others that this machine "
    "has)\n" GROUPS_HELP
    "  -r, --repeat N       run it N times, and give the mean and the standard deviation\n"
    "  -o, --output FILE    write the report to FILE; %r in it stands for the rank of a\n"
    "                       parallel job, and makes json the default, for 'papillon report'\n"
    "      --format FORMAT  table (the default), csv or json\n"
    "\n"
    "Without -o the table goes to stderr. CSV and JSON go to stdout, and the command's own\n"
    "output then goes to stderr, so that a script reads only the report.\n";

enum { MOST_RUNS = 1000000, JSON = 2 };

static const char *const format_names[] = {"table", "csv", "json", NULL};
static const struct format *const formats[] = {&table_format, &csv_format, &json_format};

struct request {
    char *events; /* NULL for the usual ones */
    char *groups; /* or NULL */
    long runs;
    int format; /* 0 for the table */
    const char *path;
};

static bool read_option(struct request *request, int option)
{
    switch (option) {
    case 'e':
        return cli_parse_events(optarg, &request->events);
    case 'g':
        return groups_parse_option(optarg, &request->groups);
    case 'r':
        return cli_parse_integer("-r", optarg, 1, MOST_RUNS, &request->runs);
    case 'f':
        request->format = cli_parse_choice("--format", optarg, format_names);
        return request->format >= 0;
    case 'o':
        request->path = optarg;
        return true;
    default:
        return false;
    }
}

static bool read_request(struct request *request, int argc, char **argv)
{
    static const struct option options[] = {
        {"events", required_argument, NULL, 'e'}, GROUPS_WORD,
        {"repeat", required_argument, NULL, 'r'}, {"output", required_argument, NULL, 'o'},
        {"format", required_argument, NULL, 'f'}, {0},
    };
    for (int option; (option = cli_next_option(argc, argv, "+e:g:r:o:", options)) != -1;)
        if (!read_option(request, option))
            return false;
    if (request->format < 0)
        request->format = stat_names_ranks(request->path) ? JSON : 0;
    if (optind == argc)
        cli_usage_error("name a command to count, as in 'papillon stat -- ls'");
    return optind < argc;
}

/* Each run has a value of its own, for the spread. */
static void record_formulas(const struct stat_events *events)
{
    EACH_QUANTITY (event, events->result) {
        double operands[PAPI_MAX_INFO_TERMS];
        for (size_t i = 0; i < event->operand_count; i++)
            operands[i] = events->items[event->operands[i]->index - 1].latest;
        if (event->formula)
            series_add(&value_edit_parts(place_edit(events->result->places[0], event))->visits,
                       ppl_formula_value(event->formula, operands), 0);
    }
}

/* False if the command did not start. */
static bool count_child(struct stat_events *events, struct cli_child *child,
                        struct stat_orphans *orphans)
{
    struct place *whole = events->result->places[0];
    struct stat_counters *counters = stat_counters_new(events, child->pid);
    for (size_t i = 0; i < events->count; i++)
        stat_counters_add(counters, i);
    stat_orphans_expect(orphans);
    int audit = stat_audit_start(events, child->pid);
    stat_counters_start(counters);
    clock_gettime(CLOCK_REALTIME, &whole->time);
    long long start = cli_steady_ns();
    bool started = cli_child_release(child);
    stat_orphans_wait(orphans, child);
    long long elapsed = cli_steady_ns() - start;
    cli_tracing_await_rest(cli_interruption);
    started = started && !cli_tracing_missed(child->pid);
    /* A run that was cut short would pull down the mean of the whole ones. */
    if (started && !(cli_interruption() && whole->visits > 0)) {
        /* The host's clock, whatever machine is simulated. */
        merge_repeat(whole, events->result->quantities[0], (long)++whole->visits, elapsed,
                     (papillon_quality_t){.share = 1});
        stat_counters_record(counters);
        record_formulas(events);
        stat_audit_check(audit, events);
        stat_orphans_collect(orphans);
    }
    stat_audit_free(audit);
    stat_counters_free(counters);
    return started;
}

static void run_all(struct stat_events *events, const struct request *request)
{
    struct result *result = events->result;
    struct conditions *conditions = &result->conditions;
    bool reports_to_stdout = request->format && cli_output_is_stdout(request->path);
    struct cli_child child = {
        .argv = result->words, .stdout_to_stderr = reports_to_stdout, .prepare = stat_shrink};
    struct stat_orphans orphans = {0};
    struct cli_gaps gaps = {0};
    bool going = true;
    for (long run = 0; going && run < request->runs; run++) {
        int status = CLI_FAILURE;
        going = cli_child_spawn(&child);
        if (going) {
            going = count_child(events, &child, &orphans) && !cli_interruption();
            status = cli_child_reap(&child);
            cli_tracing_find_gaps(&gaps, false);
        }
        if (conditions->exit_status <= 0)
            conditions->exit_status = status;
        int signal = cli_ending_signal(status);
        if (signal || !*conditions->ended)
            snprintf(conditions->ended, sizeof conditions->ended, signal ? "signal %d" : "exit",
                     signal);
    }
    stat_orphans_conclude(&orphans, events);
    result_lacks(result, gaps.uncounted);
    for (size_t i = 0; gaps.lacks_work && i < events->count; i++)
        stat_fail(events->items[i].quantity, "Valgrind could not run all of the command");
    if (result->places[0]->visits < (double)request->runs)
        result_note(result, cli_print("stopped after %.0f of %ld runs", result->places[0]->visits,
                                      request->runs));
    if (conditions->exit_status)
        result_note(result,
                    cli_print("the command ended with status %lld", conditions->exit_status));
}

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
    if (!metric->is_asked_for && (metric->operand_count == 1 || is_absent))
        metric->role = ROLE_OPERAND;
}

static void conclude(struct stat_events *events)
{
    struct result *result = events->result;
    /* Backwards, since operands follow their event. */
    for (size_t i = events->count; i-- > 0;) {
        if (events->items[i].quantity->formula && !events->items[i].quantity->error)
            merge_apply_formula(result, events->items[i].quantity);
        conclude_event(result->places[0], &events->items[i]);
    }
    /* A traced command's elapsed time is Valgrind's. */
    if (result->origin != PAPILLON_TRACED)
        result->busy = result->busy_on_hosts = result->quantities[0];
    metrics_derive(result);
    EACH_QUANTITY (metric, result)
        if (metric->role == ROLE_METRIC && metric->formula)
            conclude_metric(result->places[0], metric);

    const char *source = cli_simulated_machine() ? getenv("PAPILLON_SIM_SOURCE") : NULL;
    if (source && !strcmp(source, "scripted"))
        result_note(result, cli_copy("no script drives a counted command; try --source timed"));
    PPL_SET_TEXT(result->conditions.machine, cli_machine_model());
    result->notice = cli_origin_notice() ? cli_copy(cli_origin_notice()) : NULL;
}

static void print(const struct format *format, const struct result *result, FILE *out)
{
    struct printer printer = {.out = out};
    format_print(format, &printer, result);
    format_end(format, &printer);
}

static bool report(const struct result *result, const struct request *request)
{
    if (request->format || request->path) {
        /* Most are the same in every rank, and the files have them all. */
        if (result->job.rank <= 0 || cli_output_is_stdout(request->path))
            format_warn(result);
        struct cli_output output;
        if (cli_output_open(&output, request->path)) {
            print(formats[request->format], result, output.stream);
            if (cli_output_commit(&output))
                return true;
        }
    }
    /* Also if the file cannot be written, since the run may have taken hours. */
    print(&table_format, result, stderr);
    return !request->format && !request->path;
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

static bool add_groups(struct request *request, struct result *result)
{
    static const struct recipe_limits traced = {
        .no_time = "a traced command's elapsed time is Valgrind's; 'papillon roofline' gives rates",
        .no_node = "a traced command has no events of a whole socket or node"};
    if (!request->groups)
        return true;
    char *definitions = groups_plan(
        request->groups, result->origin == PAPILLON_TRACED ? &traced : &(struct recipe_limits){0},
        &request->events);
    metrics_define(result, definitions);
    free(definitions);
    return result->definitions;
}

static int count_command(struct request *request, struct stat_events *events)
{
    struct result *result = events->result;
    if (!cli_output_check(request->path) || !cli_start_library())
        return CLI_FAILURE;
    result_add(result, ROLE_CLOCK, "elapsed_time", "ns")->label = "elapsed time";
    result_place(result, NULL, "");
    result->origin = papillon_origin();
    if (!add_groups(request, result) || !stat_select_events(events, request->events) ||
        !prepare_tracing(events))
        return CLI_FAILURE;
    stat_explain_peak(events);
    run_all(events, request);
    if (result->places[0]->visits > 0) {
        conclude(events);
        if (!report(result, request))
            return CLI_FAILURE;
    }
    return (int)result->conditions.exit_status;
}

static int stat_main(int argc, char **argv)
{
    struct request request = {.runs = 1, .format = -1};
    int status = CLI_USAGE;
    if (read_request(&request, argc, argv)) {
        struct stat_events events = {.result = result_new(RESULT_OF_COMMAND)};
        events.result->words = argv + optind;
        char *path = stat_join_job(events.result, request.path);
        request.path = path;
        status = count_command(&request, &events);
        free(path);
        result_free(events.result);
        free(events.items);
    }
    free(request.events);
    free(request.groups);
    return status;
}

const struct cli_command cli_stat_command = {.name = "stat",
                                             .summary = "run a command and count its events",
                                             .help = help,
                                             .run = stat_main};
