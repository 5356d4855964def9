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

#define SPELLINGS "$(seq 12 | sed 's/^/-e instructions:u:period=/') "
#define SPELLING(number) value_of("instructions:u:period=" #number)

/* Faults take the kernel's time, so this phase has few instructions of the user's. */
static void events_in_braces_see_the_same_phases(void **state)
{
    need_own_pmu();
    assert_runs("papillon stat --format json " SPELLINGS
                "-e '{instructions:u:period=1,instructions:u:period=7}' "
                "sh -c 'workload spin 20; workload faults 3000; workload spin 20'");
    assert_at("scaled", "events/0/quality");
    assert_near(SPELLING(7), SPELLING(1), 1e-6);
    assert_true(fabs(SPELLING(8) / SPELLING(2) - 1) > 1e-4);
}

/* QEMU's POWER9 counts the kernel's instructions too, which vary, so the work makes no calls. */
static void passes_make_every_count_exact(void **state)
{
    need_own_pmu();
    assert_runs("papillon stat --format json --passes " SPELLINGS
                "sh -c 'i=0; while [ $i -lt 6000 ]; do i=$((i + 1)); done'");
    assert_in_range(json_integer_value(at("passes")), 2, 3);
    for (int i = 0; i < 12; i++) {
        assert_at("exact", "events/%d/quality", i);
        assert_near(json_number_value(at("events/%d/value", i)), SPELLING(1), 0.01);
    }
    assert_lacks(last.err, "different work");
}

static const char *error_of(const char *event)
{
    assert_true(json_is_null(json_object_get(named("events", event), "value")));
    return text_of(named("events", event), "error");
}

#define STAT_FAULTS "papillon stat --format json -e perf::PAGE-FAULTS,rusage:::page_faults "

/* The orphan ends only once it is told to, so stat cannot have waited for it. */
static void a_child_left_running_gets_a_note_and_goes_on(void **state)
{
    assert_runs("mkfifo worked go done; " STAT_FAULTS "sh -c '(workload faults 2000; : >worked; "
                "cat <go >done) & cat worked'; echo alive >go; grep -q alive done");
    assert_contains(spelling(at("notes/%zu", json_array_size(at("notes")) - 1)), "left process");
    assert_true(value_of("perf::PAGE-FAULTS") >= 2000);
    assert_contains(error_of("rusage:::page_faults"), "did not wait for");
}

/* The loop would not end if the orphan stayed a zombie. */
static void an_orphan_that_ends_is_reaped_and_missed_only_by_the_accounts(void **state)
{
    assert_runs("mkfifo go; " STAT_FAULTS "sh -c '((cat go; workload faults 2000) & echo $! >pid); "
                ": >go; while kill -0 $(cat pid); do sleep 0.01; done'");
    assert_lacks(last.out, "left process");
    assert_true(value_of("perf::PAGE-FAULTS") >= 2000);
    assert_contains(error_of("rusage:::page_faults"), "did not wait for");
}

static void children_that_the_shell_hands_over_are_not_the_command_s(void **state)
{
    assert_runs("mkfifo go; sh -c 'cat go & true & exec " STAT_FAULTS "sh -c \"true & wait\"'; "
                ": >go");
    assert_lacks(last.out, "left process");
    assert_true(value_of("rusage:::page_faults") > 0);
}

#define AS_NOBODY "workload as 65534 "

static void a_descendant_that_sheds_its_counters_leaves_them_absent(void **state)
{
    static const char *const ways[] = {"chmod 4755", "chmod 2755", "chmod 711"};
    if (geteuid() != 0) {
        print_message("only root can make a program that belongs to another user\n");
        skip();
    }
    assert_runs("chmod 755 .. . && mkdir -p bin lib && cp $BUILD/bin/papillon bin && "
                "cp -P $BUILD/lib/*.so* lib && cp $BUILD/tests/cli/workload plain");
    const char *stat = AS_NOBODY "bin/papillon stat --format json "
                                 "-e perf::TASK-CLOCK,perf::PAGE-FAULTS,rusage:::cpu_time";
    if (sh(AS_NOBODY "bin/papillon stat -e perf::TASK-CLOCK ./plain spin 0") != 0) {
        print_message("an ordinary user cannot count here: %s", last.err);
        skip();
    }
    assert_runs("%s sh -c './plain spin 200; exit'", stat);
    assert_true(value_of("perf::TASK-CLOCK") > 150e6);
    for (size_t i = 0; i < LENGTH(ways); i++) {
        assert_runs("cp plain special && %s special && %s sh -c './plain spin 20; ./special spin "
                    "200; exit'",
                    ways[i], stat);
        assert_contains(error_of("perf::TASK-CLOCK"), "set-uid");
        assert_contains(error_of("perf::PAGE-FAULTS"), "set-uid");
        assert_true(value_of("rusage:::cpu_time") >= 220e6);
    }
}

/* Their accounts are furthest from the clock. */
static void many_short_processes_are_not_taken_for_uncounted_time(void **state)
{
    int forks = has_own_pmu() ? 50 : 1000; /* QEMU forks slowly */
    assert_runs(STAT_FAULTS "sh -c 'i=0; while [ $((i += 1)) -le %d ]; do (:); done'", forks);
    assert_true(value_of("perf::PAGE-FAULTS") >= forks);
}

/* Looking up a preset loads libpfm4, which makes papillon larger than this command. */
static void peak_memory_is_the_command_s_and_not_papillon_s(void **state)
{
    assert_runs("workload peak workload use 0");
    double own = strtod(last.err, NULL) * 1024;
    assert_runs("papillon stat --format json -e PAPI_L2_DCM,rusage:::peak_memory workload use 0");
    if (json_is_null(json_object_get(named("events", "rusage:::peak_memory"), "value")))
        assert_contains(error_of("rusage:::peak_memory"), "too little memory");
    else
        assert_near(value_of("rusage:::peak_memory"), own, 0.3);
    assert_runs("papillon stat --format json -e PAPI_L2_DCM,rusage:::peak_memory workload use 64");
    assert_near(value_of("rusage:::peak_memory"), 64 << 20, 0.1);
}

int main(void)
{
    skip_without_perf();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_counted_across_a_fork_within_one_percent),
        cmocka_unit_test(context_switches_are_never_a_false_zero),
        cmocka_unit_test(native_avail_marks_exactly_what_cannot_be_added),
        cmocka_unit_test(events_are_multiplexed_exactly_when_they_do_not_fit),
        cmocka_unit_test(counters_that_are_taken_during_the_run_give_an_estimate),
        cmocka_unit_test(events_in_braces_see_the_same_phases),
        cmocka_unit_test(passes_make_every_count_exact),
        cmocka_unit_test_teardown(a_child_left_running_gets_a_note_and_goes_on, empty_the_folder),
        cmocka_unit_test_teardown(an_orphan_that_ends_is_reaped_and_missed_only_by_the_accounts,
                                  empty_the_folder),
        cmocka_unit_test(children_that_the_shell_hands_over_are_not_the_command_s),
        cmocka_unit_test(a_descendant_that_sheds_its_counters_leaves_them_absent),
        cmocka_unit_test(many_short_processes_are_not_taken_for_uncounted_time),
        cmocka_unit_test(peak_memory_is_the_command_s_and_not_papillon_s),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
