/* libpapi.a without -lpfm, on a real kernel's driver. */
#include "perf/own_pmu.h"
#include "support/sets.h"

static void presets_are_counted(void **state)
{
    enum { ROUNDS = 1000000 };
    long long values[2];
    int set = running_set_of(PAPI_TOT_INS, PAPI_TOT_CYC);
    for (volatile int i = 0; i < ROUNDS; i++)
        continue;
    assert_ok(PAPI_stop(set, values));
    /* A round loads, adds, stores and branches at the least. */
    assert_in_range(values[0], 4 * ROUNDS, 16 * ROUNDS);
    assert_true(values[1] > 0);
}

int main(void)
{
    if (!has_own_pmu())
        skip_program(NO_OWN_PMU);
    const struct CMUnitTest tests[] = {library_test(presets_are_counted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
