/* Overflow handlers, by counter interrupt and by timer. */
#include "support/scripted.h"

#include <errno.h>
#include <sys/time.h>
#include <ucontext.h>

static struct call {
    int set, position, read_status;
    void *address;
    long long vector, values[4];
    char name[PAPI_MAX_STR_LEN];
} calls[2000];

static int call_count, calls_without_context;

/* Makes the calls that handlers commonly make. */
static void record(int set, void *address, long long vector, void *context)
{
    struct call *call = &calls[call_count++];
    int codes[4], count = 1;
    *call = (struct call){.set = set, .position = -1, .address = address, .vector = vector};
    calls_without_context += context == NULL;
    call->read_status = PAPI_read(set, call->values);
    PAPI_get_overflow_event_index(set, vector, &call->position, &count);
    if (PAPI_list_events(set, codes, &(int){4}) == PAPI_OK && count == 1)
        PAPI_event_code_to_name(codes[call->position], call->name);
}

static int forget_calls(void **state)
{
    call_count = calls_without_context = 0;
    return fresh_library(state);
}

static int armed(int set, int code, int threshold, int flags)
{
    assert_ok(PAPI_overflow(set, code, threshold, flags, record));
    return set;
}

static void a_threshold_gives_one_call_at_each_multiple(void **state)
{
    static const char place = 0;
    int set = started(armed(set_of(PAPI_SR_INS, PAPI_LD_INS), PAPI_LD_INS, 10, 0));
    assert_int_equal(state_of(set), PAPI_RUNNING | PAPI_OVERFLOWING);
    run(DO(LOADS) = 1009, DO(NANOSECONDS) = 100900, .address = &place);
    assert_int_equal(call_count, 100);
    for (int i = 0; i < call_count; i++) {
        assert_int_equal(calls[i].set, set);
        assert_ptr_equal(calls[i].address, &place);
        assert_int_equal(calls[i].vector, 2);
        assert_int_equal(calls[i].read_status, PAPI_OK);
        assert_int_equal(calls[i].values[1], 10 * (i + 1));
        assert_string_equal(calls[i].name, "PAPI_LD_INS");
    }
    assert_int_equal(calls_without_context, 0);
    assert_reads(set, 0, 1009);
}

static void each_start_begins_a_whole_period(void **state)
{
    for (int flags = 0; flags <= PAPI_OVERFLOW_FORCE_SW; flags += PAPI_OVERFLOW_FORCE_SW) {
        int set = armed(set_of(PAPI_LD_INS), PAPI_LD_INS, 100, flags);
        for (int round = 0; round < 3; round++) {
            call_count = 0;
            assert_ok(PAPI_start(set));
            run(DO(LOADS) = 170, DO(NANOSECONDS) = 170 * MILLISECOND);
            assert_ok(PAPI_stop(set, NULL));
            assert_int_equal(call_count, 1);
            assert_int_equal(calls[0].values[0], 100);
        }
    }
}

static void counters_that_overflow_together_are_all_reported(void **state)
{
    int set = set_of(PAPI_LD_INS, code_of("rusage:::major_faults"), PAPI_SR_INS);
    started(armed(armed(set, PAPI_LD_INS, 10, PAPI_OVERFLOW_HARDWARE), PAPI_SR_INS, 20, 0));
    run(DO(LOADS) = 40, DO(STORES) = 80, DO(NANOSECONDS) = 8000);
    int by_position[3] = {0};
    for (int i = 0; i < call_count; i++) {
        assert_int_equal(calls[i].vector, 1 << calls[i].position);
        by_position[calls[i].position]++;
    }
    assert_memory_equal(by_position, ((int[]){4, 0, 4}), sizeof by_position);
}

static void do_loads(void *count)
{
    papillon_sim_do(PAPILLON_SIM_LOADS, (uintptr_t)count);
}

