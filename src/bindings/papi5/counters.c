/* PAPI 5's counter calls, over one hidden event set for each thread. */
#include "bindings/papi5/counters.h"

#include "common/error.h"
#include "core/library.h"
#include "core/sets/lifetime.h"

#include <papi.h>

#define NO_COUNTERS "this thread has no counters; call PAPI_start_counters()"

enum use { COUNTERS, FLOPS, FLIPS, IPC, EPC };

/* The counts behind a rate. */
enum { EVENT, CORE_CYCLES, REFERENCE_CYCLES, ROLES };

static PPL_THREAD_LOCAL struct {
    struct ppl_hidden_set set;
    enum use use;
    long long first_real_ns, first_cpu_ns; /* of a rate measurement */
    long long last_cpu_ns, last_count, last_cycles;
    unsigned char position[ROLES]; /* in the set; ROLES for an event that is not counted */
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
    /* Old source that was compiled again ends this release's PAPI_ipc() in this way. */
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

/* PAPI_epc() may be given either kind of cycles as its event, and does without the second. */
static int start_rate(enum use use, int code)
{
    const int wanted[ROLES] = {
        code, use >= IPC ? PAPI_TOT_CYC : 0,
        use == EPC && PAPI_query_event(PAPI_REF_CYC) == PAPI_OK ? PAPI_REF_CYC : 0};
    int codes[ROLES], count = 0;
    unsigned char position[ROLES];
    for (size_t role = 0; role < ROLES; role++) {
        bool is_new = wanted[role] && (role == EVENT || wanted[role] != code);
        position[role] = is_new ? (unsigned char)count : wanted[role] ? EVENT : ROLES;
        if (is_new)
            codes[count++] = wanted[role];
    }
    int result = start_set(use, codes, count);
    if (result == PAPI_OK)
        memcpy(hidden.position, position, sizeof position);
    return result;
}

static int measure_rate(enum use use, int code, struct ppl_rate_outputs out)
{
    if (!out.real_time || !out.cpu_time || !out.count || !out.rate ||
        (use == EPC && (!out.core || !out.reference)))
        return ppl_fail(PAPI_EINVAL, "an output is NULL; pass an address for each result");
    int result = ppl_library_auto_init();
    if (result != PAPI_OK)
        return result;

    bool is_first = !is_counting(use);
    long long totals[ROLES + 1] = {0};
    result = is_first ? start_rate(use, code) : PAPI_read(hidden.set.handle, totals);
    if (result != PAPI_OK)
        return result;
    long long real_ns = PAPI_get_real_nsec(), cpu_ns = PAPI_get_virt_nsec();
    if (is_first) {
        hidden.first_real_ns = real_ns;
        hidden.first_cpu_ns = hidden.last_cpu_ns = cpu_ns;
        hidden.last_cycles = 0;
    }

    long long cycles = totals[hidden.position[CORE_CYCLES]];
    double per = use >= IPC ? (double)(cycles - hidden.last_cycles)
                            : (double)(cpu_ns - hidden.last_cpu_ns) / 1e3;
    *out.rate = per > 0 ? (float)((double)(totals[EVENT] - hidden.last_count) / per) : 0;
    *out.real_time = seconds(real_ns - hidden.first_real_ns);
    *out.cpu_time = seconds(cpu_ns - hidden.first_cpu_ns);
    *out.count = hidden.last_count = totals[EVENT];
    if (use == EPC) {
        *out.core = cycles;
        *out.reference = totals[hidden.position[REFERENCE_CYCLES]];
    }
    hidden.last_cpu_ns = cpu_ns;
    hidden.last_cycles = cycles;
    return PAPI_OK;
}

int PAPI_flops(float *real_time, float *cpu_time, long long *count, float *rate)
{
    struct ppl_rate_outputs out = {real_time, cpu_time, count, rate, NULL, NULL};
    return measure_rate(FLOPS, PAPI_FP_OPS, out);
}

int PAPI_flips(float *real_time, float *cpu_time, long long *count, float *rate)
{
    struct ppl_rate_outputs out = {real_time, cpu_time, count, rate, NULL, NULL};
    return measure_rate(FLIPS, PAPI_FP_INS, out);
}

int ppl_papi5_ipc(struct ppl_rate_outputs out)
{
    return measure_rate(IPC, PAPI_TOT_INS, out);
}

int ppl_papi5_epc(int code, struct ppl_rate_outputs out)
{
    return measure_rate(EPC, code ? code : PAPI_TOT_INS, out);
}
