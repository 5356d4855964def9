/* Variables, callbacks and created counters: modes, types, baselines and writes. */
#include "library.h"

static void delta_counts_from_the_start_and_instant_does_not(void **state)
{
    long long value = 100;
    add_variable("delta", DELTA, &value);
    add_variable("instant", INSTANT, &value);
    int set = running_set_named("delta", "instant");
    value += 5;
    assert_reads(set, 5, 105);
    value += 1;
    assert_reads(set, 6, 106);

    long long totals[] = {1000, 0};
    assert_ok(PAPI_accum(set, totals));
    assert_int_equal(totals[0], 1006);
    assert_reads(set, 0, 106);
    value -= 2;
    assert_reads(set, -2, 104);
    assert_ok(PAPI_reset(set));
    assert_reads(set, 0, 104);

    value += 3;
    assert_ok(PAPI_stop(set, NULL));
    value += 50;
    assert_reads(set, 3, 107);
}

static void each_set_has_its_own_baseline(void **state)
{
    long long value = 0;
    add_variable("a", DELTA, &value);
    int first = running_set_named("a");
    value += 10;
    int second = running_set_named("a");
    value += 1;
    assert_reads(first, 11);
    assert_ok(PAPI_reset(second));
    assert_reads(first, 11);
    assert_reads(second, 0);
}

static void ints_are_sign_extended_and_floats_travel_as_doubles(void **state)
{
    int integer = 3;
    float single = 0.5F;
    double real = 0.25;
    assert_ok(papi_sde_register_counter(library, "i", DELTA, PAPI_SDE_int, &integer));
    assert_ok(papi_sde_register_counter(library, "f", DELTA, PAPI_SDE_float, &single));
    assert_ok(papi_sde_register_counter(library, "d", DELTA, PAPI_SDE_double, &real));
    int i = running_set_named("i"), f = running_set_named("f"), d = running_set_named("d");
    integer = -4;
    single = 2.0F;
    real = -1.0;
    assert_reads(i, -7);
    assert_false(quality_of(i, 0).is_double);
    assert_true(read_double(f) == 1.5);
    assert_true(read_double(d) == -1.25);

    PAPI_event_info_t info;
    assert_ok(PAPI_get_event_info(code_of("f"), &info));
    assert_int_equal(info.data_type, PAPI_DATATYPE_FP64);
}

static void accum_adds_doubles_whether_the_set_runs_or_has_stopped(void **state)
{
    double real = 0, sum;
    long long total = 0;
    assert_ok(papi_sde_register_counter(library, "real", DELTA, PAPI_SDE_double, &real));
    int set = running_set_named("real");
    real += 1.5;
    assert_ok(PAPI_accum(set, &total));
    real += 0.25;
    assert_ok(PAPI_accum(set, &total));
    real += 4;
    assert_ok(PAPI_stop(set, &(long long){0}));
    assert_ok(PAPI_accum(set, &total));
    memcpy(&sum, &total, sizeof sum);
    assert_near(sum, 5.75, 0);
}

static void callbacks_give_the_bits_of_their_type(void **state)
{
    long long minus_two = 0x55fffffffeLL, float_1_5 = 0x3fc00000, double_1_5 = 0x3ff8000000000000;
    assert_ok(
        papi_sde_register_fp_counter(library, "i", INSTANT, PAPI_SDE_int, value_at, &minus_two));
    assert_ok(
        papi_sde_register_counter_cb(library, "f", INSTANT, PAPI_SDE_float, value_at, &float_1_5));
    assert_ok(papi_sde_register_counter_cb(library, "d", INSTANT, PAPI_SDE_double, value_at,
                                           &double_1_5));
    assert_int_equal(read_now("i"), -2);
    assert_true(read_double(running_set_named("f")) == 1.5);
    assert_true(read_double(running_set_named("d")) == 1.5);
}

static int other_set;

static long long call_both_libraries(void *counter)
{
    assert_ok(papi_sde_inc_counter(counter, 1));
    new_counter("made_in_callback", DELTA);
    return read_one(other_set);
}

static void a_callback_may_call_libsde_and_papi(void **state)
{
    add_callback("f", INSTANT, call_both_libraries, new_counter("calls", DELTA));
    other_set = running_set_named("calls");
    int set = running_set_named("f");
    assert_reads(set, 2);
    assert_reads(set, 3);
}

static void a_created_counter_stays_exact_as_it_gets_busy(void **state)
{
    void *counter = new_counter("c", DELTA);
    int set = running_set_named("c");
    for (long long i = 1; i <= 1000; i++) {
        assert_ok(papi_sde_inc_counter(counter, i % 2 ? 3 : -1));
        assert_reads(set, i + i % 2 * 2);
    }
    assert_ok(PAPI_reset(set));
    assert_ok(papi_sde_reset_counter(counter));
    assert_reads(set, -1000);
}

static void a_new_counter_inherits_nothing_from_a_busy_one(void **state)
{
    for (int round = 0; round < 3; round++) {
        void *counter = new_counter("c", INSTANT);
        for (int i = 0; i < 600; i++)
            assert_ok(papi_sde_inc_counter(counter, 1));
        assert_int_equal(read_now("c"), 600);
        assert_ok(papi_sde_destroy_counter(library, "c"));
    }
}

