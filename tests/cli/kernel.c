/* The commands on the real kernel's events. */
#include "support/printed.h"

#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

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
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
