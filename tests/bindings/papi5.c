/* PAPI 5's counter calls. No test initialises the library: the calls do. */
#include "support/test.h"
#include "workload.h"

#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static int codes[] = {PAPI_TOT_INS, PAPI_TOT_CYC};
static long long values[3], count;
static float real_time, cpu_time, rate;

static int new_machine(void **state)
{
    PAPI_shutdown();
    use_scripted_machine();
    return 0;
}

static void reads_reset_and_accumulations_add(void **state)
{
    assert_int_equal(PAPI_num_counters(), 6);
    assert_int_equal(PAPI_start_counters(codes, 2), PAPI_OK);
    values[0] = values[2] = -1;
    work(3);
    assert_int_equal(PAPI_read_counters(values, 3), PAPI_OK);
    assert_true(values[0] == 3000000 && values[1] == 6000000 && values[2] == -1);
    work(2);
    assert_int_equal(PAPI_accum_counters(values, 2), PAPI_OK);
    assert_int_equal(values[0], 5000000);
    work(1);
    assert_int_equal(PAPI_stop_counters(values, 2), PAPI_OK);
    assert_int_equal(values[0], 1000000);
    assert_int_equal(PAPI_stop_counters(values, 2), PAPI_ENOTRUN);
}

static void misuse_is_refused_and_loses_nothing(void **state)
{
    assert_int_equal(PAPI_read_counters(values, 2), PAPI_EINVAL);
    assert_contains(papillon_last_error(), "PAPI_start_counters");
    assert_int_equal(PAPI_start_counters(NULL, 2), PAPI_EINVAL);
    assert_int_equal(PAPI_start_counters(codes, 0), PAPI_EINVAL);
    assert_int_equal(PAPI_flops(&real_time, &cpu_time, NULL, &rate), PAPI_EINVAL);

    assert_int_equal(PAPI_start_counters(codes, 2), PAPI_OK);
    work(1);
    assert_int_equal(PAPI_start_counters(codes, 1), PAPI_EINVAL);
    assert_int_equal(PAPI_flips(&real_time, &cpu_time, &count, &rate), PAPI_EINVAL);
    assert_int_equal(PAPI_read_counters(values, 1), PAPI_EINVAL);
    assert_int_equal(PAPI_accum_counters(NULL, 2), PAPI_EINVAL);
    assert_int_equal(PAPI_stop_counters(values, 1), PAPI_EINVAL);
    assert_int_equal(PAPI_stop_counters(values, 2), PAPI_OK);
    assert_int_equal(values[0], 1000000);
}

static void a_failed_start_leaves_no_set_behind(void **state)
{
    assert_int_equal(PAPI_start_counters((int[]){PAPI_TOT_INS, PAPI_TOT_INS}, 2), PAPI_ECNFLCT);
    assert_int_equal(PAPI_num_events(0), PAPI_ENOEVST);

    int result = PAPI_ENOMEM;
    for (unsigned nth = 1; result != PAPI_OK; nth++) {
        assert_int_equal(papillon_sim_resources().descriptors, 0);
        new_machine(NULL);
        papillon_sim_fail(PAPILLON_SIM_ALLOCATE, nth, 0);
        result = PAPI_start_counters(codes, 2);
        papillon_sim_clear_faults();
        assert_true(result == PAPI_OK || PAPI_num_events(0) < 0);
    }
}

static void flops_gives_totals_and_the_rate_of_the_last_interval(void **state)
{
    assert_int_equal(PAPI_flops(&real_time, &cpu_time, &count, &rate), PAPI_OK);
    assert_true(real_time == 0 && cpu_time == 0 && count == 0 && rate == 0);
    work(2);
    assert_int_equal(PAPI_flops(&real_time, &cpu_time, &count, &rate), PAPI_OK);
    assert_true(count == 1000000 && rate == 500);

    work(1);
    papillon_sim_do(PAPILLON_SIM_NANOSECONDS, 1000000);
    papillon_sim_sleep(6000000);
    assert_int_equal(PAPI_flops(&real_time, &cpu_time, &count, &rate), PAPI_OK);
    assert_true(real_time == 0.010F && cpu_time == 0.004F && count == 1500000 && rate == 250);

    assert_int_equal(PAPI_flips(&real_time, &cpu_time, &count, &rate), PAPI_EINVAL);
    assert_int_equal(PAPI_stop_counters(NULL, 0), PAPI_OK);
    assert_int_equal(PAPI_flips(&real_time, &cpu_time, &count, &rate), PAPI_OK);
    assert_true(count == 0 && rate == 0);
    work(4);
    assert_int_equal(PAPI_flips(&real_time, &cpu_time, &count, &rate), PAPI_OK);
    assert_true(count == 1000000 && rate == 250);
}

static void stop_counters_also_ends_ipc(void **state)
{
    assert_int_equal(PAPI_ipc(&real_time, &cpu_time, &count, &rate), PAPI_OK);
    assert_int_equal(PAPI_stop_counters(NULL, 0), PAPI_OK);
    assert_int_equal(PAPI_rate_stop(), PAPI_ENOEVNT);
}

static void *count_two_units(void *instructions)
{
    PAPI_start_counters(codes, 1);
    work(2);
    PAPI_stop_counters(instructions, 1);
    return NULL;
}

static void threads_and_children_have_counters_of_their_own(void **state)
{
    long long theirs = 0;
    assert_int_equal(PAPI_start_counters(codes, 1), PAPI_OK);
    work(1);
    if (fork() == 0) {
        count_two_units(&theirs);
        _exit(theirs != 2000000);
    }
    int status;
    wait(&status);
    assert_int_equal(status, 0);

    pthread_t thread;
    pthread_create(&thread, NULL, count_two_units, &theirs);
    pthread_join(thread, NULL);
    assert_int_equal(theirs, 2000000);
    assert_int_equal(PAPI_stop_counters(values, 1), PAPI_OK);
    assert_int_equal(values[0], 1000000);
}

static void a_handle_that_was_taken_away_is_not_used_again(void **state)
{
    assert_int_equal(PAPI_start_counters(codes, 1), PAPI_OK);
    assert_int_equal(PAPI_unregister_thread(), PAPI_OK);
    int programs_set = PAPI_NULL;
    assert_int_equal(PAPI_create_eventset(&programs_set), PAPI_OK);
    assert_int_equal(PAPI_stop_counters(values, 1), PAPI_ENOTRUN);
    assert_int_equal(PAPI_num_events(programs_set), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(reads_reset_and_accumulations_add, new_machine),
        cmocka_unit_test_setup(misuse_is_refused_and_loses_nothing, new_machine),
        cmocka_unit_test_setup(a_failed_start_leaves_no_set_behind, new_machine),
        cmocka_unit_test_setup(flops_gives_totals_and_the_rate_of_the_last_interval, new_machine),
        cmocka_unit_test_setup(stop_counters_also_ends_ipc, new_machine),
        cmocka_unit_test_setup(threads_and_children_have_counters_of_their_own, new_machine),
        cmocka_unit_test_setup(a_handle_that_was_taken_away_is_not_used_again, new_machine),
    };
    return cmocka_run_group_tests(tests, NULL, new_machine);
}