static void writes_store_each_type_and_leave_the_baseline(void **state)
{
    const int mode = PAPI_SDE_RW | PAPI_SDE_DELTA;
    long long wide = 15;
    int narrow = 0;
    float single = 0;
    add_variable("w", mode, &wide);
    assert_ok(papi_sde_register_counter(library, "i", mode, PAPI_SDE_int, &narrow));
    assert_ok(papi_sde_register_counter(library, "f", mode, PAPI_SDE_float, &single));
    void *counter = new_counter("c", mode);
    int set = running_set_named("w", "i", "f", "c");
    assert_ok(papi_sde_inc_counter(counter, 9));

    long long values[] = {100, -3, 0, 40};
    GET_DOUBLE_SDE(values[2]) = 2.5;
    assert_ok(PAPI_write(set, values));
    assert_ok(papi_sde_inc_counter(counter, 2));
    assert_true(wide == 100 && narrow == -3 && single == 2.5F);
    assert_reads(set, 85, -3, values[2], 42);
}

static void a_write_changes_nothing_unless_every_event_is_writable(void **state)
{
    long long writable = 1, fixed = 2;
    add_variable("rw", PAPI_SDE_RW, &writable);
    add_variable("ro", PAPI_SDE_RO, &fixed);
    add_callback("callback", PAPI_SDE_RW, value_at, &fixed);
    add_to_group("rw", "group", PAPI_SDE_SUM);
    new_counter("created", PAPI_SDE_RO);
    new_recorder("r");
    new_counting_set("set");
    const char *refused[] = {"ro", "callback", "group", "created", "r", "r:CNT", "set", "unknown"};
    for (size_t i = 0; i < LENGTH(refused); i++) {
        assert_int_equal(PAPI_write(running_set_named("rw", refused[i]), (long long[]){7, 7}),
                         PAPI_EINVAL);
        assert_contains(papillon_last_error(), refused[i]);
        assert_contains(papillon_last_error(), "PAPI_SDE_RW");
    }
    assert_true(writable == 1 && fixed == 2);
}

static void an_unknown_type_is_reported_at_the_start(void **state)
{
    long long value = 0;
    assert_ok(papi_sde_register_counter(library, "odd", DELTA, 256, &value));
    add_to_group("odd", "group", PAPI_SDE_SUM);
    assert_int_equal(PAPI_start(set_named("odd")), PAPI_EINVAL);
    assert_contains(papillon_last_error(),
                    "sde:::L::odd: its library registered it with an unknown type");
    assert_int_equal(PAPI_start(set_named("group")), PAPI_EINVAL);
}

static void a_set_holds_over_a_thousand_events(void **state)
{
    enum { COUNT = 1200 };
    static long long variables[COUNT], values[COUNT];
    int set = empty_set();
    for (int i = 0; i < COUNT; i++) {
        char name[16];
        snprintf(name, sizeof name, "v%d", i);
        variables[i] = 1000 - i;
        add_variable(name, DELTA, &variables[i]);
        assert_ok(PAPI_add_event(set, code_of(name)));
    }
    started(set);
    for (int round = 1; round <= 2; round++) {
        for (int i = 0; i < COUNT; i++)
            variables[i] += i;
        assert_ok(PAPI_read(set, values));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(values[i], round * i);
    }
}

static void a_set_mixes_them_with_cpu_events(void **state)
{
    void *counter = new_counter("c", DELTA);
    int set = set_named("c");
    assert_ok(PAPI_add_event(set, PAPI_LD_INS));
    started(set);
    assert_ok(papi_sde_inc_counter(counter, 4));
    assert_ok(papillon_sim_do(PAPILLON_SIM_LOADS, 70));
    assert_reads(set, 4, 70);
}

int test_counters(void)
{
    const struct CMUnitTest counters[] = {
        SDE_TEST(delta_counts_from_the_start_and_instant_does_not),
        SDE_TEST(each_set_has_its_own_baseline),
        SDE_TEST(ints_are_sign_extended_and_floats_travel_as_doubles),
        SDE_TEST(accum_adds_doubles_whether_the_set_runs_or_has_stopped),
        SDE_TEST(callbacks_give_the_bits_of_their_type),
        SDE_TEST(a_callback_may_call_libsde_and_papi),
        SDE_TEST(a_created_counter_stays_exact_as_it_gets_busy),
        SDE_TEST(a_new_counter_inherits_nothing_from_a_busy_one),
        SDE_TEST(writes_store_each_type_and_leave_the_baseline),
        SDE_TEST(a_write_changes_nothing_unless_every_event_is_writable),
        SDE_TEST(an_unknown_type_is_reported_at_the_start),
        SDE_TEST(a_set_holds_over_a_thousand_events),
        SDE_TEST(a_set_mixes_them_with_cpu_events),
    };
    return cmocka_run_group_tests(counters, NULL, NULL);
}
