/* Starting, reading and stopping. */
#include "api/entry.h"

#include "common/quality.h"
#include "core/sets/counting.h"
#include "hal/clock.h"

int PAPI_start(int set)
{
    return PPL_CALL(ppl_set_start(set), "set %d", set);
}

int papillon_start_on_exec(int set)
{
    return PPL_CALL(PPL_SET_CHANGE(set, ppl_set_replan_and_start, true), "set %d", set);
}

int PAPI_stop(int set, long long *values)
{
    return PPL_CALL(ppl_set_stop(set, values), "set %d", set);
}

int PAPI_read(int set, long long *values)
{
    return PPL_CALL(PPL_GIVEN(values, ppl_set_read(set, values)), "set %d", set);
}

static int read_with_time(int set, long long *values, long long *cycles)
{
    int result = ppl_set_read(set, values);
    if (result == PAPI_OK)
        *cycles = (long long)ppl_hal_cycles();
    return result;
}

int PAPI_read_ts(int set, long long *values, long long *cycles)
{
    return PPL_CALL(PPL_GIVEN(values, PPL_GIVEN(cycles, read_with_time(set, values, cycles))),
                    "set %d", set);
}

int PAPI_accum(int set, long long *values)
{
    return PPL_CALL(PPL_GIVEN(values, ppl_set_accumulate(set, values)), "set %d", set);
}

int PAPI_reset(int set)
{
    return PPL_CALL(ppl_set_reset(set), "set %d", set);
}

int PAPI_write(int set, long long *values)
{
    return PPL_CALL(PPL_GIVEN(values, PPL_SET_ACT(set, PPL_TO_CHANGE, ppl_set_write, values)),
                    "set %d", set);
}

int papillon_get_quality(int set, papillon_quality_t *qualities)
{
    return PPL_CALL(
        PPL_GIVEN(qualities, PPL_SET_ACT(set, PPL_TO_LOOK, ppl_set_qualities, qualities)), "set %d",
        set);
}

const char *papillon_quality_name(const papillon_quality_t *quality)
{
    return quality ? ppl_quality_name(quality) : "absent";
}
