/* Each cause of failure has its own message, and leaves the set usable. */
#include "simulated.h"

#include <errno.h>
#include <stdbool.h>

#define FIVE_COUNTERS "LOADS", "STORES", "INTEGER", "BARRIERS", "ATOMICS"

static void assert_first_counts_loads(int set)
{
    long long values[8];
    assert_ok(PAPI_start(set));
    papillon_sim_do(PAPILLON_SIM_LOADS, 12);
    assert_ok(PAPI_stop(set, values));
    assert_int_equal(values[0], 12);
}

static void ignore(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

static void a_machine_without_counters_offers_tracing(void **state)
{
    (void)state;
    papillon_sim_set_pmu(0);
    int set = bound_set();
    assert_refused(PAPI_add_event(set, PAPI_TOT_CYC), PAPI_ENOEVNT, "no hardware counters");
    assert_refused(PAPI_add_event(set, PAPI_CA_SNP), PAPI_ENOEVNT, "--sim linux --source traced");
    add_named(set, "task-clock");
    assert_int_equal(PAPI_get_component_info(0)->disabled, PAPI_OK);
    assert_int_equal(PAPI_num_cmp_hwctrs(0), 0);
}

static void a_missing_event_blames_the_cpu(void **state)
{
    (void)state;
    int set = set_named("LOADS");
    assert_refused(PAPI_add_named_event(set, "NODE-PREFETCHES"), PAPI_ENOEVNT, "this CPU does not");
    assert_refused(PAPI_add_event(set, PAPI_CA_SNP), PAPI_ENOEVNT, "this CPU (sim) has no event");
    assert_refused(PAPI_add_named_event(set, "STORES:cpu=99999"), PAPI_EINVAL, "CPU 99999");
    assert_first_counts_loads(set);
}

static void missing_permission_names_the_level_to_set(void **state)
{
    (void)state;
    papillon_sim_set_paranoid(2);
    int set = bound_set();
    assert_refused(PAPI_add_named_event(set, "cs:k=1"), PAPI_EPERM, "perf_event_paranoid=1");
    assert_int_equal(PAPI_get_component_info(0)->available_domains,
                     PAPI_DOM_USER | PAPI_DOM_SUPERVISOR);

    PAPI_option_t option = {.granularity = {.eventset = set, .granularity = PAPI_GRN_SYS}};
    assert_ok(PAPI_set_opt(PAPI_GRANUL, &option));
    assert_refused(PAPI_add_named_event(set, "faults"), PAPI_EPERM, "perf_event_paranoid=0");

    papillon_sim_set_paranoid(3);
    assert_refused(PAPI_add_named_event(bound_set(), "faults"), PAPI_EPERM,
                   "perf_event_paranoid=2");
}

static void a_container_is_told_from_the_paranoid_level(void **state)
{
    (void)state;
    papillon_sim_set_paranoid(2);
    int set = bound_set();
    papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, 1, EACCES);
    assert_refused(PAPI_add_named_event(set, "faults"), PAPI_EPERM, "may not observe that task");
    papillon_sim_fail_from(PAPILLON_SIM_PERF_OPEN, 1, EPERM);
    assert_refused(PAPI_add_named_event(set, "faults:k=1"), PAPI_EPERM, "container");
    assert_refused(PAPI_add_event(set, PAPI_CA_SNP), PAPI_ENOEVNT, "container");
    const PAPI_component_info_t *info = PAPI_get_component_info(0);
    assert_int_equal(info->disabled, PAPI_EPERM);
    assert_contains(info->disabled_reason, "rusage");
}

