/* Hybrid CPUs, and the common events that an Arm core does not have. */
#include "pmus.h"

// clang-format off
#define EVENT_AND_MASK FORMATS({"event", "config:0-7"}, {"umask", "config:8-15"})

static const struct ppl_sim_pmus hybrid = {.pmus = PPL_SIM_LIST(pmu,
    {"cpu_core", 4, .cpus = "0-3", EVENT_AND_MASK,
     ALIASES({"loads", "event=7"}, {"slots", "event=0,umask=4"}, {"topdown-retiring", "event=0,umask=0x80"})},
    {"cpu_atom", 8, .cpus = "4-7", EVENT_AND_MASK, .lacks_generic = 1 << PERF_COUNT_HW_REF_CPU_CYCLES,
     ALIASES({"loads", "event=0xd0"}, {"topdown-retiring", "event=0xc2"}),
     CODES({"loads", 0xd0, COUNTS(LOADS)}, {"cycles", 1, COUNTS(CYCLES)}, {"retiring", 0xc2})})};

/* The natives' codes stand in for Arm's: 7 is LOADS, 10 BRANCHES and 11 MISPREDICTS. */
#define ARM_CORE(name, type, cpu_list, ...) \
    {name, type, .cpus = cpu_list, FORMATS({"event", "config:0-15"}), \
     ALIASES({"inst_retired", "event=0x0008"}, {"own", "event=0x00c0"}, {"inst_spec", "event=0x1b"}, {"odd", "config=1"}, __VA_ARGS__)}
#define ARM(version, ...) {.release = version, .pmus = PPL_SIM_LIST(pmu, __VA_ARGS__)}

static const struct ppl_sim_pmus
    arm = ARM("6.1.0-9-arm64", ARM_CORE("armv8_pmuv3_0", 8, "0-7", {"cnt_cycles", "event=0x4004"})),
    old_arm = ARM("4.18.0", ARM_CORE("armv8_pmuv3_0", 8, "0-7", {"ld", "event=7"})),
    emulated_arm = ARM("6.1", {"armv8_pmuv3", 8, .cpus = "0-7", ALIASES({"inst_retired", "event=8"})}),
    silent_arm = ARM("6.1", {"armv8_pmuv3_0", 8, .cpus = "0-7"}),
    big_little = ARM("6.6", ARM_CORE("armv8_big", 9, "4-7", {"ld", "event=7"}),
                     ARM_CORE("armv9_little", 8, "0-3", {"br", "event=10"})),
    /* Not being core PMUs to the mock, these refuse a generic event that names them. */
    before_6_6 = ARM("6.1", {"armv8_a", 8, PPL_SIM_REGISTER_PMU, "0-3"},
                     {"armv8_b", 9, PPL_SIM_REGISTER_PMU, "4-7"}),
    five_kinds = ARM("6.6", {"cpu_kind", 20, .cpus = "0", .boxes = 5}),
    no_pmus = {0};
// clang-format on

static void a_generic_event_has_a_code_for_each_kind_that_takes_it(void **state)
{
    ppl_sim_use_pmus(&hybrid);
    assert_codes({"instructions", "0:0x400000001 kind 4 + 0:0x800000001 kind 8"},
                 {"L1-dcache-load-misses", "3:0x400010000 kind 4 + 3:0x800010000 kind 8"},
                 {"ref-cycles", "0:0x400000009 kind 4, lacking a kind"}, {"faults", "1:0x2"});
}

static void a_named_kind_is_alone_and_cpu_is_every_kind(void **state)
{
    ppl_sim_use_pmus(&hybrid);
    assert_codes({"cpu_core/loads/", "4:0x7 kind 4, lacking a kind"},
                 {"cpu_atom/loads/", "8:0xd0 kind 8, lacking a kind"},
                 {"cpu/loads/", "4:0x7 kind 4 + 8:0xd0 kind 8"},
                 {"cpu/slots/", "4:0x400 kind 4, lacking a kind"},
                 {"cpu/topdown-retiring/", "4:0x8000 kind 4 slots + 8:0xc2 kind 8"},
                 {"cpu/event=1/", "4:0x1 kind 4 + 8:0x1 kind 8"},
                 {"r01", "4:0x1 kind 4 + 8:0x1 kind 8"}, {"r0d0", "8:0xd0 kind 8, lacking a kind"},
                 {"sim::CYCLES", "4:0x1 kind 4, lacking a kind"});
    assert_refused(PAPI_query_named_event("r0ff"), PAPI_ENOEVNT, "does not have the event");
}

static void a_thread_is_counted_on_every_kind_that_has_the_event(void **state)
{
    ppl_sim_use_pmus(&hybrid);
    int set = running_set_named("instructions", "cpu/loads/", "cpu_atom/loads/", "faults");
    assert_ok(papillon_sim_bind(0));
    run(DO(LOADS) = 100, DO(MINOR_FAULTS) = 1, DO(NANOSECONDS) = 50);
    assert_ok(papillon_sim_bind(4));
    run(DO(LOADS) = 20, DO(STORES) = 3, DO(MINOR_FAULTS) = 2, DO(NANOSECONDS) = 50);
    struct set_reading reading = read_set(set);
    assert_values(reading.raw, 123, 120);
    assert_int_equal(reading.raw[3], 3);
    assert_int_equal(reading.quality[1].status, PAPILLON_EXACT);
    assert_int_not_equal(reading.quality[2].status, PAPILLON_EXACT);
}

static void a_kernel_that_cannot_name_a_kind_gets_the_plain_event(void **state)
{
    ppl_sim_use_pmus(&before_6_6);
    assert_codes({"instructions", "0:0x1, lacking a kind"});
}

