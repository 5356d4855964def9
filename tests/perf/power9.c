/* The POWER9 presets and sets on the kernel's own driver, which knows each event's counters. */
#include "backends/perf/presets.h"
#include "support/sets.h"

static void spin(void)
{
    for (volatile int i = 0; i < 100000; i++)
        continue;
}

static void every_row_is_added_and_runs(void **state)
{
    for (size_t i = 0; i < ppl_perf_power.count; i++) {
        const struct ppl_preset_row *row = &ppl_perf_power.presets[i].row;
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

static void an_event_that_the_driver_lacks_is_no_event(void **state)
{
    assert_int_equal(PAPI_add_event(bound_set(), PAPI_REF_CYC), PAPI_ENOEVNT);
    assert_int_equal(PAPI_add_named_event(bound_set(), "perf::BUS-CYCLES"), PAPI_ENOEVNT);
    assert_int_equal(PAPI_add_named_event(bound_set(), "L1-icache-store-misses"), PAPI_ENOEVNT);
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
    int set = set_named("PAPI_TOT_INS", "PAPI_TOT_CYC", "PM_1PLUS_PPC_CMPL", "PM_BR_TAKEN_CMPL",
                        "PM_ST_MISS_L1", "PM_FLOP_CMPL");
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
        REAL(an_event_that_the_driver_lacks_is_no_event),
        REAL(two_events_of_one_counter_conflict_unless_multiplexed),
        REAL(all_six_counters_can_be_used),
        REAL(a_start_that_does_not_fit_leaves_the_running_set_alone),
    };
    start_library(NULL);
    if (PAPI_query_named_event("power9::PM_INST_CMPL") != PAPI_OK)
        skip_program("it needs a POWER9's counters; ./dev cross runs it on an emulated one");
    stop_library(NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
