/* Signals from counters and timers fall at exact points of scripted work. */
#include "kernel.h"

#include "hal/clock.h"
#include "hal/timer.h"
#include "machine/alarm.h"

static struct call {
    struct ppl_hal_signal signal;
    uint64_t loads, ns;
} calls[1000];
static size_t call_count;
static void (*in_handler)(int source);

static void note(const struct ppl_hal_signal *signal)
{
    if (call_count < LENGTH(calls))
        calls[call_count] = (struct call){*signal, papillon_sim_total(PAPILLON_SIM_LOADS),
                                          ppl_hal_steady_ns() - 1000 * MILLISECOND};
    call_count++;
    if (in_handler)
        in_handler(signal->source);
}

static int set_up(void **state)
{
    call_count = 0;
    in_handler = NULL;
    return fresh_machine(state);
}

static int open_sampling(const char *name, uint64_t period)
{
    int fd = open_native(name, ATTR(.sample_period = period));
    signal_me(fd);
    return fd;
}

static void threshold_gives_floor_of_n_over_t_calls(void **state)
{
    int fd = open_sampling("LOADS", 1009);
    run(DO(LOADS) = 1008);
    assert_int_equal(call_count, 0);
    run(DO(LOADS) = 500000, DO(NANOSECONDS) = 7);
    assert_int_equal(call_count, 501008 / 1009);
    for (size_t i = 0; i < call_count; i++) {
        assert_int_equal(calls[i].loads, 1009 * (i + 1));
        assert_int_equal(calls[i].signal.source, fd);
        assert_non_null(calls[i].signal.context);
    }
}

static void one_instruction_can_overflow_several_times(void **state)
{
    open_sampling("FP_OPERATIONS", 3);
    papillon_sim_do(
        PAPILLON_SIM_FP(PAPILLON_SIM_FP_FMA, PAPILLON_SIM_SINGLE, PAPILLON_SIM_512_BITS), 10);
    assert_int_equal(call_count, 320 / 3);
}

static void two_counters_overflow_at_one_point(void **state)
{
    int loads = open_sampling("LOADS", 100), stores = open_sampling("STORES", 300);
    run(DO(LOADS) = 150, DO(STORES) = 450);
    assert_int_equal(call_count, 2);
    assert_int_equal(calls[0].signal.source, loads);
    assert_int_equal(calls[1].signal.source, stores);
    assert_int_equal(calls[0].loads, 100);
    assert_int_equal(calls[1].loads, 100);
}

static void address_is_the_scripts_or_the_callers(void **state)
{
    open_sampling("LOADS", 1);
    papillon_sim_run(&(papillon_sim_work_t){.count = {[PAPILLON_SIM_LOADS] = 1}, .address = calls});
    papillon_sim_do(PAPILLON_SIM_LOADS, 1);
    assert_ptr_equal(calls[0].signal.address, calls);
#ifndef __powerpc64__ /* where a function's address is that of its descriptor */
    uintptr_t start = (uintptr_t)address_is_the_scripts_or_the_callers;
    assert_in_range((uintptr_t)calls[1].signal.address, start, start + 2000);
#endif
}

static void disable(int fd)
{
    ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
}

static void handler_can_stop_the_counter(void **state)
{
    int fd = open_sampling("LOADS", 10);
    in_handler = disable;
    run(DO(LOADS) = 100);
    assert_int_equal(call_count, 1);
    assert_int_equal(count_of(fd), 10);
    assert_int_equal(papillon_sim_total(PAPILLON_SIM_LOADS), 100);
}

static void load_twice(int fd)
{
    papillon_sim_do(PAPILLON_SIM_LOADS, 2);
}

static void work_in_a_handler_is_counted(void **state)
{
    int fd = open_sampling("LOADS", 10);
    in_handler = load_twice;
    run(DO(LOADS) = 27);
    assert_int_equal(call_count, 3);
    assert_int_equal(count_of(fd), 33);
}

static void load_ten_times(void *unused)
{
    papillon_sim_do(PAPILLON_SIM_LOADS, 10);
}

