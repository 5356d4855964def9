/*
 * What the backend relies on in perf_event, asked of the real kernel and of the mock in the same
 * words. `./dev cross` runs the hardware cases on a real kernel's POWER9 and Arm drivers.
 */
#include "perf/hidden_exec.h"
#include "perf/own_pmu.h"
#include "sim/kernel.h"

#include <sched.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <time.h>

#pragma weak papillon_sim_reset
#pragma weak papillon_sim_run
#pragma weak papillon_sim_exec_set_uid
#pragma weak papillon_sim_throttle

#define USER .size = sizeof(struct perf_event_attr), .exclude_kernel = 1, .exclude_hv = 1
#define FAULTS USER, SOFTWARE(PAGE_FAULTS)
#define HARDWARE USER, INSTRUCTIONS

enum { MOST_EVENTS = 64, PAGES = 8 };

static int fds[MOST_EVENTS], fd_count;

static int try_open(const struct perf_event_attr *attr, int group)
{
    assert_in_range(fd_count, 0, MOST_EVENTS - 1);
    int fd = ppl_hal_perf_open(attr, 0, -1, group);
    if (fd >= 0)
        fds[fd_count++] = fd;
    return fd;
}

static int member_of(int leader, const struct perf_event_attr *attr)
{
    int fd = try_open(attr, leader);
    assert_in_range(fd, 0, 1 << 20);
    return fd;
}

static int alone(const struct perf_event_attr *attr)
{
    return member_of(-1, attr);
}

static int begin(void **state)
{
    return papillon_sim_reset ? papillon_sim_reset("linux", "scripted") : 0;
}

static int end(void **state)
{
    while (fd_count > 0)
        ppl_hal_perf_close(fds[--fd_count]);
    return 0;
}

/* Some page faults, and then instructions for that much CPU time. */
static void work(uint64_t ns)
{
    if (papillon_sim_run) {
        run(DO(NANOSECONDS) = ns, DO(LOADS) = ns, DO(MINOR_FAULTS) = PAGES);
        return;
    }
    size_t size = PAGES * (size_t)getpagesize();
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(memset(memory, 1, size), size);
    for (clock_t end = clock() + (clock_t)(ns / 1000); clock() < end;)
        continue;
}

static long bytes_of(int fd)
{
    uint64_t words[MOST_EVENTS];
    return ppl_hal_perf_read(fd, words, sizeof words);
}

static bool is_counting(int fd)
{
    uint64_t before = count_of(fd);
    work(MILLISECOND);
    return count_of(fd) > before;
}

static void bad_requests_are_refused(void **state)
{
    int leader = alone(ATTR(FAULTS)), member = member_of(leader, ATTR(FAULTS));
    assert_int_equal(try_open(ATTR(USER, .type = PERF_TYPE_SOFTWARE, .config = 999), -1), -ENOENT);
    assert_int_equal(try_open(ATTR(USER, .type = 9999), -1), -ENOENT);
    assert_int_equal(try_open(ATTR(FAULTS, .read_format = 1 << 20), -1), -EINVAL);
    assert_int_equal(try_open(ATTR(FAULTS, .sample_period = UINT64_C(1) << 63), -1), -EINVAL);
    assert_int_equal(try_open(ATTR(FAULTS, .pinned = 1), leader), -EINVAL);
    assert_int_equal(try_open(ATTR(FAULTS, .exclusive = 1), leader), -EINVAL);
    assert_int_equal(try_open(ATTR(FAULTS, .inherit = 1), leader), -EINVAL);
    assert_int_equal(try_open(ATTR(FAULTS), member), -EINVAL);
    assert_int_equal(try_open(ATTR(FAULTS), 1 << 19), -EBADF);
    assert_int_equal(ppl_hal_perf_open(ATTR(FAULTS), 0, 0, leader), -EINVAL);
    assert_int_equal(ppl_hal_perf_open(ATTR(FAULTS), 0, 1 << 20, -1), -EINVAL);
    assert_int_equal(ppl_hal_perf_open(ATTR(FAULTS), -1, -1, -1), -EINVAL);
    assert_int_equal(ppl_hal_perf_open(ATTR(FAULTS), INT32_MAX, -1, -1), -ESRCH);
}

