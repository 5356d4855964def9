/* Tracepoints: their names, modes and listing. */
#include "pmus.h"

#include <errno.h>

#define POINTS                                                              \
    .tracepoints = PPL_SIM_LIST(tracepoint, {"ftrace/print"}, {"Odd/Name"}, \
                                {"sched/sched_switch", COUNTS(FORCED_SWITCHES)})

static const struct ppl_sim_pmus in_debugfs = {POINTS, .tracefs = "/sys/kernel/debug/tracing"},
                                 closed = {POINTS, .tracefs_is_closed = true}, unmounted = {0};

static void work(void)
{
    run(DO(SYSTEM_CALLS) = 7);
    run(DO(VOLUNTARY_SWITCHES) = 3, .in_kernel = 1);
}

static void they_count_whatever_the_domain(void **state)
{
    int set = running_set_named("syscalls:sys_enter_read", "perf::raw_syscalls:sys_enter",
                                "perf_event:::sched:sched_switch:k=1");
    work();
    assert_stops(set, 7, 7, 3);
}

static void without_kernel_mode_only_system_calls_have_a_value(void **state)
{
    papillon_sim_set_paranoid(2);
    int set = running_set_named("syscalls:sys_enter_read", "raw_syscalls:sys_enter");
    work();
    assert_stops(set, 7, 0);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
    assert_int_equal(status_of(set, 1), PAPILLON_ABSENT);
}

static void mistakes_are_named(void **state)
{
    assert_unknown(
        {"sched:sched_swich", "'papillon list sched:'"},
        {"syscalls:sys_enter_*", "a pattern is not expanded"},
        {"sched:enable", "no tracepoint 'sched:enable'"},
        {"sched:sched_switch:bogus", "takes no ':bogus'"},
        {"sched:sched_switch:k=2", "from 0 to 1"}, {"sched:sched_switch:u", "would read 0"},
        {"sched:sched_switch:k=0", "would read 0"}, {"nowhere:at_all", "there is no event"},
        {"sched:../sched/sched_switch", "there is no event"}, {"..:events", "there is no event"});
}

static void debugfs_serves_too(void **state)
{
    ppl_sim_use_pmus(&in_debugfs);
    assert_codes({"sched:sched_switch", "2:0x3"}, {"Odd:Name", "2:0x2"});
    assert_refused(PAPI_query_named_event("ftrace:print"), PAPI_ENOEVNT, "tracer's own records");
    assert_string_equal(listing_after(code_of("perf::TRACEPOINTS")),
                        " Odd:Name sched:sched_switch");
}

static void tracefs_out_of_reach_has_a_remedy(void **state)
{
    ppl_sim_use_pmus(&closed);
    assert_unknown({"sched:sched_switch", "mode=750,gid="});
    ppl_sim_use_pmus(&unmounted);
    assert_unknown({"sched:sched_switch", "mount -t tracefs"},
                   {"NO_SUCH:MASK", "there is no event"});
    assert_refused(PAPI_query_named_event("perf::TRACEPOINTS"), PAPI_ENOEVNT, "mount -t tracefs");
    assert_string_equal(listing_after(code_of("perf::TRACEPOINTS")), "");
}

static void they_have_a_listing_of_their_own_that_opens_none(void **state)
{
    assert_lacks(listing_after(code_of("perf::CYCLES")), "sched");
    uint64_t opens = papillon_sim_call_count(PAPILLON_SIM_PERF_OPEN);
    assert_string_equal(listing_after(code_of("perf::TRACEPOINTS")),
                        " raw_syscalls:sys_enter sched:sched_migrate_task sched:sched_switch"
                        " syscalls:sys_enter_read syscalls:sys_exit_read");
    assert_string_equal(listing_after(code_of("perf::syscalls:sys_enter_read")),
                        " syscalls:sys_exit_read");
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_PERF_OPEN), opens);
    assert_refused(PAPI_query_named_event("perf::TRACEPOINTS"), PAPI_ENOEVNT, "only heads");

    int code = code_of("sched:sched_switch");
    assert_ok(PAPI_enum_cmp_event(&code, PAPI_NTV_ENUM_UMASKS, 0));
    assert_string_equal(papillon_event_name(code), "sched:sched_switch:u=0");
}

static void a_passing_failure_settles_nothing(void **state)
{
    sweep_faults(&in_debugfs, "sched:sched_switch", "2:0x3");
    for (unsigned nth = 1; nth < 20; nth++) {
        int code;
        PAPI_shutdown();
        init_library();
        papillon_sim_fail(PAPILLON_SIM_ANY_CALL, nth, ENOMEM);
        PAPI_event_name_to_code("perf::TRACEPOINTS", &code);
        papillon_sim_clear_faults();
        assert_string_equal(listing_after(code_of("perf::TRACEPOINTS")),
                            " Odd:Name sched:sched_switch");
    }
}

int test_tracepoints(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(they_count_whatever_the_domain),
        scripted_test(without_kernel_mode_only_system_calls_have_a_value),
        scripted_test(mistakes_are_named),
        scripted_test(debugfs_serves_too),
        scripted_test(tracefs_out_of_reach_has_a_remedy),
        scripted_test(they_have_a_listing_of_their_own_that_opens_none),
        scripted_test(a_passing_failure_settles_nothing),
    };
    return cmocka_run_group_tests_name("tracepoints", tests, NULL, NULL);
}
