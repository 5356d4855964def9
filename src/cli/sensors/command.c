/* papillon sensors */
#include "cli/results/formats.h"
#include "cli/sensors/meters.h"
#include "cli/sensors/occ.h"
#include "cli/support/machine.h"
#include "cli/support/manifest.h"
#include "cli/support/options.h"
#include "cli/support/output.h"

#include <errno.h>
#include <limits.h>
#include <papillon_sim.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma weak papillon_sim_sleep

static const char help[] =
    "Usage: papillon sensors [OPTION...] [PATTERN...]\n"
    "\n"
    "Shows the node's power, temperatures, GPUs and traffic, or on POWER9 the sensors of each\n"
    "socket. A counter is shown as its rate, and energy as watts. With PATTERN, only the sensors\n"
    "whose name or description contains one, or matches it if it has * ? or [ ], in any case.\n"
    "\n"
    "  -c, --components LIST only these, such as rapl,net; on POWER9, these instead of the OCCs\n"
    "  -a, --all             also show idle and minor sensors in the table, and on POWER9 those\n"
    "                        that were never sampled\n"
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
    bool is_brief;
    const char **components; /* ending in NULL */
    size_t component_count;
};

/* The one of these that is in use has a result. */
struct node {
    struct occ_sensors occs;
    struct node_meters meters;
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

static bool parse_components(char *list, struct request *request)
{
    size_t before = request->component_count;
    for (char *name; (name = strsep(&list, ", "));) {
        if (!*name)
            continue;
        request->components =
            cli_resize(request->components, request->component_count + 2, sizeof(char *));
        request->components[request->component_count++] = name;
        request->components[request->component_count] = NULL;
    }
    if (request->component_count == before)
        cli_usage_error("--components takes a list such as rapl,net");
    return request->component_count > before;
}

static bool parse_option(int option, struct request *request)
{
    switch (option) {
    case 'a':
        request->with_absent = true;
        return true;
    case 'c':
        return parse_components(optarg, request);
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
                              .with_absent = request->with_absent, .is_brief = request->is_brief};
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

/* On a scripted machine time passes only when it is told to, and then takes none. */
static bool wait_for(const struct node *node, int64_t due_ns, int64_t interval_ns)
{
    if (node->meters.result && papillon_sim_sleep && papillon_sim_sleep((uint64_t)interval_ns) == 0)
        return !is_interrupted;
    return sleep_until(due_ns);
}

static int report(const struct request *request, struct node *node, const struct result *result)
{
    /* Only after this long without an update does the library call an OCC stopped. Rates, too,
     * need some time. */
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
    for (long done = 0; (request->count == 0 || done < request->count) &&
                        wait_for(node, due_ns, done ? request->interval_ns : settling_ns);
         done++) {
        is_whole =
            node->occs.result ? occ_sensors_read(&node->occs) : node_meters_read(&node->meters);
        if (!publish(request, result, done == 0))
            return CLI_FAILURE;
        /* Reports that were missed, as while the command was suspended, are not made up for. */
        due_ns += request->interval_ns;
        if (due_ns < cli_steady_ns())
            due_ns = cli_steady_ns() + request->interval_ns;
    }
    return is_whole && !node->occs.is_partial && !node->meters.is_partial ? CLI_OK : CLI_FAILURE;
}

static bool open_node(struct request *request, const char *const *patterns, struct node *node,
                      struct result *result)
{
    bool is_watching = request->interval_ns > 0;
    request->is_brief = !*patterns && !request->component_count && !request->with_absent &&
                        request->format == &table_format;
    if (request->component_count ? strcmp(request->components[0], OCC_COMPONENT) == 0
                                 : occ_is_present()) {
        node->occs.result = result;
        return occ_sensors_open(
            &node->occs, request->is_brief && is_watching ? main_sensors : patterns, is_watching);
    }
    node->meters.result = result;
    struct sensor_filter filter = {patterns, request->components};
    if (!node_meters_open(&node->meters, &filter, request->is_brief))
        return false;
    for (size_t i = 0; i < result->note_count && request->format != &table_format; i++)
        cli_warn("%s", result->notes[i]);
    return true;
}

static int show(struct request *request, const char *const *patterns)
{
    if (!cli_output_check(request->path) || !cli_start_library())
        return CLI_FAILURE;
    struct result *result = result_new(RESULT_OF_SENSORS);
    result->origin = manifest_origin();
    result->notice = cli_origin_notice() ? cli_copy(cli_origin_notice()) : manifest_replay_notice();
    struct node node = {0};
    int status =
        open_node(request, patterns, &node, result) ? report(request, &node, result) : CLI_FAILURE;
    node_meters_close(&node.meters);
    result_free(result);
    return status;
}

static bool parse(int argc, char **argv, struct request *request)
{
    static const struct option options[] = {
        {"all", no_argument, NULL, 'a'},
        {"watch", required_argument, NULL, 'w'},
        {"count", required_argument, NULL, 'n'},
        {"format", required_argument, NULL, 'f'},
        {"output", required_argument, NULL, 'o'},
        {"components", required_argument, NULL, 'c'},
        {0},
    };
    for (int option; (option = cli_next_option(argc, argv, "ac:w:n:o:", options)) != -1;) {
        if (!parse_option(option, request))
            return false;
    }
    if (request->count > 0 && request->interval_ns == 0) {
        cli_usage_error("--count needs --watch");
        return false;
    }
    request->count = request->interval_ns > 0 ? request->count : 1;
    for (size_t i = 0; i < request->component_count && request->component_count > 1; i++) {
        if (strcmp(request->components[i], OCC_COMPONENT) == 0) {
            cli_usage_error(OCC_COMPONENT " has a layout of its own; ask for it alone");
            return false;
        }
    }
    return true;
}

static int sensors(int argc, char **argv)
{
    struct request request = {.format = &table_format,
                              .components = cli_allocate(1, sizeof(char *))};
    int status = parse(argc, argv, &request) ? show(&request, (const char *const *)argv + optind)
                                             : CLI_USAGE;
    free(request.components);
    return status;
}

const struct cli_command cli_sensors_command = {
    .name = "sensors",
    .summary = "show the node's power, temperatures, GPUs and traffic",
    .help = help,
    .run = sensors,
};
