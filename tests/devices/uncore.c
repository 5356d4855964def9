/* The perf_event_uncore component, on skylake-sp: two sockets of 32 CPUs and 6 channels each. */
#include "support/scripted.h"

#define READS "skx_unc_imc2::UNC_M_CAS_COUNT:RD"

static int uncore(void)
{
    return PAPI_get_component_index("perf_event_uncore");
}

/* Each channel of the first socket reads 100 lines, and each of the second 1000. */
static void read_memory(void)
{
    assert_ok(papillon_sim_bind(0));
    run(DO(LOADS_FROM_MEMORY) = 600, DO(CYCLES) = 2100);
    assert_ok(papillon_sim_bind(63));
    run(DO(LOADS_FROM_MEMORY) = 6000, DO(CYCLES) = 2100);
}

static void a_name_counts_the_same_with_either_prefix_or_none(void **state)
{
    int set = running_set_named("peu:::" READS ":cpu=0", "perf_event_uncore:::" READS ":cpu=40",
                                READS ":cpu=40", "perf_event:::" READS ":cpu=0");
    read_memory();
    assert_reads(set, 100, 1000, 1000, 100);
    long long totals[4] = {0};
    assert_ok(PAPI_accum(set, totals));
    read_memory();
    assert_ok(PAPI_accum(set, totals));
    assert_values(totals, 200, 2000, 2000, 200);
    read_memory();
    assert_ok(PAPI_reset(set));
    assert_stops(set, 0, 0, 0, 0);

    papillon_scope_t scope;
    assert_ok(papillon_get_scope(code_of("peu:::" READS ":cpu=40"), &scope));
    assert_int_equal(scope.kind, PAPILLON_SOCKET);
    assert_int_equal(scope.instance, 1);
}

/* These are the steps that programs take for PAPI's sake. */
static void a_set_of_the_component_can_be_attached_to_a_cpu(void **state)
{
    static const char *const names[] = {READS, "peu:::" READS};
    for (size_t i = 0; i < LENGTH(names); i++) {
        int set = empty_set();
        assert_ok(PAPI_assign_eventset_component(set, uncore()));
        assert_refused(PAPI_add_named_event(set, names[i]), PAPI_EINVAL, ":cpu=N");
        assert_ok(PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, 32}}));
        assert_ok(PAPI_set_opt(
            PAPI_GRANUL,
            &(PAPI_option_t){.granularity = {.eventset = set, .granularity = PAPI_GRN_SYS}}));
        assert_ok(set_domain(set, PAPI_DOM_ALL));
        started(add_named(set, names[i]));
        read_memory();
        assert_stops(set, 1000);
    }
}

static void it_can_be_multiplexed(void **state)
{
    int set = started(multiplexed_set_named("peu:::" READS ":cpu=0", "PAPI_TOT_CYC"));
    run(DO(LOADS_FROM_MEMORY) = 600, DO(CYCLES) = 2100);
    assert_stops(set, 100, 2100);
}

/* The watts are the idle ones of docs/nodes.md. */
static void rapl_counts_joules_in_steps_of_32_bits(void **state)
{
    static const struct {
        const char *machine, *name;
        double watts;
    } cases[] = {{"skylake-sp", "rapl::RAPL_ENERGY_PKG:cpu=33", 40},
                 {"skylake-sp", "peu:::rapl::RAPL_ENERGY_DRAM:cpu=0", 8},
                 {"sapphire-rapids", "peu:::rapl::RAPL_ENERGY_PKG:cpu=0", 110},
                 {"alder-lake", "peu:::rapl::RAPL_ENERGY_CORES:cpu=15", 1},
                 {"alder-lake", "peu:::rapl::RAPL_ENERGY_GPU:cpu=0", 0.5},
                 {"alder-lake", "peu:::rapl::RAPL_ENERGY_PSYS:cpu=0", 12},
                 {"zen4", "peu:::amd64_rapl::RAPL_ENERGY_PKG:cpu=0", 88}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        use_machine(cases[i].machine);
        init_library();
        assert_int_equal(PAPI_get_component_info(uncore())->disabled, PAPI_OK);
        int set = running_set_named(cases[i].name);
        idle(10 * SECOND);
        assert_near(read_one(set) * 0x1p-32, 10 * cases[i].watts, 1e-3);
        shut_down(NULL);
    }
}

static int count_listed(int component, const char *part)
{
    int code = PAPI_NATIVE_MASK, count = 0;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
         step = PAPI_ENUM_EVENTS)
        count += strstr(papillon_event_name(code), part) != NULL;
    return count;
}

static void the_events_are_listed_there_and_only_there(void **state)
{
    const PAPI_component_info_t *info = PAPI_get_component_info(uncore());
    assert_int_equal(info->disabled, PAPI_OK);
    assert_string_equal(info->short_name, "peu");
    assert_string_equal(info->pmu_names[0], "skx_unc_imc0");
    assert_int_equal(count_listed(uncore(), "::UNC_M_CAS_COUNT"), 6);
    assert_int_equal(count_listed(uncore(), ""), info->num_native_events);
    assert_int_equal(count_listed(0, "::UNC_M_CAS_COUNT"), 0);
    assert_int_equal(count_listed(0, ""), PAPI_get_component_info(0)->num_native_events);

    int code = code_of("peu:::skx_unc_imc2::UNC_M_CAS_COUNT");
    assert_ok(PAPI_enum_cmp_event(&code, PAPI_NTV_ENUM_UMASKS, uncore()));
    assert_string_equal(papillon_event_name(code), "peu:::" READS);
    assert_int_equal(PAPI_get_event_component(code), uncore());
}

static void events_of_a_core_are_not_its_own(void **state)
{
    assert_refused(look_up("peu:::skx::INST_RETIRED:ANY_P", &(int){0}), PAPI_ENOEVNT,
                   "leave out the prefix");
}

static void a_user_without_permission_is_told_what_to_ask_for(void **state)
{
    papillon_sim_set_paranoid(1);
    assert_int_equal(PAPI_get_component_info(uncore())->disabled, PAPI_EPERM);
    assert_contains(PAPI_get_component_info(uncore())->disabled_reason, "perf_event_paranoid=0");
    assert_refused(PAPI_add_named_event(empty_set(), "peu:::" READS ":cpu=0"), PAPI_EPERM,
                   "perf_event_paranoid=0");
}

static void a_machine_without_such_events_says_so(void **state)
{
    assert_int_equal(PAPI_get_component_info(uncore())->disabled, PAPI_ENOSUPP);
    assert_contains(PAPI_get_component_info(uncore())->disabled_reason, "no uncore events");
}

#define on_skylake(test) scripted_test_on("skylake-sp", test)

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_skylake(a_name_counts_the_same_with_either_prefix_or_none),
        on_skylake(a_set_of_the_component_can_be_attached_to_a_cpu),
        on_skylake(it_can_be_multiplexed),
        cmocka_unit_test(rapl_counts_joules_in_steps_of_32_bits),
        on_skylake(the_events_are_listed_there_and_only_there),
        on_skylake(events_of_a_core_are_not_its_own),
        on_skylake(a_user_without_permission_is_told_what_to_ask_for),
        scripted_test_on("grace", a_machine_without_such_events_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
