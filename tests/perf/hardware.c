/* Sets of hardware events on a real kernel's driver, whose instruction counts are exact. */
#include "perf/own_pmu.h"
#include "support/sets.h"
#include "support/tasks.h"

#include <sched.h>

enum { ROUNDS = 1000000, LEAST_WORK = 4 * ROUNDS };

static void spin(void)
{
    for (volatile int i = 0; i < ROUNDS; i++)
        continue;
}

/** Adds spellings of the instruction event until one is refused, and gives how many went in. */
static int fill(int set)
{
    for (int count = 0;; count++) {
        char name[32];
        snprintf(name, sizeof name, "instructions:period=%d", count);
        int status = PAPI_add_named_event(set, name);
        if (status != PAPI_OK) {
            assert_int_equal(status, PAPI_ECNFLCT);
            return count;
        }
    }
}

static int inherited_set(void)
{
    int set = bound_set();
    assert_ok(set_inherit(set));
    return set;
}

static void assert_all_count(int set)
{
    long long values[ALL_COUNTERS];
    assert_ok(PAPI_start(set));
    spin();
    assert_ok(PAPI_stop(set, values));
    for (int i = 0; i < PAPI_num_events(set); i++)
        assert_in_range(values[i], LEAST_WORK, 4 * LEAST_WORK);
}

static void a_set_takes_as_many_events_as_can_start(void **state)
{
    int own = bound_set(), inherited = inherited_set(), counters = fill(own);
    assert_int_equal(fill(inherited), counters);
    assert_all_count(own);
    assert_all_count(inherited);

    int running = running_set_named("instructions");
    assert_int_equal(fill(bound_set()), counters);
    assert_ok(PAPI_stop(running, NULL));

    int watchdog = take_counter(0), beside = inherited_set();
    assert_int_equal(fill(bound_set()), counters - 1);
    assert_int_equal(fill(beside), counters - 1);
    assert_all_count(beside);
    close(watchdog);
}

enum { SPELLINGS = 2 * ALL_COUNTERS };

static void spell_instructions(int codes[SPELLINGS])
{
    for (int i = 0; i < SPELLINGS; i++) {
        char name[32];
        snprintf(name, sizeof name, "instructions:period=%d", i);
        codes[i] = code_of(name);
    }
}

static void as_many_events_fit_as_a_set_takes(void **state)
{
    int codes[SPELLINGS], verdicts[SPELLINGS], counters = fill(bound_set());
    spell_instructions(codes);
    assert_int_equal(papillon_which_fit(PAPI_NULL, codes, SPELLINGS, verdicts), PAPI_ECNFLCT);
    for (int i = 0; i < SPELLINGS; i++)
        assert_int_equal(verdicts[i], i < counters ? PAPI_OK : PAPI_ECNFLCT);

    int watchdog = take_counter(0);
    assert_int_equal(papillon_which_fit(inherited_set(), codes, counters, NULL), PAPI_ECNFLCT);
    assert_ok(papillon_which_fit(inherited_set(), codes, counters - 1, NULL));
    close(watchdog);
}

/* Those that are kept together see the very same instructions, but for the switches of turns. */
static void events_that_are_kept_together_have_the_same_turns(void **state)
{
    /* QEMU's POWER9 stops counting for good after about two seconds of any multiplexing. */
    enum { SPINS = 8 };
    int codes[SPELLINGS], counters = fill(bound_set());
    spell_instructions(codes);
    for (int inherits = 0; inherits < 2; inherits++) {
        int set = with_multiplexing(inherits ? inherited_set() : bound_set());
        assert_ok(PAPI_add_events(set, codes, SPELLINGS));
        assert_int_equal(papillon_keep_together(set, codes, counters + 1), PAPI_ECNFLCT);
        assert_ok(papillon_keep_together(set, LIST(int, codes[0], codes[ALL_COUNTERS])));
        assert_ok(papillon_keep_together(set, &codes[1], counters));
        assert_ok(PAPI_start(set));
        for (int i = 0; i < SPINS; i++)
            spin();
        assert_ok(PAPI_stop(set, NULL));
        struct set_reading got = read_set(set);
        assert_int_equal(got.quality[0].status, PAPILLON_SCALED);
        assert_in_range(got.raw[0], SPINS * LEAST_WORK, 4 * SPINS * LEAST_WORK);
        assert_near(got.value[ALL_COUNTERS], got.value[0], 1e-6);
        assert_near(got.quality[ALL_COUNTERS].share, got.quality[0].share, 1e-6);
        assert_near(got.quality[counters].share, got.quality[1].share, 1e-6);
    }
}

static void lose_the_counters_half_way(void)
{
    spin();
    for (int i = 0; i < ALL_COUNTERS; i++)
        take_counter(i);
    spin();
    _exit(0);
}

static void switch_often(void)
{
    pid_t child = fork();
    for (int i = 0; i < 2000; i++)
        sched_yield();
    spin();
    _exit(child && wait(NULL) != child);
}

static int count_child(void (*body)(void), bool attached, long long *value)
{
    int gate, set = add_named(inherited_set(), "instructions");
    if (!attached)
        assert_ok(PAPI_start(set));
    pid_t child = fork_waiting(&gate, body);
    if (attached) {
        assert_ok(PAPI_attach(set, (unsigned long)child));
        assert_ok(PAPI_start(set));
    }
    close(gate);
    assert_child_succeeds(child);
    return PAPI_stop(set, value);
}

static void only_a_child_that_lost_its_counters_is_an_error(void **state)
{
    long long value;
    for (int attached = 0; attached < 2; attached++) {
        assert_refused(count_child(lose_the_counters_half_way, attached, &value), PAPI_ECNFLCT,
                       "counters are taken");
        assert_ok(count_child(switch_often, attached, &value));
        assert_in_range(value, 2 * LEAST_WORK, 16 * LEAST_WORK);
    }
}

