/* Rates since the previous call, with no event set for the program to manage. */
#include "api/entry.h"

#include "api/calls.h"
#include "core/library.h"
#include "core/sets/counting.h"
#include "core/sets/lifetime.h"
#include "core/sets/members.h"
#include "hal/clock.h"

enum { EVENT, CORE_CYCLES, REFERENCE_CYCLES, ROLES };

struct request {
    enum call { FLOPS, FLIPS, IPC, EPC } call;
    int events[ROLES]; /* 0 for none */
};

struct interval {
    bool is_first;
    uint64_t real_ns, cpu_ns;
    long long counts[ROLES];
};

static PPL_THREAD_LOCAL struct {
    struct ppl_hidden_set set;
    int position[ROLES]; /* in the set, or -1 */
    struct request request;
    uint64_t real_ns, cpu_ns;
} meter;

static int add_events(const int *events)
{
    int added = 0;
    for (size_t role = 0; role < ROLES; role++) {
        size_t same = 0;
        while (events[same] != events[role])
            same++;
        meter.position[role] = same < role ? meter.position[same] : -1;
        if (same < role || events[role] == 0)
            continue;

        bool is_optional = role == REFERENCE_CYCLES;
        int result = is_optional ? PPL_TRIAL(ppl_set_add(meter.set.handle, events[role]))
                                 : ppl_set_add(meter.set.handle, events[role]);
        if (result == PAPI_OK)
            meter.position[role] = added++;
        else if (!is_optional)
            return result;
    }
    return PAPI_OK;
}

static int begin(const struct request *request)
{
    int result = ppl_hidden_set_renew(&meter.set);
    if (result == PAPI_OK)
        result = add_events(request->events);
    if (result == PAPI_OK)
        result = ppl_set_start(meter.set.handle);
    if (result != PAPI_OK)
        ppl_hidden_set_discard(&meter.set);
    meter.request = *request;
    meter.real_ns = ppl_hal_steady_ns();
    meter.cpu_ns = ppl_hal_cpu_ns(0);
    return result;
}

/* What happened since the last such request. A new request starts counting and gives zeros. */
static int take_interval(const struct request *request, struct interval *interval)
{
    *interval =
        (struct interval){.is_first = !ppl_hidden_set_exists(&meter.set) ||
                                      memcmp(&meter.request, request, sizeof *request) != 0};
    if (interval->is_first)
        return begin(request);

    long long values[ROLES] = {0};
    int result = ppl_set_accumulate(meter.set.handle, values);
    if (result != PAPI_OK)
        return result;
    interval->real_ns = ppl_hal_steady_ns() - meter.real_ns;
    interval->cpu_ns = ppl_hal_cpu_ns(0) - meter.cpu_ns;
    meter.real_ns += interval->real_ns;
    meter.cpu_ns += interval->cpu_ns;
    for (size_t role = 0; role < ROLES; role++)
        interval->counts[role] = meter.position[role] < 0 ? 0 : values[meter.position[role]];
    return PAPI_OK;
}

static int measure(struct request request, struct ppl_rate_outputs out)
{
    if (!out.real_time || !out.cpu_time || !out.count || !out.rate ||
        (request.call == EPC && (!out.core || !out.reference)))
        return ppl_fail(PAPI_EINVAL, "an argument is NULL; pass an address for each result");
    struct interval interval;
    int result = ppl_library_auto_init();
    if (result == PAPI_OK)
        result = take_interval(&request, &interval);
    /* The thread's regions may hold the counters. Their next begin takes them back. */
    if (result == PAPI_ECNFLCT && PPL_TRIAL(PAPI_hl_stop()) == PAPI_OK)
        result = take_interval(&request, &interval);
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

static int measure_floating_point(enum call call, int code, struct ppl_rate_outputs out)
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
            return measure((struct request){call, {code}}, out);
    return ppl_fail(PAPI_ENOEVNT, "this call does not take event %#x; pass %s", (unsigned)code,
                    choices[call].names);
}

int PAPI_flops_rate(int code, float *real_time, float *cpu_time, long long *count, float *rate)
{
    struct ppl_rate_outputs out = {real_time, cpu_time, count, rate, NULL, NULL};
    return PPL_CALL(measure_floating_point(FLOPS, code, out), "code %#x", (unsigned)code);
}

int PAPI_flips_rate(int code, float *real_time, float *cpu_time, long long *count, float *rate)
{
    struct ppl_rate_outputs out = {real_time, cpu_time, count, rate, NULL, NULL};
    return PPL_CALL(measure_floating_point(FLIPS, code, out), "code %#x", (unsigned)code);
}

int ppl_api_ipc(struct ppl_rate_outputs out)
{
    return measure((struct request){IPC, {PAPI_TOT_INS, PAPI_TOT_CYC}}, out);
}

int ppl_api_epc(int code, struct ppl_rate_outputs out)
{
    struct request request = {EPC, {code ? code : PAPI_TOT_INS, PAPI_TOT_CYC, PAPI_REF_CYC}};
    return measure(request, out);
}

static int stop(void)
{
    if (ppl_hidden_set_discard(&meter.set))
        return PAPI_OK;
    return ppl_fail(PAPI_ENOEVNT, "this thread is measuring no rate, so there is none to stop");
}

int PAPI_rate_stop(void)
{
    return PPL_QUESTION(stop(), "");
}