static void overflows_inside_a_call_arrive_before_it_returns(void **state)
{
    long long value = 0;
    int set = started(armed(set_of(PAPI_LD_INS), PAPI_LD_INS, 10, 0));
    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, do_loads, (void *)10000);
    assert_ok(PAPI_accum(set, &value));
    assert_int_equal(value, 10000);
    assert_int_equal(call_count, 1000);

    papillon_sim_during(PAPILLON_SIM_PERF_IOCTL, 1, do_loads, (void *)35);
    assert_ok(PAPI_stop(set, &value));
    assert_int_equal(value, 35);
    assert_int_equal(call_count, 1003);
    assert_int_equal(calls[1002].values[0], 35);

    assert_ok(PAPI_start(set));
    papillon_sim_during(PAPILLON_SIM_PERF_OPEN, 1, do_loads, (void *)20);
    set_of(PAPI_SR_INS);
    assert_int_equal(call_count, 1005);
    for (int i = 0; i < call_count; i++)
        assert_int_equal(calls[i].read_status, PAPI_OK);
    assert_int_equal(calls_without_context, 0);
}

static void stop_and_shut_down(int set, void *address, long long vector, void *context)
{
    calls[call_count++].read_status = PAPI_stop(set, calls[0].values);
    PAPI_shutdown();
}

static void a_handler_may_end_everything(void **state)
{
    int set = set_of(PAPI_LD_INS);
    assert_ok(PAPI_overflow(set, PAPI_LD_INS, 10, 0, stop_and_shut_down));
    assert_ok(PAPI_start(set));
    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, do_loads, (void *)30);
    assert_ok(PAPI_read(set, &(long long){0}));
    assert_int_equal(call_count, 1);
    assert_int_equal(calls[0].read_status, PAPI_OK);
    assert_int_equal(calls[0].values[0], 30);
    assert_int_equal(PAPI_is_initialized(), 0);
}

static void the_timer_makes_one_call_for_all_that_are_due(void **state)
{
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS);
    started(armed(armed(set, PAPI_LD_INS, 1, PAPI_OVERFLOW_FORCE_SW), PAPI_SR_INS, 150,
                  PAPI_OVERFLOW_FORCE_SW));
    papillon_sim_sleep(100 * MILLISECOND);
    run(DO(LOADS) = 2000, DO(STORES) = 2000, DO(NANOSECONDS) = 200 * MILLISECOND);
    /* Each tick sees 100 more of both, so the stores are due at every second one. */
    assert_int_equal(call_count, 20);
    for (int i = 0; i < call_count; i++)
        assert_int_equal(calls[i].vector, i % 2 ? 3 : 1);

    int positions[2], count = 2;
    assert_ok(PAPI_get_overflow_event_index(set, 3, positions, &count));
    assert_memory_equal(positions, ((int[]){0, 1}), sizeof positions);
}

static void a_reset_does_not_move_the_next_overflow(void **state)
{
    int set = started(armed(set_of(PAPI_LD_INS), PAPI_LD_INS, 100, PAPI_OVERFLOW_FORCE_SW));
    for (int i = 0; i < 10; i++) {
        run(DO(LOADS) = 50, DO(NANOSECONDS) = 10 * MILLISECOND);
        assert_ok(PAPI_reset(set));
    }
    assert_int_equal(call_count, 5);
}

static void a_derived_event_is_compared_by_its_value(void **state)
{
    int set = set_of(PAPI_SR_INS, PAPI_BR_PRC);
    assert_refused(PAPI_overflow(set, PAPI_BR_PRC, 30, 0, record), PAPI_EINVAL, "FORCE_SW");
    started(armed(set, PAPI_BR_PRC, 30, PAPI_OVERFLOW_FORCE_SW));
    run(DO(BRANCHES_TAKEN) = 1000, DO(WRONG_DIRECTIONS) = 900, DO(NANOSECONDS) = 100 * MILLISECOND);
    assert_int_equal(call_count, 3);
    assert_int_equal(calls[2].values[1], 90);
    assert_int_equal(calls[2].vector, 2);
    assert_int_equal(calls[2].position, -1);
}

