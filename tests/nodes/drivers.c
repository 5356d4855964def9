/* The rules of each node's kernel driver, met through the HAL as a backend does. */
#include "sim/kernel.h"

enum { ARM_TYPE = 8, ATOM_TYPE = 10, SLOTS = 0x0400, RETIRING = 0x8000 };

#define RAW(code) .type = PERF_TYPE_RAW, .config = (code)
#define GENERIC_ON(pmu) .config = ((uint64_t)(pmu) << 32 | PERF_COUNT_HW_INSTRUCTIONS)
#define assert_open_gives(errnum, attr, cpu, group) \
    assert_int_equal(ppl_hal_perf_open(attr, 0, cpu, group), -(errnum))

static void a_metric_needs_slots_for_its_leader_and_neither_may_sample(void **state)
{
    assert_open_gives(EINVAL, ATTR(RAW(RETIRING)), -1, -1);
    assert_open_gives(EINVAL, ATTR(RAW(RETIRING)), -1, open_event(ATTR(INSTRUCTIONS)));
    assert_open_gives(EINVAL, ATTR(RAW(RETIRING)), -1,
                      open_event(ATTR(RAW(SLOTS), .sample_period = 1000, .disabled = 1)));
    int slots = open_event(ATTR(RAW(SLOTS)));
    assert_open_gives(EINVAL, ATTR(RAW(RETIRING), .sample_period = 1000), -1, slots);
    open_for(ATTR(RAW(RETIRING)), 0, -1, slots);
    assert_open_gives(EINVAL, ATTR(RAW(RETIRING)), -1, slots);
}

static void pages_name_the_fixed_counter_and_the_metrics_register(void **state)
{
    int slots = open_event(ATTR(RAW(SLOTS)));
    int retiring = open_for(ATTR(RAW(RETIRING)), 0, -1, slots);
    assert_int_equal(ppl_hal_perf_map(slots)->index, (1 << 30) + 3 + 1);
    assert_int_equal(ppl_hal_perf_map(retiring)->index, (1 << 29) + 1);
}

static void the_watchdog_starves_a_group_that_passed_its_check(void **state)
{
    int leader = open_event(ATTR(RAW(0x003c), WITH_TIMES));
    for (int i = 0; i < 4; i++)
        open_for(ATTR(RAW(0x00c4)), 0, -1, leader);
    assert_open_gives(EINVAL, ATTR(RAW(0x00c4)), -1, leader);
    run(DO(NANOSECONDS) = 1000);
    assert_int_equal(reading_of(leader).enabled, 1000);
    assert_int_equal(reading_of(leader).running, 0);
}

static void the_driver_drops_the_bits_that_are_its_own(void **state)
{
    int fd = open_event(ATTR(RAW(0x5300c0), .config1 = 7));
    run(DO(LOADS) = 5);
    assert_int_equal(count_of(fd), 5);
}

static void generic_events_are_refused_as_the_driver_does(void **state)
{
    assert_open_gives(ENOENT, ATTR(.config = PERF_COUNT_HW_STALLED_CYCLES_BACKEND), -1, -1);
    assert_open_gives(EINVAL, ATTR(.config = PERF_COUNT_HW_MAX), -1, -1);
    assert_open_gives(ENOENT, ATTR(.type = PERF_TYPE_HW_CACHE, .config = 0x10100), -1, -1);
    assert_open_gives(EINVAL, ATTR(.type = PERF_TYPE_HW_CACHE, .config = 0x00101), -1, -1);
    assert_open_gives(EINVAL, ATTR(.type = PERF_TYPE_HW_CACHE, .config = 0x20000), -1, -1);
}

static void a_generic_event_counts_on_the_kind_of_core_that_it_names(void **state)
{
    int plain = open_event(ATTR(INSTRUCTIONS, WITH_TIMES, .pinned = 1));
    int atom = open_event(ATTR(GENERIC_ON(ATOM_TYPE), WITH_TIMES, .pinned = 1));
    int there = open_for(ATTR(INSTRUCTIONS), 0, 12, -1);
    run(DO(LOADS) = 7, DO(NANOSECONDS) = 100);
    assert_int_equal(papillon_sim_bind(12), 0);
    run(DO(LOADS) = 5, DO(NANOSECONDS) = 30);
    assert_memory_equal(&(struct reading[]){reading_of(plain)}, (&(struct reading){7, 130, 100}),
                        24);
    assert_memory_equal(&(struct reading[]){reading_of(atom)}, (&(struct reading){5, 130, 30}), 24);
    assert_int_equal(count_of(there), 5);
    assert_open_gives(ENOENT, ATTR(GENERIC_ON(PERF_TYPE_RAW)), 12, -1);
    assert_open_gives(ENOENT, ATTR(.type = ATOM_TYPE, .config = 0xc0), 11, -1);
}

