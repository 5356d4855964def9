/* A region's begin and end, beside the two reads that they cannot do without. */
#include "bench.h"

#include <papi.h>
#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAMES = 1000, BATCH = 100 };

static const char *const events[] = {"perf::PAGE-FAULTS", "perf::TASK-CLOCK"};

static const struct variant {
    const char *name, *mode;
    long names;
} variants[] = {
    {"region", "detail", 1},
    {"region_1000_names", "detail", NAMES},
    {"region_aggregated", "aggregate", 1},
    {"region_aggregated_1000_names", "aggregate", NAMES},
};

static char names[NAMES][16];
static long name_count, turn;
static int set = PAPI_NULL;

static void visit(void)
{
    const char *name = names[turn++ % name_count];
    BENCH_CHECK(PAPI_hl_region_begin(name) == PAPI_OK && PAPI_hl_region_end(name) == PAPI_OK);
}

static void read_twice(void)
{
    long long before[2], after[2];
    BENCH_CHECK(PAPI_read(set, before) == PAPI_OK && PAPI_read(set, after) == PAPI_OK);
}

BENCH_LOOP(visits, visit())
BENCH_LOOP(reads, read_twice())

static void measure(const struct variant *variant)
{
    BENCH_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    BENCH_CHECK(PAPI_create_eventset(&set) == PAPI_OK);
    if (PAPI_add_named_event(set, events[0]) != PAPI_OK)
        bench_skip(papillon_last_error());
    BENCH_CHECK(PAPI_add_named_event(set, events[1]) == PAPI_OK && PAPI_start(set) == PAPI_OK);

    char list[64];
    snprintf(list, sizeof list, "%s,%s", events[0], events[1]);
    BENCH_CHECK(!setenv("PAPI_EVENTS", list, 1) && !setenv("PAPILLON_REGIONS", variant->mode, 1));
    name_count = variant->names;
    for (int i = 0; i < NAMES; i++)
        snprintf(names[i], sizeof names[i], "region %d", i);
    bench_compare(&(struct bench_case){variant->name, visits, "2 x PAPI_read", reads, BATCH}, NULL);
}

int main(int argc, char **argv)
{
    bench_begin("Regions with two software events", argc, argv);
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        /* A process has one mode. It leaves by _exit(), which writes no report. */
        fflush(stdout);
        if (fork() == 0) {
            measure(&variants[i]);
            fflush(stdout);
            _exit(EXIT_SUCCESS);
        }
        int status = -1;
        BENCH_CHECK(wait(&status) > 0 && WIFEXITED(status));
        if (status != 0)
            return WEXITSTATUS(status);
    }
    return EXIT_SUCCESS;
}
