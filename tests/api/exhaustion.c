/* Running out of memory, descriptors or timers, at every point of every change to a set. */
#include "support/scripted.h"

#include <errno.h>

static int set, overflows;

static void count_overflow(int handle, void *address, long long vector, void *context)
{
    overflows++;
}

#define STEP(name, call)  \
    static int name(void) \
    {                     \
        return call;      \
    }
STEP(init, PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT ? PAPI_OK : PAPI_ENOMEM)
STEP(create, PAPI_create_eventset(&set))
STEP(add_loads, PAPI_add_event(set, PAPI_LD_INS))
STEP(add_faults, PAPI_add_named_event(set, "rusage:::minor_faults"))
STEP(add_stores, PAPI_add_named_event(set, "sim::STORES"))
STEP(add_derived, PAPI_add_event(set, PAPI_BR_PRC))
STEP(widen_domain, PAPI_set_opt(PAPI_DOMAIN, &(PAPI_option_t){.domain = {0, set, PAPI_DOM_ALL}}))
STEP(arm, PAPI_overflow(set, PAPI_LD_INS, 100, 0, count_overflow))
STEP(rotate,
     PAPI_set_opt(PAPI_MULTIPLEX, &(PAPI_option_t){.multiplex = {set, 0, PAPI_MULTIPLEX_FORCE_SW}}))
STEP(remove_stores, PAPI_remove_named_event(set, "sim::STORES"))
STEP(start, PAPI_start(set))

static int (*const steps[])(void) = {init,       create,        add_loads,    add_faults,
                                     add_stores, add_derived,   widen_domain, arm,
                                     rotate,     remove_stores, start};

struct snapshot {
    int state, count, codes[4], domain;
};

static struct snapshot snapshot(void)
{
    struct snapshot seen = {.count = 4};
    PAPI_option_t option = {.domain.eventset = set};
    PAPI_state(set, &seen.state);
    PAPI_list_events(set, seen.codes, &seen.count);
    PAPI_get_opt(PAPI_DOMAIN, &option);
    seen.domain = option.domain.domain;
    return seen;
}

/* @return whether the step made that many calls. */
static int run_with_failure(size_t failing, papillon_sim_call_t call, unsigned nth, int errnum)
{
    int failures = 0;
    set = PAPI_NULL;
    for (size_t i = 0; i < LENGTH(steps); i++) {
        struct snapshot before = snapshot();
        if (i == failing)
            papillon_sim_fail_from(call, nth, errnum);
        int result = steps[i]();
        failures += (int)papillon_sim_clear_faults();
        if (result == PAPI_OK)
            continue;
        assert_true(i == failing && failures > 0);
        assert_true(result == PAPI_ENOMEM || result == PAPI_ECOUNT || result == PAPI_ESYS);
        struct snapshot after = snapshot();
        assert_memory_equal(&before, &after, sizeof before);
        assert_ok(steps[i]());
    }
    overflows = 0;
    run(DO(LOADS) = 300, DO(MINOR_FAULTS) = 4, DO(BRANCHES_TAKEN) = 9, DO(WRONG_DIRECTIONS) = 2,
        DO(NANOSECONDS) = 30 * MILLISECOND, .in_kernel = 1);
    assert_reads(set, 300, 4, 7);
    assert_int_equal(overflows, 3);
    shut_down(NULL);
    return failures;
}

static void a_failed_change_leaves_the_set_as_it_was_and_works_later(void **state)
{
    static const int shortages[][2] = {
        {PAPILLON_SIM_ALLOCATE, ENOMEM},   {PAPILLON_SIM_PERF_OPEN, EMFILE},
        {PAPILLON_SIM_PERF_OPEN, ENOMEM},  {PAPILLON_SIM_PERF_MAP, ENOMEM},
        {PAPILLON_SIM_TIMER_OPEN, EAGAIN}, {PAPILLON_SIM_TIMER_OPEN, ENOMEM},
        {PAPILLON_SIM_TIMER_SET, EINVAL},  {PAPILLON_SIM_SIGNAL_CLAIM, EINVAL},
    };
    PAPI_shutdown();
    for (size_t i = 0; i < LENGTH(shortages); i++) {
        unsigned points = 0;
        for (size_t step = 0; step < LENGTH(steps); step++)
            for (unsigned nth = 1; run_with_failure(step, shortages[i][0], nth, shortages[i][1]);
                 nth++)
                points++;
        assert_true(points > 0);
    }
}

static void a_lack_of_memory_is_never_taken_for_a_missing_event(void **state)
{
    static PAPI_event_info_t info;
    for (unsigned nth = 1; nth < 12; nth++) {
        int code = PAPI_L1_DCM;
        papillon_sim_fail_from(PAPILLON_SIM_ALLOCATE, nth, 0);
        int result = PAPI_get_event_info(PAPI_BR_PRC, &info);
        assert_true(result == PAPI_ENOMEM || (result == PAPI_OK && info.count == 2));
        result = PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL);
        assert_true(result == PAPI_ENOMEM || (result == PAPI_OK && code == PAPI_L1_ICM));
        assert_null(PAPI_get_component_info(0));
        shut_down(NULL);
        init_library();
    }
}

static void a_lack_of_descriptors_is_not_remembered(void **state)
{
    static PAPI_event_info_t info;
    assert_int_equal(PAPI_num_hwctrs(), 6);
    papillon_sim_fail_from(PAPILLON_SIM_PERF_OPEN, 1, EMFILE);
    assert_refused(PAPI_get_event_info(PAPI_LD_INS, &info), PAPI_ECOUNT, "ulimit -n");
    assert_non_null(PAPI_get_component_info(0));
    papillon_sim_clear_faults();
    assert_true(PAPI_get_component_info(0)->num_preset_events > 80);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(a_failed_change_leaves_the_set_as_it_was_and_works_later),
        scripted_test(a_lack_of_memory_is_never_taken_for_a_missing_event),
        scripted_test(a_lack_of_descriptors_is_not_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
