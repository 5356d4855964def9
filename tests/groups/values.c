/* The built-in groups on each simulated machine, against values worked out from steady.c. */
#include "support/printed.h"

#include <math.h>
#include <stdbool.h>

#define MISSING NAN

struct expected {
    const char *name;
    double value;
};

/* A slice has 140,000 double flops and 80,000 single ones, of which 60,000 are scalar. */
static const struct expected everywhere[] = {
    {"cpi", 2},
    {"ipc", 0.5},
    {"cpus_used", 1},
    {"flops", 220e6},
    {"flop_rate", 220},
    {"dp_flops", 140e6},
    {"dp_flop_rate", 140},
    {"sp_flops", 80e6},
    {"sp_flop_rate", 80},
    {"vector_share", 100 * 160 / 220.0},
    /* 4,000 lines are read, and 1,000 written back. */
    {"memory_bytes", 320e6},
    {"memory_bandwidth", 320},
    {"arithmetic_intensity", 220 / 320.0},
    /* Of 400,000 accesses, 32,000 miss level 1, 10,000 level 2 and 4,000 level 3. */
    {"l1d_miss_rate", 8},
    {"l1d_mpki", 32},
    {"l2_miss_rate", 31.25},
    {"l2_mpki", 10},
    {"l3_miss_rate", 40},
    {"l3_mpki", 4},
    {"branch_share", 20},
    {"branch_miss_rate", 2.5},
    {"branch_mpki", 5},
    {"dtlb_mpki", 0.7},
    {"itlb_mpki", 0.03},
    {0}};

#define NO_PRECISIONS                                                        \
    {"dp_flops", MISSING}, {"dp_flop_rate", MISSING}, {"sp_flops", MISSING}, \
    {                                                                        \
        "sp_flop_rate", MISSING                                              \
    }

/*
 * Shares, of 2 million cycles times the width. Instructions take a million slots, mispredictions
 * 60,000, and the front end 15 %. Arm's method moves 4 cycles for each misprediction, 1 % in all,
 * to bad speculation: one from the front end and three from the back end.
 */
static const struct node {
    const char *name, *cpus;
    double topdown[4];
    struct expected own[8];
} nodes[] = {
    {"skylake-sp", "", {12.5, 0.75, 15, 71.75}},
    {"sapphire-rapids", "", {100 / 12.0, 0.5, 15, 84.5 - 100 / 12.0}},
    {"alder-lake", "3", {100 / 12.0, 0.5, 15, 84.5 - 100 / 12.0}},
    {"zen4",
     "",
     {100 / 12.0, 0.5, 15, 84.5 - 100 / 12.0},
     {NO_PRECISIONS, {"l3_miss_rate", MISSING}, {"l3_mpki", MISSING}}},
    {"grace", "", {6.25, 1.375, 14.75, 77.625}, {NO_PRECISIONS}},
};

static const char *const shares[] = {"retiring", "bad_speculation", "frontend_bound",
                                     "backend_bound"};

static void run_steady(const char *before, const char *machine, const char *groups,
                       const char *cpus)
{
    assert_runs("%s papillon --sim %s --source scripted run -q -g %s $BUILD/tests/groups/steady %s"
                " && papillon report --format json && rm -r papi_hl_output",
                before, machine, groups, cpus);
}

static bool has_note(const char *part)
{
    for (size_t i = 0; i < json_array_size(at("runs/0/notes")); i++)
        if (strstr(spelling(at("runs/0/notes/%zu", i)), part))
            return true;
    return false;
}

static json_t *derived(const char *name)
{
    for (size_t i = 0; i < json_array_size(at("runs/0/derived")); i++)
        if (strcmp(spelling(at("runs/0/derived/%zu/name", i)), name) == 0)
            return at("runs/0/derived/%zu", i);
    return NULL;
}

static double assert_metric(const char *name, double expected, double tolerance)
{
    json_t *value = at("runs/0/regions/0/derived/%s", name);
    if (isnan(expected)
            ? value || !has_note(name)
            : !json_is_number(value) || fabs(json_number_value(value) - expected) > tolerance)
        fail_msg("%s is %s, not %.9g", name, spelling(value), expected);
    return json_number_value(value);
}

static void each_metric_has_its_value(void **state)
{
    const struct node *node = *state;
    run_steady("", node->name, "cpi,flops,memory,cache,branch,tlb", node->cpus);
    for (const struct expected *metric = everywhere; metric->name; metric++) {
        double value = metric->value;
        for (const struct expected *own = node->own; own->name; own++)
            value = strcmp(own->name, metric->name) ? value : own->value;
        assert_metric(metric->name, value, 1e-6 * value);
    }
    assert_non_null(json_object_get(derived("memory_bytes"), "covers"));
    assert_null(json_object_get(derived("memory_bytes"), "estimate"));
    assert_true(
        has_note("memory_bytes, memory_bandwidth, arithmetic_intensity: counted for whole"));
}

