/* What a set can do beyond counting from a start to a stop. */
#include "checks.h"
#include "loop.h"
#include "subject.h"
#include "tap.h"

#include <stdio.h>

enum { LEAST_EVENTS = 10, MOST_EVENTS = 16, MULTIPLEX_NS = 500000000 };

/** An event, and a step of work that is large beside the library's own instructions and faults. */
static const struct probe {
    const char *event;
    workload *work;
    uint64_t step;
    unsigned each;
} instructions = {"PAPI_TOT_INS", work_loop, 1000000, LOOP_INSTRUCTIONS},
  faults = {"perf::PAGE-FAULTS", work_touch_pages, 1000, 1};

static struct bounds after_steps(const struct probe *probe, unsigned steps)
{
    return bounds_around((double)(steps * probe->step * probe->each), 0.01, 0.02);
}

static bool step(const struct probe *probe)
{
    probe->work(probe->step);
    return true;
}

static void report_steps(const struct probe *probe, const long long values[2], unsigned first,
                         unsigned second)
{
    long long one = (long long)probe->step * probe->each;
    tap_result(within((double)values[0], after_steps(probe, first)) &&
                   within((double)values[1], after_steps(probe, second)),
               "%lld and %lld, expected %lld and %lld", values[0], values[1], first * one,
               second * one);
}

/* The reset drops one step. The accumulation takes two, and leaves the stop only the last. */
static void check_reset_and_accumulate(int sets[2], const struct probe *probe)
{
    long long values[2] = {0};
    if (tap_check("PAPI_reset and PAPI_accum of %s", probe->event) &&
        subject_open(sets, probe->event, probe->work) && succeeded(PAPI_start(*sets)) &&
        step(probe) && succeeded(PAPI_reset(*sets)) && step(probe) && step(probe) &&
        succeeded(PAPI_accum(*sets, &values[0])) && step(probe) &&
        succeeded(PAPI_stop(*sets, &values[1])))
        report_steps(probe, values, 2, 1);
}

static void check_nested_sets(int sets[2], const struct probe *probe)
{
    long long values[2];
    if (tap_check("nested sets of %s", probe->event) &&
        subject_open(&sets[0], probe->event, probe->work) &&
        subject_open(&sets[1], probe->event, probe->work) && succeeded(PAPI_start(sets[0])) &&
        step(probe) && granted(PAPI_start(sets[1])) && step(probe) &&
        succeeded(PAPI_stop(sets[1], &values[1])) && step(probe) &&
        succeeded(PAPI_stop(sets[0], &values[0])))
        report_steps(probe, values, 3, 1);
}

static volatile int overflow_calls;

static void count_call(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
    overflow_calls++;
}

/* The work ends half way between two thresholds, which leaves room for the handler's own events. */
static void check_overflow(int sets[2], const struct probe *probe)
{
    enum { CALLS = 10 };
    /* An emulator may interrupt only at the next tick, after up to 4 million instructions. */
    uint64_t between_calls = probe->step / 10 * (probe == &instructions ? 4 : 1);
    int code, threshold = (int)(between_calls * probe->each);
    long long value;
    overflow_calls = 0;
    if (tap_check("overflow of %s at every %d", probe->event, threshold) &&
        subject_open(sets, probe->event, probe->work) &&
        succeeded(PAPI_event_name_to_code(probe->event, &code)) &&
        granted(PAPI_overflow(*sets, code, threshold, 0, count_call)) &&
        subject_count(*sets, probe->work, CALLS * between_calls + between_calls / 2, &value))
        tap_range(overflow_calls, CALLS, CALLS, " calls");
}

/** Opens a multiplexed set of the instructions, and as much company as the machine has. */
static bool open_crowded(int *set)
{
    static const char *const company[] = {
        "PAPI_TOT_CYC", "PAPI_BR_INS", "PAPI_BR_MSP",  "PAPI_BR_TKN",  "PAPI_LD_INS",
        "PAPI_SR_INS",  "PAPI_FP_INS", "PAPI_FMA_INS", "PAPI_L1_DCM",  "PAPI_L1_ICM",
        "PAPI_L2_LDM",  "PAPI_TLB_DM", "PAPI_TLB_IM",  "PAPI_TOT_IIS", "PAPI_RES_STL"};
    _Static_assert(CLI_COUNT_OF(company) < MOST_EVENTS, "the values would not fit");
    if (!succeeded(PAPI_multiplex_init()) || !succeeded(PAPI_create_eventset(set)) ||
        !succeeded(PAPI_assign_eventset_component(*set, 0)) || !granted(PAPI_set_multiplex(*set)) ||
        !succeeded(subject_add(set, instructions.event)))
        return false;
    for (size_t i = 0; i < CLI_COUNT_OF(company); i++)
        subject_add(set, company[i]);
    /* Where presets are few, each further spelling of one event takes a counter too. */
    for (int count = PAPI_num_events(*set); count < LEAST_EVENTS; count++) {
        char name[PAPI_MIN_STR_LEN];
        snprintf(name, sizeof name, "perf::INSTRUCTIONS:period=%d", count);
        subject_add(set, name);
    }
    return true;
}

/** Counts passes, doubling them until they last for many turns of a multiplexed set. */
static bool count_long_run(int set, uint64_t *passes, long long *count)
{
    for (*passes = instructions.step;; *passes *= 2) {
        uint64_t start = work_now();
        if (!subject_count(set, work_loop, *passes, count))
            return false;
        if (work_now() - start >= MULTIPLEX_NS)
            return true;
    }
}

static void check_multiplexing(int sets[2], const struct probe *probe)
{
    long long plain, values[MOST_EVENTS];
    papillon_quality_t qualities[MOST_EVENTS];
    uint64_t passes;
    if (!tap_check("multiplexed against plain %s", probe->event) ||
        !subject_open(&sets[0], probe->event, probe->work) ||
        !count_long_run(sets[0], &passes, &plain))
        return;
    subject_close(&sets[0]);
    if (!open_crowded(&sets[1]) || !subject_count(sets[1], probe->work, passes, values) ||
        !succeeded(papillon_get_quality(sets[1], qualities)))
        return;
    if (qualities[0].status == PAPILLON_EXACT)
        tap_skip("all events fitted at once, so nothing was scaled");
    else
        tap_result(plain > 0 && within((double)values[0],
                                       (struct bounds){0.9 * (double)plain, 1.1 * (double)plain}),
                   "%lld from %.0f %% of the time, expected %lld within 10 %%", values[0],
                   100 * qualities[0].share, plain);
}

void check_sets(void)
{
    static const struct {
        void (*check)(int sets[2], const struct probe *probe);
        const struct probe *probe;
    } checks[] = {
        {check_reset_and_accumulate, &instructions},
        {check_reset_and_accumulate, &faults},
        {check_nested_sets, &instructions},
        {check_nested_sets, &faults},
        {check_overflow, &instructions},
        {check_overflow, &faults},
        {check_multiplexing, &instructions},
    };
    for (size_t i = 0; i < CLI_COUNT_OF(checks); i++) {
        int sets[2] = {PAPI_NULL, PAPI_NULL};
        checks[i].check(sets, checks[i].probe);
        subject_close(&sets[0]);
        subject_close(&sets[1]);
    }
}
