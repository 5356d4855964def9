/*
 * Rooflines of two runs. The ceilings and caches are given, and no rate is checked. Each loop takes
 * a few times as long as a verdict needs, even on the fastest CPU.
 */
#include "roofline/made.h"

#define ROOFLINE                                                    \
    "PAPILLON_SIM_CACHES=32K/8,32K/8,512K/8,8M/16 TMPDIR=$PWD/tmp " \
    "papillon roofline --traced --ceilings ceilings.json -o - "
#define LOOPS "\"$BUILD/tests/roofline/loops\" "
#define MARKED "\"$BUILD/tests/roofline/marked\" "
#define LONG_ENOUGH " 1000 80000 1 "

/* Runs the one or the other, as the file "ran" says. */
#define FIRST_AND_SECOND(first, second) \
    "sh -c 'if test -e ran; then " second "; else : >ran; " first "; fi'"

static int give_ceilings(void **state)
{
    empty_the_folder(state);
    write_file("ceilings.json", CEILINGS);
    return sh("mkdir tmp");
}

static int nothing_is_left_behind(void **state)
{
    return sh("rmdir tmp && test ! -e papi_hl_output");
}

static double flops_of(const char *row, const char *width, const char *precision)
{
    json_t *flops = json_object_get(named("rows", row), "flops");
    return json_number_value(json_object_get(json_object_get(flops, width), precision));
}

static double bytes_of(const char *row, const char *level)
{
    return json_number_value(json_object_get(json_object_get(named("rows", row), "bytes"), level));
}

static void functions_get_their_own_flops(void **state)
{
    assert_runs(ROOFLINE LOOPS "chain" LONG_ENOUGH "integers 1000 150000 1");
    assert_at("function", "by");
    assert_at("sampled", "origins/time");
    assert_at("modelled", "origins/bytes");
    assert_at("file", "origins/ceilings");
    assert_near(flops_of("chain", "scalar", "single"), 2 * 80e6, 0);
    assert_near(figure("chain", "threads"), 1, 0);
    assert_bound("chain", "compute");
    assert_string_equal(text_of(named("rows", "integers"), "no_verdict"), "no flops");
    assert_int_equal(occurrences(last.err, "done\n"), 1);
    assert_contains(last.err, "run 2 of 2");
    assert_true(strstr(last.err, "will run twice") < strstr(last.err, "done\n"));
}

static void a_triad_over_24_mib_is_bound_by_memory(void **state)
{
    for (int threads = 1; threads <= 4; threads += 3) {
        assert_runs(ROOFLINE MARKED "triad 1048576 16 %d pairs 1048576 16 %d", threads, threads);
        assert_at("region", "by");
        assert_bound("triad", "memory");
        assert_near(flops_of("triad", "scalar", "double"), 2 * 16 * 1048576, 0);
        assert_near(figure("triad", "intensity"), 0.0625, 0.05);
        assert_near(figure("pairs", "intensity"), 0.0625, 0.05);
        assert_near(figure("triad", "vector_share"), 0, 0);
        assert_near(figure("pairs", "vector_share"), 100, 0);
    }
}

static void data_in_a_cache_is_held_to_that_cache(void **state)
{
    static const struct {
        int elements;
        const char *level;
        double bytes; /* of an element */
    } cases[] = {{1024, "L1", 24}, {8192, "L2", 32}, {131072, "L3", 32}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_runs(ROOFLINE MARKED "pairs %d %d 1", cases[i].elements,
                    (1 << 25) / cases[i].elements);
        assert_bound("pairs", cases[i].level);
        assert_near(bytes_of("pairs", cases[i].level), cases[i].bytes * (1 << 25), 0.02);
    }
}

static void threads_that_follow_each_other_are_one_at_a_time(void **state)
{
    assert_runs(ROOFLINE "sh -c 'for i in 1 2 3 4; do " LOOPS "chain 1000 20000 1; done'");
    assert_near(flops_of("chain", "scalar", "single"), 2 * 80e6, 0);
    assert_near(figure("chain", "threads"), 1, 0.25);
}