static void work_on(unsigned cpu, uint64_t loads)
{
    papillon_sim_bind(cpu);
    run(DO(NANOSECONDS) = loads * MILLISECOND, DO(LOADS) = loads);
}

static void a_chosen_cpu_counts_with_its_own_kind(void **state)
{
    ppl_sim_use_pmus(&hybrid);
    int set = running_set_named("cpu/loads/:cpu=1", "cpu/loads/:cpu=5");
    work_on(1, 3);
    work_on(5, 40);
    assert_stops(set, 3, 40);
    assert_refused(PAPI_add_named_event(set, "cpu_core/loads/:cpu=5"), PAPI_ENOEVNT, "chosen CPU");
}

static void too_many_kinds_are_refused(void **state)
{
    ppl_sim_use_pmus(&five_kinds);
    assert_refused(PAPI_query_named_event("instructions"), PAPI_ENOSUPP, "kinds of core");
}

static void without_counters_cpu_says_so(void **state)
{
    ppl_sim_use_pmus(&no_pmus);
    assert_unknown({"cpu/event=0x1234/", "no PMU named 'cpu'"});
    papillon_sim_set_pmu(0);
    assert_unknown({"cpu/event=0x1234/", "no hardware counters"});
}

static bool is_lacking(const char *name)
{
    int status = PAPI_query_event(code_of(name));
    return status == PAPI_ENOEVNT && strstr(last_error(), "does not implement that common Arm");
}

static void a_common_event_that_is_not_advertised_is_unavailable(void **state)
{
    static const char *const lacking[] = {"r07",   "r21",   "r3f",          "r4005",
                                          "r4026", "LOADS", "cpu/event=7/", "armv8_pmuv3/r7/"};
    /* It has the first two; the others are its own, or no kernel has a name for them. */
    static const char *const others[] = {"r08", "r4004", "r00", "r1e", "r40", "r4007", "r8001"};
    ppl_sim_use_pmus(&arm);
    for (size_t i = 0; i < LENGTH(lacking); i++)
        assert_true(is_lacking(lacking[i]));
    for (size_t i = 0; i < LENGTH(others); i++)
        assert_false(is_lacking(others[i]));
    assert_codes({"cpu/inst_retired/", "8:0x8"}, {"r8000", "4:0x8000"});
    assert_contains(listing_after(code_of("sim::WRITE_BACKS")), " armv8_pmuv3_0/cnt_cycles/");
}

static void an_old_kernel_is_not_asked_about_newer_events(void **state)
{
    ppl_sim_use_pmus(&old_arm);
    assert_true(is_lacking("r21"));
    assert_false(is_lacking("r07") || is_lacking("r37") || is_lacking("r3f") ||
                 is_lacking("r4005"));
}

static void a_pmu_without_caches_or_speculation_has_only_what_it_advertises(void **state)
{
    ppl_sim_use_pmus(&emulated_arm);
    assert_true(is_lacking("r70") && is_lacking("r80c0"));
    assert_false(is_lacking("r08"));
}

static void a_pmu_without_aliases_rules_nothing_out(void **state)
{
    ppl_sim_use_pmus(&silent_arm);
    assert_ok(PAPI_query_named_event("r07"));
}

static void a_preset_falls_to_its_next_row_or_gives_the_cause(void **state)
{
    ppl_sim_use_pmus(&arm);
    assert_string_equal(info_of("PAPI_BR_INS").name[0], "perf::BRANCHES");
    assert_ok(PAPI_query_event(PAPI_BR_INS));
    assert_refused(PAPI_query_event(PAPI_LD_INS), PAPI_ENOEVNT,
                   "it needs LOADS: this CPU does not implement");
}

static void each_arm_kind_has_its_own_common_events(void **state)
{
    ppl_sim_use_pmus(&big_little);
    assert_codes({"r08", "8:0x8 kind 8 + 9:0x8 kind 9"}, {"STORES", "8:0x8 kind 8 + 9:0x8 kind 9"},
                 {"LOADS", "9:0x7 kind 9, lacking a kind"}, {"r0a", "8:0xa kind 8, lacking a kind"},
                 {"LOADS:FP", "8:0x207 kind 8, lacking a kind"});
    assert_true(is_lacking("r0b"));
}

static void a_passing_failure_settles_nothing(void **state)
{
    sweep_faults(&big_little, "r07", "9:0x7 kind 9, lacking a kind");
    sweep_faults(&hybrid, "ref-cycles", "0:0x400000009 kind 4, lacking a kind");
}

int test_pmu_cores(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(a_generic_event_has_a_code_for_each_kind_that_takes_it),
        scripted_test(a_named_kind_is_alone_and_cpu_is_every_kind),
        scripted_test(a_thread_is_counted_on_every_kind_that_has_the_event),
        scripted_test(a_kernel_that_cannot_name_a_kind_gets_the_plain_event),
        scripted_test(a_chosen_cpu_counts_with_its_own_kind),
        scripted_test(too_many_kinds_are_refused),
        scripted_test(without_counters_cpu_says_so),
        scripted_test(a_common_event_that_is_not_advertised_is_unavailable),
        scripted_test(an_old_kernel_is_not_asked_about_newer_events),
        scripted_test(a_pmu_without_caches_or_speculation_has_only_what_it_advertises),
        scripted_test(a_pmu_without_aliases_rules_nothing_out),
        scripted_test(a_preset_falls_to_its_next_row_or_gives_the_cause),
        scripted_test(each_arm_kind_has_its_own_common_events),
        scripted_test(a_passing_failure_settles_nothing),
    };
    return cmocka_run_group_tests_name("cores", tests, NULL, NULL);
}