static void assert_topdown(const double expected[4], double tolerance)
{
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += assert_metric(shares[i], expected[i], tolerance);
    assert_near(sum, 100, 1e-6);
}

static void topdown_adds_up(void **state)
{
    const struct node *node = *state;
    run_steady("", node->name, "topdown", node->cpus);
    assert_topdown(node->topdown, 1e-6);
    run_steady("", node->name, "cache,topdown,flops", node->cpus);
    assert_topdown(node->topdown, 1e-4);
}

static void a_hybrid_cpu_adds_the_slots_of_both_kinds_of_core(void **state)
{
    run_steady("", "alder-lake", "topdown", "15");
    assert_topdown((double[]){10, 0.6, 15, 74.4}, 1e-6);
    run_steady("", "alder-lake", "topdown", "3 15");
    assert_topdown((double[]){100 / 11.0, 6 / 11.0, 15, 85 - 106 / 11.0}, 1e-6);
}

static void flops_on_efficiency_cores_are_never_exact(void **state)
{
    run_steady("", "alder-lake", "flops", "3 15");
    assert_string_not_equal(text_of(derived("flop_rate"), "status"), "exact");
}

static void without_the_controllers_memory_is_a_labelled_estimate(void **state)
{
    const struct node *node = *state;
    run_steady("PAPILLON_SIM_PARANOID=2", node->name, "memory", node->cpus);
    assert_metric("memory_bytes", 4000 * 64 * 1000, 1);
    assert_string_equal(text_of(derived("memory_bandwidth"), "status"), "scaled");
    assert_true(json_is_true(json_object_get(derived("arithmetic_intensity"), "estimate")));
    assert_null(json_object_get(derived("memory_bytes"), "covers"));
    assert_true(has_note("memory traffic is estimated"));
}

static void a_regions_intensity_is_exact_only_if_it_counts_all_threads(void **state)
{
    run_steady("", "grace", "memory", "");
    assert_string_equal(text_of(derived("memory_bytes"), "status"), "exact");
    assert_string_equal(text_of(derived("arithmetic_intensity"), "status"), "scaled");
    assert_true(has_note("use --all-threads"));
    run_steady("", "grace", "memory --all-threads", "");
    assert_string_equal(text_of(derived("arithmetic_intensity"), "status"), "exact");
}

static void flops_fit_the_counters_of_golden_cove(void **state)
{
    run_steady("", "sapphire-rapids", "flops", "");
    assert_string_equal(text_of(derived("vector_share"), "status"), "exact");
    run_steady("", "alder-lake", "flops", "3");
    assert_string_equal(text_of(derived("vector_share"), "status"), "exact");
}

static void blue_gene_gives_what_its_events_allow(void **state)
{
    run_steady("", "bgq", "cpi,flops,branch,topdown", "");
    assert_metric("cpi", 2, 1e-6);
    assert_metric("branch_share", 20, 1e-6);
    assert_metric("dp_flops", MISSING, 0);
    assert_metric("retiring", MISSING, 0);
}

static void energy_comes_from_the_meter_that_a_machine_has(void **state)
{
    run_steady("", "linux", "energy", "");
    double nanojoules = json_number_value(json_object_get(
        json_object_get(at("runs/0/regions/0/values"), "rapl:::PACKAGE_ENERGY"), "inclusive"));
    assert_true(nanojoules > 0);
    assert_metric("package_energy", nanojoules / 1e9, 1e-6);
    assert_metric("package_power", nanojoules / 1e9, 1e-6);
    assert_metric("energy", MISSING, 0);

    run_steady("", "power9", "energy", "0 0");
    assert_true(json_number_value(at("runs/0/regions/0/derived/energy")) > 0);
    assert_metric("package_energy", MISSING, 0);
}

#define on_node(test, node)                                        \
    {                                                              \
#test " on " #node, test, NULL, NULL, (void *)&nodes[node] \
    }
#define on_each_node(test) \
    on_node(test, 0), on_node(test, 1), on_node(test, 2), on_node(test, 3), on_node(test, 4)

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_each_node(each_metric_has_its_value),
        on_each_node(topdown_adds_up),
        on_each_node(without_the_controllers_memory_is_a_labelled_estimate),
        cmocka_unit_test(a_hybrid_cpu_adds_the_slots_of_both_kinds_of_core),
        cmocka_unit_test(flops_on_efficiency_cores_are_never_exact),
        cmocka_unit_test(a_regions_intensity_is_exact_only_if_it_counts_all_threads),
        cmocka_unit_test(flops_fit_the_counters_of_golden_cove),
        cmocka_unit_test(blue_gene_gives_what_its_events_allow),
        cmocka_unit_test(energy_comes_from_the_meter_that_a_machine_has),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
