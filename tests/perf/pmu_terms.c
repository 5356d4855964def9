/* "pmu/terms/": its codes, units, scope and listing. */
#include "pmus.h"

#include "common/event_list.h"

// clang-format off
#define IMC FORMATS({"event", "config:0-7"}), ALIASES({"reads", "event=4", "6.103515625e-5", "MiB"})

/* For the power9 machine, whose second socket begins at CPU 64. */
static const struct ppl_sim_pmus server = {.pmus = PPL_SIM_LIST(pmu,
    {"cpu", 4,
     FORMATS({"event", "config:0-7,32-35"}, {"umask", "config:8-15"}, {"edge", "config:18"},
             {"ldlat", "config1:0-15"}, {"filter", "config2:0-63"}, {"later", "config3:0-7"},
             {"backwards", "config:9-8"}, {"beyond", "config:60-64"}, {"torn", "config:"}),
     ALIASES({"mem-loads", "event=0xcd,umask=0x1,ldlat=3"}, {"PM_UPPER", "event=0x10,edge"},
             {"chosen", "event=2,umask=?"}, {"slots", "event=0x00,umask=0x4"},
             {"topdown-retiring", "event=0x00,umask=0x80"}, {"doubled", "event=3", "2"})},
    {"msr", 10, PPL_SIM_REGISTER_PMU, FORMATS({"event", "config:0-63"}),
     ALIASES({"tsc", "event=0x00"}, {"cpu_thermal_margin", "event=0x07"}, {"cpu_thermal_margin.snapshot", "1"})},
    {"power", 11, PPL_SIM_UNCORE_PMU, FORMATS({"event", "config:0-7"}),
     ALIASES({"energy-pkg", "event=0x02", "2.3283064365386962890625e-10", "Joules"},
             {"fine", "event=3", "1.000000e-3", "mWatts"}, {"port", "event=4", "3.814697266e-6", "MiB"},
             {"coarse", "event=5", "1e3", "ns"}, {"half", "event=6", "0.5"})},
    {"uncore_imc", 20, PPL_SIM_UNCORE_PMU, .boxes = 2, IMC, CODES({"reads", 4, COUNTS(LOADS_FROM_MEMORY)})},
    {"uncore_imc_free_running_0", 22, PPL_SIM_UNCORE_PMU, IMC},
    {"scf_0", 23, PPL_SIM_UNCORE_PMU, "0", IMC},
    {"scf_1", 24, PPL_SIM_UNCORE_PMU, "64", IMC},
    {"smmu_100020", 25, PPL_SIM_UNCORE_PMU, "0", IMC},
    {"smmu_1000a0", 26, PPL_SIM_UNCORE_PMU, "0", FORMATS({"event", "config:0-7"}), ALIASES({"reads", "event=4"}, {"writes", "event=5"})},
    {"amd_df", 27, PPL_SIM_UNCORE_PMU, "0,8-9", FORMATS({"event", "config:0-7"})},
    {"wide", 30, PPL_SIM_UNCORE_PMU, "0-127", .boxes = 9},
    {"intel_pt", 40, ALIASES({"trace", "config=1"})},
    {"software", PERF_TYPE_SOFTWARE}, {"tracepoint", PERF_TYPE_TRACEPOINT})};
// clang-format on

static int on_server(void **state)
{
    *state = "power9";
    fresh_library(state);
    ppl_sim_use_pmus(&server);
    return 0;
}

static void terms_go_where_the_format_says(void **state)
{
    assert_codes({"cpu/event=0xc7,umask=0x10/", "4:0x10c7"}, {"cpu/event=0x28f/", "4:0x20000008f"},
                 {"cpu/event=0xfff/", "4:0xf000000ff"}, {"cpu/event=010/", "4:0xa"},
                 {"cpu/ event = 1 , EDGE /", "4:0x40001"}, {"cpu/event=1,edge=0/", "4:0x1"},
                 {"cpu/umask=1,umask=2/", "4:0x300"}, {"cpu/r1c2/", "4:0x1c2"},
                 {"cpu/r0x1c2,edge/", "4:0x401c2"},
                 {"cpu/config=0x11,config1=2,config2=3/", "4:0x11/0x2/0x3"},
                 {"cpu/filter=0xffffffffffffffff/", "4:0/0/0xffffffffffffffff"},
                 {"cpu/event=1,name=mine,period=5,freq=7/", "4:0x1"},
                 {"cpu/event=1,name='a.b-c'/", "4:0x1"}, {"perf_event:::msr/tsc/", "10:0"});
}

