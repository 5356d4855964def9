/* Event sets: their states, their members, and what they count. */
#include "support/scripted.h"

#include <errno.h>

static void handles_are_the_lowest_free(void **state)
{
    for (int i = 0; i < 100; i++)
        assert_int_equal(empty_set(), i);
    int handles[] = {40, 3};
    assert_ok(PAPI_destroy_eventset(&handles[0]));
    assert_ok(PAPI_destroy_eventset(&handles[1]));
    assert_int_equal(handles[0], PAPI_NULL);
    assert_int_equal(empty_set(), 3);
    assert_int_equal(empty_set(), 40);
    assert_int_equal(empty_set(), 100);
    assert_refused(PAPI_create_eventset(&(int){0}), PAPI_EINVAL, "PAPI_NULL");
}

static long long values[8];

static void ignore(int set, void *address, long long vector, void *context)
{
}

#define CALL(name, call)     \
    static int name(int set) \
    {                        \
        return call;         \
    }
CALL(add, PAPI_add_event(set, PAPI_SR_INS))
CALL(remove_loads, PAPI_remove_event(set, PAPI_LD_INS))
CALL(assign, PAPI_assign_eventset_component(set, 0))
CALL(stop_set, PAPI_stop(set, values))
CALL(read_values, PAPI_read(set, values))
CALL(read_with_time, PAPI_read_ts(set, values, &values[7]))
CALL(accumulate, PAPI_accum(set, values))
CALL(write_values, PAPI_write(set, values))
CALL(attach, PAPI_attach(set, getpid()))
CALL(arm, PAPI_overflow(set, PAPI_LD_INS, 10, 0, ignore))
CALL(destroy, PAPI_destroy_eventset(&set))
CALL(get_state, PAPI_state(set, &(int){0}))
CALL(list, PAPI_list_events(set, NULL, &(int){0}))
CALL(get_quality, papillon_get_quality(set, (papillon_quality_t[2]){0}))

static void each_call_answers_each_state_as_papi_does(void **state)
{
    static const struct {
        int (*call)(int set);
        int unbound, empty, stopped, running;
    } rows[] = {
        {add, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN},
        {remove_loads, PAPI_EINVAL, PAPI_EINVAL, PAPI_OK, PAPI_EISRUN},
        {assign, PAPI_OK, PAPI_EINVAL, PAPI_EINVAL, PAPI_EINVAL},
        {PAPI_get_eventset_component, PAPI_ENOCMP, 0, 0, 0},
        {PAPI_start, PAPI_ENOCMP, PAPI_EINVAL, PAPI_OK, PAPI_EISRUN},
        {stop_set, PAPI_ENOCMP, PAPI_ENOTRUN, PAPI_ENOTRUN, PAPI_OK},
        {read_values, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK},
        {read_with_time, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK},
        {accumulate, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK},
        {PAPI_reset, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK},
        {write_values, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_ENOSUPP},
        {PAPI_set_multiplex, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN},
        {attach, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_EISRUN},
        {arm, PAPI_ENOCMP, PAPI_ENOEVNT, PAPI_OK, PAPI_EISRUN},
        {PAPI_cleanup_eventset, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN},
        {destroy, PAPI_OK, PAPI_OK, PAPI_EINVAL, PAPI_EISRUN},
        {PAPI_num_events, 0, 0, 1, 1},
        {get_state, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_OK},
        {list, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_OK},
        {get_quality, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_OK},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        const int sets[] = {
            empty_set(), bound_set(), set_of(PAPI_LD_INS), running_set_of(PAPI_LD_INS), 7,
            PAPI_NULL,   1 << 20};
        const int expected[] = {rows[i].unbound, rows[i].empty, rows[i].stopped, rows[i].running,
                                PAPI_ENOEVST,    PAPI_ENOEVST,  PAPI_ENOEVST};
        for (size_t j = 0; j < LENGTH(sets); j++) {
            int result = rows[i].call(sets[j]);
            if (result != expected[j])
                fail_msg("row %zu, state %zu: %d, not %d", i, j, result, expected[j]);
        }
        PAPI_shutdown();
        init_library();
    }
}

