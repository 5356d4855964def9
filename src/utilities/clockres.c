#include "utilities/utility.h"

#include <stdlib.h>

static const char help[] =
    "Usage: papi_clockres\n"
    "\n"
    "Calls each timer again and again. The average step between two calls is what a call costs,\n"
    "and the smallest step that is not 0 bounds the timer's resolution. Each timer's last line\n"
    "has these two, in its own unit.\n";

enum { STEPS = 50000 };

static const struct timer {
    const char *name;
    long long (*read)(void);
} timers[] = {
    {"PAPI_get_real_cyc", PAPI_get_real_cyc},   {"PAPI_get_real_usec", PAPI_get_real_usec},
    {"PAPI_get_real_nsec", PAPI_get_real_nsec}, {"PAPI_get_virt_cyc", PAPI_get_virt_cyc},
    {"PAPI_get_virt_usec", PAPI_get_virt_usec}, {"PAPI_get_virt_nsec", PAPI_get_virt_nsec},
};

static void measure(const struct timer *timer, long long *steps)
{
    for (size_t i = 0; i <= STEPS; i++)
        steps[i] = timer->read();
    for (size_t i = 0; i < STEPS; i++)
        steps[i] = steps[i + 1] - steps[i];
    struct utility_summary summary = utility_summarise(steps, STEPS);
    printf("%s: min %lld.000  max %lld.000\n                   average %.3f std %.3f\n",
           timer->name, summary.min, summary.max, summary.mean, summary.deviation);
    size_t first_move = 0;
    while (first_move < STEPS && steps[first_move] <= 0)
        first_move++;
    printf("%s : %7.3f   ", timer->name, summary.mean);
    if (first_move < STEPS)
        printf("<%lld.000\n", steps[first_move]);
    else
        puts("unknown: it did not move");
}

static int clockres(int argc, char **argv)
{
    utility_read_flag(argc, argv, "");
    utility_start_library();
    utility_title("Printing Clock latency and resolution.");
    long long *steps = cli_allocate(STEPS + 1, sizeof *steps);
    for (size_t i = 0; i < CLI_COUNT_OF(timers); i++)
        measure(&timers[i], steps);
    free(steps);
    return CLI_OK;
}

const struct cli_command utility_clockres = {
    "papi_clockres", "measure the cost and resolution of the timers", help, clockres};