static void an_alias_gives_terms_that_the_users_replace(void **state)
{
    assert_codes({"cpu/mem-loads/", "4:0x1cd/0x3/0"}, {"cpu/MEM-Loads/", "4:0x1cd/0x3/0"},
                 {"cpu/event=mem-loads/", "4:0x1cd/0x3/0"},
                 {"cpu/mem-loads,ldlat=28/", "4:0x1cd/0x1c/0"},
                 {"cpu/ldlat=28,mem-loads,edge/", "4:0x401cd/0x1c/0"},
                 {"cpu/pm_upper/", "4:0x40010"}, {"cpu/chosen,umask=9/", "4:0x902"});
}

static void top_down_events_need_slots(void **state)
{
    assert_codes({"cpu/topdown-retiring/", "4:0x8000 slots"}, {"r8700", "4:0x8700 slots"},
                 {"cpu/slots/", "4:0x400"}, {"r8800", "4:0x8800"}, {"r8001", "4:0x8001"});
}

static void mistakes_are_named(void **state)
{
    assert_unknown(
        {"cpu/event=0x1000/", "at most 0xfff"}, {"cpu/edge=2/", "at most 0x1"},
        {"cpu/filter=0x10000000000000000/", "bad value"}, {"cpu/event=-1/", "bad value"},
        {"cpu/event=/", "bad value"}, {"cpu/event=0x/", "bad value"},
        {"cpu/event=1x/", "bad value"}, {"cpu/event=c7/", "bad value"},
        {"cpu/umask=?/", "bad value"}, {"cpu/event=1,umaks=1/", "no field 'umaks'"},
        {"cpu/period=x/", "no field 'period'"},
        {"cpu/nothing-like-it/", "no event or field 'nothing-like-it'"},
        {"cpu/doubled.scale,edge/", "no event or field"}, {"cpu/..,event=1/", "no event or field"},
        {"msr/tcs/", "did you mean msr/tsc/?"}, {"cpu//", "a term is empty"},
        {"cpu/event=1,/", "a term is empty"}, {"cpu/event=0x1234", "is written like"},
        {"cpu/event=0x12:u/", "is written like"}, {"cpu/mem-loads,slots/", "two events"},
        {"cpu/chosen/", "add 'umask=N'"}, {"cpu/later=1/", "'config3:0-7'"},
        {"msr/cpu_thermal_margin/", "is a reading"}, {"cpu/backwards/", "cannot set"},
        {"cpu/beyond/", "cannot set"}, {"cpu/torn/", "cannot set"},
        {"cpu/event=1,name=/", "bad name"}, {"cpu/event=1,name=a b/", "bad name"},
        {"cpu/event=1,name='a/", "bad name"}, {"cpu/event=1/x", "modifier 'x'"},
        {"cpu/event=1/uu", "modifier 'u'"}, {"cpu/event=1/pppp", "modifier 'p'"},
        {"cpu/event=1/:edge", "between the slashes"}, {"cpu/event=1/u:u=0", "two values"},
        {"msr/tsc/u", "cannot tell user mode"}, {"power/energy-pkg/:k=0", "cannot tell user mode"},
        {"nowhere/event=1/", "no PMU named 'nowhere'"}, {"amd/event=0x12/", "no PMU named 'amd'"},
        {"intel_pt/trace/", "has no count"}, {"smmu/reads/", "different units"},
        {"smmu/writes/:cpu=64", "no unit on the socket"},
        {"power/energy-pkg/:cpu=999", "no unit on the socket"}, {"wide/config=1/", "over 1024"});

    char name[512];
    snprintf(name, sizeof name, "%0300d/a/", 0);
    assert_unknown({name, "is written like"});
    snprintf(name, sizeof name, "cpu/%0300d/", 0);
    assert_unknown({name, "no event or field"});
}

