#include "cli/support/metrics.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* An event with a qualifier matches none of these: it may count another domain than its partner. */
#define CYCLES "@(PAPI_TOT_CYC|?(CPU-)CYCLES|PERF_COUNT_HW_CPU_CYCLES)"
#define INSTRUCTIONS "@(PAPI_TOT_INS|?(PERF_COUNT_HW_)INSTRUCTIONS)"
#define BRANCHES "@(PAPI_BR_INS|BRANCHES|?(PERF_COUNT_HW_)BRANCH[-_]INSTRUCTIONS)"
#define BRANCH_MISSES "@(PAPI_BR_MSP|?(PERF_COUNT_HW_)BRANCH[-_]MISSES)"
#define CPU_TIME "?(PERF_COUNT_SW_)TASK[-_]CLOCK"

const struct cli_metric cli_metrics[] = {
    {"cpus_used", "CPUs used", "", CPU_TIME, NULL, 1, 0},
    {"ipc", "instructions per cycle", "", INSTRUCTIONS, CYCLES, 1, 0},
    {"branch_miss_rate", "branch miss rate", "%", BRANCH_MISSES, BRANCHES, 100, 0},
    {"l1d_miss_rate", "L1 data miss rate", "%", "PAPI_L1_DCM", "@(PAPI_L1_DCA|PAPI_LST_INS)", 100,
     0},
    {"l1d_load_miss_rate", "L1 load miss rate", "%", "L1-DCACHE-LOAD-MISSES", "L1-DCACHE-LOADS",
     100, 0},
    {"l2d_miss_rate", "L2 data miss rate", "%", "PAPI_L2_DCM", "PAPI_L2_DCA", 100, 0},
    {"l2_miss_rate", "L2 miss rate", "%", "PAPI_L2_TCM", "PAPI_L2_TCA", 100, 0},
    {"l3_miss_rate", "L3 miss rate", "%", "PAPI_L3_TCM", "PAPI_L3_TCA", 100, 0},
    {"cache_miss_rate", "cache miss rate", "%", "?(PERF_COUNT_HW_)CACHE[-_]MISSES",
     "?(PERF_COUNT_HW_)CACHE[-_]REFERENCES", 100, 0},
    {"flop_rate", "flop rate", "Mflop/s", "PAPI_FP_OPS", NULL, 1e3, 0},
    {"dp_flop_rate", "double-precision flop rate", "Mflop/s", "PAPI_DP_OPS", NULL, 1e3, 0},
    {"sp_flop_rate", "single-precision flop rate", "Mflop/s", "PAPI_SP_OPS", NULL, 1e3, 0},
    /* The sensor moves every 40 ms, which is too coarse for less than a second. */
    {"node_power", "mean node power", "W", "?(sensors_ppc:::)PWRSYS?(:occ=*):energy?(:occ=*)", NULL,
     1e3, 1e9},
    {0},
};

static const char *without_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) ? name : name + strlen(prefix);
}

static bool find(const char *pattern, const char *const *names, size_t count, size_t *position)
{
    for (*position = 0; *position < count; ++*position) {
        const char *name =
            without_prefix(without_prefix(names[*position], "perf_event:::"), "perf::");
        if (fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

bool cli_metric_operands(const struct cli_metric *metric, const char *const *names, size_t count,
                         struct cli_operands *operands)
{
    operands->divisor = CLI_ELAPSED;
    return find(metric->dividend, names, count, &operands->dividend) &&
           (!metric->divisor || find(metric->divisor, names, count, &operands->divisor));
}

double cli_metric_value(const struct cli_metric *metric, double dividend, double divisor)
{
    return divisor > metric->least_divisor ? metric->factor * dividend / divisor : NAN;
}