static void each_errno_has_its_code_and_remedy(void **state)
{
    static const struct {
        int errnum, code;
        const char *reason;
    } cases[] = {
        {EMFILE, PAPI_ECOUNT, "ulimit -n"},      {ENFILE, PAPI_ECOUNT, "fs.file-max"},
        {ENOMEM, PAPI_ENOMEM, "out of memory"},  {ESRCH, PAPI_ESYS, "does not exist"},
        {EBUSY, PAPI_ESYS, "another program"},   {ENOSYS, PAPI_ESYS, "no perf_event_open"},
        {E2BIG, PAPI_ESYS, "failed with errno"}, {ENODEV, PAPI_ENOSUPP, "this kernel does not"},
    };
    (void)state;
    int set = bound_set();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, 1, cases[i].errnum);
        assert_refused(PAPI_add_named_event(set, "faults"), cases[i].code, cases[i].reason);
    }
    /* What POWER's driver says of a generic event that it lacks. */
    papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, 1, EOPNOTSUPP);
    assert_refused(PAPI_add_named_event(set, "ref-cycles"), PAPI_ENOEVNT, "this CPU does not");
}

static void a_seventh_counter_is_a_conflict(void **state)
{
    (void)state;
    int set = set_named(FIVE_COUNTERS, "PREFETCHES");
    assert_refused(PAPI_add_named_event(set, "CYCLES"), PAPI_ECNFLCT, "PAPI_set_multiplex");
    assert_first_counts_loads(add_named(set, "faults"));
}

static void a_counter_that_the_watchdog_holds_is_refused_at_the_add(void **state)
{
    (void)state;
    papillon_sim_take_counters(1);
    int set = set_named(FIVE_COUNTERS);
    assert_refused(PAPI_add_named_event(set, "CYCLES"), PAPI_ECNFLCT, "NMI watchdog");
    assert_first_counts_loads(set);
}

static void counters_of_a_running_set_are_refused_at_the_start(void **state)
{
    (void)state;
    long long values[5];
    int running = set_named(FIVE_COUNTERS);
    assert_ok(PAPI_start(running));
    int second = set_named("LOADS", "STORES");
    papillon_sim_do(PAPILLON_SIM_LOADS, 3);
    assert_refused(PAPI_start(second), PAPI_ECNFLCT, "another event set");
    papillon_sim_do(PAPILLON_SIM_LOADS, 4);
    assert_ok(PAPI_stop(running, values));
    assert_int_equal(values[0], 7);
    assert_first_counts_loads(second);
}

static void an_older_set_does_not_push_out_a_running_one(void **state)
{
    (void)state;
    long long values[5];
    int too_large = set_named("LOADS", "faults", "STORES"),
        small = set_named("LOADS", "faults:cpu=0");
    int running = set_named(FIVE_COUNTERS);
    assert_ok(PAPI_start(running));
    assert_refused(PAPI_start(too_large), PAPI_ECNFLCT, "another event set");
    papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, 1, EMFILE);
    assert_refused(PAPI_start(small), PAPI_ECOUNT, "ulimit -n");
    assert_first_counts_loads(small);
    assert_ok(PAPI_stop(running, values));
    assert_int_equal(values[0], 12);
    assert_first_counts_loads(too_large);
}

static void time_on_a_core_without_the_pmu_is_an_error(void **state)
{
    (void)state;
    const papillon_sim_work_t work = {
        .count = {[PAPILLON_SIM_NANOSECONDS] = 1000000, [PAPILLON_SIM_LOADS] = 5}};
    long long values[2];
    papillon_sim_remove_pmu(1);
    papillon_sim_bind(0);
    int sets[] = {set_named("LOADS"), set_named("LOADS", "STORES")};
    for (size_t i = 0; i < LENGTH(sets); i++) {
        assert_ok(PAPI_start(sets[i]));
        for (unsigned turn = 0; turn <= 2; turn++) {
            papillon_sim_bind(turn % 2);
            papillon_sim_run(&work);
        }
        assert_refused(PAPI_read(sets[i], values), PAPI_ECNFLCT, "hybrid");
        assert_int_equal(PAPI_stop(sets[i], values), PAPI_ECNFLCT);
        assert_first_counts_loads(sets[i]);
    }
}

