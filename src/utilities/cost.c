#include "utilities/operations.h"
#include "utilities/utility.h"

#include <fnmatch.h>
#include <stdlib.h>

static const char help[] =
    "Usage: papi_cost [OPTION...]\n"
    "\n"
    "Measures what the counting calls cost on a set of two events, in PAPI_get_real_cyc() cycles.\n"
    "\n"
    "  -t N     time each call N times (default 1000000)\n"
    "  -d       show a histogram\n"
    "  -b BINS  its number of bins (default 100)\n"
    "  -p       show percentiles\n"
    "  -s       count the calls within each of the first 10 standard deviations above the mean\n";

enum { EVENTS = 2, DEVIATIONS = 10, BAR_WIDTH = 50 };

struct request {
    long iterations, bins;
    bool histogram, percentiles, deviations;
};

/* The first that this machine can count. */
static char *const candidates[][EVENTS + 1] = {
    {"PAPI_TOT_CYC", "PAPI_TOT_INS"},
    {"perf::TASK-CLOCK", "perf::PAGE-FAULTS"},
    {"rusage:::cpu_time", "rusage:::page_faults"},
};

static const struct names {
    const char *test, *call;
} operations[OPERATIONS] = {
    [DO_NOTHING] = {"loop latency", "loop latency"},
    [START_AND_STOP] = {"start/stop", "PAPI_start/stop (2 counters)"},
    [READ] = {"read", "PAPI_read (2 counters)"},
    [READ_WITH_TIME] = {"read with timestamp", "PAPI_read_ts (2 counters)"},
    [ACCUMULATE] = {"accum", "PAPI_accum (2 counters)"},
    [RESET] = {"reset", "PAPI_reset (2 counters)"},
};

/* Reads of a derived preset, where the machine has one whose type matches the pattern. */
static const struct derivation {
    const char *pattern;
    struct names names;
} derivations[] = {
    {"DERIVED_POSTFIX", {"DERIVED_POSTFIX PAPI_read", "PAPI_read (1 derived_postfix counter)"}},
    {"DERIVED_@(ADD|SUB)",
     {"DERIVED_[ADD|SUB] PAPI_read", "PAPI_read (1 derived_[add|sub] counter)"}},
};

/* How many of the samples are from @p low up to, but not including, @p high. */
static size_t count_between(const long long *sorted, size_t count, size_t *position, double low,
                            double high)
{
    size_t found = 0;
    for (; *position < count && (double)sorted[*position] < high; ++*position)
        found += (double)sorted[*position] >= low;
    return found;
}

static void print_histogram(const long long *sorted, size_t count, long bins)
{
    long long width = (sorted[count - 1] - sorted[0]) / bins + 1;
    size_t position = 0;
    puts("Cost distribution profile");
    for (long long low = sorted[0]; position < count; low += width) {
        size_t found = count_between(sorted, count, &position, (double)low, (double)(low + width));
        printf("%10lld: %9zu ", low, found);
        for (size_t stars = (found * BAR_WIDTH + count - 1) / count; stars > 0; stars--)
            putchar('*');
        putchar('\n');
    }
}

static void print_deviations(const long long *sorted, size_t count, struct utility_summary summary)
{
    size_t position = 0;
    puts("# Standard Deviations Above the Mean");
    for (int i = 0; i < DEVIATIONS; i++) {
        double low = summary.mean + i * summary.deviation;
        printf("%5d to %2d: %9zu\n", i, i + 1,
               count_between(sorted, count, &position, low, low + summary.deviation));
    }
}

static void print_costs(const struct request *request, const char *name, long long *costs)
{
    static const size_t percents[] = {25, 50, 75, 99};
    size_t count = (size_t)request->iterations;
    struct utility_summary summary = utility_summarise(costs, count);
    printf("\nTotal cost for %s over %zu iterations\n", name, count);
    printf("min cycles   : %lld\nmax cycles   : %lld\nmean cycles  : %f\nstd deviation: %f\n",
           summary.min, summary.max, summary.mean, summary.deviation);
    for (size_t i = 0; request->percentiles && i < CLI_COUNT_OF(percents); i++)
        printf("%zu%% cycles   : %lld\n", percents[i], costs[count * percents[i] / 100]);
    if (request->deviations)
        print_deviations(costs, count, summary);
    if (request->histogram)
        print_histogram(costs, count, request->bins);
}

static void measure(const struct request *request, const struct names *names,
                    enum operation operation, int set)
{
    long long *costs = cli_allocate((size_t)request->iterations, sizeof *costs);
    printf("\nPerforming %s test...\n", names->test);
    utility_time_calls(operation, set, costs, (size_t)request->iterations);
    print_costs(request, names->call, costs);
    free(costs);
}

static void measure_derived(const struct request *request, const struct derivation *derivation)
{
    PAPI_event_info_t info;
    for (int code = cli_first_preset(); code; code = cli_next_event(code)) {
        cli_describe_event(code, &info);
        if (info.count && fnmatch(derivation->pattern, info.derived, FNM_EXTMATCH) == 0) {
            measure(request, &derivation->names, READ,
                    utility_set_of((char *[]){info.symbol, NULL}));
            return;
        }
    }
}

static char *const *choose_events(void)
{
    size_t i = 0;
    while (i + 1 < CLI_COUNT_OF(candidates) && PAPI_query_named_event(candidates[i][1]) != PAPI_OK)
        i++;
    return candidates[i];
}

static int cost(int argc, char **argv)
{
    struct request request = {.iterations = 1000000, .bins = 100};
    for (int option; (option = utility_next_option(argc, argv, "t:b:dps", NULL)) != -1;) {
        if ((option == 't' &&
             !cli_parse_integer("-t", optarg, 1, 100000000, &request.iterations)) ||
            (option == 'b' && !cli_parse_integer("-b", optarg, 1, 10000, &request.bins)))
            return CLI_USAGE;
        request.histogram |= option == 'd';
        request.percentiles |= option == 'p';
        request.deviations |= option == 's';
    }
    utility_start_library();
    char *const *events = choose_events();
    int set = utility_set_of(events);
    utility_title("Cost of execution for PAPI start/stop, read and accum.");
    printf("Events: %s, %s\n", events[0], events[1]);
    for (enum operation operation = 0; operation < OPERATIONS; operation++)
        measure(&request, &operations[operation], operation, set);
    utility_check(PAPI_cleanup_eventset(set));
    for (size_t i = 0; i < CLI_COUNT_OF(derivations); i++)
        measure_derived(&request, &derivations[i]);
    return CLI_OK;
}

const struct cli_command utility_cost = {"papi_cost", "measure the cost of the counting calls",
                                         help, cost};