static void a_component_without_interrupts_uses_the_chosen_timer(void **state)
{
    int faults = code_of("rusage:::minor_faults"), peak = code_of("rusage:::peak_memory");
    assert_ok(PAPI_set_opt(PAPI_DEF_ITIMER,
                           &(PAPI_option_t){.itimer = {ITIMER_REAL, SIGALRM, MILLISECOND}}));
    int set = armed(set_of(faults, peak), faults, 5, 0);
    assert_int_equal(PAPI_overflow(set, peak, 5, 0, record), PAPI_ENOSUPP);
    assert_ok(PAPI_start(set));
    run(DO(MINOR_FAULTS) = 7);
    assert_int_equal(call_count, 0);
    papillon_sim_fail(PAPILLON_SIM_TASK_USAGE, 1, EIO);
    papillon_sim_sleep(MILLISECOND);
    assert_int_equal(call_count, 0);
    papillon_sim_sleep(5 * MILLISECOND);
    assert_int_equal(call_count, 1);
}

static void thresholds_can_be_changed_and_taken_off(void **state)
{
    int set = armed(armed(set_of(PAPI_BR_CN, PAPI_LD_INS, PAPI_SR_INS), PAPI_LD_INS, 10, 0),
                    PAPI_SR_INS, 1, 0);
    armed(set, PAPI_LD_INS, 25, 0);
    assert_ok(PAPI_overflow(set, PAPI_SR_INS, 0, 0, NULL));
    assert_ok(PAPI_remove_event(set, PAPI_BR_CN));
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 100, DO(STORES) = 100);
    assert_ok(PAPI_stop(set, NULL));
    assert_int_equal(call_count, 4);
    assert_int_equal(calls[3].vector, 1);
    assert_ok(PAPI_remove_event(set, PAPI_LD_INS));
    assert_int_equal(state_of(set), PAPI_STOPPED);
    assert_int_equal(papillon_sim_resources().signal_claims, 0);
}

