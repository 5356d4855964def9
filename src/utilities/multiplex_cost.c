#include "cli/support/output.h"
#include "utilities/operations.h"
#include "utilities/utility.h"

#include <stdlib.h>

static const char help[] =
    "Usage: papi_multiplex_cost [OPTION...]\n"
    "\n"
    "Measures what the counting calls cost on ever larger multiplexed sets, in\n"
    "PAPI_get_real_cyc() cycles. It writes papi_startstop.dat, papi_read.dat, papi_read_ts.dat,\n"
    "papi_accum.dat and papi_reset.dat in this folder, with a row for each size.\n"
    "\n"
    "  -m N  begin with N events (default 1)\n"
    "  -x N  stop before N events (default 33), or when the CPU has no more\n"
    "  -s    leave out software multiplexing, whose columns are then 0\n"
    "  -k    leave out the kernel's multiplexing\n"
    "  -t N  time each call N times (default 100000)\n";

enum { BY_KERNEL, IN_SOFTWARE, WAYS, MOST_EVENTS = 384 };

static const struct table {
    enum operation operation;
    const char *file, *call;
} tables[] = {
    {START_AND_STOP, "papi_startstop.dat", "PAPI_start/stop"},
    {READ, "papi_read.dat", "PAPI_read"},
    {READ_WITH_TIME, "papi_read_ts.dat", "PAPI_read_ts"},
    {ACCUMULATE, "papi_accum.dat", "PAPI_accum"},
    {RESET, "papi_reset.dat", "PAPI_reset"},
};

enum { TABLES = CLI_COUNT_OF(tables) };

struct request {
    long first, end, iterations;
    bool skips[WAYS];
};

struct row {
    struct utility_summary costs[TABLES][WAYS];
};

static int multiplexed_set(int way)
{
    int set = utility_set_of((char *[]){NULL});
    int flags = way == IN_SOFTWARE ? PAPI_MULTIPLEX_FORCE_SW : PAPI_MULTIPLEX_DEFAULT;
    utility_check(PAPI_assign_eventset_component(set, 0));
    utility_check(PAPI_set_opt(PAPI_MULTIPLEX,
                               &(PAPI_option_t){.multiplex = {.eventset = set, .flags = flags}}));
    return set;
}

/* Gives the size of the largest set that it made. */
static long measure(const struct request *request, int way, struct row *rows)
{
    int set = multiplexed_set(way);
    size_t count = (size_t)request->iterations;
    long long *costs = cli_allocate(count, sizeof *costs);
    long size = 0;
    for (int code = cli_first_native(0); code && size + 1 < request->end;
         code = cli_next_event(code)) {
        if (PAPI_add_event(set, code) != PAPI_OK)
            continue;
        size++;
        for (size_t i = 0; size >= request->first && i < TABLES; i++) {
            utility_time_calls(tables[i].operation, set, costs, count);
            rows[size].costs[i][way] = utility_summarise(costs, count);
        }
    }
    free(costs);
    utility_check(PAPI_cleanup_eventset(set));
    return size;
}

static bool write_table(size_t table, const struct row *rows, long first, long last)
{
    struct cli_output output;
    if (!cli_output_open(&output, tables[table].file))
        return false;
    fprintf(output.stream,
            "###Multiplexed %s()\n#number of events\tmin cycles\tmax cycles\tmean cycles\t"
            "std deviation\tsw min cycles\tsw max cycles\tsw avg cycles\tsw std dev\n",
            tables[table].call);
    if (cli_origin_notice())
        fprintf(output.stream, "#On the %s\n", cli_origin_notice());
    for (long size = first; size <= last; size++) {
        fprintf(output.stream, "%20ld", size);
        for (int way = 0; way < WAYS; way++) {
            struct utility_summary cost = rows[size].costs[table][way];
            fprintf(output.stream, "\t%10lld\t%10lld\t%10f\t%10f", cost.min, cost.max, cost.mean,
                    cost.deviation);
        }
        fputc('\n', output.stream);
    }
    return cli_output_commit(&output);
}

static bool read_options(struct request *request, int argc, char **argv)
{
    for (int option; (option = utility_next_option(argc, argv, "m:x:skt:", NULL)) != -1;) {
        if ((option == 'm' && !cli_parse_integer("-m", optarg, 1, MOST_EVENTS, &request->first)) ||
            (option == 'x' &&
             !cli_parse_integer("-x", optarg, 2, MOST_EVENTS + 1, &request->end)) ||
            (option == 't' && !cli_parse_integer("-t", optarg, 1, 100000000, &request->iterations)))
            return false;
        request->skips[IN_SOFTWARE] |= option == 's';
        request->skips[BY_KERNEL] |= option == 'k';
    }
    if (request->skips[BY_KERNEL] && request->skips[IN_SOFTWARE])
        return !cli_usage_error("-s and -k together leave nothing to measure");
    return request->first < request->end || !cli_usage_error("-m must be below -x");
}

static int multiplex_cost(int argc, char **argv)
{
    struct request request = {.first = 1, .end = 33, .iterations = 100000};
    if (!read_options(&request, argc, argv))
        return CLI_USAGE;
    for (size_t i = 0; i < TABLES; i++)
        if (!cli_output_check(tables[i].file))
            return CLI_FAILURE;
    utility_start_library();
    utility_title("Cost of the counting calls on multiplexed sets.");

    struct row *rows = cli_allocate((size_t)request.end, sizeof *rows);
    long last = 0;
    for (int way = 0; way < WAYS; way++) {
        long size = request.skips[way] ? 0 : measure(&request, way, rows);
        last = size > last ? size : last;
    }
    int status = last >= request.first
                     ? CLI_OK
                     : cli_fail("only %ld events of the CPU can be multiplexed here; "
                                "'papi_native_avail -c' shows which",
                                last);
    for (size_t i = 0; status == CLI_OK && i < TABLES; i++) {
        if (write_table(i, rows, request.first, last))
            printf("%s: %ld to %ld events\n", tables[i].file, request.first, last);
        else
            status = CLI_FAILURE;
    }
    free(rows);
    return status;
}

const struct cli_command utility_multiplex_cost = {
    "papi_multiplex_cost", "measure the cost of multiplexed sets", help, multiplex_cost};
