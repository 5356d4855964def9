/* --all-threads with a real OpenMP runtime, with which loops.c is linked. */
#include "reports.h"

static const char program[] = LOOPS;
static const char *const beginnings[] = {"late", "early"};

static double total(int row, const char *event)
{
    return json_number_value(at("runs/0/regions/%d/values/%s/inclusive", row, event));
}

static void assert_one_tree(void)
{
    assert_int_equal(json_array_size(at("runs/0/regions")), 4);
    assert_at("part", PATH(3) "name");
    assert_at("2", PATH(3) "parent");
}

static void traced_flops_are_exact_on_any_number_of_threads(void **state)
{
    if (!HAS_TRACED_SOURCE)
        skip();
    for (int threads = 1; threads <= 4; threads *= 2) {
        for (size_t i = 0; i < LENGTH(beginnings); i++) {
            assert_runs("OMP_NUM_THREADS=%d papillon --sim linux --source traced run -q "
                        "--all-threads -e PAPI_DP_OPS %s %s && " REPORT,
                        threads, program, beginnings[i]);
            assert_one_tree();
            assert_at("2000000", PATH(1) "values/PAPI_DP_OPS/inclusive");
            assert_at("2000000", PATH(2) "values/PAPI_DP_OPS/inclusive");
            assert_at("2000000", PATH(3) "values/PAPI_DP_OPS/inclusive");
        }
    }
    assert_runs("OMP_NUM_THREADS=4 papillon --sim linux --source traced run -e PAPI_DP_OPS %s "
                "early-short",
                program);
    assert_contains(last.out, " 500,000");
    assert_contains(last.out, "--all-threads");
}

static void the_timed_source_counts_each_thread_once(void **state)
{
    assert_runs("OMP_NUM_THREADS=4 papillon --sim linux run -q --all-threads -e perf::PAGE-FAULTS "
                "%s early-faults && " REPORT,
                program);
    assert_in_range(total(1, "perf::PAGE-FAULTS"), 40000, 40400);
}

static void a_group_that_does_not_fit_twice_takes_turns(void **state)
{
#define GROUP "OMP_NUM_THREADS=2 papillon --sim sapphire-rapids run -q %s -g %s "
    assert_runs(GROUP "%s early-faults && " REPORT, "--all-threads", "memory", program);
    assert_lacks(last.out, "lack their counts");
    assert_true(json_is_number(at(PATH(3) "derived/memory_bytes")));
    assert_runs(GROUP "sh -c 'echo ${PAPI_MULTIPLEX-no}'", "", "memory");
    assert_string_equal(last.out, "no\n");
    assert_runs(GROUP "sh -c 'echo ${PAPI_MULTIPLEX-no}'", "--all-threads", "branch");
    assert_string_equal(last.out, "no\n");
}

static void page_faults_agree_with_stat(void **state)
{
    static const char *const events[] = {"rusage:::page_faults", "perf::PAGE-FAULTS"};
    for (size_t k = 0; k < LENGTH(events); k++) {
        if (sh("papillon stat -e %s true", events[k]) != 0)
            skip();
        for (size_t i = 0; i < LENGTH(beginnings); i++) {
            assert_runs("OMP_NUM_THREADS=4 papillon stat --format json -o stat -e %s %s %s-faults "
                        "&& cat stat",
                        events[k], program, beginnings[i]);
            double whole = value_of(events[k]);
            assert_runs(
                "OMP_NUM_THREADS=4 papillon run -q --all-threads -e %s %s %s-faults && " REPORT,
                events[k], program, beginnings[i]);
            assert_one_tree();
            assert_in_range(total(0, events[k]), 0.99 * whole, 1.01 * whole);
            assert_in_range(total(1, events[k]), 40000, 40400);
            assert_in_range(total(3, events[k]), 40000, 40400);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(traced_flops_are_exact_on_any_number_of_threads),
        region_test(the_timed_source_counts_each_thread_once),
        region_test(a_group_that_does_not_fit_twice_takes_turns),
        region_test(page_faults_agree_with_stat),
    };
    return run_region_tests(tests);
}
