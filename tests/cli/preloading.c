/* Programs that come to the library in unusual ways under run. */
#include "support/shell.h"

#define RUN "papillon --sim linux run -e PAPI_TOT_INS "

static void dlopen_of_the_link_name_gives_the_chosen_library(void **state)
{
    assert_runs("LD_LIBRARY_PATH=$BUILD/lib " RUN "opener");
    assert_contains(last.out, "Quality: simulated");
    assert_contains(last.out, "\nopened ");
    assert_runs("papillon run -e rusage:::cpu_time env -u LD_LIBRARY_PATH opener");
    assert_contains(last.out, "Quality: exact");
}

static void a_program_with_address_sanitizer_runs(void **state)
{
    if (sh("command -v sanitized_opener") != 0)
        skip();
    assert_runs("env -u ASAN_OPTIONS " RUN "sanitized_opener");
    assert_contains(last.out, "\nopened ");
    assert_runs(RUN "sh -c 'ASAN_OPTIONS=detect_leaks=0 sanitized_opener'");
    assert_contains(last.out, "\nopened ");
    assert_runs("ASAN_OPTIONS=exitcode=7 " RUN "printenv ASAN_OPTIONS");
    assert_contains(last.out, ":exitcode=7\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dlopen_of_the_link_name_gives_the_chosen_library),
        cmocka_unit_test(a_program_with_address_sanitizer_runs),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
