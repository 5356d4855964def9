/* PAPI_ipc() and the other rate calls. */
#include "support/scripted.h"

#define DOUBLE_FMA PAPILLON_SIM_FP(PAPILLON_SIM_FP_FMA, PAPILLON_SIM_DOUBLE, PAPILLON_SIM_256_BITS)

static float real_time, cpu_time, rate;
static long long count, core, reference;

#define RESULTS &real_time, &cpu_time, &count, &rate
#define EPC(code) PAPI_epc(code, &real_time, &cpu_time, &reference, &core, &count, &rate)

static void assert_results(float real, float cpu, long long events, float per)
{
    assert_float_equal(real_time, real, 1e-9);
    assert_float_equal(cpu_time, cpu, 1e-9);
    assert_int_equal(count, events);
    assert_float_equal(rate, per, 1e-6);
    real_time = cpu_time = rate = -1;
}

static void each_call_covers_the_time_since_the_last(void **state)
{
    PAPI_shutdown();
    assert_ok(PAPI_ipc(RESULTS));
    assert_results(0, 0, 0, 0);
    assert_int_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED | PAPI_THREAD_LEVEL_INITED);

    run(DO(INTEGER_ADDS) = 3000000, DO(CYCLES) = 2000000);
    papillon_sim_sleep(2 * MILLISECOND);
    assert_ok(PAPI_ipc(RESULTS));
    assert_results(0.003F, 0.001F, 3000000, 1.5F);
    run(DO(INTEGER_ADDS) = 1000000, DO(CYCLES) = 4000000);
    assert_ok(PAPI_ipc(RESULTS));
    assert_results(0.002F, 0.002F, 1000000, 0.25F);
    assert_ok(PAPI_ipc(RESULTS));
    assert_results(0, 0, 0, -1); /* without cycles there is no rate to write */

    assert_ok(PAPI_rate_stop());
    assert_nothing_open();
    assert_int_equal(PAPI_rate_stop(), PAPI_ENOEVNT);
}

static void another_call_or_event_starts_anew(void **state)
{
    const papillon_sim_work_t work = {.count[DOUBLE_FMA] = 5000, DO(NANOSECONDS) = MILLISECOND};
    assert_ok(PAPI_flops_rate(PAPI_SP_OPS, RESULTS));
    papillon_sim_run(&work);
    assert_ok(PAPI_flops_rate(PAPI_DP_OPS, RESULTS));
    assert_results(0, 0, 0, 0);
    papillon_sim_run(&work);
    assert_ok(PAPI_flops_rate(PAPI_DP_OPS, RESULTS));
    assert_results(0.001F, 0.001F, 40000, 40);

    assert_ok(PAPI_flips_rate(PAPI_FP_INS, RESULTS));
    papillon_sim_run(&work);
    assert_ok(PAPI_flips_rate(PAPI_FP_INS, RESULTS));
    assert_results(0.001F, 0.001F, 5000, 5);
    assert_ok(PAPI_flips_rate(PAPI_FP_INS, RESULTS));
    assert_results(0, 0, 0, 0);
}

static void events_per_cycle_take_any_event(void **state)
{
    const int cases[][2] = {
        {0, 3000}, {PAPI_LD_INS, 1000}, {PAPI_TOT_CYC, 2000}, {PAPI_REF_CYC, 2000}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_ok(EPC(cases[i][0]));
        run(DO(LOADS) = 1000, DO(STORES) = 2000, DO(CYCLES) = 2000);
        assert_ok(EPC(cases[i][0]));
        assert_results(1e-6F, 1e-6F, cases[i][1], (float)cases[i][1] / 2000);
        assert_int_equal(core, 2000);
        assert_int_equal(reference, 2000);
    }
}

static void reference_cycles_are_left_out_if_they_do_not_fit(void **state)
{
    papillon_sim_take_counters(4);
    assert_ok(EPC(0));
    run(DO(LOADS) = 1000, DO(CYCLES) = 2000);
    assert_ok(EPC(0));
    assert_int_equal(count, 1000);
    assert_int_equal(reference, 0);
}

static void a_refused_call_leaves_nothing_behind(void **state)
{
    assert_refused(PAPI_flops_rate(PAPI_FP_INS, RESULTS), PAPI_ENOEVNT, "PAPI_FP_OPS");
    assert_int_equal(PAPI_flips_rate(PAPI_FP_OPS, RESULTS), PAPI_ENOEVNT);
    assert_int_equal(PAPI_ipc(NULL, &cpu_time, &count, &rate), PAPI_EINVAL);
    assert_int_equal(PAPI_ipc(&real_time, NULL, &count, &rate), PAPI_EINVAL);
    assert_int_equal(PAPI_ipc(&real_time, &cpu_time, NULL, &rate), PAPI_EINVAL);
    assert_int_equal(PAPI_ipc(&real_time, &cpu_time, &count, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_epc(0, &real_time, &cpu_time, NULL, &core, &count, &rate), PAPI_EINVAL);
    assert_int_equal(PAPI_epc(0, &real_time, &cpu_time, &reference, NULL, &count, &rate),
                     PAPI_EINVAL);
    assert_int_equal(EPC(PAPI_CA_SNP), PAPI_ENOEVNT);
    assert_nothing_open();

    int set = running_set_of(PAPI_LD_INS, PAPI_SR_INS, PAPI_BR_TKN, PAPI_BR_NTK, PAPI_FP_OPS);
    assert_int_equal(set, 0);
    assert_refused(PAPI_ipc(RESULTS), PAPI_ECNFLCT, "counters are taken");
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(PAPI_ipc(RESULTS));
    papillon_sim_take_counters(6);
    assert_int_equal(PAPI_ipc(RESULTS), PAPI_ECNFLCT);
}

static void measure_in_child(int unused)
{
    int own = PAPI_NULL;
    REQUIRE(PAPI_create_eventset(&own) == PAPI_OK && PAPI_add_event(own, PAPI_SR_INS) == PAPI_OK);
    REQUIRE(PAPI_start(own) == PAPI_OK);
    REQUIRE(PAPI_ipc(RESULTS) == PAPI_OK && count == 0);
    papillon_sim_do(PAPILLON_SIM_LOADS, 9);
    papillon_sim_do(PAPILLON_SIM_STORES, 2);
    REQUIRE(PAPI_ipc(RESULTS) == PAPI_OK && count == 11);
    REQUIRE(PAPI_stop(own, &count) == PAPI_OK && count == 2);
}

static void a_shutdown_or_a_fork_ends_the_measurement(void **state)
{
    assert_ok(PAPI_ipc(RESULTS));
    run(DO(LOADS) = 5);
    in_child(measure_in_child, 0);
    PAPI_shutdown();
    assert_int_equal(PAPI_rate_stop(), PAPI_ENOEVNT);
    assert_ok(PAPI_ipc(RESULTS));
    assert_results(0, 0, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(each_call_covers_the_time_since_the_last),
        scripted_test(another_call_or_event_starts_anew),
        scripted_test(events_per_cycle_take_any_event),
        scripted_test(reference_cycles_are_left_out_if_they_do_not_fit),
        scripted_test(a_refused_call_leaves_nothing_behind),
        scripted_test(a_shutdown_or_a_fork_ends_the_measurement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