static void modifiers_are_qualifiers(void **state)
{
    const struct ppl_perf_qualifiers *given = &event_named("cpu/event=1/kGppD:excl")->qualifiers;
    assert_true(given->only_these_modes);
    assert_int_equal(given->given, 1 << PPL_PERF_KERNEL | 1 << PPL_PERF_GUEST |
                                       1 << PPL_PERF_PRECISE | 1 << PPL_PERF_PINNED |
                                       1 << PPL_PERF_EXCLUSIVE);
    assert_int_equal(given->values[PPL_PERF_PRECISE], 2);
    assert_true(event_named("msr/tsc/uk")->ignores_modes);
    assert_true(event_named("software/config=3/")->kernel_only);
    assert_false(event_named("software/config=2/")->kernel_only);
    assert_true(event_named("tracepoint/config=2/")->kernel_only);
}

static void an_uncore_event_has_a_code_for_each_box_and_socket(void **state)
{
    assert_codes(
        {"power/energy-pkg/", "11:0x2@0 + 11:0x2@64"}, {"power/energy-pkg/:cpu=64", "11:0x2@64"},
        {"power/energy-pkg/:cpu=70", "11:0x2@64"},
        {"uncore_imc/reads/", "20:0x4@0 + 20:0x4@64 + 21:0x4@0 + 21:0x4@64"},
        {"imc/reads/:cpu=1", "20:0x4@0 + 21:0x4@0"},
        {"uncore_imc_1/reads/", "21:0x4@0 + 21:0x4@64"}, {"imc_1/reads/:cpu=0", "21:0x4@0"},
        {"scf/reads/", "23:0x4@0 + 24:0x4@64"}, {"scf/reads/:cpu=65", "24:0x4@64"},
        {"smmu/event=1/", "25:0x1@0 + 26:0x1@0"}, {"smmu/writes/", "26:0x5@0"},
        {"amd_df/event=1/", "27:0x1@0 + 27:0x1@8 + 27:0x1@9"},
        {"amd_df/event=1/:cpu=3", "27:0x1@3"});
}

