/* The commands on the real kernel's events. */
#include "perf/own_pmu.h"
#include "support/printed.h"

static void faults_are_counted_across_a_fork_within_one_percent(void **state)
{
    assert_runs("papillon stat --format json -e perf::PAGE-FAULTS workload faults 50000");
    assert_in_range(value_of("perf::PAGE-FAULTS"), 50000, 50500);
}

static void context_switches_are_never_a_false_zero(void **state)
{
    assert_runs("papillon stat --format json sleep 0.01");
    bool from_perf = named("events", "perf::CONTEXT-SWITCHES");
    assert_true(value_of(from_perf ? "perf::CONTEXT-SWITCHES" : "rusage:::context_switches") >= 1);
    assert_int_equal(strstr(last.err, "user mode only") != NULL, !from_perf);

    assert_runs("papillon stat --format json -e perf::CONTEXT-SWITCHES sleep 0.01");
    if (from_perf)
        assert_true(value_of("perf::CONTEXT-SWITCHES") >= 1);
    else
        assert_contains(text_of(named("events", "perf::CONTEXT-SWITCHES"), "error"), "kernel mode");
}

static void native_avail_marks_exactly_what_cannot_be_added(void **state)
{
    bool has_counters = sh("papillon stat -e perf::CPU-CYCLES true") == 0;
    assert_runs("papi_native_avail -c -i perf::CPU-C --noqual | grep '^| perf::CPU-C' | tr -d ' '");
    assert_contains(last.out, "|perf::CPU-CLOCK|\n");
    assert_contains(last.out, has_counters ? "|perf::CPU-CYCLES|\n" : "|perf::CPU-CYCLES<NA>|\n");
}

static void need_own_pmu(void)
{
    if (has_own_pmu())
        return;
    print_message(NO_OWN_PMU "\n");
    skip();
}

/** Counts that many spellings of the instruction event, and gives the first one's quality. */
static const char *count_instructions(int held, int events)
{
    assert_runs("workload hold %d papillon stat --format json "
                "$(seq %d | sed 's/^/-e instructions:u:period=/') workload spin 200",
                held, events);
    for (int i = 0; i < events; i++)
        assert_in_range(100 * json_number_value(at("events/%d/value", i)) /
                            value_of("instructions:u:period=1"),
                        90, 110);
    return spelling(at("events/0/quality"));
}

static void events_are_multiplexed_exactly_when_they_do_not_fit(void **state)
{
    need_own_pmu();
    int counters = 1;
    while (strcmp(count_instructions(0, counters + 1), "exact") == 0)
        counters++;
    assert_at("scaled", "events/0/quality");
    assert_string_equal(count_instructions(1, counters), "scaled");
    assert_string_equal(count_instructions(1, counters - 1), "exact");
}

static void counters_that_are_taken_during_the_run_give_an_estimate(void **state)
{
    need_own_pmu();
    assert_runs("papillon stat --format json -e instructions,task-clock "
                "sh -c 'workload spin 50; workload hold 16 workload spin 50'");
    assert_at("scaled", "events/0/quality");
    assert_at("exact", "events/1/quality");
}

int main(void)
{
    struct perf_event_attr probe = {
        .type = PERF_TYPE_SOFTWARE, .size = sizeof probe, .exclude_kernel = 1};
    if (syscall(SYS_perf_event_open, &probe, 0, -1, -1, PERF_FLAG_FD_CLOEXEC) < 0)
        skip_program("perf_event_open is forbidden here");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_counted_across_a_fork_within_one_percent),
        cmocka_unit_test(context_switches_are_never_a_false_zero),
        cmocka_unit_test(native_avail_marks_exactly_what_cannot_be_added),
        cmocka_unit_test(events_are_multiplexed_exactly_when_they_do_not_fit),
        cmocka_unit_test(counters_that_are_taken_during_the_run_give_an_estimate),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
