/*
 * Sampled profiles on the real kernel. Each run keeps to one CPU and takes fewer samples than its
 * buffer holds, so that the result does not depend on when the command gets to read them.
 */
#include "perf/own_pmu.h"
#include "support/shell.h"

#include <sched.h>

#define PROFILE "papillon profile -q "
#define BY_FAULTS PROFILE "-e page-faults:u:period=1000 "

/* Arm's kernel gives the return from a signal handler no unwind table. */
#ifdef __aarch64__
#define ABOVE_HANDLER "[stack cut short]"
#else
#define ABOVE_HANDLER "main"
#endif

/** From the first record of the function that has @p event in it. */
static double field_of(const char *event, const char *function, const char *column)
{
    assert_runs("papillon report --by function --format csv | awk -F, '"
                "NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } "
                "$at[\"function\"] == \"%s\" && index($0, \"%s\") { print $at[\"%s\"]; exit }'",
                function, event, column);
    return atof(last.out);
}

/** In percent, with what it calls. */
static double share_of(const char *function)
{
    return field_of(",", function, "inclusive_share");
}

static double count_of(const char *event, const char *function)
{
    return field_of(event, function, "inclusive");
}

static void assert_share(const char *function, double expected)
{
    double share = share_of(function);
    if (fabs(share - expected) > 3)
        fail_msg("%s has %.1f %%, not %.0f", function, share, expected);
}

static void assert_known_shares(void)
{
    assert_share("in_main", 50);
    assert_share("in_thread", 30);
    assert_share("in_child", 20);
    assert_share("main", 70);
    assert_share("work", 100);
}

static void threads_and_forked_children_of_a_script_get_their_shares(void **state)
{
    assert_runs(BY_FAULTS "sh -c '" SUBJECT " shares 5050f; true'");
    assert_known_shares();
}

static void need_own_pmu(void)
{
    if (!has_own_pmu()) {
        print_message(NO_OWN_PMU "\n");
        skip();
    }
}

static void so_they_do_by_instructions(void **state)
{
    need_own_pmu();
    /* Far more than the million by which QEMU's overflow may be late. */
    assert_runs(PROFILE "-e PAPI_TOT_INS -F 100 " SUBJECT " shares 50000");
    assert_known_shares();
}

static void each_of_several_events_has_its_own_samples(void **state)
{
    assert_runs(PROFILE "-e page-faults:u:period=1000,major-faults:u:period=1000,"
                        "minor-faults:u:period=2500 " SUBJECT " deep 10000f");
    assert_near(count_of("page-faults", "descend"), 10000, 0);
    assert_near(count_of("minor-faults", "descend"), 10000, 0);
    assert_near(count_of("major-faults", "descend"), 0, 0);
    assert_runs("papillon report");
    assert_contains(last.out, "from 10 samples");
    assert_contains(last.out, "from 4 samples");
}

static void events_that_share_counters_are_scaled_to_the_whole_time(void **state)
{
    need_own_pmu();
    assert_runs(PROFILE "-e instructions:u:period=2000000 " SUBJECT " shares 50000");
    double alone = count_of("instructions", "work");
    assert_runs(PROFILE "$(printf ' -e instructions:u:period=%%d' $(seq 2000001 2000012)) " SUBJECT
                        " shares 50000");
    assert_contains(last.err, "is scaled up");
    assert_near(count_of("2000001", "work"), alone, 0.1);
    assert_near(count_of("2000012", "work"), alone, 0.1);
}

static void samples_that_come_too_fast_are_noted_as_throttled(void **state)
{
    need_own_pmu();
    assert_true(limit_overflows(LOW_OVERFLOW_RATE));
    /* Not instructions: QEMU raises their overflow once a tick, which is never too often. */
    sh(PROFILE "-e cycles:u:period=40000,task-clock:period=40000 " SUBJECT " shares 5000");
    assert_true(limit_overflows(USUAL_OVERFLOW_RATE));
    assert_int_equal(last.status, 0);
    assert_contains(last.err, "held samples back");
    assert_lacks(last.err, "that were counted");
}

static void stacks_in_the_dynamic_loader_are_whole(void **state)
{
    assert_runs(PROFILE "-e page-faults:u:period=1 " SUBJECT " nothing 0");
    /* Most faults are the loader's. That on a new page of the stack has no stack to copy. */
    assert_true(share_of("[stack cut short]") < 50);
}

