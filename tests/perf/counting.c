/* Counts, and the system calls that they cost. */
#include "simulated.h"

#include <errno.h>

#define assert_calls(kind, expected, statement)                                                  \
    do {                                                                                         \
        uint64_t before_ = papillon_sim_call_count(PAPILLON_SIM_PERF_##kind);                    \
        statement;                                                                               \
        assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_PERF_##kind) - before_, expected); \
    } while (0)

/** For each unit: 1 major fault, 2 minor ones, 10 loads and 30 stores. */
static void work(uint64_t units)
{
    papillon_sim_run(&(papillon_sim_work_t){.count = {[PAPILLON_SIM_NANOSECONDS] = 1000 * units,
                                                      [PAPILLON_SIM_MAJOR_FAULTS] = units,
                                                      [PAPILLON_SIM_MINOR_FAULTS] = 2 * units,
                                                      [PAPILLON_SIM_LOADS] = 10 * units,
                                                      [PAPILLON_SIM_STORES] = 30 * units}});
}

static void measure(int set, uint64_t units, long long *values)
{
    assert_ok(PAPI_start(set));
    work(units);
    assert_ok(PAPI_stop(set, values));
}

static void every_kind_of_group_counts_each_run_from_zero(void **state)
{
    static const struct {
        const char *names[4];
        long long per_unit[3];
    } cases[] = {
        {{"major-faults"}, {1}},
        {{"major-faults", "minor-faults", "faults"}, {1, 2, 3}},
        {{"LOADS"}, {10}},
        {{"LOADS", "STORES"}, {10, 30}},
        {{"minor-faults", "STORES", "major-faults"}, {2, 30, 1}},
        {{"LOADS:cpu=0", "STORES:cpu=0"}, {10, 30}},
        {{"LOADS:cpu=1", "STORES", "faults:cpu=0"}, {0, 30, 3}},
    };
    (void)state;
    papillon_sim_bind(0);
    for (size_t c = 0; c < 2 * LENGTH(cases); c++) {
        int set = bound_set();
        if (c % 2)
            assert_ok(set_inherit(set));
        add_names(set, cases[c / 2].names);
        for (long long run = 1; run <= 3; run++) {
            long long during[3], after[3];
            work(1000);
            assert_ok(PAPI_start(set));
            work((uint64_t)run);
            assert_ok(PAPI_read(set, during));
            work(10);
            assert_ok(PAPI_stop(set, NULL));
            work(1000);
            assert_ok(PAPI_read(set, after));
            for (int i = 0; i < PAPI_num_events(set); i++) {
                assert_int_equal(during[i], run * cases[c / 2].per_unit[i]);
                assert_int_equal(after[i], (run + 10) * cases[c / 2].per_unit[i]);
            }
        }
    }
}

static void software_events_cost_the_fewest_calls(void **state)
{
    (void)state;
    long long values[3];
    int set = bound_set();
    assert_calls(OPEN, 3, add_named(set, "faults", "minor-faults", "task-clock"));
    assert_calls(READ, 2, (measure(set, 1, values), measure(set, 1, values)));
    assert_calls(IOCTL, 2, measure(set, 1, values));
    assert_ok(PAPI_start(set));
    assert_calls(READ, 1, assert_ok(PAPI_accum(set, values)));
    assert_calls(IOCTL, 0, assert_ok(PAPI_reset(set)));
}

static void changing_a_used_set_leaves_no_old_counts(void **state)
{
    (void)state;
    long long values[3];
    int set = set_named("major-faults");
    measure(set, 100, values);
    measure(add_named(set, "minor-faults"), 5, values);
    assert_values(values, 5, 10);
    measure(add_named(set, "LOADS"), 1, values);
    assert_values(values, 1, 2, 10);
    assert_ok(PAPI_remove_named_event(set, "major-faults"));
    measure(set, 2, values);
    assert_values(values, 4, 20);
}

static void *read_elsewhere(void *set)
{
    static long long values[2];
    return PAPI_read(*(int *)set, values) == PAPI_OK ? values : NULL;
}

static void only_the_counted_thread_reads_from_user_space(void **state)
{
    (void)state;
    long long values[2], *seen;
    int set = set_named("LOADS", "STORES");
    assert_true(PAPI_get_component_info(0)->fast_counter_read);
    assert_ok(PAPI_start(set));
    /* Well past the 48 bits of a counter. */
    papillon_sim_do(PAPILLON_SIM_LOADS, UINT64_C(5) << 47);
    work(1);
    assert_calls(READ, 0, assert_ok(PAPI_read(set, values)));
    assert_values(values, (5LL << 47) + 10, 30);

    seen = in_thread(read_elsewhere, &set);
    assert_non_null(seen);
    assert_memory_equal(seen, values, sizeof values);
}

static void a_forked_child_has_no_pages_and_leaves_the_parent_counting(void **state)
{
    (void)state;
    long long values[2];
    int set = set_named("LOADS", "STORES");
    assert_ok(PAPI_start(set));
    work(1);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        work(100);
        int sees_parent = PAPI_read(set, values) == PAPI_OK && values[0] == 10;
        PAPI_shutdown();
        exit(!sees_parent);
    }
    assert_child_succeeds(child);
    work(2);
    assert_ok(PAPI_stop(set, values));
    assert_values(values, 30, 90);
}

