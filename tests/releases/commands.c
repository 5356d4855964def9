/* Older programs from a shell. One has no PAPI to find; the other has a DT_RPATH to its own. */
#include "support/shell.h"

#define HOMELESS "$BUILD/tests/releases/homeless"
#define ROOTED "$BUILD/tests/releases/rooted"

static void the_search_path_chooses_the_real_or_the_simulated_library(void **state)
{
    assert_runs("PAPI_EVENTS=rusage:::cpu_time LD_LIBRARY_PATH=$BUILD/lib " HOMELESS
                " && papillon report");
    assert_contains(last.out, "component 2\n");
    assert_contains(last.out, "Quality: exact");
    assert_runs("LD_LIBRARY_PATH=$BUILD/lib/papillon/sim:$BUILD/lib " HOMELESS
                " && papillon report");
    assert_contains(last.out, "component 2\n");
    assert_contains(last.out, "Quality: simulated");
}

static void run_serves_an_older_program_however_it_is_started(void **state)
{
    static const char *const commands[] = {HOMELESS, ROOTED, "env -u LD_LIBRARY_PATH " HOMELESS};
    for (size_t i = 0; i < LENGTH(commands); i++) {
        assert_runs("LD_LIBRARY_PATH=$BUILD/lib papillon --sim linux run -e PAPI_TOT_INS %s",
                    commands[i]);
        assert_contains(last.out, "component 2\n");
        assert_contains(last.out, "Quality: simulated");
        assert_runs("papillon run -e rusage:::cpu_time %s", commands[i]);
        assert_contains(last.out, "\nolder ");
        assert_contains(last.out, "Quality: exact");
    }
}

static void a_current_program_gets_no_older_soname(void **state)
{
    assert_runs("LD_DEBUG=files papillon run -e rusage:::cpu_time papi_version 2>&1; true");
    assert_contains(last.out, "libpapillon-run.so");
    assert_lacks(last.out, "libpapi.so.7.0");
}

static void traced_commands_serve_it_too(void **state)
{
    if (!CAN_TRACE)
        skip();
    assert_runs("papillon --sim linux --source traced stat -e PAPI_TOT_INS " HOMELESS);
    assert_contains(last.out, "component 2\n");
    assert_runs("papillon --sim linux --source traced profile " ROOTED);
    assert_contains(last.out, "component 2\n");
}

static void another_release_is_refused_in_one_line(void **state)
{
    static const char *const settings[] = {"", "PAPI_VERBOSE=1"};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        assert_status(1, "%s LD_LIBRARY_PATH=$BUILD/lib " HOMELESS " 5060000", settings[i]);
        assert_int_equal(occurrences(last.err, "\n"), 1);
        assert_contains(last.err, "asks for PAPI 5.6.0");
        assert_contains(last.err, "this library is PAPI 7.2");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_path_chooses_the_real_or_the_simulated_library),
        cmocka_unit_test(run_serves_an_older_program_however_it_is_started),
        cmocka_unit_test(a_current_program_gets_no_older_soname),
        cmocka_unit_test(traced_commands_serve_it_too),
        cmocka_unit_test(another_release_is_refused_in_one_line),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