static void bad_controls_are_refused(void **state)
{
    int plain = alone(ATTR(FAULTS)), sampling = alone(ATTR(FAULTS, .sample_period = 1000));
    uint64_t period = 10, zero = 0;
    assert_int_equal(ppl_hal_perf_ioctl(plain, PERF_EVENT_IOC_PERIOD, (uintptr_t)&period), -EINVAL);
    assert_int_equal(ppl_hal_perf_ioctl(plain, PERF_EVENT_IOC_REFRESH, 1), -EINVAL);
    assert_int_equal(ppl_hal_perf_ioctl(sampling, PERF_EVENT_IOC_PERIOD, (uintptr_t)&zero),
                     -EINVAL);
    assert_int_equal(ppl_hal_perf_ioctl(sampling, PERF_EVENT_IOC_PERIOD, 0), -EFAULT);
    assert_int_equal(ppl_hal_perf_ioctl(plain, _IO('$', 99), 0), -ENOTTY);
    assert_int_equal(ppl_hal_perf_read(plain, &zero, 4), -ENOSPC);
}

static void a_leader_gates_its_members_and_any_of_them_reads_the_group(void **state)
{
    int leader = alone(ATTR(FAULTS, .disabled = 1));
    int member = member_of(leader, ATTR(FAULTS, WITH_TIMES));
    int reader = member_of(leader, ATTR(FAULTS, .read_format = PERF_FORMAT_GROUP));
    assert_false(is_counting(member));
    assert_int_equal(reading_of(member).enabled, 0);
    control(leader, PERF_EVENT_IOC_ENABLE);
    assert_true(is_counting(member));
    control(leader, PERF_EVENT_IOC_DISABLE);
    assert_false(is_counting(member));

    uint64_t words[5];
    assert_int_equal(ppl_hal_perf_read(reader, words, sizeof words), 4 * sizeof *words);
    assert_int_equal(words[0], 3);
    assert_int_equal(words[2], count_of(member));
}

static void a_reset_clears_the_count_and_keeps_the_times(void **state)
{
    int fd = alone(ATTR(FAULTS, WITH_TIMES));
    work(MILLISECOND);
    control(fd, PERF_EVENT_IOC_DISABLE);
    struct reading before = reading_of(fd);
    control(fd, PERF_EVENT_IOC_RESET);
    assert_true(before.count > 0 && before.enabled > 0);
    assert_int_equal(count_of(fd), 0);
    assert_int_equal(reading_of(fd).enabled, before.enabled);
}

/* Other users, the NMI watchdog's timing or a hybrid CPU would change the answers. */
static void need_own_pmu(void)
{
    if (papillon_sim_run || has_own_pmu())
        return;
    print_message(NO_OWN_PMU "\n");
    skip();
}

/** Opens pinned events until one finds no counter, and gives that one. */
static int first_loser(void)
{
    for (;;) {
        int fd = alone(ATTR(HARDWARE, .pinned = 1, .disabled = 1));
        control(fd, PERF_EVENT_IOC_ENABLE);
        work(MILLISECOND);
        if (bytes_of(fd) == 0)
            return fd;
    }
}

static int largest_group(const struct perf_event_attr *first)
{
    int leader = alone(first), members = 1, result;
    while ((result = try_open(ATTR(HARDWARE), leader)) >= 0)
        members++;
    assert_int_equal(result, -EINVAL);
    member_of(leader, ATTR(FAULTS));
    return members;
}

/* Arm's driver and the mock leave the leader out while nothing is about to enable it. */
static void a_group_is_checked_against_an_empty_pmu(void **state)
{
    need_own_pmu();
    first_loser();
    int counters = fd_count - 1;
    assert_int_equal(largest_group(ATTR(HARDWARE, .disabled = 1, .enable_on_exec = 1)), counters);
    assert_in_range(largest_group(ATTR(HARDWARE, .disabled = 1)), counters, counters + 1);
}

