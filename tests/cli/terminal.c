/* What the command shows a person at a terminal. */
#include "support/printed.h"

#define ACTOR "\"$BUILD/tests/regions/actor\" "

static int need_terminal(void **state)
{
    enter_scratch_folder(state);
    if (sh("workload terminal true") == 77)
        skip_program("this machine has no pseudo-terminals");
    return 0;
}

static void help_and_version_come_before_any_command(void **state)
{
    assert_runs("papillon --version");
    assert_contains(last.out, "(PAPI 7.2 interface)");
    assert_runs("papillon -h >a && papillon help >b && cmp a b && papillon help diff");
    assert_contains(last.out, "Usage: papillon diff");
    assert_status(2, "papillon help dif");
    assert_status(2, "papillon --bogus");
    assert_status(2, "papillon");
    assert_contains(last.err, "Commands:");
}

static void a_watch_redraws_in_place_and_keeps_the_latest_moments(void **state)
{
    assert_runs("workload terminal papillon --sim power9 --source scripted sensors -w 10ms -n 26");
    assert_int_equal(occurrences(last.out, "\033[H"), 26);
    assert_int_equal(occurrences(last.out, "More than fits"), 26);
    assert_int_equal(occurrences(last.out, "\n"), 26 * 7);
    const char *latest = last.out;
    while (strstr(latest + 1, "KPWRSYS"))
        latest = strstr(latest + 1, "KPWRSYS");
    assert_contains(latest, " ▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁ ");
}

static void progress_is_for_terminals_only(void **state)
{
    assert_runs("PAPI_EVENTS=PAPI_TOT_INS " ACTOR
                "+a -a repeat 49 [ fork [ +b -b ] ]; papillon report");
    assert_string_equal(last.err, "");
    assert_runs("workload terminal papillon report");
    assert_contains(last.out, "\rreading 49 of 50 files\033[K\r\033[KRegions of ");
}

static void a_report_takes_the_size_of_the_terminal(void **state)
{
    /* It has 8 rows of 200 columns. */
    assert_runs("unset COLUMNS; PAPI_EVENTS=PAPI_TOT_INS " ACTOR
                "+@120 -@120 repeat 29 [ +@i -@i ]; "
                "workload terminal papillon report");
    assert_contains(last.out, "10 more call paths");
    assert_lacks(last.out, "n...n");
    assert_runs("unset COLUMNS; workload terminal sh -c 'papillon report | cat'");
    assert_lacks(last.out, "more call paths");
    assert_lacks(last.out, "n...n");
    assert_runs("unset COLUMNS; papillon report");
    assert_contains(last.out, "n...n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_come_before_any_command),
        cmocka_unit_test(a_watch_redraws_in_place_and_keeps_the_latest_moments),
        cmocka_unit_test(progress_is_for_terminals_only),
        cmocka_unit_test(a_report_takes_the_size_of_the_terminal),
    };
    return cmocka_run_group_tests(tests, need_terminal, leave_scratch_folder);
}