static void
a_group_belongs_to_one_kind_of_core_and_stops_its_software_events_elsewhere(void **state)
{
    int faults = open_event(ATTR(SOFTWARE(PAGE_FAULTS)));
    open_for(ATTR(GENERIC_ON(ATOM_TYPE)), 0, -1, faults);
    assert_open_gives(EINVAL, ATTR(INSTRUCTIONS), -1, faults);
    run(DO(MINOR_FAULTS) = 3);
    assert_int_equal(count_of(faults), 0);
}

static void arm_leaves_a_disabled_leader_out_of_the_check_and_x86_does_not(void **state)
{
    int leader = open_event(ATTR(INSTRUCTIONS, .disabled = 1)), members = 0;
    while (ppl_hal_perf_open(ATTR(INSTRUCTIONS), 0, -1, leader) >= 0)
        members++;
    assert_int_equal(members, strcmp(*state, "grace") ? 5 : 6);
}

static void arm_lets_user_space_read_only_what_asked_for_it(void **state)
{
    assert_int_equal(ppl_hal_perf_map(open_event(ATTR(RAW(0x08))))->cap_user_rdpmc, 0);
    int cycles = open_event(ATTR(.type = ARM_TYPE, .config = 0x11, .config1 = 2));
    assert_int_equal(ppl_hal_perf_map(cycles)->index, 32);
}

static int is_refused(const char *name, bool is_core)
{
    struct perf_event_attr attr = {0};
    struct ppl_hal_event event;
    int result = ppl_hal_encode(name, &attr, &event);
    if (result == -ENODATA)
        return 0;
    assert_int_equal(result, 0);
    bool is_metric = attr.type == PERF_TYPE_RAW && (attr.config & 0xf8ff) == RETIRING;
    int leader = is_metric ? open_event(ATTR(RAW(SLOTS))) : -1;
    int fd = ppl_hal_perf_open(&attr, is_core ? 0 : -1, is_core ? -1 : 0, leader);
    if (fd >= 0)
        ppl_hal_perf_close(fd);
    if (leader >= 0)
        ppl_hal_perf_close(leader);
    return fd < 0;
}

/* Grace has 9 names only so that it does not seem to lack their events. */
static void every_name_has_a_modelled_code(void **state)
{
    int refused = 0, names = 0;
    struct ppl_hal_pmu pmu;
    struct ppl_hal_event event;
    struct ppl_hal_mask mask;
    for (size_t p = 0; ppl_hal_encoding_pmu(p, &pmu) == 0; p++) {
        for (size_t e = 0; ppl_hal_encoding_event(p, e, &event) == 0; e++, names++) {
            char name[256];
            int length = sprintf(name, "%s::%s", pmu.name, event.name);
            refused += is_refused(name, pmu.is_core);
            for (size_t m = 0; ppl_hal_encoding_mask(&event, m, &mask) == 0; m++) {
                sprintf(name + length, ":%s", mask.name);
                refused += !mask.takes_value && is_refused(name, pmu.is_core);
            }
        }
    }
    assert_in_range(names, 30, 200);
    assert_int_equal(refused, strcmp(*state, "grace") ? 0 : 9);
}

#define on(node, test) cmocka_unit_test_prestate_setup_teardown(test, fresh_machine, NULL, node)

int main(void)
{
    const struct CMUnitTest tests[] = {
        on("sapphire-rapids", a_metric_needs_slots_for_its_leader_and_neither_may_sample),
        on("sapphire-rapids", pages_name_the_fixed_counter_and_the_metrics_register),
        on("skylake-sp", the_watchdog_starves_a_group_that_passed_its_check),
        on("skylake-sp", the_driver_drops_the_bits_that_are_its_own),
        on("skylake-sp", generic_events_are_refused_as_the_driver_does),
        on("alder-lake", a_generic_event_counts_on_the_kind_of_core_that_it_names),
        on("alder-lake",
           a_group_belongs_to_one_kind_of_core_and_stops_its_software_events_elsewhere),
        on("grace", arm_leaves_a_disabled_leader_out_of_the_check_and_x86_does_not),
        on("zen4", arm_leaves_a_disabled_leader_out_of_the_check_and_x86_does_not),
        on("grace", arm_lets_user_space_read_only_what_asked_for_it),
        on("skylake-sp", every_name_has_a_modelled_code),
        on("sapphire-rapids", every_name_has_a_modelled_code),
        on("alder-lake", every_name_has_a_modelled_code),
        on("zen4", every_name_has_a_modelled_code),
        on("grace", every_name_has_a_modelled_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