static void signal_can_come_inside_a_read_or_a_stop(void **state)
{
    int fd = open_sampling("LOADS", 10);
    papillon_sim_during(PAPILLON_SIM_PERF_READ, 2, load_ten_times, NULL);
    assert_int_equal(count_of(fd), 0);
    assert_int_equal(count_of(fd), 10);
    papillon_sim_during(PAPILLON_SIM_PERF_IOCTL, 1, load_ten_times, NULL);
    disable(fd);
    assert_int_equal(call_count, 2);
}

static void reset_keeps_the_period_and_a_new_period_restarts_it(void **state)
{
    uint64_t period = 10;
    int fd = open_sampling("LOADS", period);
    run(DO(LOADS) = 7);
    control(fd, PERF_EVENT_IOC_RESET);
    run(DO(LOADS) = 7);
    assert_int_equal(ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_PERIOD, (unsigned long)&period), 0);
    run(DO(LOADS) = 10);
    assert_int_equal(call_count, 2);
    assert_int_equal(calls[0].loads, 10);
    assert_int_equal(calls[1].loads, 24);
}

static void refresh_allows_so_many_overflows(void **state)
{
    int fd = open_sampling("LOADS", 10);
    assert_int_equal(ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_REFRESH, 2), 0);
    run(DO(LOADS) = 100);
    assert_int_equal(call_count, 2);
    assert_int_equal(count_of(fd), 20);
}

static void timers_follow_their_clocks(void **state)
{
    enum { CPU, REAL };
    int cpu = ppl_hal_timer_open(PPL_HAL_TIMER_CPU, ppl_hal_task_id(), SIGPROF, CPU);
    int real = ppl_hal_timer_open(PPL_HAL_TIMER_REAL, ppl_hal_task_id(), SIGPROF, REAL);
    assert_int_equal(papillon_sim_resources().timers, 2);
    ppl_hal_timer_set(cpu, 40);
    ppl_hal_timer_set(real, 30);
    papillon_sim_sleep(35);
    run(DO(NANOSECONDS) = 50, DO(LOADS) = 100);
    ppl_hal_timer_set(real, 0);
    ppl_hal_timer_close(cpu);
    run(DO(NANOSECONDS) = 500);

    static const uint64_t expected[][3] = {{REAL, 30, 0}, {REAL, 60, 50}, {CPU, 75, 80}};
    assert_int_equal(call_count, LENGTH(expected));
    for (size_t i = 0; i < LENGTH(expected); i++) {
        assert_int_equal(calls[i].signal.source, expected[i][0]);
        assert_int_equal(calls[i].ns, expected[i][1]);
        assert_int_equal(calls[i].loads, expected[i][2]);
    }
    assert_int_equal(papillon_sim_resources().timers, 1);
}

static void ring_again(struct ppl_sim_alarm *alarm)
{
    note(&(struct ppl_hal_signal){0});
    ppl_sim_alarm_set(alarm, alarm->target + 30);
}

static void alarm_rings_at_a_weighted_sum(void **state)
{
    static const struct ppl_sim_meter meter = {.weight = {[PAPILLON_SIM_LOADS] = 3}};
    struct ppl_sim_alarm alarm = {.meter = &meter, .ring = ring_again};
    ppl_sim_alarm_set(&alarm, 15);
    run(DO(LOADS) = 20);
    ppl_sim_alarm_cancel(&alarm);
    run(DO(LOADS) = 20);
    assert_int_equal(call_count, 2);
    assert_int_equal(calls[0].loads, 5);
    assert_int_equal(calls[1].loads, 15);
}

#define TEST(test) cmocka_unit_test_setup(test, set_up)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(threshold_gives_floor_of_n_over_t_calls),
        TEST(one_instruction_can_overflow_several_times),
        TEST(two_counters_overflow_at_one_point),
        TEST(address_is_the_scripts_or_the_callers),
        TEST(handler_can_stop_the_counter),
        TEST(work_in_a_handler_is_counted),
        TEST(signal_can_come_inside_a_read_or_a_stop),
        TEST(reset_keeps_the_period_and_a_new_period_restarts_it),
        TEST(refresh_allows_so_many_overflows),
        TEST(timers_follow_their_clocks),
        TEST(alarm_rings_at_a_weighted_sum),
    };
    ppl_hal_signal_claim(ppl_hal_overflow_signal(), PPL_HAL_FROM_DESCRIPTOR, note);
    ppl_hal_signal_claim(SIGPROF, PPL_HAL_FROM_TIMER, note);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
