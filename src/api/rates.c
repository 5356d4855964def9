/* Rates since the previous call, with no event set for the program to manage. */
#include "api/entry.h"

#include "core/library.h"
#include "core/sets/rate.h"

enum call { FLOPS, FLIPS, IPC, EPC };
enum { EVENT, CORE_CYCLES, REFERENCE_CYCLES };

struct outputs {
    float *real_time, *cpu_time;
    long long *count;
    float *rate;
    long long *core, *reference;
};

static int measure_or_make_room(const struct ppl_rate_request *request,
                                struct ppl_rate_interval *interval)
{
    int result = ppl_library_auto_init();
    if (result == PAPI_OK)
        result = ppl_rate_measure(request, interval);
    if (result != PAPI_ECNFLCT)
        return result;
    /* The thread's regions may hold the counters. Their next begin takes them back. */
    ppl_trial_begin();
    bool made_room = PAPI_hl_stop() == PAPI_OK;
    ppl_trial_end();
    return made_room ? ppl_rate_measure(request, interval) : result;
}

static int measure(struct ppl_rate_request request, struct outputs out)
{
    if (!out.real_time || !out.cpu_time || !out.count || !out.rate ||
        (request.call == EPC && (!out.core || !out.reference)))
        return ppl_fail(PAPI_EINVAL, "an argument is NULL; pass an address for each result");
    struct ppl_rate_interval interval;
    int result = measure_or_make_room(&request, &interval);
    if (result != PAPI_OK)
        return result;

    *out.real_time = (float)((double)interval.real_ns / 1e9);
    *out.cpu_time = (float)((double)interval.cpu_ns / 1e9);
    *out.count = interval.counts[EVENT];
    if (request.call == EPC) {
        *out.core = interval.counts[CORE_CYCLES];
        *out.reference = interval.counts[REFERENCE_CYCLES];
    }
    bool is_per_cycle = request.events[CORE_CYCLES] != 0;
    double per =
        is_per_cycle ? (double)interval.counts[CORE_CYCLES] : (double)interval.cpu_ns / 1e3;
    if (per > 0)
        *out.rate = (float)((double)*out.count / per);
    else if (interval.is_first || !is_per_cycle)
        *out.rate = 0;
    return PAPI_OK;
}

static int measure_floating_point(enum call call, int code, struct outputs out)
{
    static const struct choice {
        int codes[3];
        const char *names;
    } choices[] = {
        [FLOPS] = {{PAPI_FP_OPS, PAPI_SP_OPS, PAPI_DP_OPS},
                   "PAPI_FP_OPS, PAPI_SP_OPS or PAPI_DP_OPS"},
        [FLIPS] = {{PAPI_FP_INS, PAPI_VEC_SP, PAPI_VEC_DP},
                   "PAPI_FP_INS, PAPI_VEC_SP or PAPI_VEC_DP"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(choices[call].codes); i++)
        if (choices[call].codes[i] == code)
            return measure((struct ppl_rate_request){(int)call, {code}}, out);
    return ppl_fail(PAPI_ENOEVNT, "this call does not take event %#x; pass %s", (unsigned)code,
                    choices[call].names);
}

int PAPI_flops_rate(int code, float *real_time, float *cpu_time, long long *count, float *rate)
{
    struct outputs out = {real_time, cpu_time, count, rate, NULL, NULL};
    return PPL_CALL(measure_floating_point(FLOPS, code, out), "code %#x", (unsigned)code);
}

int PAPI_flips_rate(int code, float *real_time, float *cpu_time, long long *count, float *rate)
{
    struct outputs out = {real_time, cpu_time, count, rate, NULL, NULL};
    return PPL_CALL(measure_floating_point(FLIPS, code, out), "code %#x", (unsigned)code);
}

int PAPI_ipc(float *real_time, float *cpu_time, long long *count, float *rate)
{
    struct ppl_rate_request request = {IPC, {PAPI_TOT_INS, PAPI_TOT_CYC}};
    struct outputs out = {real_time, cpu_time, count, rate, NULL, NULL};
    return PPL_CALL(measure(request, out), "");
}

int PAPI_epc(int code, float *real_time, float *cpu_time, long long *reference, long long *core,
             long long *count, float *rate)
{
    struct ppl_rate_request request = {EPC,
                                       {code ? code : PAPI_TOT_INS, PAPI_TOT_CYC, PAPI_REF_CYC}};
    struct outputs out = {real_time, cpu_time, count, rate, core, reference};
    return PPL_CALL(measure(request, out), "code %#x", (unsigned)code);
}

int PAPI_rate_stop(void)
{
    return PPL_QUESTION(ppl_rate_stop(), "");
}
