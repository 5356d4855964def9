/* Rooflines from the counters of simulated CPUs, against values worked out from groups/steady.c. */
#include "roofline/made.h"

#define ON(machine) "papillon --sim " machine " --source scripted roofline --ceilings c.json "
#define STEADY "$BUILD/tests/groups/steady "

static int give_ceilings(void **state)
{
    empty_the_folder(state);
    write_file("c.json", CEILINGS);
    return 0;
}

/* In one second it does 220 Mflop, 60 of them scalar, and moves 320 MB of memory. */
static void each_cpu_gives_the_verdict_in_one_run(void **state)
{
    static const char *const nodes[][2] = {
        {"linux", ""},       {"skylake-sp", ""}, {"sapphire-rapids", ""},
        {"alder-lake", "3"}, {"zen4", ""},       {"grace", ""}};
    for (size_t i = 0; i < LENGTH(nodes); i++) {
        assert_runs(ON("%s") "-o - " STEADY "%s", nodes[i][0], nodes[i][1]);
        assert_lacks(last.err, "twice");
        assert_contains(last.err, "simulated, not measured");
        assert_at("simulated", "origins/flops");
        assert_bound("work", "memory");
        assert_near(figure("work", "flops_per_second"), 220e6, 0.01);
        assert_near(figure("work", "vector_share"), 100 * 160 / 220.0, 0.01);
        assert_near(figure("work", "intensity"), 220 / 320.0, 0.01);
        assert_near(figure("work", "share"), 3.2, 0.01);
    }
}

/* 32 million lines come from level 2, and 10 million from level 3. */
static void a_cache_is_the_bound_if_it_is_the_slowest(void **state)
{
    assert_runs("sed -i s/:100e9/:4e9/ c.json; " ON("skylake-sp") "-o - " STEADY);
    assert_bound("work", "L2");
    assert_near(figure("work", "share"), 100 * 32e6 * 64 / 4e9, 0.01);
    assert_near(json_number_value(at("rows/0/bytes/L3")), 10e6 * 64, 0.01);
    assert_at("null", "rows/0/bytes/L1");
}

static void precisions_are_told_apart_where_the_cpu_can(void **state)
{
    assert_runs(ON("skylake-sp") "-o - " STEADY);
    assert_near(json_number_value(at("rows/0/flops/scalar/single")) +
                    json_number_value(at("rows/0/flops/vector/single")),
                80e6, 0.01);
    assert_runs(ON("zen4") "-o - " STEADY);
    assert_at("0", "rows/0/flops/vector/single");
    assert_contains(last.err, "peaks of double precision");
}

static void what_a_simulated_machine_cannot_do_is_refused(void **state)
{
    assert_status(2, "papillon --sim zen4 roofline " STEADY);
    assert_contains(last.err, "give some with --ceilings");
    assert_status(2, ON("zen4") "--by function " STEADY);
    assert_contains(last.err, "only regions");
    assert_status(1, ON("zen4") "true");
    assert_contains(last.err, "marked no region");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_cpu_gives_the_verdict_in_one_run, give_ceilings),
        cmocka_unit_test_setup(a_cache_is_the_bound_if_it_is_the_slowest, give_ceilings),
        cmocka_unit_test_setup(precisions_are_told_apart_where_the_cpu_can, give_ceilings),
        cmocka_unit_test_setup(what_a_simulated_machine_cannot_do_is_refused, give_ceilings),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
