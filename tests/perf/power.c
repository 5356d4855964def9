/* Presets and sets on the kernel's drivers for POWER9 and POWER10, which know the counters. */
#include "backends/perf/cpus/preset_rows.h"
#include "backends/perf/cpus/presets.h"
#include "support/sets.h"

static const struct ppl_perf_model *model;

static void spin(void)
{
    for (volatile int i = 0; i < 100000; i++)
        continue;
}

static void every_row_is_added_and_runs(void **state)
{
    for (int i = 0; i < PAPI_END_idx; i++) {
        struct ppl_perf_search search = ppl_perf_search_model(model, PAPI_PRESET_MASK | i);
        if (!search.matches)
            continue;
        const struct ppl_preset_row *row = &search.row;
        static PAPI_event_info_t info;
        int set = bound_set();
        long long value;
        assert_ok(PAPI_add_event(set, row->code));
        assert_ok(PAPI_start(set));
        assert_ok(PAPI_stop(set, &value));
        assert_ok(PAPI_cleanup_eventset(set));

        /* A generic row must not have stood in for it. */
        assert_ok(PAPI_get_event_info(row->code, &info));
        const char *last = strrchr(row->operands, ',');
        assert_contains(info.name[info.count - 1], last ? last + 1 : row->operands);
    }
}

static void the_usual_sets_fit(void **state)
{
    static const int sets[][5] = {
        {PAPI_TOT_CYC, PAPI_TOT_INS, PAPI_BR_INS, PAPI_BR_MSP}, /* those of papillon stat */
        {PAPI_TOT_CYC, PAPI_LD_INS, PAPI_SR_INS, PAPI_FP_INS},
        {PAPI_L1_DCA, PAPI_L1_DCM},
        {PAPI_L1_DCM, PAPI_L2_DCM},
        {PAPI_L2_DCM, PAPI_L3_DCM},
        {PAPI_TLB_DM, PAPI_TLB_IM},
    };
    for (size_t i = 0; i < LENGTH(sets); i++) {
        long long values[4];
        int set = bound_set();
        for (const int *code = sets[i]; *code; code++)
            assert_ok(PAPI_add_event(set, *code));
        assert_ok(PAPI_start(set));
        assert_ok(PAPI_stop(set, values));
    }
}

static void an_event_that_the_driver_lacks_is_no_event(void **state)
{
    assert_int_equal(PAPI_add_event(bound_set(), PAPI_REF_CYC), PAPI_ENOEVNT);
    assert_int_equal(PAPI_add_named_event(bound_set(), "perf::BUS-CYCLES"), PAPI_ENOEVNT);
    assert_int_equal(PAPI_add_named_event(bound_set(), "L1-icache-store-misses"), PAPI_ENOEVNT);
}

/* Which is why two of its presets have an operand that they ignore. */
static void power9_takes_a_level_2_event_only_beside_one_on_counter_4(void **state)
{
    int result = PAPI_add_named_event(bound_set(), "PM_L2_ST_MISS");
    assert_int_equal(result == PAPI_OK, model->bit != POWER9);
}

static void two_events_of_one_counter_conflict_unless_multiplexed(void **state)
{
    int set = set_named("PM_1FLOP_CMPL");
    assert_refused(PAPI_add_named_event(set, "PM_2FLOP_CMPL"), PAPI_ECNFLCT, "multiplex");
    assert_int_equal(PAPI_num_events(set), 1);
    assert_ok(PAPI_multiplex_init());
    assert_ok(PAPI_set_multiplex(set));
    add_named(set, "PM_2FLOP_CMPL");
}

static void all_six_counters_can_be_used(void **state)
{
    long long values[6];
    int set = set_named("PAPI_TOT_INS", "PAPI_TOT_CYC", "PM_1PLUS_PPC_CMPL", "PM_STCX_FIN",
                        "PM_ST_MISS_L1", "PM_1FLOP_CMPL");
    assert_int_equal(PAPI_num_cmp_hwctrs(0), 6);
    assert_ok(PAPI_start(set));
    spin();
    assert_ok(PAPI_stop(set, values));
    assert_in_range(values[0], 500000, 1500000);
    assert_true(values[1] > 0);
}

/* The kernel by itself would seat the older set and evict the younger. */
static void a_start_that_does_not_fit_leaves_the_running_set_alone(void **state)
{
    long long values[2];
    int older = set_named("PM_1FLOP_CMPL"), younger = set_named("PAPI_TOT_INS", "PM_2FLOP_CMPL");
    assert_ok(PAPI_start(younger));
    assert_int_equal(PAPI_start(older), PAPI_ECNFLCT);
    spin();
    assert_ok(PAPI_stop(younger, values));
    assert_in_range(values[0], 500000, 1500000);

    assert_ok(PAPI_start(older));
    assert_int_equal(PAPI_start(younger), PAPI_ECNFLCT);
    assert_ok(PAPI_stop(older, values));
    assert_ok(PAPI_start(younger));
}

#define REAL(test) cmocka_unit_test_setup_teardown(test, start_library, stop_library)

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL(every_row_is_added_and_runs),
        REAL(the_usual_sets_fit),
        REAL(an_event_that_the_driver_lacks_is_no_event),
        REAL(power9_takes_a_level_2_event_only_beside_one_on_counter_4),
        REAL(two_events_of_one_counter_conflict_unless_multiplexed),
        REAL(all_six_counters_can_be_used),
        REAL(a_start_that_does_not_fit_leaves_the_running_set_alone),
    };
    start_library(NULL);
    struct ppl_perf_cpu cpu;
    if (PAPI_query_named_event("PM_1FLOP_CMPL") != PAPI_OK || ppl_perf_recognise(&cpu) != PAPI_OK)
        skip_program("it needs the counters of a POWER9 or POWER10; ./dev cross emulates them");
    model = cpu.models[0];
    print_message("on %s\n", model->pmu);
    stop_library(NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