static void disabled_members_are_left_out_of_that_check(void **state)
{
    need_own_pmu();
    int leader = alone(ATTR(HARDWARE, .disabled = 1));
    while (fd_count < 30)
        member_of(leader, ATTR(HARDWARE, .disabled = 1));
    control(leader, PERF_EVENT_IOC_ENABLE);
    assert_true(is_counting(leader));
    assert_false(is_counting(fds[1]));
}

static void a_pinned_event_of_the_cpu_evicts_a_tasks(void **state)
{
    need_own_pmu();
    cpu_set_t first = {0};
    CPU_SET(0, &first);
    if (!papillon_sim_run)
        assert_int_equal(sched_setaffinity(0, sizeof first, &first), 0);
    first_loser();
    int youngest = fds[fd_count - 2];
    int whole_cpu = fds[fd_count++] = open_for(ATTR(HARDWARE, .pinned = 1), -1, 0, -1);
    assert_true(is_counting(whole_cpu));
    assert_int_equal(bytes_of(youngest), 0);
}

static void a_pinned_event_displaces_flexible_ones(void **state)
{
    need_own_pmu();
    while (fd_count < 12)
        alone(ATTR(HARDWARE));
    work(MILLISECOND);
    int pinned = alone(ATTR(HARDWARE, WITH_TIMES, .pinned = 1));
    work(50 * MILLISECOND);
    struct reading reading = reading_of(pinned);
    assert_true(reading.count > 0 && reading.running > reading.enabled / 100 * 99);
}

static void a_pinned_loser_reads_nothing_until_it_is_enabled_again(void **state)
{
    need_own_pmu();
    int loser = first_loser();
    control(fds[0], PERF_EVENT_IOC_DISABLE);
    work(10 * MILLISECOND);
    assert_int_equal(bytes_of(loser), 0);
    control(loser, PERF_EVENT_IOC_DISABLE);
    assert_int_equal(bytes_of(loser), 0);
    control(loser, PERF_EVENT_IOC_ENABLE);
    assert_true(is_counting(loser));
}

static void a_refused_start_shows_at_once_and_only_in_the_leader(void **state)
{
    need_own_pmu();
    first_loser();
    int leader = alone(ATTR(HARDWARE, .pinned = 1, .disabled = 1));
    int member = member_of(leader, ATTR(HARDWARE));
    control(leader, PERF_EVENT_IOC_ENABLE);
    assert_int_equal(bytes_of(leader), 0);
    assert_int_equal(bytes_of(member), 8);
    assert_false(is_counting(member));
}

static void an_older_pinned_event_evicts_the_youngest(void **state)
{
    need_own_pmu();
    int oldest = alone(ATTR(HARDWARE, .pinned = 1, .disabled = 1));
    first_loser();
    int youngest = fds[fd_count - 2], next = fds[fd_count - 3];
    control(oldest, PERF_EVENT_IOC_ENABLE);
    assert_int_equal(bytes_of(youngest), 0);
    assert_true(is_counting(oldest) && is_counting(next));
}

static void a_flexible_event_waits_behind_pinned_ones(void **state)
{
    need_own_pmu();
    first_loser();
    int flexible = alone(ATTR(HARDWARE, WITH_TIMES));
    work(20 * MILLISECOND);
    struct reading reading = reading_of(flexible);
    assert_true(reading.enabled > 0 && reading.running == 0 && reading.count == 0);
    control(fds[0], PERF_EVENT_IOC_DISABLE);
    work(20 * MILLISECOND);
    assert_true(is_counting(flexible));
}

static void flexible_events_take_turns(void **state)
{
    need_own_pmu();
    while (fd_count < 12)
        alone(ATTR(HARDWARE, WITH_TIMES));
    work(300 * MILLISECOND);
    for (int i = 0; i < fd_count; i++) {
        struct reading reading = reading_of(fds[i]);
        assert_in_range(100 * reading.running / reading.enabled, 20, 70);
        assert_true(reading.count > 0);
    }
}