static void the_scope_is_what_the_codes_cover(void **state)
{
    static const struct {
        const char *name;
        papillon_scope_t scope;
    } cases[] = {
        {"msr/tsc/", {PAPILLON_THREAD, 0}},          {"power/energy-pkg/", {PAPILLON_NODE, 0}},
        {"scf/reads/", {PAPILLON_NODE, 0}},          {"scf_1/reads/", {PAPILLON_SOCKET, 1}},
        {"imc/reads/:cpu=99", {PAPILLON_SOCKET, 1}}, {"amd_df/event=1/", {PAPILLON_SOCKET, 0}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        papillon_scope_t scope;
        assert_ok(papillon_get_scope(code_of(cases[i].name), &scope));
        assert_int_equal(scope.kind, cases[i].scope.kind);
        assert_int_equal(scope.instance, cases[i].scope.instance);
    }
}

static void units_lose_no_resolution(void **state)
{
    static const struct {
        const char *name, *units;
        double scale;
    } cases[] = {
        {"power/energy-pkg/", "nJ", 1e9 / 4294967296.0},
        {"power/event=2/", "", 0},
        {"imc/reads/", "bytes", 64},
        {"power/port/", "bytes", 4},
        {"power/coarse/", "ns", 1000},
        {"cpu/doubled/", "", 2},
        {"power/fine/", "1.000000e-3 mWatts", 0},
        {"power/half/", "0.5", 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        double scale = cases[i].scale;
        assert_string_equal(info_of(cases[i].name).units, cases[i].units);
        assert_near(event_named(cases[i].name)->scale, scale, scale < 1 ? 1e-14 : 0);
    }
    assert_string_equal(info_of("cpu/mem-loads/:k=1").long_descr,
                        "The kernel's PMU cpu, with event=0xcd,umask=0x1,ldlat=3, masks:count in "
                        "kernel mode");
}

static void aliases_are_listed_last_and_boxes_as_one(void **state)
{
    assert_string_equal(
        listing_after(code_of("sim::WRITE_BACKS")),
        " cpu/PM_UPPER/ cpu/doubled/ cpu/mem-loads/ cpu/slots/ cpu/topdown-retiring/"
        " msr/tsc/ power/coarse/ power/energy-pkg/ power/fine/ power/half/"
        " power/port/ scf/reads/ smmu/writes/ uncore_imc/reads/"
        " uncore_imc_free_running/reads/");
}

static void a_passing_failure_settles_nothing(void **state)
{
    sweep_faults(&server, "imc/READS/:cpu=65", "20:0x4@64 + 21:0x4@64");
    sweep_faults(&server, "cpu/topdown-retiring/", "4:0x8000 slots");
    for (unsigned nth = 1; nth < 20; nth++) {
        papillon_sim_fail(PAPILLON_SIM_ALLOCATE, nth, 0);
        listing_after(code_of("cpu/topdown-retiring/"));
        papillon_sim_clear_faults();
    }
    assert_string_equal(listing_after(code_of("uncore_imc/reads/")),
                        " uncore_imc_free_running/reads/");
}

static void other_names_leave_sysfs_alone(void **state)
{
    uint64_t before = papillon_sim_call_count(PAPILLON_SIM_FILE_OPEN);
    set_named("task-clock", "perf::PAGE-FAULTS:u");
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_FILE_OPEN), before);
    /* One look shows that the CPU is not hybrid, and another finds its PMU. */
    set_named("PAPI_TOT_CYC", "PAPI_TOT_INS");
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_FILE_OPEN), before + 1);
    set_named("LOADS", "r08");
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_FILE_OPEN), before + 2);
}

static void the_linux_machine_counts_them(void **state)
{
    int set =
        running_set_named("cpu/mem-loads/", "cpu/event=7,umask=2/", "cpu/mem-loads/k", "msr/tsc/");
    run(DO(LOADS) = 100, DO(FP_LOADS) = 20, DO(CYCLES) = 1000);
    run(DO(LOADS) = 3, DO(CYCLES) = 50, .in_kernel = 1);
    assert_stops(set, 120, 20, 3, 1050);
}

static void boxes_add_up_in_the_aliass_unit(void **state)
{
    int set = running_set_named("uncore_imc/cas_count_read/", "uncore_imc_1/cas_count_read/",
                                "imc/event=4,umask=0xc/", "power/energy-pkg/");
    assert_ok(papillon_sim_bind(5));
    run(DO(LOADS_FROM_MEMORY) = 900, DO(STORES_FROM_MEMORY) = 101, DO(NANOSECONDS) = 1 << 20);
    /* 40 steps of 2^-32 J in each of 2^20 ns. */
    assert_stops(set, 1001LL * 64, 501LL * 64, 101, 9765625);
    assert_int_equal(status_of(set, 3), PAPILLON_EXACT);

    papillon_sim_set_paranoid(1);
    assert_refused(PAPI_query_named_event("power/energy-pkg/"), PAPI_EPERM, "paranoid=0");
    papillon_sim_set_paranoid(2);
    assert_refused(PAPI_query_named_event("msr/tsc/"), PAPI_EPERM, "paranoid=1");
}

static void sockets_add_up_unless_one_is_picked(void **state)
{
    int set = running_set_named("imc/reads/", "imc/reads/:cpu=1", "imc/reads/:cpu=127");
    assert_ok(papillon_sim_bind(9));
    run(DO(LOADS_FROM_MEMORY) = 7, DO(NANOSECONDS) = 10);
    assert_ok(papillon_sim_bind(99));
    run(DO(LOADS_FROM_MEMORY) = 100, DO(NANOSECONDS) = 10);
    assert_stops(set, 107LL * 64, 7LL * 64, 100LL * 64);
}

