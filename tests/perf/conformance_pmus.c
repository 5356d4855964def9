/* What the backend relies on in tracepoints and in the msr PMU, on the real kernel and the mock. */
#include "sim/kernel.h"
#include "tracefs.h"

#include "hal/files.h"

#include <sys/syscall.h>

#pragma weak papillon_sim_reset
#pragma weak papillon_sim_run

#define STOPPED .size = sizeof(struct perf_event_attr), .disabled = 1
#define TRACEPOINT(name)                   \
    STOPPED, .type = PERF_TYPE_TRACEPOINT, \
             .config = number_in("/sys/kernel/tracing/events/" name "/id")
#define TSC STOPPED, .type = (uint32_t)number_in("/sys/bus/event_source/devices/msr/type")

enum { CALLS = 1000 };

static uint64_t number_in(const char *path)
{
    char text[32];
    if (ppl_hal_file_text(path, text, sizeof text) <= 0) {
        print_message("SKIPPED: this user cannot read %s\n", path);
        skip();
    }
    return strtoull(text, NULL, 10);
}

static int try_open(const struct perf_event_attr *attr)
{
    int fd = ppl_hal_perf_open(attr, 0, -1, -1);
    if (fd == -EACCES) {
        print_message("SKIPPED: this user may not count in kernel mode\n");
        skip();
    }
    return fd;
}

static uint64_t count_over_reads(const struct perf_event_attr *attr)
{
    int fd = try_open(attr);
    control(fd, PERF_EVENT_IOC_ENABLE);
    if (papillon_sim_run)
        run(DO(SYSTEM_CALLS) = CALLS, DO(CYCLES) = 100 * (uint64_t)CALLS);
    else
        for (int i = 0; i < CALLS; i++)
            syscall(SYS_read, -1, NULL, 0);
    control(fd, PERF_EVENT_IOC_DISABLE);
    uint64_t count = count_of(fd);
    ppl_hal_perf_close(fd);
    return count;
}

static void a_system_calls_tracepoint_counts_it_exactly_in_any_mode(void **state)
{
    assert_int_equal(
        count_over_reads(ATTR(TRACEPOINT("syscalls/sys_enter_read"), .exclude_kernel = 1)), CALLS);
    assert_int_equal(
        count_over_reads(ATTR(TRACEPOINT("syscalls/sys_exit_read"), .exclude_kernel = 1)), CALLS);
    assert_int_equal(
        count_over_reads(ATTR(TRACEPOINT("syscalls/sys_enter_read"), .exclude_user = 1)), CALLS);
}

static void any_other_tracepoint_reads_zero_in_user_mode(void **state)
{
    assert_int_equal(
        count_over_reads(ATTR(TRACEPOINT("raw_syscalls/sys_enter"), .exclude_kernel = 1)), 0);
    /* The real kernel also sees the call that stops the event. */
    assert_in_range(count_over_reads(ATTR(TRACEPOINT("raw_syscalls/sys_enter"))), CALLS, CALLS + 1);
}

static void msr_counts_all_modes_and_cannot_interrupt(void **state)
{
    assert_true(count_over_reads(ATTR(TSC)) > CALLS);
    assert_int_equal(try_open(ATTR(TSC, .exclude_kernel = 1)), -EINVAL);
    assert_int_equal(try_open(ATTR(TSC, .exclude_guest = 1)), -EINVAL);
    assert_int_equal(try_open(ATTR(TSC, .sample_period = 1000000)), -EINVAL);
    assert_int_equal(try_open(ATTR(TSC, .config = 1000)), -EINVAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_system_calls_tracepoint_counts_it_exactly_in_any_mode),
        cmocka_unit_test(any_other_tracepoint_reads_zero_in_user_mode),
        cmocka_unit_test(msr_counts_all_modes_and_cannot_interrupt),
    };
    if (papillon_sim_reset) {
        papillon_sim_reset("linux", "scripted");
    } else {
        skip_without_perf();
        mount_own_tracefs();
    }
    char text[32];
    if (ppl_hal_file_text("/sys/kernel/tracing/events/enable", text, sizeof text) < 0 &&
        ppl_hal_file_text("/sys/bus/event_source/devices/msr/type", text, sizeof text) < 0)
        skip_program("this kernel offers this user neither tracepoints nor the msr PMU");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