static void an_exclusive_event_shares_with_nobody(void **state)
{
    need_own_pmu();
    int exclusive = alone(ATTR(HARDWARE, .pinned = 1, .exclusive = 1));
    assert_true(is_counting(exclusive));
    int other = alone(ATTR(HARDWARE, .pinned = 1));
    assert_int_equal(bytes_of(other), 0);
    assert_true(is_counting(alone(ATTR(FAULTS))));

    control(exclusive, PERF_EVENT_IOC_DISABLE);
    control(other, PERF_EVENT_IOC_ENABLE);
    int late = alone(ATTR(HARDWARE, .pinned = 1, .exclusive = 1));
    assert_int_equal(bytes_of(late), 0);
    assert_true(is_counting(other));
}

static void a_software_leader_carries_hardware_members(void **state)
{
    need_own_pmu();
    int leader = alone(ATTR(FAULTS, .pinned = 1, .disabled = 1));
    int member = member_of(leader, ATTR(HARDWARE));
    control(leader, PERF_EVENT_IOC_ENABLE);
    assert_true(is_counting(member) && is_counting(leader));
    control(leader, PERF_EVENT_IOC_DISABLE);
    assert_false(is_counting(member));
}

static void lose_the_counters_part_way(void)
{
    work(5 * MILLISECOND);
    for (fd_count = 0; fd_count < 16;)
        fds[fd_count++] = ppl_hal_perf_open(ATTR(HARDWARE, .pinned = 1), -1, 0, -1);
#ifdef __powerpc64__
    /* POWER9 moves a task's instructions, but not a CPU's, to counter 5. */
    if (!papillon_sim_run)
        fds[fd_count++] = ppl_hal_perf_open(
            ATTR(USER, .type = PERF_TYPE_RAW, .config = 0x500fa, .pinned = 1), -1, 0, -1);
#endif
    work(30 * MILLISECOND);
    end(NULL);
    _exit(0);
}

static void the_end_of_a_task_hides_a_loss_from_all_but_the_clock(void **state)
{
    need_own_pmu();
    for (int inherit = 0; inherit < 2; inherit++) {
        int gate;
        pid_t child = inherit ? 0 : fork_waiting(&gate, lose_the_counters_part_way);
        int loser = fds[fd_count++] =
            open_for(ATTR(HARDWARE, WITH_TIMES, .pinned = 1, .inherit = inherit), child, -1, -1);
        int clock = fds[fd_count++] =
            open_for(ATTR(USER, SOFTWARE(DUMMY), WITH_TIMES, .inherit = inherit), child, -1, -1);
        child = child ? child : fork_waiting(&gate, lose_the_counters_part_way);
        close(gate);
        assert_child_succeeds(child);
        struct reading reading = reading_of(loser);
        assert_true(reading.count > 0 && reading.enabled - reading.running < MILLISECOND);
        /* The clock lacks what ran between the two opens. */
        assert_true(reading_of(clock).enabled > reading.enabled + 20 * MILLISECOND);
    }
}

/** The types of the ring's records, in order, up to a 0. */
static const uint32_t *types_in(struct ppl_hal_perf_ring ring)
{
    static uint32_t types[1024];
    size_t count = 0;
    assert_in_range(ring.page->data_head, 1, ring.size);
    for (uint64_t at = 0; at < ring.page->data_head;) {
        const struct perf_event_header *header = (const void *)&ring.words[at / 8];
        types[count++] = header->type;
        at += header->size;
    }
    types[count] = 0;
    ppl_hal_perf_unmap_ring(ring);
    return types;
}

static void limit_to_one_overflow_a_millisecond(bool limited)
{
    if (papillon_sim_run)
        papillon_sim_throttle(limited);
    else
        assert_true(limit_overflows(limited ? LOW_OVERFLOW_RATE : USUAL_OVERFLOW_RATE));
}

