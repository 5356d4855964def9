/* The topdown component. A simulated core has 6 slots a cycle, and a misprediction wastes 12. */
#include "support/scripted.h"

#define ALL_SHARES                                                                             \
    "TOPDOWN_RETIRING_PERC", "TOPDOWN_BAD_SPEC_PERC", "TOPDOWN_FE_BOUND_PERC",                 \
        "TOPDOWN_BE_BOUND_PERC", "TOPDOWN_HEAVY_OPS_PERC", "TOPDOWN_LIGHT_OPS_PERC",           \
        "TOPDOWN_BR_MISPREDICT_PERC", "TOPDOWN_MACHINE_CLEARS_PERC", "TOPDOWN_FETCH_LAT_PERC", \
        "TOPDOWN_FETCH_BAND_PERC", "TOPDOWN_MEM_BOUND_PERC", "TOPDOWN_CORE_BOUND_PERC"

enum { EFFICIENCY_CPU = 12 };

/* Of 6 million slots, 40 % retire, 5 % are wasted, 20 % wait for code and 25 % for data. */
static void work_mixed(void)
{
    run(DO(CYCLES) = 1000000, DO(INTEGER_ADDS) = 2400000, DO(WRONG_DIRECTIONS) = 25000,
        DO(FRONTEND_STALLS) = 200000, DO(BACKEND_STALLS) = 250000);
}

/* As many slots, of which 80 % retire. */
static void work_well(void)
{
    run(DO(CYCLES) = 1000000, DO(INTEGER_ADDS) = 4800000);
}

static double as_double(long long bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void all_shares_are_those_of_the_work(void **state)
{
    static const double expected[] = {40, 5, 20, 35, 0, 40, 5, 0, 20, 0, 25, 10};
    work_well();
    int set = running_set_named(ALL_SHARES);
    work_mixed();
    struct set_reading got = read_set(set);
    for (size_t i = 0; i < LENGTH(expected); i++) {
        assert_near(as_double(got.raw[i]), expected[i], 1e-9);
        assert_true(got.quality[i].is_double);
        assert_int_equal(got.quality[i].status, PAPILLON_EXACT);
    }
}

static void a_share_covers_the_time_since_the_start_or_reset(void **state)
{
    long long value;
    int set = running_set_named("TOPDOWN_RETIRING_PERC");
    work_mixed();
    assert_near(read_double(set), 40, 1e-9);
    work_well();
    assert_near(read_double(set), 60, 1e-9);
    assert_near(read_double(set), 60, 1e-9);
    assert_ok(PAPI_reset(set));
    work_well();
    assert_ok(PAPI_stop(set, &value));
    assert_near(as_double(value), 80, 1e-9);
    work_well();
    assert_near(read_double(set), 80, 1e-9);
    assert_ok(PAPI_start(set));
    work_mixed();
    assert_near(read_double(set), 40, 1e-9);
}

static void accum_adds_the_share_of_each_interval(void **state)
{
    long long total = 0;
    int set = running_set_named("TOPDOWN_RETIRING_PERC");
    work_mixed();
    assert_ok(PAPI_accum(set, &total));
    work_well();
    assert_ok(PAPI_accum(set, &total));
    assert_near(as_double(total), 40 + 80, 1e-9);
}

static void no_slots_give_no_share(void **state)
{
    int set = running_set_named("TOPDOWN_RETIRING_PERC");
    assert_int_equal(read_set(set).quality[0].status, PAPILLON_ABSENT);
    run(DO(CYCLES) = 1000, DO(INTEGER_ADDS) = 1000, .in_kernel = 1);
    assert_int_equal(read_set(set).quality[0].status, PAPILLON_ABSENT);
}

static void a_set_can_change_and_hold_other_events(void **state)
{
    int set = add_named(set_of(PAPI_TOT_INS), "TOPDOWN_FE_BOUND_PERC", "TOPDOWN_MEM_BOUND_PERC");
    assert_ok(PAPI_start(set));
    work_mixed();
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(PAPI_remove_event(set, code_of("TOPDOWN_FE_BOUND_PERC")));
    assert_ok(PAPI_start(set));
    work_well();
    work_mixed();
    struct set_reading got = read_set(set);
    assert_int_equal(got.raw[0], 7200000);
    assert_near(got.value[1], 12.5, 1e-9);
}

static void time_on_an_efficiency_core_is_not_covered(void **state)
{
    int set = running_set_named("TOPDOWN_RETIRING_PERC");
    work_mixed();
    assert_ok(papillon_sim_bind(EFFICIENCY_CPU));
    work_well();
    struct set_reading got = read_set(set);
    assert_near(got.value[0], 40, 1e-9);
    assert_int_equal(got.quality[0].status, PAPILLON_SCALED);
    assert_near(got.quality[0].share, 0.5, 1e-3);

    assert_ok(PAPI_reset(set));
    work_well();
    assert_int_equal(read_set(set).quality[0].status, PAPILLON_ABSENT);

    assert_ok(papillon_sim_bind(0));
    assert_ok(PAPI_reset(set));
    work_well();
    got = read_set(set);
    assert_near(got.value[0], 80, 1e-9);
    assert_int_equal(got.quality[0].status, PAPILLON_EXACT);
}

static void the_listing_has_twelve_doubles(void **state)
{
    int component = PAPI_get_component_index("topdown"), code = PAPI_NATIVE_MASK, listed = 0;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
         step = PAPI_ENUM_EVENTS, listed++) {
        PAPI_event_info_t info = info_of(papillon_event_name(code));
        assert_string_equal(info.units, "%");
        assert_int_equal(info.data_type, PAPI_DATATYPE_FP64);
        int bare;
        assert_ok(PAPI_event_name_to_code(info.symbol + strlen("topdown:::"), &bare));
        assert_int_equal(bare, code);
    }
    assert_int_equal(listed, 12);
    assert_int_equal(component_named("topdown")->num_native_events, 12);
    assert_refused(look_up("TOPDOWN_RETIRNG_PERC", &code), PAPI_ENOEVNT, "TOPDOWN_RETIRING_PERC");
}

static void other_processors_say_why_not(void **state)
{
    static const char *const machines[] = {"linux", "skylake-sp", "zen4", "grace"};
    for (size_t i = 0; i < LENGTH(machines); i++) {
        use_machine(machines[i]);
        init_library();
        const PAPI_component_info_t *info =
            PAPI_get_component_info(PAPI_get_component_index("topdown"));
        assert_int_equal(info->disabled, PAPI_ENOSUPP);
        assert_refused(look_up("TOPDOWN_RETIRING_PERC", &(int){0}), PAPI_ENOEVNT, "Ice Lake");
        shut_down(NULL);
    }
}

#define on_both(test) \
    scripted_test_on("sapphire-rapids", test), scripted_test_on("alder-lake", test)

int main(void)
{
    event_prefix = "topdown:::";
    const struct CMUnitTest tests[] = {
        on_both(all_shares_are_those_of_the_work),
        on_both(a_share_covers_the_time_since_the_start_or_reset),
        on_both(accum_adds_the_share_of_each_interval),
        on_both(no_slots_give_no_share),
        on_both(a_set_can_change_and_hold_other_events),
        scripted_test_on("alder-lake", time_on_an_efficiency_core_is_not_covered),
        on_both(the_listing_has_twelve_doubles),
        cmocka_unit_test(other_processors_say_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