static void lose_the_cpu(void *unused)
{
    (void)unused;
    work(1);
    papillon_sim_take_counters(6);
}

static void a_read_from_user_space_notices_an_interruption(void **state)
{
    (void)state;
    long long value;
    int set = set_named("LOADS");
    assert_ok(PAPI_start(set));
    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, lose_the_cpu, NULL);
    assert_int_equal(PAPI_read(set, &value), PAPI_ECNFLCT);
}

static void reads_fall_back_to_the_system_call(void **state)
{
    (void)state;
    long long values[2];
    papillon_sim_fail_from(PAPILLON_SIM_PERF_MAP, 2, EPERM);
    int unmapped = set_named("LOADS", "STORES");
    papillon_sim_clear_faults();
    papillon_sim_set_user_reads(0);
    int sets[] = {unmapped, set_named("LOADS", "STORES")};
    for (size_t i = 0; i < LENGTH(sets); i++) {
        assert_ok(PAPI_start(sets[i]));
        work(1);
        assert_calls(READ, 1, assert_ok(PAPI_read(sets[i], values)));
        assert_values(values, 10, 30);
    }
}

static void forbidden_context_switches_are_absent_and_not_zero(void **state)
{
    (void)state;
    long long values[4];
    papillon_sim_set_paranoid(2);
    int set = set_named("cs", "major-faults", "migrations", "cs:k=0");
    measure(set, 3, values);
    assert_int_equal(values[1], 3);
    assert_int_equal(status_of(set, 0), PAPILLON_ABSENT);
    assert_int_equal(status_of(set, 1), PAPILLON_EXACT);
    assert_int_equal(status_of(set, 2), PAPILLON_ABSENT);
    assert_int_equal(status_of(set, 3), PAPILLON_EXACT);
}

static void a_pinned_event_is_not_multiplexed(void **state)
{
    (void)state;
    long long values[9];
    int set = bound_set();
    assert_ok(PAPI_set_multiplex(set));
    add_named(set, "LOADS:pinned", "faults", "STORES", "INTEGER", "CYCLES", "BARRIERS", "ATOMICS",
              "PREFETCHES", "INTERRUPTS");
    measure(set, 700000, values);
    assert_values(values, 7000000, 2100000);
    assert_in_range(values[2], 20790000, 21210000);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
    assert_int_equal(status_of(set, 1), PAPILLON_EXACT);
    assert_int_equal(status_of(set, 2), PAPILLON_SCALED);
}

static void *work_on_cpu(void *cpu)
{
    papillon_sim_bind(*(unsigned *)cpu);
    work(*(unsigned *)cpu);
    return NULL;
}

static void system_granularity_counts_every_task_of_the_callers_cpu(void **state)
{
    (void)state;
    long long values[2];
    papillon_sim_bind(2);
    int set = bound_set();
    PAPI_option_t option = {.granularity = {.eventset = set, .granularity = PAPI_GRN_SYS}};
    assert_ok(PAPI_set_opt(PAPI_GRANUL, &option));
    assert_ok(PAPI_start(add_named(set, "LOADS", "major-faults")));
    for (unsigned cpu = 1; cpu <= 3; cpu++) {
        in_thread(work_on_cpu, &cpu);
    }
    work(100);
    assert_ok(PAPI_stop(set, values));
    assert_values(values, 1020, 102);
}

static int overflows[2];

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)context;
    overflows[0] += (vector & 1) != 0;
    overflows[1] += (vector & 2) != 0;
}

static void each_start_begins_a_whole_period(void **state)
{
    (void)state;
    long long values[3];
    int set = set_named("major-faults", "LOADS");
    assert_ok(PAPI_overflow(set, code_of("major-faults"), 10, 0, count_overflow));
    assert_ok(PAPI_overflow(set, code_of("LOADS"), 40, 0, count_overflow));
    add_named(set, "STORES");
    for (int run = 1; run <= 3; run++) {
        measure(set, 19, values);
        assert_values(values, 19, 190, 570);
        assert_int_equal(overflows[0], run);
        assert_int_equal(overflows[1], 4 * run);
    }
}

int test_counting(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(every_kind_of_group_counts_each_run_from_zero),
        scripted_test(software_events_cost_the_fewest_calls),
        scripted_test(changing_a_used_set_leaves_no_old_counts),
        scripted_test(only_the_counted_thread_reads_from_user_space),
        scripted_test(a_forked_child_has_no_pages_and_leaves_the_parent_counting),
        scripted_test(a_read_from_user_space_notices_an_interruption),
        scripted_test(reads_fall_back_to_the_system_call),
        scripted_test(forbidden_context_switches_are_absent_and_not_zero),
        scripted_test(a_pinned_event_is_not_multiplexed),
        scripted_test(system_granularity_counts_every_task_of_the_callers_cpu),
        scripted_test(each_start_begins_a_whole_period),
    };
    return cmocka_run_group_tests_name("counting", tests, NULL, NULL);
}