static void *start_and_lose_the_counters(void *set)
{
    int held[ALL_COUNTERS];
    started(add_named(*(int *)set, "instructions"));
    for (int i = 0; i < ALL_COUNTERS; i++)
        held[i] = take_counter(i);
    for (int i = 0; i < ALL_COUNTERS; i++)
        close(held[i]);
    return NULL;
}

static void a_thread_that_ends_before_the_stop_still_shows_its_loss(void **state)
{
    int set = bound_set();
    in_thread(start_and_lose_the_counters, &set);
    assert_refused(PAPI_stop(set, NULL), PAPI_ECNFLCT, "counters are taken");
}

static void close_all_and_start_again(int unused)
{
    int set = bound_set();
    fill(set);
    REQUIRE(PAPI_start(set) == PAPI_OK);
    closefrom(3);
    REQUIRE(PAPI_stop(set, NULL) == PAPI_ESYS);
    REQUIRE(PAPI_start(set) == PAPI_OK);
}

static void a_set_whose_descriptors_were_closed_gives_its_counters_back(void **state)
{
    in_child(close_all_and_start_again, 0);
}

static void *read_elsewhere(void *set)
{
    static long long values[2];
    return PAPI_read(*(int *)set, values) == PAPI_OK ? values : NULL;
}

/* Another thread always asks the kernel, whereas this one reads from user space if it may. */
static void both_ways_to_read_agree(void **state)
{
    long long before[2], after[2];
    int set = running_set_named("instructions", "cycles");
    for (int round = 1; round <= 3; round++) {
        spin();
        assert_ok(PAPI_read(set, before));
        const long long *seen = in_thread(read_elsewhere, &set);
        assert_ok(PAPI_read(set, after));
        for (int i = 0; i < 2; i++)
            assert_in_range(seen[i], before[i], after[i]);
        assert_in_range(after[0] - before[0], 1, ROUNDS);
        assert_in_range(before[0], round * LEAST_WORK, 4 * round * LEAST_WORK);
    }
    int held[ALL_COUNTERS];
    for (int i = 0; i < ALL_COUNTERS; i++)
        held[i] = take_counter(i);
    assert_int_equal(PAPI_read(set, after), PAPI_ECNFLCT);
    assert_int_equal(PAPI_stop(set, after), PAPI_ECNFLCT);
    assert_int_equal(PAPI_start(set), PAPI_ECNFLCT);
    for (int i = 0; i < ALL_COUNTERS; i++)
        close(held[i]);
    assert_ok(PAPI_start(set));
    assert_ok(PAPI_stop(set, after));
    assert_in_range(after[0], 1, 10000);
}

static void reads_from_user_space_are_offered_only_if_allowed(void **state)
{
    FILE *setting = fopen("/proc/sys/kernel/perf_user_access", "r");
    assert_int_equal(PAPI_get_component_info(0)->fast_counter_read,
                     setting && fgetc(setting) == '1');
    if (setting)
        fclose(setting);
}

static volatile int overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    overflows++;
}

/** Counts with a threshold on the second event; false if that never overflowed. */
static bool count_armed(int set, const char *name, long rate, long long *values)
{
    /* The kernel lowers the usual limit by itself where interrupts are slow, as under QEMU. */
    int period = rate == USUAL_OVERFLOW_RATE ? 1000000 : 100000;
    assert_ok(PAPI_overflow(set, code_of(name), period, 0, count_overflow));
    assert_true(limit_overflows(rate));
    overflows = 0;
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 10; i++)
        spin();
    assert_ok(PAPI_stop(set, values));
    assert_true(limit_overflows(USUAL_OVERFLOW_RATE));
    return overflows > 0;
}

static void a_throttled_clock_is_still_right(void **state)
{
    long long values[2];
    int set = set_named("cpu-clock", "task-clock");
    assert_true(count_armed(set, "task-clock", LOW_OVERFLOW_RATE, values));
    assert_in_range(overflows, 1, values[0] / 100000 / 2);
    assert_in_range(1000 * values[1] / values[0], 990, 1010);
    assert_int_equal(status_of(set, 1), PAPILLON_EXACT);
}

static void a_throttled_event_is_an_estimate_and_shortens_no_other(void **state)
{
    long long values[2];
    int set = set_named("cycles:k=1");
    if (!count_armed(set, "cycles:k=1", USUAL_OVERFLOW_RATE, values))
        skip_without_interrupts();
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);

    set = set_named("cycles:k=1:u=1", "cycles:k=1");
    count_armed(set, "cycles:k=1", LOW_OVERFLOW_RATE, values);
    assert_in_range(overflows, 1, values[0] / 100000 / 2);
    assert_int_equal(status_of(set, 1), PAPILLON_SCALED);
    assert_in_range(100 * values[1] / values[0], 90, 110);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
    assert_true(values[0] >= 10LL * LEAST_WORK);
}

int main(void)
{
    if (!has_own_pmu())
        skip_program(NO_OWN_PMU);
    const struct CMUnitTest tests[] = {
        library_test(a_set_takes_as_many_events_as_can_start),
        library_test(as_many_events_fit_as_a_set_takes),
        library_test(events_that_are_kept_together_have_the_same_turns),
        library_test(only_a_child_that_lost_its_counters_is_an_error),
        library_test(a_thread_that_ends_before_the_stop_still_shows_its_loss),
        library_test(a_set_whose_descriptors_were_closed_gives_its_counters_back),
        library_test(both_ways_to_read_agree),
        library_test(reads_from_user_space_are_offered_only_if_allowed),
        library_test(a_throttled_clock_is_still_right),
        library_test(a_throttled_event_is_an_estimate_and_shortens_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