static void a_comma_between_slashes_does_not_split_a_list(void **state)
{
    static const char *const cases[][2] = {
        {"a,cpu/event=1,umask=2/,b", "a|cpu/event=1,umask=2/|b|"},
        {" cpu/a, b/uk ,cpu/c,d/:cpu=1,cpu/e,f/=instant",
         " cpu/a, b/uk |cpu/c,d/:cpu=1|cpu/e,f/=instant|"},
        {"perf_event:::cpu/a,b/,,", "perf_event:::cpu/a,b/|||"},
        {"hfi1_0_1_ext:A,32,hfi1_0_1_ext:B,32:total,a,32",
         "hfi1_0_1_ext:A,32|hfi1_0_1_ext:B,32:total|a|32|"},
        {"msr/tsc/,msr/smi/", "msr/tsc/|msr/smi/|"},
        {"msr/tsc,cpu/event=1,umask=2/", "msr/tsc|cpu/event=1,umask=2/|"},
        {"sde:::lib::in/out,sde:::lib::up/,in/out,on/off",
         "sde:::lib::in/out|sde:::lib::up/|in/out|on/off|"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char list[128], split[128], *end = split;
        PPL_SET_TEXT(list, cases[i][0]);
        for (char *rest = list; rest;)
            end = stpcpy(stpcpy(end, ppl_event_list_next(&rest)), "|");
        assert_string_equal(split, cases[i][1]);
    }
}

static void braces_say_which_names_belong_together(void **state)
{
    static const char *const cases[][3] = {
        {"{a,b},{a,c},d", "1a|1b|2a|2c|0d|", ""},
        {" { a , b } ,, {c},{},{d,}", "1a|1b|2c|4d|", ""},
        {"{cpu/a,b/,cpu/c,d/},{cpu/e,f/u}", "1cpu/a,b/|1cpu/c,d/|2cpu/e,f/u|", ""},
        {"x{1},sde:::l::a},sde:::l::{b,{x{1},x{2}}", "0x{1}|0sde:::l::a}|0sde:::l::{b|1x{1}|1x{2}|",
         ""},
        {"{a,b", "1a|1b|", "a '{' has no '}' after it"},
        {"a,b}", "0a|0b|", "a '}' has no '{' before it"},
        {"{a,b}}", "1a|1b|", "a '}' has no '{' before it"},
        {"{a,{b,c}}", "1a|2b|2c|", "braces cannot be nested"},
        {"{a,b}:u", "1a|1b|", "only a comma may follow a '}'; give each event its own modifiers"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[128], split[128], *end = split;
        PPL_SET_TEXT(text, cases[i][0]);
        struct ppl_braced_list list = {.rest = text};
        for (const char *name; (name = ppl_braced_list_next(&list));)
            end += sprintf(end, "%u%s|", list.pair, name);
        assert_string_equal(split, cases[i][1]);
        assert_string_equal(list.fault ? list.fault : "", cases[i][2]);
    }
}

#define server_test(test) cmocka_unit_test_setup_teardown(test, on_server, shut_down)

int test_pmu_terms(void)
{
    const struct CMUnitTest tests[] = {
        server_test(terms_go_where_the_format_says),
        server_test(an_alias_gives_terms_that_the_users_replace),
        server_test(top_down_events_need_slots),
        server_test(mistakes_are_named),
        server_test(modifiers_are_qualifiers),
        server_test(an_uncore_event_has_a_code_for_each_box_and_socket),
        server_test(the_scope_is_what_the_codes_cover),
        server_test(units_lose_no_resolution),
        server_test(aliases_are_listed_last_and_boxes_as_one),
        server_test(a_passing_failure_settles_nothing),
        scripted_test(other_names_leave_sysfs_alone),
        scripted_test(boxes_add_up_in_the_aliass_unit),
        server_test(sockets_add_up_unless_one_is_picked),
        scripted_test(the_linux_machine_counts_them),
        cmocka_unit_test(a_comma_between_slashes_does_not_split_a_list),
        cmocka_unit_test(braces_say_which_names_belong_together),
    };
    return cmocka_run_group_tests_name("terms", tests, NULL, NULL);
}
