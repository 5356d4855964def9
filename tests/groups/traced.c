/* Groups on the traced source, for a command and for each of its functions. */
#include "support/printed.h"

#include <math.h>

#define TRIAD " $BUILD/tests/groups/triad_"

static double number(json_t *value)
{
    assert_true(json_is_number(value));
    return json_number_value(value);
}

static void skip_without_profiles(void)
{
#ifndef HAS_PROFILES
    print_message("this build has no libdw\n");
    skip();
#endif
}

static double metric(const char *name)
{
    assert_string_equal(text_of(named("metrics", name), "origin"), "traced");
    return number(json_object_get(named("metrics", name), "value"));
}

static void a_triad_has_its_intensity_and_its_vector_share(void **state)
{
    for (int threads = 1; threads <= 4; threads += 3) {
        for (int is_vector = 0; is_vector < 2; is_vector++) {
            assert_runs("papillon --source traced stat -g flops,memory --format json" TRIAD "%s %d",
                        is_vector ? "vector" : "scalar", threads);
            assert_int_equal(metric("flops"), 4 * 2 << 20);
            assert_near(metric("arithmetic_intensity"), 0.0625, 0.01);
            assert_true(metric("vector_share") == 100 * is_vector);
            assert_null(named("metrics", "memory_bandwidth"));
            assert_contains(last.err, "memory traffic is modelled");
            assert_contains(last.err, "elapsed time is Valgrind's");
        }
    }
}

static void the_models_slots_add_up(void **state)
{
    assert_runs("papillon --source traced stat -g topdown --format json" TRIAD "scalar 1");
    assert_near(metric("retiring") + metric("bad_speculation") + metric("frontend_bound") +
                    metric("backend_bound"),
                100, 1e-9);
    assert_true(metric("backend_bound") > 80);
    assert_contains(last.err, "top-down is modelled");
}

static void a_narrow_table_goes_on_below(void **state)
{
    skip_without_profiles();
    assert_runs("papillon --source traced profile -n 2 -g topdown,cache true 2>table; "
                "awk 'length > 80' table; grep '^function' table | tr -s ' \\n' ' '");
    assert_contains(last.out, "PAPI_TOT_CYC share inclusive retiring");
    assert_contains(last.out, "backend_bound");
    assert_contains(last.out, "l3_mpki");
    assert_null(strchr(last.out, '\n'));
}

static void a_traced_command_does_without_the_memory_controllers(void **state)
{
    assert_runs("papillon --sim sapphire-rapids --source traced stat -g memory" TRIAD "scalar 1");
    assert_contains(last.err, "traced, estimate");
    assert_contains(last.err, "it lacks write-backs");
}

static void a_saved_profile_has_the_metrics_of_each_function(void **state)
{
    skip_without_profiles();
    assert_runs("papillon --source traced profile -g flops,memory" TRIAD "vector 4");
    assert_contains(last.err, "vector_share  memory_bytes");
    assert_contains(last.err, "memory_bandwidth: a profile has");
    assert_runs("papillon report --format json papillon-profile.json");
    assert_at("triad", "rows/0/function");
    assert_at("100", "rows/0/values/vector_share/self");
    assert_near(number(at("rows/0/values/arithmetic_intensity/self")), 0.0625, 0.001);
    assert_runs("papillon diff papillon-profile.json papillon-profile.json");
}

/* The story of docs/guide.md. */
static void the_guides_fix_shows_and_its_gate_holds(void **state)
{
    assert_runs("for kind in slow fixed; do papillon --source traced stat -g cpi,tlb --format json "
                "-o $kind.json $BUILD/tests/groups/heat_$kind 1100 1 || exit; done | uniq | wc -l");
    assert_string_equal(last.out, "1\n");
    assert_runs("cat slow.json");
    double slow = metric("dtlb_mpki");
    assert_runs("cat fixed.json");
    assert_true(metric("dtlb_mpki") < slow / 10);
    assert_runs("papillon diff -e PAPI_TOT_CYC --fail-above 2 slow.json fixed.json");
    assert_status(1, "papillon diff -e PAPI_TOT_CYC --fail-above 2 fixed.json slow.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triad_has_its_intensity_and_its_vector_share),
        cmocka_unit_test(the_models_slots_add_up),
        cmocka_unit_test(the_guides_fix_shows_and_its_gate_holds),
        cmocka_unit_test(a_narrow_table_goes_on_below),
        cmocka_unit_test(a_traced_command_does_without_the_memory_controllers),
        cmocka_unit_test(a_saved_profile_has_the_metrics_of_each_function),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