static void throttling_shortens_a_count_and_shows_only_in_the_ring(void **state)
{
    need_own_pmu();
    limit_to_one_overflow_a_millisecond(true);
    int whole = alone(ATTR(INSTRUCTIONS));
    int fd = alone(ATTR(INSTRUCTIONS, WITH_TIMES, .disabled = 1, .sample_period = 25000));
    struct ppl_hal_perf_ring ring = ppl_hal_perf_map_ring(fd);
    control(fd, PERF_EVENT_IOC_ENABLE);
    work(40 * MILLISECOND);
    control(fd, PERF_EVENT_IOC_DISABLE);
    limit_to_one_overflow_a_millisecond(false);
    if (!ring.page->data_head)
        skip_without_interrupts();
    struct reading reading = reading_of(fd);
    assert_int_equal(reading.running, reading.enabled);
    assert_in_range(reading.count, 1, count_of(whole) / 2);

    unsigned seen = 0;
    for (const uint32_t *type = types_in(ring); *type; type++)
        seen |= 1U << *type;
    assert_int_equal(seen, 1 << PERF_RECORD_SAMPLE | 1 << PERF_RECORD_THROTTLE |
                               1 << PERF_RECORD_UNTHROTTLE);
}

static void exec_set_uid(void)
{
    if (!papillon_sim_run)
        exec_hidden();
    papillon_sim_exec_set_uid();
    work(MILLISECOND);
    _exit(0);
}

static void a_set_uid_exec_ends_the_events_right_after_the_new_name(void **state)
{
    int gate;
    pid_t child = fork_waiting(&gate, exec_set_uid);
    int faults = fds[fd_count++] =
        open_for(ATTR(FAULTS, .disabled = 1, .enable_on_exec = 1), child, -1, -1);
    int watch = fds[fd_count++] =
        open_for(ATTR(USER, SOFTWARE(DUMMY), .comm = 1, .mmap = 1, .task = 1), child, -1, -1);
    struct ppl_hal_perf_ring ring = ppl_hal_perf_map_ring(watch);
    close(gate);
    assert_child_succeeds(child);
    assert_int_equal(count_of(faults), 0);
    const uint32_t expected[] = {PERF_RECORD_COMM, PERF_RECORD_EXIT, 0};
    assert_memory_equal(types_in(ring), expected, sizeof expected);
}

static void a_kept_descriptor_is_far_from_the_programs_and_can_be_lost(void **state)
{
    int low = open_event(ATTR(FAULTS, .read_format = PERF_FORMAT_ID));
    uint64_t id = ppl_hal_perf_id(low), words[2];
    int fd = ppl_hal_perf_keep(low);
    assert_true(id != 0 && fd > 40 && fcntl(low, F_GETFD) < 0 && fcntl(fd, F_GETFD) == FD_CLOEXEC);
    assert_int_equal(ppl_hal_perf_read(fd, words, sizeof words), sizeof words);
    assert_int_equal(words[1], id);
    close(fd);
    assert_int_equal(ppl_hal_perf_read(fd, words, sizeof words), -EBADF);
    assert_int_equal(ppl_hal_perf_id(fd) | ppl_hal_perf_id(STDERR_FILENO), 0);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(bad_requests_are_refused),
        TEST(bad_controls_are_refused),
        TEST(a_leader_gates_its_members_and_any_of_them_reads_the_group),
        TEST(a_reset_clears_the_count_and_keeps_the_times),
        TEST(a_group_is_checked_against_an_empty_pmu),
        TEST(disabled_members_are_left_out_of_that_check),
        TEST(a_pinned_event_of_the_cpu_evicts_a_tasks),
        TEST(a_pinned_event_displaces_flexible_ones),
        TEST(a_pinned_loser_reads_nothing_until_it_is_enabled_again),
        TEST(a_refused_start_shows_at_once_and_only_in_the_leader),
        TEST(an_older_pinned_event_evicts_the_youngest),
        TEST(a_flexible_event_waits_behind_pinned_ones),
        TEST(flexible_events_take_turns),
        TEST(an_exclusive_event_shares_with_nobody),
        TEST(a_software_leader_carries_hardware_members),
        TEST(the_end_of_a_task_hides_a_loss_from_all_but_the_clock),
        TEST(throttling_shortens_a_count_and_shows_only_in_the_ring),
        TEST(a_set_uid_exec_ends_the_events_right_after_the_new_name),
        TEST(a_kept_descriptor_is_far_from_the_programs_and_can_be_lost),
    };
    if (!papillon_sim_reset)
        skip_without_perf();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
