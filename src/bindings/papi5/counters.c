/* PAPI 5's counter calls, over one hidden event set for each thread. */
#include "common/error.h"
#include "core/library.h"
#include "core/sets/lifetime.h"

#include <papi.h>

#define NO_COUNTERS "this thread has no counters; call PAPI_start_counters()"

enum use { COUNTERS, FLOPS, FLIPS };

static PPL_THREAD_LOCAL struct {
    struct ppl_hidden_set set;
    enum use use;
    long long first_real_ns, first_cpu_ns; /* of a rate measurement */
    long long last_cpu_ns, last_count;
} hidden;

static bool is_counting(enum use use)
{
    return ppl_hidden_set_exists(&hidden.set) && hidden.use == use;
}

static int start_set(enum use use, const int *codes, int count)
{
    if (ppl_hidden_set_exists(&hidden.set))
        return ppl_fail(PAPI_EINVAL, "this thread is counting already; call PAPI_stop_counters()");
    hidden.use = use;
    int result = ppl_hidden_set_renew(&hidden.set);
    for (int i = 0; i < count && result == PAPI_OK; i++)
        result = PAPI_add_event(hidden.set.handle, codes[i]);
    if (result == PAPI_OK)
        result = PAPI_start(hidden.set.handle);
    if (result != PAPI_OK)
        ppl_hidden_set_discard(&hidden.set);
    return result;
}

static int check_room(const long long *values, int count)
{
    if (!is_counting(COUNTERS))
        return ppl_fail(PAPI_EINVAL, NO_COUNTERS);
    int needed = PAPI_num_events(hidden.set.handle);
    if (!values || count < needed)
        return ppl_fail(PAPI_EINVAL, "%d events were started; pass an array with room for all",
                        needed);
    return PAPI_OK;
}

int PAPI_num_counters(void)
{
    int result = ppl_library_auto_init();
    return result == PAPI_OK ? PAPI_num_hwctrs() : result;
}

int PAPI_start_counters(int *codes, int count)
{
    if (!codes || count <= 0)
        return ppl_fail(PAPI_EINVAL, "no events were given; pass an array of at least one code");
    int result = ppl_library_auto_init();
    return result == PAPI_OK ? start_set(COUNTERS, codes, count) : result;
}

/* Unlike a read and then a reset, an accumulation loses nothing in between. */
static int take_counts(long long *values, int count, bool from_zero)
{
    int result = ppl_library_auto_init();
    if (result == PAPI_OK)
        result = check_room(values, count);
    if (result != PAPI_OK)
        return result;
    if (from_zero)
        memset(values, 0, (size_t)PAPI_num_events(hidden.set.handle) * sizeof *values);
    return PAPI_accum(hidden.set.handle, values);
}

int PAPI_read_counters(long long *values, int count)
{
    return take_counts(values, count, true);
}

int PAPI_accum_counters(long long *values, int count)
{
    return take_counts(values, count, false);
}

int PAPI_stop_counters(long long *values, int count)
{
    int result = ppl_library_auto_init();
    if (result != PAPI_OK)
        return result;
    /* In PAPI 5 this was also how PAPI_ipc() and PAPI_epc() were ended. */
    if (!ppl_hidden_set_exists(&hidden.set))
        return PPL_TRIAL(PAPI_rate_stop()) == PAPI_OK ? PAPI_OK
                                                      : ppl_fail(PAPI_ENOTRUN, NO_COUNTERS);
    if (hidden.use != COUNTERS)
        values = NULL;
    else if (check_room(values, count) != PAPI_OK)
        return PAPI_EINVAL;
    result = PAPI_stop(hidden.set.handle, values);
    ppl_hidden_set_discard(&hidden.set);
    return result;
}

static float seconds(long long nanoseconds)
{
    return (float)((double)nanoseconds / 1e9);
}

static int measure_rate(enum use use, float *real_time, float *cpu_time, long long *count,
                        float *rate)
{
    if (!real_time || !cpu_time || !count || !rate)
        return ppl_fail(PAPI_EINVAL, "an output is NULL; pass the address of all four");
    int result = ppl_library_auto_init();
    if (result != PAPI_OK)
        return result;

    bool is_first = !is_counting(use);
    long long total = 0;
    result = is_first ? start_set(use, &(int){use == FLOPS ? PAPI_FP_OPS : PAPI_FP_INS}, 1)
                      : PAPI_read(hidden.set.handle, &total);
    if (result != PAPI_OK)
        return result;
    long long real_ns = PAPI_get_real_nsec(), cpu_ns = PAPI_get_virt_nsec();
    if (is_first) {
        hidden.first_real_ns = real_ns;
        hidden.first_cpu_ns = hidden.last_cpu_ns = cpu_ns;
    }

    double microseconds = (double)(cpu_ns - hidden.last_cpu_ns) / 1e3;
    *rate = microseconds > 0 ? (float)((double)(total - hidden.last_count) / microseconds) : 0;
    *real_time = seconds(real_ns - hidden.first_real_ns);
    *cpu_time = seconds(cpu_ns - hidden.first_cpu_ns);
    *count = hidden.last_count = total;
    hidden.last_cpu_ns = cpu_ns;
    return PAPI_OK;
}

int PAPI_flops(float *real_time, float *cpu_time, long long *count, float *rate)
{
    return measure_rate(FLOPS, real_time, cpu_time, count, rate);
}

int PAPI_flips(float *real_time, float *cpu_time, long long *count, float *rate)
{
    return measure_rate(FLIPS, real_time, cpu_time, count, rate);
}
