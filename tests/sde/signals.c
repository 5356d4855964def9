/* Signal handlers that interrupt libsde. A protected page stops a call at a known point. */
#include "library.h"

#include <signal.h>
#include <sys/mman.h>

static void *counter, *recorder, *elements;
static long long *trap;
static void (*in_handler)(void);

static void on_fault(int number)
{
    in_handler();
    mprotect(trap, sizeof *trap, PROT_READ);
}

static void set_trap(long long value, void (*action)(void))
{
    trap = mmap(NULL, sizeof *trap, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *trap = value;
    in_handler = action;
    assert_ok(sigaction(
        SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = (int)SA_RESETHAND}, NULL));
    assert_ok(mprotect(trap, sizeof *trap, PROT_NONE));
}

static void increment_and_record_2_and_3(void)
{
    assert_ok(papi_sde_inc_counter(counter, 1000));
    record(recorder, 2);
    record(recorder, 3);
}

static void *record_one(void *value)
{
    record(recorder, (intptr_t)value);
    return NULL;
}

static void a_handler_may_increment_and_record_in_the_middle_of_a_record(void **state)
{
    counter = new_counter("c", DELTA);
    recorder = new_recorder("r");
    int set = running_set_named("c");
    for (int i = 0; i < 1000; i++)
        assert_ok(papi_sde_inc_counter(counter, 1));
    record(recorder, 0);
    set_trap(1, increment_and_record_2_and_3);
    assert_ok(papi_sde_record(recorder, sizeof *trap, trap));
    record(recorder, 4);
    join(spawn(record_one, 5));
    record(recorder, 6);
    check_counts_up(7);
    assert_reads(set, 2000);
}

static int set_in_handler, results_in_handler[3];

static void use_the_counting_set(void)
{
    long long value;
    results_in_handler[0] = papi_sde_counting_set_insert(elements, 1, 1, "x", 0);
    results_in_handler[1] = PAPI_read(set_in_handler, &value);
    results_in_handler[2] = PAPI_reset(set_in_handler);
}

static void a_handler_gets_an_error_from_the_counting_set_that_it_interrupted(void **state)
{
    elements = new_counting_set("s");
    set_in_handler = running_set_named("s");
    set_trap(1, use_the_counting_set);
    assert_ok(papi_sde_counting_set_insert(elements, sizeof *trap, 0, trap, 0));
    for (size_t i = 0; i < LENGTH(results_in_handler); i++)
        assert_int_equal(results_in_handler[i], SDE_EMISC);
    assert_contains(papillon_last_error(), "signal handler");
    assert_int_equal(take_list(read_one(set_in_handler)), 1);
}

static int overflows;
static pthread_t overflowed_on;

static void note_thread_and_read(int set, void *address, long long vector, void *context)
{
    overflowed_on = pthread_self();
    assert_reads(set, 10);
    overflows++;
}

static void let_time_pass(void)
{
    assert_ok(papillon_sim_sleep(1000000));
}

static void *sleep_on_another_thread(void *unused)
{
    let_time_pass();
    return NULL;
}

static void a_poll_comes_on_the_sets_thread_even_in_the_middle_of_a_registration(void **state)
{
    long long value = 0;
    add_variable("v", DELTA, &value);
    int set = set_named("v");
    assert_ok(PAPI_overflow(set, code_of("v"), 10, 0, note_thread_and_read));
    started(set);
    value = 10;
    join(spawn(sleep_on_another_thread, 0));

    set_trap(0, let_time_pass);
    new_counter((const char *)trap, DELTA);
    assert_int_equal(overflows, 1);
    assert_true(pthread_equal(overflowed_on, pthread_self()));
}

int test_signals(void)
{
    const struct CMUnitTest signals[] = {
        SDE_TEST(a_handler_may_increment_and_record_in_the_middle_of_a_record),
        SDE_TEST(a_handler_gets_an_error_from_the_counting_set_that_it_interrupted),
        SDE_TEST(a_poll_comes_on_the_sets_thread_even_in_the_middle_of_a_registration),
    };
    return cmocka_run_group_tests(signals, NULL, NULL);
}
