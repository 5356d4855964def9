/* A read of one event against one pread() of its file, which is open already. */
#include "bench.h"

#include <fcntl.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct choice {
    const char *event, *file;
} choices[] = {
    {"net:::lo:rx:bytes", "/proc/net/dev"},
    {"io:::wchar", "/proc/self/io"},
    {"stealtime:::TOTAL", "/proc/stat"},
    {"powercap:::ENERGY_UJ:ZONE0", "/sys/class/powercap/intel-rapl:0/energy_uj"},
    {"coretemp:::hwmon0:temp1_input", "/sys/class/hwmon/hwmon0/temp1_input"},
    {"cray_pm:::PM_ENERGY:NODE", "/sys/cray/pm_counters/energy"},
};

static int set, fd;
static long long value;
static char text[4096];

BENCH_LOOP(read_event, BENCH_CHECK(PAPI_read(set, &value) == PAPI_OK))
BENCH_LOOP(read_file, BENCH_CHECK(pread(fd, text, sizeof text, 0) > 0))

static void compare(const struct choice *choice)
{
    if (!bench_wanted(choice->event))
        return;
    set = PAPI_NULL;
    fd = open(choice->file, O_RDONLY);
    if (fd < 0) {
        printf("%s: skipped, since %s cannot be read\n", choice->event, choice->file);
        return;
    }
    BENCH_CHECK(PAPI_create_eventset(&set) == PAPI_OK);
    BENCH_CHECK(PAPI_add_named_event(set, choice->event) == PAPI_OK);
    BENCH_CHECK(PAPI_start(set) == PAPI_OK);
    bench_compare(&(struct bench_case){choice->event, read_event, "pread()", read_file, 50}, NULL);
    BENCH_CHECK(PAPI_stop(set, &value) == PAPI_OK);
    close(fd);
}

int main(int argc, char **argv)
{
    BENCH_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    bench_begin("Reading one event from a file", argc, argv);
    for (size_t i = 0; i < sizeof choices / sizeof choices[0]; i++)
        compare(&choices[i]);
    PAPI_shutdown();
    return EXIT_SUCCESS;
}
