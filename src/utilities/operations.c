#include "utilities/operations.h"

#include "utilities/utility.h"

#include <stdlib.h>

static int do_nothing(int set, long long *values)
{
    (void)set, (void)values;
    return PAPI_OK;
}

static int start_and_stop(int set, long long *values)
{
    int result = PAPI_start(set);
    return result == PAPI_OK ? PAPI_stop(set, values) : result;
}

static int read_with_time(int set, long long *values)
{
    long long cycles;
    return PAPI_read_ts(set, values, &cycles);
}

static int reset(int set, long long *values)
{
    (void)values;
    return PAPI_reset(set);
}

void utility_time_calls(enum operation operation, int set, long long *costs, size_t count)
{
    static int (*const calls[OPERATIONS])(int, long long *) = {
        [DO_NOTHING] = do_nothing,         [START_AND_STOP] = start_and_stop, [READ] = PAPI_read,
        [READ_WITH_TIME] = read_with_time, [ACCUMULATE] = PAPI_accum,         [RESET] = reset};
    long long *values = cli_allocate((size_t)PAPI_num_events(set), sizeof *values);
    bool while_running = operation > START_AND_STOP;
    if (while_running)
        utility_check(PAPI_start(set));
    for (size_t i = 0; i < count; i++) {
        long long before = PAPI_get_real_cyc();
        int result = calls[operation](set, values);
        costs[i] = PAPI_get_real_cyc() - before;
        utility_check(result);
    }
    if (while_running)
        utility_check(PAPI_stop(set, NULL));
    free(values);
}
