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

/** In percent, with what it calls. */
static double share_of(const char *function)
{
    assert_runs("papillon report --by function --format csv | awk -F, '"
                "NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } "
                "$at[\"function\"] == \"%s\" { print $at[\"inclusive_share\"]; exit }'",
                function);
    return atof(last.out);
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

static void so_they_do_by_instructions(void **state)
{
    if (!has_own_pmu()) {
        print_message(NO_OWN_PMU "\n");
        skip();
    }
    /* Far more than the million by which QEMU's overflow may be late. */
    assert_runs(PROFILE "-e PAPI_TOT_INS -F 100 " SUBJECT " shares 50000");
    assert_known_shares();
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
        {"--sim linux profile", "--source traced"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(1, "papillon %s echo ran", cases[i][0]);
        assert_contains(last.err, cases[i][1]);
        assert_lacks(last.out, "ran");
    }
}

int main(void)
{
    struct perf_event_attr probe = {
        .type = PERF_TYPE_SOFTWARE, .size = sizeof probe, .exclude_kernel = 1};
    if (syscall(SYS_perf_event_open, &probe, 0, -1, -1, PERF_FLAG_FD_CLOEXEC) < 0)
        skip_program("perf_event_open is forbidden here");
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_forked_children_of_a_script_get_their_shares),
        cmocka_unit_test(so_they_do_by_instructions),
        cmocka_unit_test(stacks_lead_through_handlers_aligned_frames_and_loaded_libraries),
        cmocka_unit_test(deep_recursion_is_marked_as_cut_short),
        cmocka_unit_test(a_crash_still_has_its_profile),
        cmocka_unit_test(samples_that_come_while_nobody_reads_are_noted_as_lost),
        cmocka_unit_test(the_usual_event_works_with_or_without_counters),
        cmocka_unit_test(what_cannot_be_sampled_is_refused_before_the_run),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
