/* What events count, how groups share the counters, and reads from user space. */
#include "kernel.h"

#define FP(kind, precision, width) \
    PAPILLON_SIM_FP(PAPILLON_SIM_FP_##kind, PAPILLON_SIM_##precision, PAPILLON_SIM_##width)
#define CACHE(cache, operation, result)                                             \
    .type = PERF_TYPE_HW_CACHE, .config = PERF_COUNT_HW_CACHE_##cache |             \
                                          PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
                                          PERF_COUNT_HW_CACHE_RESULT_##result << 16

static void run_sample(void)
{
    run(DO(CYCLES) = 9000, DO(LOADS) = 1000, DO(OPERAND_LOADS) = 50, DO(BRANCHES_TAKEN) = 30,
        DO(BRANCHES_NOT_TAKEN) = 20, DO(CALLS) = 4, DO(LOADS_FROM_L2) = 7,
        DO(LOADS_FROM_MEMORY) = 2, DO(MINOR_FAULTS) = 3, .count[FP(FMA, DOUBLE, 256_BITS)] = 100,
        .count[FP(ADD, SINGLE, 512_BITS)] = 10, .count[FP(SQRT, DOUBLE, SCALAR)] = 1,
        .count[FP(MOVE, DOUBLE, SCALAR)] = 5);
}

static void natives_are_sums_of_activity(void **state)
{
    static const struct {
        const char *name;
        uint64_t count;
    } cases[] = {{"sim::INSTRUCTIONS", 1170},
                 {"loads", 1050},
                 {"BRANCHES", 54},
                 {"BRANCHES:TAKEN:not_taken", 50},
                 {"L1_MISSES:LOAD", 9},
                 {"L2_MISSES", 2},
                 {"FP_INSTRUCTIONS", 111},
                 {"FP_INSTRUCTIONS:MOVE", 5},
                 {"FP_INSTRUCTIONS:DOUBLE:VECTOR", 100},
                 {"FP_OPERATIONS", 800 + 160 + 1},
                 {"FP_OPERATIONS:SINGLE", 160},
                 {"FP_OPERATIONS:FMA:SQRT:SCALAR", 1}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        int fd = open_native(cases[i].name, ATTR(0));
        run_sample();
        assert_int_equal(count_of(fd), cases[i].count);
        ppl_hal_perf_close(fd);
    }
}

static void generic_events_agree_with_them(void **state)
{
    int cycles = open_event(ATTR(.config = PERF_COUNT_HW_CPU_CYCLES));
    int misses = open_event(ATTR(CACHE(L1D, READ, MISS)));
    int clock = open_event(ATTR(SOFTWARE(TASK_CLOCK))),
        faults = open_event(ATTR(SOFTWARE(PAGE_FAULTS)));
    run_sample();
    assert_int_equal(count_of(cycles), 9000);
    assert_int_equal(count_of(misses), 9);
    assert_int_equal(count_of(clock), 4500);
    assert_int_equal(count_of(faults), 3);
}

static void every_listed_name_counts_something(void **state)
{
    papillon_sim_work_t everything = {0};
    for (int i = 0; i < PAPILLON_SIM_ACTIVITIES; i++)
        everything.count[i] = 1;
    struct ppl_hal_pmu pmu;
    struct ppl_hal_event event;
    struct ppl_hal_mask mask;
    assert_int_equal(ppl_hal_encoding_pmu(1, &pmu), -ENOENT);
    assert_int_equal(ppl_hal_encoding_pmu(0, &pmu), 0);
    size_t index = 0;
    for (; ppl_hal_encoding_event(0, index, &event) == 0; index++) {
        for (size_t i = 0; i <= event.masks; i++) {
            char name[100];
            bool has_mask = ppl_hal_encoding_mask(&event, i, &mask) == 0;
            snprintf(name, sizeof name, "%s%s%s", event.name, has_mask ? ":" : "",
                     has_mask ? mask.name : "");
            int fd = open_native(name, ATTR(0));
            papillon_sim_run(&everything);
            assert_true(count_of(fd) > 0);
            ppl_hal_perf_close(fd);
        }
    }
    assert_int_equal(index, pmu.events);
    assert_int_equal(ppl_hal_encode("LOAD", ATTR(0), &event), -ENOENT);
    assert_int_equal(ppl_hal_encode("other::LOADS", ATTR(0), &event), -ENOENT);
    assert_int_equal(ppl_hal_encode("LOADS:TAKEN", ATTR(0), &event), -EINVAL);
}

static void modes_are_filtered_as_by_the_kernel(void **state)
{
    int user = open_event(ATTR(INSTRUCTIONS, .exclude_kernel = 1));
    int kernel = open_event(ATTR(INSTRUCTIONS, .exclude_user = 1));
    int clock = open_event(ATTR(SOFTWARE(TASK_CLOCK), .exclude_kernel = 1));
    int switches = open_event(ATTR(SOFTWARE(CONTEXT_SWITCHES)));
    int user_switches = open_event(ATTR(SOFTWARE(CONTEXT_SWITCHES), .exclude_kernel = 1));
    run(DO(LOADS) = 5, DO(FORCED_SWITCHES) = 2);
    papillon_sim_run(&(papillon_sim_work_t){
        .count = {[PAPILLON_SIM_LOADS] = 3, [PAPILLON_SIM_NANOSECONDS] = 11}, .in_kernel = 1});
    assert_int_equal(count_of(user), 5);
    assert_int_equal(count_of(kernel), 3);
    assert_int_equal(count_of(clock), 11);
    assert_int_equal(count_of(switches), 2);
    assert_int_equal(count_of(user_switches), 0);
}

static void refusals_are_the_kernels(void **state)
{
    static const struct {
        struct perf_event_attr attr;
        long paranoid, task, cpu, group, error;
    } cases[] = {
        {{.type = 99}, -1, 0, -1, -1, ENOENT},
        {{.config = PERF_COUNT_HW_MAX}, -1, 0, -1, -1, EINVAL},
        {{CACHE(L1I, WRITE, MISS)}, -1, 0, -1, -1, ENOENT},
        {{.type = PERF_TYPE_RAW}, -1, 0, -1, -1, EINVAL},
        {{.read_format = 1 << 20}, -1, 0, -1, -1, EINVAL},
        {{0}, -1, -1, -1, -1, EINVAL},
        {{0}, -1, -1, 8, -1, EINVAL},
        {{0}, -1, 0x7ffffff0, -1, -1, ESRCH},
        {{0}, -1, 0, -1, 0, EBADF},
        {{0}, 0, -1, 0, -1, 0},
        {{0}, 1, -1, 0, -1, EACCES},
        {{0}, 1, 0, -1, -1, 0},
        {{0}, 2, 0, -1, -1, EACCES},
        {{.exclude_kernel = 1}, 2, 0, -1, -1, 0},
        {{.exclude_kernel = 1}, 3, 0, -1, -1, EACCES},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        papillon_sim_set_paranoid((int)cases[i].paranoid);
        int fd = ppl_hal_perf_open(&cases[i].attr, cases[i].task, (int)cases[i].cpu,
                                   (int)cases[i].group);
        assert_int_equal(fd < 0 ? -fd : 0, cases[i].error);
    }
    papillon_sim_set_paranoid(-1);
    papillon_sim_set_pmu(0);
    assert_int_equal(ppl_hal_perf_open(ATTR(INSTRUCTIONS), 0, -1, -1), -ENOENT);
    assert_int_equal(ppl_hal_perf_ioctl(open_event(ATTR(SOFTWARE(TASK_CLOCK))), 0, 0), -ENOTTY);
}

static int open_group(const struct perf_event_attr *attr, int size)
{
    int leader = open_event(attr);
    while (--size)
        open_for(ATTR(INSTRUCTIONS), 0, -1, leader);
    return leader;
}

static void group_is_checked_at_open(void **state)
{
    int leader = open_group(ATTR(INSTRUCTIONS), 6);
    assert_int_equal(ppl_hal_perf_open(ATTR(INSTRUCTIONS), 0, -1, leader), -EINVAL);
    int member = open_for(ATTR(SOFTWARE(TASK_CLOCK)), 0, -1, leader);
    assert_int_equal(ppl_hal_perf_open(ATTR(SOFTWARE(TASK_CLOCK)), 0, -1, member), -EINVAL);
    assert_int_equal(ppl_hal_perf_open(ATTR(SOFTWARE(TASK_CLOCK)), 0, 1, leader), -EINVAL);
    assert_int_equal(ppl_hal_perf_open(ATTR(SOFTWARE(TASK_CLOCK), .pinned = 1), 0, -1, leader),
                     -EINVAL);
}

static void group_follows_its_leader_and_reads_through_any_member(void **state)
{
    int leader = open_event(ATTR(INSTRUCTIONS, .disabled = 1));
    int member = open_for(ATTR(SOFTWARE(PAGE_FAULTS),
                               .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED),
                          0, -1, leader);
    run_sample();
    control(leader, PERF_EVENT_IOC_ENABLE);
    run_sample();
    control(leader, PERF_EVENT_IOC_DISABLE);
    run_sample();

    uint64_t words[4];
    assert_int_equal(ppl_hal_perf_read(member, words, sizeof words - 1), -ENOSPC);
    assert_int_equal(ppl_hal_perf_read(member, words, sizeof words), sizeof words);
    assert_memory_equal(words, ((uint64_t[]){2, 4500, 1170, 3}), sizeof words);

    ppl_hal_perf_ioctl(member, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
    assert_int_equal(count_of(leader), 0);
    ppl_hal_perf_close(leader);
    run_sample();
    assert_int_equal(ppl_hal_perf_read(member, words, sizeof words), 24);
    assert_int_equal(words[2], 3);
    papillon_sim_shorten_reads(PAPILLON_SIM_PERF_READ, 9);
    assert_int_equal(ppl_hal_perf_read(member, words, sizeof words), 9);
}

static bool is_in_error(int fd)
{
    uint64_t count;
    return ppl_hal_perf_read(fd, &count, sizeof count) == 0;
}

static void pinned_group_without_room_reads_nothing(void **state)
{
    int older = open_group(ATTR(INSTRUCTIONS, .pinned = 1, .disabled = 1), 4);
    int younger = open_group(ATTR(INSTRUCTIONS, .pinned = 1), 3);
    run(DO(LOADS) = 10);
    control(older, PERF_EVENT_IOC_ENABLE);
    assert_true(is_in_error(younger));
    assert_false(is_in_error(older));

    papillon_sim_take_counters(3);
    assert_true(is_in_error(older));
    assert_true(is_in_error(younger));
    control(younger, PERF_EVENT_IOC_ENABLE);
    run(DO(LOADS) = 5);
    assert_int_equal(count_of(younger), 15);
}

static void flexible_groups_take_equal_turns(void **state)
{
    int fds[20], clock = open_event(ATTR(SOFTWARE(TASK_CLOCK)));
    for (size_t i = 0; i < LENGTH(fds); i++)
        fds[i] = open_event(ATTR(INSTRUCTIONS, WITH_TIMES));
    run(DO(NANOSECONDS) = 100 * MILLISECOND, DO(LOADS) = 1000000);
    for (size_t i = 0; i < LENGTH(fds); i++) {
        struct reading reading = reading_of(fds[i]);
        assert_int_equal(reading.enabled, 100 * MILLISECOND);
        assert_int_equal(reading.running, 30 * MILLISECOND);
        assert_int_equal(reading.count, 300000);
    }
    assert_int_equal(count_of(clock), 100 * MILLISECOND);
}

static void core_of_another_kind_does_not_count(void **state)
{
    int fd = open_event(ATTR(INSTRUCTIONS, WITH_TIMES, .pinned = 1));
    papillon_sim_remove_pmu(1);
    run_sample();
    papillon_sim_bind(1);
    run_sample();
    struct reading reading = reading_of(fd);
    assert_memory_equal(&reading, &((struct reading){1170, 9000, 4500}), sizeof reading);
}

static bool read_in_user_space(const volatile struct perf_event_mmap_page *page, uint64_t *count)
{
    const struct ppl_hal_perf_page pages[] = {{page, 64 - page->pmc_width}, {0}};
    return ppl_hal_perf_read_pages(pages, count, sizeof *count);
}

static void wrap_the_counter(void *unused)
{
    papillon_sim_do(PAPILLON_SIM_LOADS, UINT64_C(1) << 50);
}

static void user_page_gives_the_same_count(void **state)
{
    uint64_t count = 0;
    open_event(ATTR(.config = PERF_COUNT_HW_CPU_CYCLES));
    int fd = open_event(ATTR(INSTRUCTIONS, .disabled = 1));
    const volatile struct perf_event_mmap_page *page = ppl_hal_perf_map(fd);
    assert_false(read_in_user_space(page, &count));
    control(fd, PERF_EVENT_IOC_ENABLE);
    run_sample();
    assert_true(read_in_user_space(page, &count));
    assert_int_equal(count, 1170);

    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, wrap_the_counter, NULL);
    assert_true(read_in_user_space(page, &count));
    assert_int_equal(count, (UINT64_C(1) << 50) + 1170);
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_PERF_READ), 0);

    papillon_sim_set_user_reads(0);
    assert_false(read_in_user_space(page, &count));
    assert_null(ppl_hal_perf_map(open_event(ATTR(INSTRUCTIONS, .inherit = 1))));
    ppl_hal_perf_unmap(page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        machine_test(natives_are_sums_of_activity),
        machine_test(generic_events_agree_with_them),
        machine_test(every_listed_name_counts_something),
        machine_test(modes_are_filtered_as_by_the_kernel),
        machine_test(refusals_are_the_kernels),
        machine_test(group_is_checked_at_open),
        machine_test(group_follows_its_leader_and_reads_through_any_member),
        machine_test(pinned_group_without_room_reads_nothing),
        machine_test(flexible_groups_take_equal_turns),
        machine_test(core_of_another_kind_does_not_count),
        machine_test(user_page_gives_the_same_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
