#include "cli/groups/groups.h"
#include "cli/results/formats.h"
#include "cli/results/merge.h"
#include "cli/results/metrics.h"
#include "cli/stat/peak.h"
#include "cli/stat/ranks.h"
#include "cli/stat/runs.h"
#include "cli/stat/selection.h"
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
    "      --passes         if the events do not fit the counters, run it once for each part\n"
    "                       of them, so that all values are exact (default: they take turns)\n"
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
    bool in_passes;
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
    case 'p':
        request->in_passes = true;
        return true;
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
        {"events", required_argument, NULL, 'e'},
        GROUPS_WORD,
        {"repeat", required_argument, NULL, 'r'},
        {"passes", no_argument, NULL, 'p'},
        {"output", required_argument, NULL, 'o'},
        {"format", required_argument, NULL, 'f'},
        {0},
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
    if (!metric->is_asked_for && (metric->operand_count == 1 || is_absent))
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
    /* A traced command's elapsed time is Valgrind's. */
    if (result->origin != PAPILLON_TRACED)
        result->busy = result->busy_on_hosts = result->quantities[0];
    metrics_derive(result);
    EACH_QUANTITY (metric, result) {
        if (metric->role == ROLE_METRIC && metric->formula) {
            pass_values_apply(&events->by_pass, result, metric);
            conclude_metric(result->places[0], metric);
        }
    }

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
    stat_run_all(events, request->runs, request->format && cli_output_is_stdout(request->path));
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
        struct stat_events events = {.result = result_new(RESULT_OF_COMMAND),
                                     .in_passes = request.in_passes};
        events.result->words = argv + optind;
        char *path = stat_join_job(events.result, request.path);
        request.path = path;
        status = count_command(&request, &events);
        free(path);
        stat_events_free(&events);
    }
    free(request.events);
    free(request.groups);
    return status;
}

const struct cli_command cli_stat_command = {.name = "stat",
                                             .summary = "run a command and count its events",
                                             .help = help,
                                             .run = stat_main};
