/* papillon sensors */
#include "cli/results/formats.h"
#include "cli/sensors/node.h"
#include "cli/support/options.h"
#include "cli/support/output.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: papillon sensors [OPTION...] [PATTERN...]\n"
    "\n"
    "Shows the power, temperatures and clocks of a POWER9 node, socket by socket. With PATTERN,\n"
    "only the sensors whose name contains one, or matches it if it has * ? or [ ], in any case.\n"
    "\n"
    "  -a, --all             also show sensors that were never sampled, as of absent cores\n"
    "  -w, --watch INTERVAL  repeat every INTERVAL, such as 500ms, 2s or 1m, and add the energy\n"
    "                        so far; without PATTERN the table shows the main sensors\n"
    "  -n, --count N         stop watching after N reports\n"
    "      --format FORMAT   table (the default), csv, json or prometheus\n"
    "  -o, --output FILE     each report replaces FILE atomically, except that --watch appends\n"
    "                        csv and json\n";

static const char *const format_names[] = {"table", "csv", "json", "prometheus", NULL};

static const struct format *const formats[] = {&table_format, &csv_format, &json_format,
                                               &prometheus_format};

/* The brackets make each a whole name. */
static const char *const main_sensors[] = {"[P]WRSYS",  "[P]WRPROC", "[P]WRMEM", "[P]WRGPU",
                                           "TEMPNEST*", "[F]REQA",   "[U]TIL",   NULL};

struct request {
    const struct format *format;
    const char *path;
    int64_t interval_ns; /* 0 for one report */
    long count;          /* 0 for no end */
    bool with_absent;
};

static volatile sig_atomic_t is_interrupted;

static bool parse_interval(const char *text, int64_t *nanoseconds)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}};
    char *suffix;
    double number = strtod(text, &suffix);
    for (size_t i = 0; i < CLI_COUNT_OF(units); i++) {
        double seconds = number * units[i].seconds;
        if (strcasecmp(suffix + strspn(suffix, " "), units[i].suffix) == 0 && seconds >= 0.01 &&
            seconds <= 86400) {
            *nanoseconds = (int64_t)(seconds * 1e9);
            return true;
        }
    }
    cli_usage_error("--watch takes a time from 10ms to 24h, such as 0.5 or 500ms, not '%s'", text);
    return false;
}

static bool parse_option(int option, struct request *request)
{
    switch (option) {
    case 'a':
        request->with_absent = true;
        return true;
    case 'w':
        return parse_interval(optarg, &request->interval_ns);
    case 'n':
        return cli_parse_integer("--count", optarg, 1, INT_MAX, &request->count);
    case 'o':
        request->path = optarg;
        return true;
    case 'f': {
        int choice = cli_parse_choice("--format", optarg, format_names);
        request->format = formats[choice < 0 ? 0 : choice];
        return choice >= 0;
    }
    default:
        return false;
    }
}

static void print(const struct request *request, const struct result *result, FILE *out,
                  bool is_first)
{
    struct printer printer = {out, !is_first, request->interval_ns > 0,
                              .with_absent = request->with_absent};
    format_print(request->format, &printer, result);
    format_end(request->format, &printer);
}

static bool append(const struct request *request, const struct result *result)
{
    /* Opened anew each time, so that the log can be rotated. */
    FILE *out = fopen(request->path, "ae");
    if (out) {
        print(request, result, out, ftell(out) <= 0);
        bool has_failed = ferror(out);
        if (fclose(out) == 0 && !has_failed)
            return true;
    }
    cli_warn("cannot write %s: %s", request->path, strerror(errno));
    return false;
}

static bool publish(const struct request *request, const struct result *result, bool is_first)
{
    bool is_stdout = cli_output_is_stdout(request->path);
    bool is_log = request->format == &csv_format || request->format == &json_format;
    if (request->interval_ns > 0 && is_log && !is_stdout)
        return append(request, result);
    struct cli_output output;
    if (!cli_output_open(&output, request->path))
        return false;
    print(request, result, output.stream, is_first || !is_stdout);
    return cli_output_commit(&output);
}

static void interrupt(int signal)
{
    (void)signal;
    is_interrupted = 1;
}

static bool sleep_until(int64_t nanoseconds)
{
    struct timespec time = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    if (!is_interrupted)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
    return !is_interrupted;
}

static int report(const struct request *request, struct sensor_node *node)
{
    /* Only after this long without an update does the library call an OCC stopped. */
    const int64_t settling_ns = 260000000;
    /* A watch ends between two reports, so that none is cut short. A second signal ends it now. */
    struct sigaction action = {.sa_handler = interrupt,
                               .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    if (request->interval_ns > 0) {
        sigaction(SIGINT, &action, NULL);
        sigaction(SIGTERM, &action, NULL);
    }
    bool is_whole = true;
    int64_t due_ns = cli_steady_ns() + settling_ns;
    for (long done = 0; (request->count == 0 || done < request->count) && sleep_until(due_ns);
         done++) {
        is_whole = sensor_node_read(node);
        if (!publish(request, node->result, done == 0))
            return CLI_FAILURE;
        /* Reports that were missed, as while the command was suspended, are not made up for. */
        due_ns += request->interval_ns;
        if (due_ns < cli_steady_ns())
            due_ns = cli_steady_ns() + request->interval_ns;
    }
    return is_whole && !node->is_partial ? CLI_OK : CLI_FAILURE;
}

static int sensors(int argc, char **argv)
{
    static const struct option options[] = {
        {"all", no_argument, NULL, 'a'},          {"watch", required_argument, NULL, 'w'},
        {"count", required_argument, NULL, 'n'},  {"format", required_argument, NULL, 'f'},
        {"output", required_argument, NULL, 'o'}, {0},
    };
    struct request request = {.format = &table_format};
    for (int option; (option = cli_next_option(argc, argv, "aw:n:o:", options)) != -1;) {
        if (!parse_option(option, &request))
            return CLI_USAGE;
    }
    bool is_watching = request.interval_ns > 0;
    if (request.count > 0 && !is_watching)
        return cli_usage_error("--count needs --watch");
    request.count = is_watching ? request.count : 1;
    if (!cli_output_check(request.path))
        return CLI_FAILURE;

    const char *const *patterns = (const char *const *)argv + optind;
    if (!*patterns && is_watching && request.format == &table_format && !request.with_absent)
        patterns = main_sensors;
    struct sensor_node node = {0};
    int status =
        sensor_node_open(&node, patterns, is_watching) ? report(&request, &node) : CLI_FAILURE;
    result_free(node.result);
    return status;
}

const struct cli_command cli_sensors_command = {
    .name = "sensors",
    .summary = "show a POWER9 node's power, temperatures and clocks",
    .help = help,
    .run = sensors,
};
