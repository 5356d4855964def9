#include "cli/stat/counters.h"
#include "cli/stat/formats.h"
#include "cli/stat/selection.h"
#include "cli/support/child.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"
#include "cli/support/output.h"
#include "cli/support/tracing.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char help[] =
    "Usage: papillon stat [OPTION...] [--] COMMAND [ARGUMENT...]\n"
    "\n"
    "Runs a command, counts it with its threads and children, and exits with its status.\n"
    "\n"
    "  -e, --events LIST    events to count, with commas between them; may be repeated\n"
    "                       (default: times, faults, cycles and others that this machine has)\n"
    "  -r, --repeat N       run it N times, and give the mean and the standard deviation\n"
    "  -o, --output FILE    write the report to FILE\n"
    "      --format FORMAT  table (the default), csv or json\n"
    "\n"
    "Without -o the table goes to stderr. CSV and JSON go to stdout, and the command's own\n"
    "output then goes to stderr, so that a script reads only the report.\n";

enum { MOST_RUNS = 1000000 };
enum { TABLE, CSV, JSON };

static const char *const format_names[] = {"table", "csv", "json", NULL};
static void (*const printers[])(const struct stat_results *, FILE *) = {
    [TABLE] = stat_print_table, [CSV] = stat_print_csv, [JSON] = stat_print_json};

struct request {
    char *events; /* NULL for the usual ones */
    long runs;
    int format;
    const char *path;
};

static bool read_option(struct request *request, int option)
{
    char *earlier = request->events;
    switch (option) {
    case 'e':
        request->events = cli_print("%s,%s", earlier ? earlier : "", optarg);
        free(earlier);
        if (optarg[strspn(optarg, ", \t\r\n")])
            return true;
        cli_usage_error("-e needs the name of an event; 'papillon list' has them all");
        return false;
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
        {"events", required_argument, NULL, 'e'},
        {"repeat", required_argument, NULL, 'r'},
        {"output", required_argument, NULL, 'o'},
        {"format", required_argument, NULL, 'f'},
        {0},
    };
    for (int option; (option = cli_next_option(argc, argv, "+e:r:o:", options)) != -1;)
        if (!read_option(request, option))
            return false;
    if (optind == argc)
        cli_usage_error("name a command to count, as in 'papillon stat -- ls'");
    return optind < argc;
}

static long long now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* False if the command did not start. */
static bool count_child(struct stat_results *results, struct cli_child *child)
{
    struct stat_counters *counters = stat_counters_new(results, child->pid);
    for (size_t i = 0; i < results->row_count; i++)
        stat_counters_add(counters, i);
    stat_counters_start(counters);
    long long start = now_ns();
    bool started = cli_child_release(child);
    cli_child_wait(child);
    started = started && !cli_tracing_missed(child->pid);
    /* A run that was cut short would pull down the mean of the whole ones. */
    if (started && !(cli_interruption() && results->elapsed_ns.count)) {
        stat_series_add(&results->elapsed_ns, now_ns() - start);
        stat_counters_record(counters);
    }
    stat_counters_free(counters);
    return started;
}

static void run_all(struct stat_results *results, const struct request *request)
{
    bool reports_to_stdout = request->format != TABLE && cli_output_is_stdout(request->path);
    struct cli_child child = {.argv = results->command, .stdout_to_stderr = reports_to_stdout};
    bool going = true;
    for (long run = 0; going && run < request->runs; run++) {
        int status = CLI_FAILURE;
        going = cli_child_spawn(&child);
        if (going) {
            going = count_child(results, &child) && !cli_interruption();
            status = cli_child_reap(&child);
        }
        if (!results->exit_status)
            results->exit_status = status;
    }
    if (results->elapsed_ns.count < request->runs)
        stat_add_note(results, cli_print("stopped after %ld of %ld runs", results->elapsed_ns.count,
                                         request->runs));
    if (results->exit_status)
        stat_add_note(results, cli_print("the command ended with status %d", results->exit_status));
}

static bool report(const struct stat_results *results, const struct request *request)
{
    if (request->format == TABLE && !request->path) {
        stat_print_table(results, stderr);
        return true;
    }
    stat_warn(results);
    struct cli_output output;
    if (cli_output_open(&output, request->path)) {
        printers[request->format](results, output.stream);
        if (cli_output_commit(&output))
            return true;
    }
    /* The run may have taken hours. */
    stat_print_table(results, stderr);
    return false;
}

/* A command that uses PAPI itself gets the simulated library, and may ask it for any event. */
static bool prepare_tracing(const struct stat_results *results)
{
    if (papillon_origin() != PAPILLON_TRACED)
        return true;
    if (cli_tracing_finds_papi_in(results->command[0]))
        return cli_preload_library();
    unsigned needs = 0;
    for (size_t i = 0; i < results->row_count; i++)
        needs |= results->rows[i].error ? 0 : cli_tracing_needs(results->rows[i].code);
    cli_tracing_limit_models(needs);
    return true;
}

static int count_command(const struct request *request, struct stat_results *results)
{
    if (!cli_output_check(request->path) || !cli_start_library() ||
        !stat_select_events(results, request->events) || !prepare_tracing(results))
        return CLI_FAILURE;
    run_all(results, request);
    if (!results->elapsed_ns.count)
        return results->exit_status;
    stat_conclude(results);
    const char *source = cli_simulated_machine() ? getenv("PAPILLON_SIM_SOURCE") : NULL;
    if (source && !strcmp(source, "scripted"))
        stat_add_note(results, cli_copy("no script drives a counted command; try --source timed"));
    return report(results, request) ? results->exit_status : CLI_FAILURE;
}

static int stat_main(int argc, char **argv)
{
    struct request request = {.runs = 1};
    int status = CLI_USAGE;
    if (read_request(&request, argc, argv)) {
        struct stat_results results = {.command = argv + optind};
        status = count_command(&request, &results);
        stat_results_free(&results);
    }
    free(request.events);
    return status;
}

const struct cli_command cli_stat_command = {.name = "stat",
                                             .summary = "run a command and count its events",
                                             .help = help,
                                             .run = stat_main};