static void null_pointers_are_refused(void **state)
{
    int set = running_set_of(PAPI_LD_INS);
    const int results[] = {
        PAPI_create_eventset(NULL),
        PAPI_destroy_eventset(NULL),
        PAPI_add_named_event(set, NULL),
        PAPI_remove_named_event(set, NULL),
        PAPI_add_events(set, NULL, 1),
        PAPI_remove_events(set, NULL, 1),
        PAPI_list_events(set, NULL, NULL),
        PAPI_list_events(set, NULL, &(int){1}),
        PAPI_state(set, NULL),
        PAPI_read(set, NULL),
        PAPI_read_ts(set, NULL, values),
        PAPI_read_ts(set, values, NULL),
        PAPI_accum(set, NULL),
        PAPI_write(set, NULL),
        papillon_get_quality(set, NULL),
    };
    for (size_t i = 0; i < LENGTH(results); i++)
        assert_int_equal(results[i], PAPI_EINVAL);
}

static void assert_intervals(int set)
{
    run(DO(LOADS) = 1000);
    assert_ok(PAPI_start(set));
    assert_int_equal(state_of(set) & (PAPI_RUNNING | PAPI_STOPPED), PAPI_RUNNING);
    run(DO(LOADS) = 5, DO(STORES) = 2);
    assert_reads(set, 5, 2);
    run(DO(LOADS) = 1);
    assert_reads(set, 6, 2);

    long long totals[] = {100, 200, -1};
    assert_ok(PAPI_accum(set, totals));
    run(DO(STORES) = 3);
    assert_ok(PAPI_accum(set, totals));
    assert_memory_equal(totals, ((long long[]){106, 205, -1}), sizeof totals);

    run(DO(LOADS) = 9);
    assert_ok(PAPI_reset(set));
    run(DO(LOADS) = 4);
    assert_ok(PAPI_stop(set, totals));
    assert_memory_equal(totals, ((long long[]){4, 0, -1}), sizeof totals);
}

static void start_reset_and_accum_each_begin_an_interval(void **state)
{
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS);
    assert_intervals(set);
    assert_intervals(set);
    assert_ok(PAPI_set_multiplex(set));
    assert_intervals(set);
    papillon_sim_set_user_reads(0);
    assert_intervals(set_of(PAPI_LD_INS, PAPI_SR_INS));
}

static void a_stopped_set_keeps_its_values(void **state)
{
    int set = running_set_of(PAPI_LD_INS);
    run(DO(LOADS) = 8);
    assert_ok(PAPI_stop(set, NULL));
    assert_int_equal(state_of(set), PAPI_STOPPED);
    run(DO(LOADS) = 100);
    assert_reads(set, 8);
    assert_ok(PAPI_add_event(set, PAPI_SR_INS));
    assert_reads(set, 8, 0);

    long long totals[] = {1, 1};
    assert_ok(PAPI_accum(set, totals));
    assert_int_equal(totals[0], 9);
    assert_reads(set, 0, 0);

    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 3);
    assert_ok(PAPI_stop(set, NULL));
    assert_reads(set, 3, 0);
    assert_ok(PAPI_reset(set));
    assert_reads(set, 0, 0);
}

static void read_ts_gives_the_cycle_clock(void **state)
{
    long long cycles = 0;
    int set = running_set_of(PAPI_TOT_CYC);
    run(DO(CYCLES) = 5000);
    assert_ok(PAPI_read_ts(set, values, &cycles));
    assert_int_equal(values[0], 5000);
    assert_int_equal(cycles, PAPI_get_real_cyc());
}

static void after_removing_the_first_event_the_second_still_counts(void **state)
{
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS);
    assert_ok(PAPI_remove_named_event(set, "PAPI_LD_INS"));
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 5, DO(STORES) = 7);
    assert_reads(set, 7);

    assert_ok(PAPI_stop(set, NULL));
    assert_ok(PAPI_remove_event(set, PAPI_SR_INS));
    assert_nothing_open();
    assert_int_equal(PAPI_get_eventset_component(set), 0);
    assert_int_equal(PAPI_remove_named_event(set, "NO_SUCH_EVENT"), PAPI_ENOEVNT);
}

static void events_share_a_counter_until_its_last_user_goes(void **state)
{
    int set = set_of(PAPI_LD_INS, PAPI_L1_DCR, code_of("LOADS"), PAPI_L1_TCR);
    assert_int_equal(papillon_sim_resources().descriptors, 2);
    assert_ok(PAPI_remove_events(set, LIST(int, PAPI_LD_INS, PAPI_L1_DCR)));
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 5, DO(INTEGER_ADDS) = 10);
    assert_reads(set, 5, 5 + 15);
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(PAPI_remove_event(set, PAPI_L1_TCR));
    assert_int_equal(papillon_sim_resources().descriptors, 1);
}

