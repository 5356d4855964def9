/* The timed source. These tests spend CPU time by its own clock, so the host's load plays no part.
 */
#include "kernel.h"

#include "hal/clock.h"
#include "machine/machine.h"

static void spend(uint64_t ns)
{
    for (uint64_t end = ppl_hal_cpu_ns(0) + ns; ppl_hal_cpu_ns(0) < end;)
        for (volatile int i = 0; i < 10000; i++)
            continue;
}

static int set_up(void **state)
{
    return papillon_sim_reset("linux", "timed");
}

static void counts_are_cpu_time_times_the_mix(void **state)
{
    uint64_t before = ppl_hal_cpu_ns(0);
    int clock = open_event(ATTR(SOFTWARE(TASK_CLOCK), .disabled = 1));
    int cycles = open_for(ATTR(.config = PERF_COUNT_HW_CPU_CYCLES), 0, -1, clock);
    int instructions = open_for(ATTR(INSTRUCTIONS), 0, -1, clock);
    control(clock, PERF_EVENT_IOC_ENABLE);
    spend(5 * MILLISECOND);
    control(clock, PERF_EVENT_IOC_DISABLE);
    uint64_t ns = count_of(clock);
    assert_in_range(ns, 5 * MILLISECOND, ppl_hal_cpu_ns(0) - before);
    assert_int_equal(count_of(cycles), 2 * ns);
    assert_in_range(count_of(instructions), ns * 18 / 10 - 100, ns * 18 / 10 + 100);
}

static volatile uint64_t signals, misplaced, period;

static void note(const struct ppl_hal_signal *signal)
{
    uint64_t count = 0;
    ppl_hal_perf_read(signal->source, &count, sizeof count);
    signals++;
    /* Two cycles pass in a nanosecond, in each of two modes. */
    misplaced += count - signals * period > 4 || !signal->address || !signal->context;
}

static int start_sampling(uint64_t cycles)
{
    signals = misplaced = 0;
    period = cycles;
    int fd = open_event(ATTR(.sample_period = cycles, .disabled = 1));
    signal_me(fd);
    control(fd, PERF_EVENT_IOC_ENABLE);
    return fd;
}

static void overflows_interrupt_the_program_at_their_counts(void **state)
{
    int fd = start_sampling(200000);
    while (signals < 100)
        spend(MILLISECOND);
    control(fd, PERF_EVENT_IOC_DISABLE);
    assert_int_equal(signals, count_of(fd) / period);
    assert_int_equal(misplaced, 0);
}

static void tiny_threshold_is_throttled(void **state)
{
    int fd = start_sampling(1);
    while (signals < 100)
        spend(MILLISECOND);
    control(fd, PERF_EVENT_IOC_DISABLE);
    assert_in_range(signals, 100, count_of(fd) / 10000);
}

static void sleep_is_not_interrupted(void **state)
{
    int fd = start_sampling(1000);
    assert_int_equal(usleep(20000), 0);
    ppl_hal_perf_close(fd);
}

static void *spend_10_ms(void *unused)
{
    spend(10 * MILLISECOND);
    return unused;
}

static void run_a_shell(void)
{
    execl("/bin/sh", "sh", "-c", "(i=0; while [ $i -lt 100 ]; do i=$((i+1)); done); exit 0", NULL);
}

static void spend_and_exit(void)
{
    spend(10 * MILLISECOND);
    _exit(0);
}

static void wait_for_zombie(pid_t child, int gate)
{
    siginfo_t info;
    close(gate);
    assert_int_equal(waitid(P_PID, child, &info, WEXITED | WNOWAIT), 0);
}

#define FROM_EXEC .disabled = 1, .enable_on_exec = 1, .inherit = 1

static void command_without_the_library_is_counted_from_its_exec(void **state)
{
    int gate;
    pid_t child = fork_waiting(&gate, run_a_shell);
    int instructions = open_for(ATTR(INSTRUCTIONS, FROM_EXEC), child, -1, -1);
    int faults = open_for(ATTR(SOFTWARE(PAGE_FAULTS), FROM_EXEC), child, -1, -1);
    assert_int_equal(count_of(instructions), 0);
    wait_for_zombie(child, gate);
    uint64_t count = count_of(instructions);
    assert_true(count > 0);
    assert_true(count_of(faults) > 0);
    assert_child_succeeds(child);
    assert_int_equal(count_of(instructions), count);
}

static void child_is_counted_unless_it_has_yet_to_exec(void **state)
{
    int gate;
    pid_t child = fork_waiting(&gate, spend_and_exit);
    int clock = open_for(ATTR(SOFTWARE(TASK_CLOCK)), child, -1, -1);
    int waiting = open_for(ATTR(SOFTWARE(TASK_CLOCK), FROM_EXEC), child, -1, -1);
    wait_for_zombie(child, gate);
    assert_true(count_of(clock) >= 9 * MILLISECOND);
    assert_int_equal(count_of(waiting), 0);
    assert_child_succeeds(child);
}

static void inherit_takes_in_threads_and_reaped_children(void **state)
{
    int gate, family = open_event(ATTR(SOFTWARE(TASK_CLOCK), .inherit = 1));
    int own = open_event(ATTR(SOFTWARE(TASK_CLOCK)));
    in_thread(spend_10_ms, NULL);
    pid_t child = fork_waiting(&gate, spend_and_exit);
    close(gate);
    assert_child_succeeds(child);
    uint64_t own_ns = count_of(own);
    assert_true(count_of(family) >= own_ns + 19 * MILLISECOND);
}

static void load_takes_in_children_before_they_are_reaped(void **state)
{
    int gate;
    if (access("/proc/thread-self/children", R_OK))
        skip(); /* the kernel does not list children */
    pid_t child = fork_waiting(&gate, spend_and_exit);
    wait_for_zombie(child, gate);
    uint64_t busy = ppl_sim_busy_ns();
    assert_child_succeeds(child);
    assert_true(busy >= 10 * MILLISECOND);
}

#define TEST(test) cmocka_unit_test_setup(test, set_up)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(counts_are_cpu_time_times_the_mix),
        TEST(overflows_interrupt_the_program_at_their_counts),
        TEST(tiny_threshold_is_throttled),
        TEST(sleep_is_not_interrupted),
        TEST(command_without_the_library_is_counted_from_its_exec),
        TEST(child_is_counted_unless_it_has_yet_to_exec),
        TEST(inherit_takes_in_threads_and_reaped_children),
        TEST(load_takes_in_children_before_they_are_reaped),
    };
    ppl_hal_signal_claim(ppl_hal_overflow_signal(), PPL_HAL_FROM_DESCRIPTOR, note);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