static void lost_counters_give_an_error_and_never_a_short_count(void **state)
{
    (void)state;
    long long values[3];
    int inherited = bound_set();
    assert_ok(set_inherit(inherited));
    int sets[] = {set_named("LOADS"), set_named("LOADS", "STORES"),
                  set_named("faults", "cs", "LOADS"), add_named(inherited, "faults", "LOADS")};
    for (size_t i = 0; i < LENGTH(sets); i++) {
        assert_ok(PAPI_start(sets[i]));
        papillon_sim_take_counters(6);
        papillon_sim_do(PAPILLON_SIM_LOADS, 5);
        papillon_sim_take_counters(0);
        assert_refused(PAPI_read(sets[i], values), PAPI_ECNFLCT, "counters are taken");
        assert_int_equal(PAPI_stop(sets[i], values), PAPI_ECNFLCT);
    }
    assert_first_counts_loads(sets[1]);
}

static void what_would_count_wrongly_is_refused(void **state)
{
    (void)state;
    int multiplexed = bound_set(), inherited = bound_set();
    assert_ok(PAPI_set_multiplex(multiplexed));
    assert_refused(PAPI_add_named_event(multiplexed, "LOADS:cpu=0:pinned=0"), PAPI_ENOSUPP,
                   "scaled up");
    assert_ok(set_inherit(inherited));
    assert_refused(PAPI_overflow(add_named(inherited, "LOADS"), code_of("LOADS"), 10, 0, ignore),
                   PAPI_ENOSUPP, "PAPI_OVERFLOW_FORCE_SW");

    int set = set_named("LOADS");
    papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, 1, EOPNOTSUPP);
    assert_refused(PAPI_overflow(set, code_of("LOADS"), 10, 0, ignore), PAPI_ENOSUPP,
                   "cannot interrupt");
}

/** Tries the step again if it fails, which it may do once, and only with a message. */
#define RETRY(call)                                \
    do {                                           \
        if ((call) != PAPI_OK) {                   \
            assert_true(papillon_last_error()[0]); \
            assert_ok(call);                       \
        }                                          \
    } while (0)

static void any_call_may_fail_and_the_set_still_counts(void **state)
{
    static const papillon_sim_call_t kinds[] = {
        PAPILLON_SIM_ALLOCATE,   PAPILLON_SIM_PERF_OPEN,         PAPILLON_SIM_PERF_READ,
        PAPILLON_SIM_PERF_IOCTL, PAPILLON_SIM_PERF_ROUTE_SIGNAL, PAPILLON_SIM_SIGNAL_CLAIM};
    for (size_t k = 0; k < LENGTH(kinds); k++) {
        unsigned nth = 0;
        for (bool fired = true; fired;) {
            shut_down(state);
            fresh_library(state);
            int set = bound_set();
            papillon_sim_fail(kinds[k], ++nth, 0);
            RETRY(PAPI_add_named_event(set, "sim::LOADS"));
            RETRY(PAPI_add_named_event(set, "perf::faults:cpu=0"));
            RETRY(PAPI_add_named_event(set, "sim::STORES"));
            RETRY(PAPI_overflow(set, code_of("LOADS"), 5, 0, ignore));
            RETRY(PAPI_start(set));
            PAPI_stop(set, NULL);
            fired = papillon_sim_clear_faults() > 0;
            assert_first_counts_loads(set);
        }
        assert_true(nth > 1);
    }
}

int test_refusals(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(a_machine_without_counters_offers_tracing),
        scripted_test(a_missing_event_blames_the_cpu),
        scripted_test(missing_permission_names_the_level_to_set),
        scripted_test(a_container_is_told_from_the_paranoid_level),
        scripted_test(each_errno_has_its_code_and_remedy),
        scripted_test(a_seventh_counter_is_a_conflict),
        scripted_test(a_counter_that_the_watchdog_holds_is_refused_at_the_add),
        scripted_test(counters_of_a_running_set_are_refused_at_the_start),
        scripted_test(an_older_set_does_not_push_out_a_running_one),
        scripted_test(time_on_a_core_without_the_pmu_is_an_error),
        scripted_test(lost_counters_give_an_error_and_never_a_short_count),
        scripted_test(what_would_count_wrongly_is_refused),
        scripted_test(any_call_may_fail_and_the_set_still_counts),
    };
    return cmocka_run_group_tests_name("refusals", tests, NULL, NULL);
}
