#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MIN_BATCHES = 5, CASE_BUDGET_NS = 200000000, EXIT_SKIPPED = 77 };

static char **filters;
static int filter_count;

void bench_select(int argc, char **argv)
{
    filters = argv + 1;
    filter_count = argc - 1;
    /* Cases that fork must find nothing in the buffer. */
    setvbuf(stdout, NULL, _IOLBF, 0);
}

void bench_begin(const char *title, int argc, char **argv)
{
    bench_select(argc, argv);
    printf("%-28s %12s %12s %7s  %s\n", title, "Papillon ns", "baseline ns", "ratio", "baseline");
}

bool bench_wanted(const char *name)
{
    for (int i = 0; i < filter_count; i++)
        if (strstr(name, filters[i]))
            return true;
    return filter_count == 0;
}

static uint64_t lower(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

void bench_compare(const struct bench_case *bench, void *state)
{
    if (!bench_wanted(bench->name))
        return;
    uint64_t ours = UINT64_MAX, baseline = UINT64_MAX, deadline = bench_now() + CASE_BUDGET_NS;
    for (int batch = 0; batch < MIN_BATCHES || bench_now() < deadline; batch++) {
        ours = lower(ours, bench->ours(state, bench->times));
        baseline = lower(baseline, bench->baseline(state, bench->times));
    }
    double times = (double)bench->times;
    bench_report(bench->name, (double)ours / times, bench->baseline_name, (double)baseline / times);
}

void bench_report(const char *name, double ours, const char *baseline_name, double baseline)
{
    printf("%-28s %12.1f %12.1f %7.2f  %s\n", name, ours, baseline, ours / baseline, baseline_name);
}

uint64_t bench_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

void bench_skip(const char *reason)
{
    printf("SKIPPED: %s\n", reason);
    exit(EXIT_SKIPPED);
}

void bench_fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, what);
    exit(EXIT_FAILURE);
}