static void the_user_chooses_between_functions_and_regions(void **state)
{
    assert_runs(ROOFLINE "-q --by function " MARKED "zen" LONG_ENOUGH);
    assert_bound("kernel_zen", "compute");
    assert_lacks(last.err, "run 1 of 2");
    assert_lacks(last.err, "Gflop/s");
    assert_status(1, ROOFLINE "--by region true");
    assert_contains(last.err, "marked no region");
}

static void both_runs_read_the_same_input(void **state)
{
    assert_runs("echo chain 1000 10000 1 | " ROOFLINE "xargs " MARKED);
    assert_near(flops_of("chain", "scalar", "single"), 2e7, 0);
    assert_runs("printf 'used\\nchain 1000 10000 1\\n' >in; { read -r _; " ROOFLINE "xargs " MARKED
                "; } <in");
    assert_near(flops_of("chain", "scalar", "single"), 2e7, 0);
    assert_runs("yes chain 1000 10000 1 | " ROOFLINE "sh -c 'read -r line; " MARKED "$line'");
    assert_near(flops_of("chain", "scalar", "single"), 2e7, 0);
}

static void code_that_a_library_chooses_by_the_cpu_is_paired(void **state)
{
    assert_runs(ROOFLINE FIRST_AND_SECOND(LOOPS "zen" LONG_ENOUGH, LOOPS "haswell" LONG_ENOUGH));
    assert_near(flops_of("kernel_zen", "scalar", "single"), 2 * 80e6, 0);
    assert_contains(last.err, "kernel_zen has the flops and bytes of kernel_haswell");
}

static void runs_that_differ_get_no_verdict(void **state)
{
    assert_status(1, ROOFLINE FIRST_AND_SECOND(LOOPS "chain" LONG_ENOUGH, LOOPS "triad 8 1 1"));
    assert_contains(last.err, "must do the same work");
    assert_runs("rm ran; " ROOFLINE FIRST_AND_SECOND(MARKED "chain 1000 9000 1 zen 1000 9000 1",
                                                     MARKED
                                                     "chain 8 1 1 chain 8 1 1 zen 1000 9000 1"));
    assert_string_equal(text_of(named("rows", "chain"), "no_verdict"), "runs differ");
    assert_bound("zen", "compute");
    assert_status(1, "rm ran; " ROOFLINE FIRST_AND_SECOND(MARKED "chain 1000 9000 1", "true"));
    assert_contains(last.err, "left no regions");
}

static void a_run_that_fails_gives_its_status_and_no_roofline(void **state)
{
    assert_status(3, ROOFLINE "sh -c 'echo >>runs; exit 3'");
    assert_contains(last.err, "ended with status 3");
    assert_runs("wc -l <runs");
    assert_string_equal(last.out, "1\n");
    assert_status(127, ROOFLINE "no-such-program");
    assert_status(128 + 15, ROOFLINE "sh -c 'kill $$'");
    assert_contains(last.err, "signal 15");
    assert_status(4,
                  ROOFLINE FIRST_AND_SECOND(MARKED "chain 1000 9000 1", "echo gone >&2; exit 4"));
    assert_contains(last.err, "unlike the first");
    assert_contains(last.err, "  gone\n");
    assert_string_equal(last.out, "");
}

static void a_program_that_is_short_or_has_no_flops_gets_no_verdict(void **state)
{
    assert_status(1, ROOFLINE "true");
    assert_contains(last.err, "too short to sample");
    assert_lacks(last.err, "run 2 of 2");
    assert_status(1, ROOFLINE MARKED "integers 1000 20000 1");
    assert_contains(last.err, "no floating-point arithmetic");
    assert_string_equal(last.out, "");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, give_ceilings, nothing_is_left_behind)

int main(void)
{
    skip_without_perf();
    const struct CMUnitTest tests[] = {
        TEST(functions_get_their_own_flops),
        TEST(a_triad_over_24_mib_is_bound_by_memory),
        TEST(data_in_a_cache_is_held_to_that_cache),
        TEST(threads_that_follow_each_other_are_one_at_a_time),
        TEST(the_user_chooses_between_functions_and_regions),
        TEST(both_runs_read_the_same_input),
        TEST(code_that_a_library_chooses_by_the_cpu_is_paired),
        TEST(runs_that_differ_get_no_verdict),
        TEST(a_run_that_fails_gives_its_status_and_no_roofline),
        TEST(a_program_that_is_short_or_has_no_flops_gets_no_verdict),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