static void bad_requests_are_refused(void **state)
{
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS, PAPI_L1_DCR), position = 0, count = 1;
    assert_int_equal(PAPI_overflow(set, PAPI_BR_CN, 10, 0, record), PAPI_ENOEVNT);
    assert_int_equal(PAPI_overflow(set, PAPI_LD_INS, -1, 0, record), PAPI_EINVAL);
    assert_int_equal(PAPI_overflow(set, PAPI_LD_INS, 10, 0, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_overflow(set, PAPI_LD_INS, 0, 0, record), PAPI_EINVAL);
    assert_int_equal(state_of(set), PAPI_STOPPED);

    armed(set, PAPI_L1_DCR, 10, 0);
    assert_refused(PAPI_overflow(set, PAPI_SR_INS, 10, PAPI_OVERFLOW_FORCE_SW, record),
                   PAPI_ECNFLCT, "mix");
    assert_refused(PAPI_overflow(set, PAPI_LD_INS, 11, 0, record), PAPI_ECNFLCT, "same counter");
    assert_refused(PAPI_attach(set, getpid()), PAPI_EINVAL, "attached set cannot overflow");
    assert_ok(PAPI_get_overflow_event_index(set, 1, &position, &count));
    assert_int_equal(position, 2);

    assert_int_equal(PAPI_get_overflow_event_index(set, 0, &position, &count), PAPI_EINVAL);
    assert_int_equal(PAPI_get_overflow_event_index(set, 1, NULL, &count), PAPI_EINVAL);
    assert_int_equal(PAPI_get_overflow_event_index(set, 1, &position, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_get_overflow_event_index(set, 1, &position, &(int){0}), PAPI_EINVAL);
    assert_int_equal(PAPI_get_overflow_event_index(empty_set(), 1, &position, &count), PAPI_EINVAL);
    assert_int_equal(PAPI_get_overflow_event_index(99, 1, &position, &count), PAPI_ENOEVST);

    int attached = set_of(PAPI_LD_INS);
    assert_ok(PAPI_attach(attached, getpid()));
    assert_int_equal(PAPI_overflow(attached, PAPI_LD_INS, 10, 0, record), PAPI_EINVAL);
}

static void only_counters_with_a_bit_can_be_armed(void **state)
{
    int set = empty_set(), codes[65];
    for (size_t i = 0; i < LENGTH(codes); i++) {
        char name[64];
        snprintf(name, sizeof name, "perf::MINOR-FAULTS:period=%zu", i + 1000);
        assert_ok(PAPI_add_event(set, codes[i] = code_of(name)));
    }
    assert_refused(PAPI_overflow(set, codes[64], 1, 0, record), PAPI_ECNFLCT, "first 64");
    assert_ok(PAPI_overflow(set, codes[63], 1, 0, record));
}

static volatile sig_atomic_t own_signals;

static void own_handler(int signal)
{
    own_signals++;
}

static void the_programs_signals_are_put_back(void **state)
{
    const int cases[][2] = {{SIGPROF, PAPI_OVERFLOW_FORCE_SW},
                            {PAPI_get_component_info(0)->hardware_intr_sig, 0}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct sigaction now;
        own_signals = 0;
        signal(cases[i][0], own_handler);
        int first = armed(set_of(PAPI_LD_INS), PAPI_LD_INS, 10, cases[i][1]);
        int second = armed(set_of(PAPI_LD_INS), PAPI_LD_INS, 10, cases[i][1]);
        assert_ok(PAPI_cleanup_eventset(first));
        raise(cases[i][0]);
        assert_int_equal(own_signals, 1);

        call_count = 0;
        assert_ok(PAPI_start(second));
        run(DO(LOADS) = 10, DO(NANOSECONDS) = 10 * MILLISECOND);
        assert_int_equal(call_count, 1);
        assert_ok(PAPI_stop(second, NULL));
        assert_ok(PAPI_overflow(second, PAPI_LD_INS, 0, 0, record));
        sigaction(cases[i][0], NULL, &now);
        assert_true(now.sa_handler == own_handler);
        assert_int_equal(own_signals, 1);
        signal(cases[i][0], SIG_DFL);
    }
}

static void stop_and_start(int set, void *address, long long vector, void *context)
{
    PAPI_stop(set, NULL);
    calls[call_count++].read_status = PAPI_start(set);
}

static void a_handler_that_restarts_its_set_does_not_undo_a_stop(void **state)
{
    int set = set_of(PAPI_LD_INS);
    assert_ok(PAPI_overflow(set, PAPI_LD_INS, 10, 0, stop_and_start));
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 10);
    assert_int_equal(calls[0].read_status, PAPI_OK);
    papillon_sim_during(PAPILLON_SIM_PERF_IOCTL, 1, do_loads, (void *)10);
    assert_ok(PAPI_stop(set, NULL));
    assert_int_equal(calls[1].read_status, PAPI_EISRUN);
    assert_true(state_of(set) & PAPI_STOPPED);
    assert_ok(PAPI_start(set));
}

#define overflow_test(test) cmocka_unit_test_setup_teardown(test, forget_calls, shut_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        overflow_test(a_threshold_gives_one_call_at_each_multiple),
        overflow_test(each_start_begins_a_whole_period),
        overflow_test(counters_that_overflow_together_are_all_reported),
        overflow_test(overflows_inside_a_call_arrive_before_it_returns),
        overflow_test(a_handler_may_end_everything),
        overflow_test(the_timer_makes_one_call_for_all_that_are_due),
        overflow_test(a_reset_does_not_move_the_next_overflow),
        overflow_test(a_derived_event_is_compared_by_its_value),
        overflow_test(a_component_without_interrupts_uses_the_chosen_timer),
        overflow_test(thresholds_can_be_changed_and_taken_off),
        overflow_test(bad_requests_are_refused),
        overflow_test(only_counters_with_a_bit_can_be_armed),
        overflow_test(the_programs_signals_are_put_back),
        overflow_test(a_handler_that_restarts_its_set_does_not_undo_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