static void stacks_lead_through_handlers_aligned_frames_and_loaded_libraries(void **state)
{
    static const char *const cases[][3] = {{"handler 9000f", "in_handler", ABOVE_HANDLER},
                                           {"aligned 9000f", "aligned", "main"},
                                           {"library 9000f " LANDMARKS, "calling_back", "main"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_runs(BY_FAULTS SUBJECT " %s", cases[i][0]);
        assert_share(cases[i][1], 100);
        assert_share(cases[i][2], 100);
    }
}

static void deep_recursion_is_marked_as_cut_short(void **state)
{
    assert_runs(BY_FAULTS SUBJECT " deep 9000f");
    assert_contains(last.err, "are under [stack cut short]");
    assert_share("[stack cut short]", 100);
    assert_share("descend", 100);
}

static void a_crash_still_has_its_profile(void **state)
{
    assert_status(134, "ulimit -c 0; " BY_FAULTS SUBJECT " crash 9000f");
    assert_share("crash", 100);
}

static void samples_that_come_while_nobody_reads_are_noted_as_lost(void **state)
{
    assert_runs(PROFILE "-e page-faults:u:period=1 sh -c "
                        "'kill -STOP $PPID; " SUBJECT " shares 100f; kill -CONT $PPID'");
    assert_contains(last.err, "that were counted");
}

static void the_usual_event_works_with_or_without_counters(void **state)
{
    assert_runs(PROFILE SUBJECT " shares 30000");
    assert_true(share_of("in_main") > 0);
}

static void what_cannot_be_sampled_is_refused_before_the_run(void **state)
{
    static const char *const cases[][2] = {
        {"profile -e rusage:::cpu_time", "count it with 'papillon stat'"},
        {"profile -e page-faults,page-faults", "named twice"},
        {"profile -e page-faults:freq=99999999", "perf_event_max_sample_rate"},
        {"profile -e no_such_event", "cannot sample no_such_event"},
        {"profile -e MY_SUM", "computed from native events"},
        {"profile -e PAPI_TLB_TL", "'papillon explain PAPI_TLB_TL' shows"},
        {"--sim linux profile", "--source traced"},
    };
    assert_runs("sum=DERIVED_ADD,minor-faults,major-faults; (echo CPU,perf; "
                "echo EVENT,MY_SUM,$sum; echo PRESET,PAPI_TLB_TL,$sum) >mine.csv");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(1, "PAPI_USER_EVENTS_FILE=mine.csv papillon %s echo ran", cases[i][0]);
        assert_contains(last.err, cases[i][1]);
        assert_lacks(last.out, "ran");
    }
}

static void a_group_samples_the_parts_of_a_derived_event(void **state)
{
    assert_runs("printf 'CPU,perf\\nEVENT,BOTH,DERIVED_ADD,minor-faults:u:period=1000,"
                "page-faults:u:period=500\\n' >mine.csv; "
                "printf '[mean]\\nformula = BOTH / 2\\n[rate]\\nformula = mean / seconds' >own; "
                "PAPI_USER_EVENTS_FILE=mine.csv " PROFILE "-g own " SUBJECT " shares 5050f");
    assert_contains(last.err, "no rate: a profile has no elapsed time");
    double both = count_of("minor-faults", "in_main") + count_of("page-faults", "in_main");
    assert_true(both > 0);
    assert_near(count_of("mean", "in_main"), both / 2, 1e-9);
}

int main(void)
{
    skip_without_perf();
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_forked_children_of_a_script_get_their_shares),
        cmocka_unit_test(so_they_do_by_instructions),
        cmocka_unit_test(each_of_several_events_has_its_own_samples),
        cmocka_unit_test(events_that_share_counters_are_scaled_to_the_whole_time),
        cmocka_unit_test(samples_that_come_too_fast_are_noted_as_throttled),
        cmocka_unit_test(stacks_in_the_dynamic_loader_are_whole),
        cmocka_unit_test(stacks_lead_through_handlers_aligned_frames_and_loaded_libraries),
        cmocka_unit_test(deep_recursion_is_marked_as_cut_short),
        cmocka_unit_test(a_crash_still_has_its_profile),
        cmocka_unit_test(samples_that_come_while_nobody_reads_are_noted_as_lost),
        cmocka_unit_test(the_usual_event_works_with_or_without_counters),
        cmocka_unit_test(a_group_samples_the_parts_of_a_derived_event),
        cmocka_unit_test(what_cannot_be_sampled_is_refused_before_the_run),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
