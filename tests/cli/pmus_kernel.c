/* papillon stat on the real kernel's tracepoints and msr PMU. */
#include "perf/tracefs.h"
#include "support/printed.h"

#include <stdbool.h>

static bool has_tracepoints, has_tsc;

static void skip_unless(bool has, const char *what)
{
    if (has)
        return;
    print_message("SKIPPED: this machine does not give this user %s\n", what);
    skip();
}

static void system_calls_are_counted_exactly_across_children(void **state)
{
    skip_unless(has_tracepoints, "tracepoints");
    assert_runs(
        "papillon stat --format json -e syscalls:sys_enter_write sh -c "
        "'for n in 700 300; do dd if=/dev/zero of=/dev/null bs=1 count=$n status=none; done'");
    assert_int_equal(value_of("syscalls:sys_enter_write"), 1000);
    assert_at("exact", "events/0/quality");
}

/* Two runs take different times, so what must agree is the ticks in a nanosecond of the task. */
static void the_time_stamp_counter_agrees_with_perf(void **state)
{
    skip_unless(has_tsc, "msr/tsc/");
    skip_unless(sh("perf stat -x, -o theirs -e msr/tsc/,task-clock workload spin 300") == 0,
                "perf");
    assert_runs("awk -F, '/tsc/ {t = $1} /task-clock/ {print t / $1 / 1e6}' theirs");
    double theirs = strtod(last.out, NULL);
    assert_runs("papillon stat --format json -e msr/tsc/,task-clock workload spin 300");
    assert_near(value_of("msr/tsc/") / value_of("task-clock"), theirs, 0.02);
}

static int survey(void **state)
{
    enter_scratch_folder(state);
    has_tracepoints = access("/sys/kernel/tracing/events/syscalls/sys_enter_write/id", R_OK) == 0;
    has_tsc = access("/sys/bus/event_source/devices/msr/events/tsc", R_OK) == 0 &&
              sh("papillon stat --format csv -e cs true | grep -q '^cs,[0-9]'") == 0;
    if (sh("papillon stat -e page-faults true") != 0 || (!has_tracepoints && !has_tsc)) {
        leave_scratch_folder(state);
        skip_program("this kernel offers this user neither tracepoints nor the msr PMU");
    }
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(system_calls_are_counted_exactly_across_children),
        cmocka_unit_test(the_time_stamp_counter_agrees_with_perf),
    };
    mount_own_tracefs();
    return cmocka_run_group_tests(tests, survey, leave_scratch_folder);
}