static void a_refused_add_leaves_the_set_as_it_was(void **state)
{
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS, PAPI_BR_TKN, PAPI_BR_NTK, PAPI_TOT_CYC);
    assert_refused(PAPI_add_event(set, PAPI_LD_INS), PAPI_ECNFLCT, "in the set already");
    assert_refused(PAPI_add_event(set, PAPI_L1_TCH), PAPI_ECNFLCT, "PAPI_L1_TCH");
    assert_int_equal(PAPI_add_event(set, PAPI_CA_SNP), PAPI_ENOEVNT);
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 1, DO(STORES) = 2, DO(BRANCHES_TAKEN) = 3, DO(BRANCHES_NOT_TAKEN) = 4,
        DO(CYCLES) = 50);
    assert_reads(set, 1, 2, 3, 4, 50);

    int unbound = empty_set();
    papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, 1, EACCES);
    assert_int_equal(PAPI_add_event(unbound, PAPI_LD_INS), PAPI_EPERM);
    assert_int_equal(PAPI_get_eventset_component(unbound), PAPI_ENOCMP);
}

static void a_list_of_events_tells_how_many_went_in(void **state)
{
    int set = empty_set();
    assert_int_equal(PAPI_add_events(set, LIST(int, PAPI_CA_SNP, PAPI_LD_INS)), PAPI_ENOEVNT);
    assert_int_equal(PAPI_add_events(set, LIST(int, PAPI_LD_INS, PAPI_SR_INS, PAPI_CA_SNP)), 2);
    assert_int_equal(PAPI_add_events(set, (int[]){PAPI_BR_CN}, 0), PAPI_EINVAL);
    assert_ok(PAPI_add_events(set, LIST(int, PAPI_BR_CN)));

    int codes[] = {0, 0, 0, -1}, count = 0;
    assert_ok(PAPI_list_events(set, NULL, &count));
    assert_int_equal(count, 3);
    count = 2;
    assert_ok(PAPI_list_events(set, codes, &count));
    assert_memory_equal(codes, ((int[]){PAPI_LD_INS, PAPI_SR_INS, 0, -1}), sizeof codes);
    count = 4;
    assert_ok(PAPI_list_events(set, codes, &count));
    assert_int_equal(count, 3);
    assert_int_equal(PAPI_list_events(set, codes, &(int){-1}), PAPI_EINVAL);
    assert_int_equal(PAPI_remove_events(set, LIST(int, PAPI_SR_INS, PAPI_SR_INS)), 1);
}

static void a_set_may_mix_components(void **state)
{
    int set = running_set_of(code_of("rusage:::minor_faults"), PAPI_LD_INS,
                             code_of("rusage:::major_faults"), PAPI_SR_INS);
    assert_int_equal(PAPI_get_eventset_component(set), PAPI_get_component_index("rusage"));
    run(DO(MINOR_FAULTS) = 1, DO(LOADS) = 2, DO(MAJOR_FAULTS) = 3, DO(STORES) = 4);
    assert_reads(set, 1, 2, 3, 4);
    assert_ok(PAPI_reset(set));
    run(DO(MAJOR_FAULTS) = 5, DO(STORES) = 6);
    assert_reads(set, 0, 0, 5, 6);
}

static void sets_run_side_by_side_while_counters_last(void **state)
{
    int whole = running_set_of(PAPI_LD_INS, PAPI_SR_INS, PAPI_BR_CN);
    run(DO(LOADS) = 10);
    int phase = running_set_of(PAPI_LD_INS, PAPI_TOT_INS);
    int late = set_of(PAPI_LD_INS, PAPI_FP_OPS, code_of("rusage:::minor_faults"));
    assert_refused(PAPI_start(late), PAPI_ECNFLCT, "counters are taken");
    assert_int_equal(state_of(late), PAPI_STOPPED);
    run(DO(LOADS) = 5, DO(NANOSECONDS) = 20 * MILLISECOND);
    assert_ok(PAPI_stop(phase, NULL));
    assert_ok(PAPI_start(late));
    run(DO(LOADS) = 1);
    assert_reads(whole, 16, 0, 0);
    assert_reads(phase, 5, 5);
    assert_reads(late, 1, 0, 0);
}

