/* Events, one at a time, against the known answers of workloads. */
#include "checks.h"
#include "loop.h"
#include "subject.h"
#include "tap.h"

/* An interrupt or a neighbour can spoil one trial; a wrong event spoils them all. */
enum { TRIALS = 3, PASSES = 200000, FIFTY_MS = 50000000, FASTEST_GHZ = 10 };

struct job {
    const char *unit;
    workload *work;
    uint64_t amount;
    double below, above; /* see bounds_around() */
    bool needs_pmu;
};

static const struct job loop = {"loop passes", work_loop, PASSES, 0.01, 0.01, true},
                        pages = {"new pages", work_touch_pages, 400, 0.01, 0.01, false},
                        naps = {"sleeps", work_naps, 20, 0.1, 0.1, false},
                        spin = {"ns of spinning", work_spin, FIFTY_MS, 0.05, 0.05, false},
                        calls = {"system calls", work_system_calls, 1000, 0.01, 0.01, false},
                        /* Twice Blue Gene/Q's L2, which may hold some lines, and serves others. */
    lines = {"new cache lines", work_touch_lines, 1 << 19, 0.5, 3, true};

static const struct answer {
    const char *event;
    const struct job *job;
    unsigned each;       /* the count for one unit of work */
    bool of_one_machine; /* so that its absence elsewhere is not worth a line */
} answers[] = {
    {"PAPI_TOT_INS", &loop, LOOP_INSTRUCTIONS, false},
    {"perf::INSTRUCTIONS", &loop, LOOP_INSTRUCTIONS, true},
    {"power9::PM_INST_CMPL", &loop, LOOP_INSTRUCTIONS, true},
    {"power9::PM_RUN_INST_CMPL", &loop, LOOP_INSTRUCTIONS, true},
    {"PEVT_XU_PPC_COMMIT", &loop, LOOP_INSTRUCTIONS, true},
    {"PAPI_BR_INS", &loop, LOOP_BRANCHES, false},
    {"PAPI_BR_CN", &loop, LOOP_CONDITIONAL, false},
    {"PAPI_BR_UCN", &loop, LOOP_JUMPS, false},
    {"PAPI_BR_TKN", &loop, LOOP_TAKEN, false},
    {"PAPI_BR_NTK", &loop, LOOP_NOT_TAKEN, false},
    {"PAPI_LD_INS", &loop, LOOP_LOADS, false},
    {"PAPI_SR_INS", &loop, LOOP_STORES, false},
    {"PAPI_LST_INS", &loop, LOOP_LOADS + LOOP_STORES, false},
    {"PAPI_FP_INS", &loop, LOOP_FLOPS, false},
    {"PAPI_FP_OPS", &loop, LOOP_FLOPS, false},
    {"PAPI_DP_OPS", &loop, LOOP_FLOPS, false},
    {"PAPI_FAD_INS", &loop, LOOP_FP_ADDS, false},
    {"PAPI_FML_INS", &loop, LOOP_FP_MULTIPLIES, false},
    {"perf::PAGE-FAULTS", &pages, 1, false},
    {"perf::TASK-CLOCK", &spin, 1, false},
    {"rusage:::minor_faults", &pages, 1, false},
    {"rusage:::voluntary_switches", &naps, 1, false},
    {"rusage:::cpu_time", &spin, 1, false},
    {"L2Unit:::PEVT_L2_FETCH_LINE", &lines, 1, true},
    {"CNKUnit:::PEVT_CNKHWT_SYSCALL", &calls, 1, true},
};

/** The count of the work alone: a start and a stop cost the same around twice as much of it. */
static bool net_count(int set, const struct job *job, double *net)
{
    long long once, twice;
    if (!subject_count(set, job->work, job->amount, &once) ||
        !subject_count(set, job->work, 2 * job->amount, &twice))
        return false;
    *net = (double)(twice - once);
    return true;
}

/** @return whether the event was counted, rightly or not. */
static bool check_answer(int *set, const struct answer *answer)
{
    const struct job *job = answer->job;
    int code;
    if (answer->of_one_machine && PAPI_event_name_to_code(answer->event, &code) != PAPI_OK)
        return false;
    if (!tap_check("%s over %llu %s", answer->event, (unsigned long long)job->amount, job->unit) ||
        !subject_open(set, answer->event, job->work))
        return false;
    struct bounds bounds =
        bounds_around((double)job->amount * answer->each, job->below, job->above);
    double net = -1;
    for (int trial = 0; trial < TRIALS && !within(net, bounds); trial++)
        if (!net_count(*set, job, &net))
            return false;
    tap_range(net, bounds.least, bounds.most, "");
    return true;
}

/* Each multiplication waits for the one before, and no clock is faster than FASTEST_GHZ. */
static bool check_cycles(int *set)
{
    long long cycles;
    if (!tap_check("PAPI_TOT_CYC over %d loop passes", PASSES) ||
        !subject_open(set, "PAPI_TOT_CYC", work_loop))
        return false;
    uint64_t start = work_now();
    if (!subject_count(*set, work_loop, PASSES, &cycles))
        return false;
    tap_range((double)cycles, (double)PASSES * LOOP_FP_MULTIPLIES,
              (double)(work_now() - start) * FASTEST_GHZ, "");
    return true;
}

static void skip_units_without_workload(void)
{
    static const char *const units[] = {"bgpm/IOUnit", "bgpm/NWUnit"};
    for (size_t i = 0; i < CLI_COUNT_OF(units); i++)
        if (PAPI_get_component_index(units[i]) >= 0 && tap_check("%s", units[i]))
            tap_skip("a known answer would need messages to another node");
}

unsigned check_counts(void)
{
    int set = PAPI_NULL;
    unsigned with_pmu = check_cycles(&set);
    subject_close(&set);
    for (size_t i = 0; i < CLI_COUNT_OF(answers); i++) {
        with_pmu += check_answer(&set, &answers[i]) && answers[i].job->needs_pmu;
        subject_close(&set);
    }
    skip_units_without_workload();
    return with_pmu;
}

/* The library's interval holds the sleep, and lies inside one of the system's clock. */
void check_real_time(void)
{
    if (!tap_check("PAPI_get_real_nsec over a sleep") || !keeps_time())
        return;
    uint64_t outer = work_now();
    long long inner = PAPI_get_real_nsec();
    work_sleep(FIFTY_MS);
    inner = PAPI_get_real_nsec() - inner;
    outer = work_now() - outer;
    tap_range((double)inner, bounds_around(FIFTY_MS, 0.01, 0).least,
              bounds_around((double)outer, 0, 0.01).most, " ns");
}