static void lost_counters_give_an_error_and_the_set_still_stops(void **state)
{
    papillon_quality_t quality;
    int set = running_set_of(PAPI_LD_INS);
    run(DO(LOADS) = 10);
    papillon_sim_take_counters(6);
    values[0] = -1;
    assert_int_equal(PAPI_read(set, values), PAPI_ECNFLCT);
    assert_int_equal(PAPI_accum(set, values), PAPI_ECNFLCT);
    assert_int_equal(PAPI_stop(set, values), PAPI_ECNFLCT);
    assert_int_equal(values[0], -1);
    assert_int_equal(state_of(set), PAPI_STOPPED);
    assert_ok(papillon_get_quality(set, &quality));
    assert_int_equal(quality.status, PAPILLON_ABSENT);

    papillon_sim_take_counters(0);
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 2);
    assert_reads(set, 2);
}

static void counting_allocates_and_opens_nothing(void **state)
{
    int set = set_of(PAPI_L1_TCH, code_of("rusage:::cpu_time"));
    uint64_t allocations = papillon_sim_call_count(PAPILLON_SIM_ALLOCATE);
    uint64_t opens = papillon_sim_call_count(PAPILLON_SIM_PERF_OPEN);
    assert_ok(PAPI_start(set));
    assert_ok(PAPI_read(set, values));
    assert_ok(PAPI_accum(set, values));
    assert_ok(PAPI_reset(set));
    assert_ok(PAPI_stop(set, values));
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_ALLOCATE), allocations);
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_PERF_OPEN), opens);
}

static int nested_results[2];

/* As a program's own signal handler would, in the middle of a call. */
static void read_and_reset(void *set)
{
    nested_results[0] = PAPI_read(*(int *)set, &values[1]);
    nested_results[1] = PAPI_reset(*(int *)set);
}

static void a_call_that_interrupts_another_never_sees_it_half_done(void **state)
{
    int set = running_set_of(PAPI_LD_INS);
    run(DO(LOADS) = 10);
    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, read_and_reset, &set);
    assert_reads(set, 10);
    assert_memory_equal(nested_results, ((int[]){PAPI_OK, PAPI_EMISC}), sizeof nested_results);
    assert_int_equal(values[1], 10);

    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, read_and_reset, &set);
    assert_ok(PAPI_reset(set));
    assert_memory_equal(nested_results, ((int[]){PAPI_OK, PAPI_EMISC}), sizeof nested_results);
    assert_int_equal(values[1], 10);
    assert_reads(set, 0);

    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, read_and_reset, &set);
    assert_ok(PAPI_stop(set, NULL));
    assert_memory_equal(nested_results, ((int[]){PAPI_EMISC, PAPI_EMISC}), sizeof nested_results);
}

static void a_removal_needs_no_descriptor(void **state)
{
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS);
    papillon_sim_fail_from(PAPILLON_SIM_PERF_OPEN, 1, EMFILE);
    assert_ok(PAPI_remove_event(set, PAPI_LD_INS));
    assert_int_equal(PAPI_start(set), PAPI_ECOUNT);
    papillon_sim_clear_faults();
    assert_ok(PAPI_start(set));
    run(DO(STORES) = 7);
    assert_reads(set, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(handles_are_the_lowest_free),
        scripted_test(each_call_answers_each_state_as_papi_does),
        scripted_test(null_pointers_are_refused),
        scripted_test(start_reset_and_accum_each_begin_an_interval),
        scripted_test(a_stopped_set_keeps_its_values),
        scripted_test(read_ts_gives_the_cycle_clock),
        scripted_test(after_removing_the_first_event_the_second_still_counts),
        scripted_test(events_share_a_counter_until_its_last_user_goes),
        scripted_test(a_refused_add_leaves_the_set_as_it_was),
        scripted_test(a_list_of_events_tells_how_many_went_in),
        scripted_test(a_set_may_mix_components),
        scripted_test(sets_run_side_by_side_while_counters_last),
        scripted_test(lost_counters_give_an_error_and_the_set_still_stops),
        scripted_test(counting_allocates_and_opens_nothing),
        scripted_test(a_call_that_interrupts_another_never_sees_it_half_done),
        scripted_test(a_removal_needs_no_descriptor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
