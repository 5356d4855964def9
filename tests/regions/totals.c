/* Totals and rates over threads, processes and hosts: activity is counted once. */
#include "reports.h"

#define TASKS "export PAPI_EVENTS=sde:::Actor::tasks,perf::TASK-CLOCK; "
#define TASKS_AT(id) PATH(id) "values/sde:::Actor::tasks/"
#define EACH_MODE(mode) for (const char *const *(mode) = modes; *(mode); (mode)++)

static const char *const modes[] = {"detail", "aggregate", NULL};

static void threads_one_after_another_add_up(void **state)
{
    EACH_MODE (mode) {
        assert_runs(
            TASKS
            "PAPILLON_REGIONS=%s actor add 7 repeat 20 [ thread [ +a 50 add 100 -a ] ]; " REPORT,
            *mode);
        assert_at("2000", TASKS_AT(0) "inclusive");
        assert_at("2000", TASKS_AT(0) "ranks/max");
        assert_at("100", TASKS_AT(0) "threads/max");
        assert_at("process", "runs/0/metrics/2/covers");
        assert_at("exact", "runs/0/metrics/2/status");
        assert_at("1", PATH(0) "derived/cpus_used");
        assert_at("exact", "runs/0/derived/0/status");
        assert_int_equal(json_array_size(at("runs/0/notes")), 0);
    }
}

static void a_thread_inside_anothers_visit_adds_nothing(void **state)
{
    EACH_MODE (mode) {
        assert_runs(TASKS "PAPILLON_REGIONS=%s actor add 0 +a 10 add 5 +b add 1 3 -b "
                          "repeat 2 [ thread [ +a 20 add 100 -a ] ] 7 -a; " REPORT,
                    *mode);
        assert_at("206", TASKS_AT(0) "inclusive");
        assert_at("205", TASKS_AT(0) "exclusive");
        assert_at("exact", "runs/0/metrics/2/status");
        assert_at("1", PATH(0) "derived/cpus_used");
    }
}

static void a_partial_overlap_is_an_estimate_and_only_there(void **state)
{
    /* From 0 to 20 ns and from 10 to 40 ns, at a steady 10 a nanosecond. */
    assert_runs(TASKS "actor add 0 stuck [ +a 10 add 100 yield 0 -a ] +a 10 add 100 resume 0 "
                      "20 add 200 -a +b 1 add 1 -b; " REPORT);
    assert_at("400", TASKS_AT(0) "inclusive");
    assert_at("scaled", "runs/0/metrics/2/status");
    assert_at("exact", TASKS_AT(1) "status");
    assert_contains(spelling(at("runs/0/notes/0")), "is an estimate");
    /* The time itself is known. */
    assert_at("1", PATH(0) "derived/cpus_used");
    assert_at("exact", "runs/0/derived/0/status");
    assert_runs(
        "sed -i s/simulated/measured/ papi_hl_output/*; "
        "papillon report --format csv | grep tasks | cut -d, -f2,6,11,25-; papillon report");
    assert_contains(last.out,
                    "a,scaled,400,scaled,measured,process\nb,exact,1,exact,measured,process\n");
    assert_contains(last.out, "Quality: exact; sde:::Actor::tasks is scaled, an estimate\n");
}

static void threads_that_wait_around_the_same_work_see_it_once(void **state)
{
    assert_runs(TASKS
                "actor add 0 stuck [ +a 10 yield 0 -a ] +a 10 add 400 resume 0 50 -a; " REPORT);
    assert_at("400", TASKS_AT(0) "inclusive");
    assert_at("scaled", "runs/0/metrics/2/status");
}

static void threads_that_take_turns_add_up(void **state)
{
    EACH_MODE (mode) {
        assert_runs(TASKS
                    "PAPILLON_REGIONS=%s actor add 0 stuck [ repeat 3 [ +a 10 add 5 -a yield 0 ] ] "
                    "repeat 3 [ +a 20 add 100 -a resume 0 ]; " REPORT,
                    *mode);
        assert_at("315", TASKS_AT(0) "inclusive");
        assert_at("exact", "runs/0/metrics/2/status");
        assert_at("1", PATH(0) "derived/cpus_used");
        assert_at("exact", "runs/0/derived/0/status");
    }
}

static void aggregated_visits_that_meet_are_estimates(void **state)
{
    /* Twice one inside the other, and then once each alone. */
    assert_runs(TASKS
                "PAPILLON_REGIONS=aggregate actor add 0 "
                "stuck [ repeat 3 [ yield 0 +a 10 add 100 -a ] ] repeat 2 [ +a resume 0 -a 5 ] "
                "resume 0 +a 10 add 100 -a; " REPORT);
    assert_near(json_number_value(at(TASKS_AT(0) "inclusive")), 400, 0.15);
    assert_at("scaled", "runs/0/metrics/2/status");
    assert_at("scaled", "runs/0/derived/0/status");
    assert_contains(spelling(at("runs/0/notes/1")), "rates are estimates");
}

static void simulated_programs_of_one_run_take_turns(void **state)
{
    assert_runs("export PAPILLON_RUN_ID=one PAPILLON_SIM=bgq PAPI_EVENTS=PAPI_HW_INT,PAPI_FP_OPS; "
                "for i in 1 2 3; do actor +a 1000 interrupts 100 -a; done; " REPORT);
    assert_at("300", PATH(0) "values/PAPI_HW_INT/inclusive");
    assert_at("500", PATH(0) "derived/flop_rate");
}

static void real_processes_are_set_side_by_side_by_their_hosts_clock(void **state)
{
    /* The second begins 150 ns after the first, and each is in the region for 100 ns. */
    assert_runs(
        TASKS "for r in 0 1; do PMI_RANK=$r actor add 0 +a 100 -a; sed -i 's/simulated/measured/; "
              "s/\"start_ns\":\"[0-9]*/\"start_ns\":\"'$((1000 + 150 * r))/ papi*/*$r.json; "
              "done; " REPORT);
    assert_at("1", PATH(0) "derived/cpus_used");
    assert_runs("sed -i /start_ns/s/1150/1060/ papi*/*1.json; " REPORT);
    assert_at("1.25", PATH(0) "derived/cpus_used");
    assert_at("exact", "runs/0/derived/0/quality");
}

static void threads_of_a_core_see_its_events_once(void **state)
{
    /* With and without time passing meanwhile. */
    for (int ns = 0; ns <= 10; ns += 10) {
        assert_runs("PAPILLON_SIM=bgq PAPI_EVENTS=PAPI_HW_INT,PAPI_TOT_INS actor bind 0 +a "
                    "stuck [ bind 1 +a yield 1 -a ] stuck [ bind 2 +a yield 2 -a ] "
                    "stuck [ bind 3 +a yield 3 -a ] stuck [ bind 4 +a yield 4 interrupts 7 -a ] "
                    "interrupts 100 %d resume 1 resume 2 resume 3 resume 4 -a; " REPORT,
                    ns);
        assert_at("100", PATH(0) "values/PAPI_HW_INT/threads/max");
        assert_at("107", PATH(0) "values/PAPI_HW_INT/inclusive");
        assert_int_equal(json_number_value(at(INSTRUCTIONS(0) "inclusive")), ns);
        assert_at("core", "runs/0/metrics/2/covers");
    }
}

static void processes_have_counters_of_their_own_but_share_the_time(void **state)
{
    assert_runs(TASKS "for r in 0 1 2; do PMI_RANK=$r actor add 0 +a 10 add 100 -a; done; " REPORT);
    assert_at("300", TASKS_AT(0) "inclusive");
    assert_at("3", PATH(0) "derived/cpus_used");
}

static void ranks_of_a_node_add_up_over_separate_times(void **state)
{
#define ENERGY PATH(0) "values/sensors_ppc:::PWRPROC:occ=1:energy/"
    assert_runs("export PAPILLON_SIM=power9 PAPI_EVENTS=sensors_ppc:::PWRPROC:occ=1:energy; "
                "PMI_RANK=0 actor +a 2000000000 -a; PMI_RANK=1 actor +a 2000000000 -a; "
                "PMI_RANK=2 actor +w 3000000000 -w +a 2000000000 -a; " REPORT);
    double each = json_number_value(at(ENERGY "ranks/mean"));
    assert_true(each > 1e8);
    assert_near(json_number_value(at(ENERGY "inclusive")), 2 * each, 0.02);
    assert_at("socket", "runs/0/metrics/2/covers");
    assert_at("1", "runs/0/metrics/2/instance");
    assert_at("host", "runs/0/metrics/2/scope");
}

static void ranks_multiply_neither_a_gpu_nor_a_node_board(void **state)
{
    assert_runs("for r in 0 1 2; do PAPILLON_SIM=grace PAPI_EVENTS=nvml:::device_1:energy "
                "PMI_RANK=$r actor +a 2000000000 -a; done; " REPORT);
    assert_at("600000", PATH(0) "values/nvml:::device_1:energy/inclusive");
    assert_runs("rm -r papi_hl_output; for r in 0 1 2; do PAPILLON_SIM=bgq PMI_RANK=$r "
                "PAPI_EVENTS=EMON:::DOMAIN1=instant actor +a 2000000000 -a; done; " REPORT);
    assert_near(json_number_value(at(PATH(0) "values/EMON:::DOMAIN1/inclusive")), 1440, 1e-9);
}

static void power_needs_more_than_a_second(void **state)
{
    assert_runs("PAPILLON_SIM=power9 PAPI_EVENTS=sensors_ppc:::PWRSYS:occ=0:energy "
                "actor +a 1000000000 -a +b 1000000001 -b; " REPORT);
    assert_at("null", PATH(0) "derived/node_power");
    assert_in_range(json_number_value(at(PATH(1) "derived/node_power")), 100, 3000);
}

static void energy_over_few_updates_of_its_meter_is_an_estimate(void **state)
{
    static const struct {
        const char *machine, *event;
        long long least_ns;
    } meters[] = {{"zen4", "cray_pm:::PM_ENERGY:CPU", 1000000000},
                  {"grace", "nvml:::NVIDIA_GH200_480GB:device_1:energy", 1000000000},
                  {"power9", "sensors_ppc:::PWRPROC:occ=1:energy", 1000000000},
                  {"skylake-sp", "DRAM_ENERGY:PACKAGE1", 25000000},
                  {"skylake-sp", "powercap:::ENERGY_UJ:ZONE1", 25000000},
                  {"skylake-sp", "rapl::RAPL_ENERGY_PKG:cpu=0", 25000000}};
    for (size_t i = 0; i < LENGTH(meters); i++) {
        long long least = meters[i].least_ns;
        assert_runs("rm -rf papi_hl_output; PAPILLON_SIM=%s PAPI_EVENTS=%s,PAPI_TOT_INS actor "
                    "+long %lld -long +short %lld -short repeat 4 [ +often %lld -often ] "
                    "repeat 4 [ thread [ +in_turn %lld -in_turn ] ]; " REPORT,
                    meters[i].machine, meters[i].event, least, least - 1, least / 2, least / 2);
        assert_at("in_turn", PATH(3) "name");
        assert_at("scaled", "runs/0/metrics/2/status");
        assert_at("exact", "runs/0/metrics/3/status");
        /* A value states its status only if that is not its event's. */
        for (int path = 0; path < 4; path++)
            assert_string_equal(
                spelling(at("runs/0/regions/%d/values/%s/status", path, meters[i].event)),
                path ? "(none)" : "exact");
        assert_contains(last.out, "its meter moves in steps");
    }
}

static void several_visits_on_several_hosts_give_an_estimated_rate(void **state)
{
    assert_runs(TASKS
                "for r in 0 1; do PMI_RANK=$r actor add 0 repeat 2 [ +a 10 -a 5 ]; done; " REPORT);
    assert_at("exact", "runs/0/derived/0/status");
    assert_runs("sed -i 's/\"host\":\"/&other/' papi_hl_output/*1.json; " REPORT);
    assert_at("2", PATH(0) "derived/cpus_used");
    assert_at("scaled", "runs/0/derived/0/status");
}

static void a_stale_value_keeps_its_origin(void **state)
{
    assert_runs(
        "actor +a 2 -a; sed '/\"origin\"/d; s/\"status\"/\"x\"/; /\"quality\"/s/simulated/stale/' "
        "papi_hl_output/* | " REPORT " -");
    assert_at("stale", "runs/0/metrics/2/status");
    assert_at("simulated", "runs/0/metrics/2/origin");
}

static void a_scope_is_guessed_only_where_a_file_lacks_it(void **state)
{
    assert_runs(TASKS "actor add 0 +a 1 thread [ +a 1 add 9 -a ] 1 -a; cp papi_hl_output/* a; "
                      "sed 's/\"process\"/\"thread\"/' a >own; sed 's/\"scope\"/\"x\"/' a >none");
    assert_runs(REPORT " own");
    assert_at("18", TASKS_AT(0) "inclusive");
    assert_runs(REPORT " none");
    assert_at("9", TASKS_AT(0) "inclusive");
}

static void the_worst_quality_of_any_file_stands(void **state)
{
    static const char *const worse[] = {"exact", "scaled", "stale"};
    assert_runs("for r in 0 1; do PMI_RANK=$r actor +a 10 -a; done; "
                "sed -i s/simulated/measured/ papi_hl_output/*; mv papi_hl_output clean");
    for (size_t i = 0; i < LENGTH(worse) * LENGTH(worse); i++) {
        size_t one = i % LENGTH(worse), two = i / LENGTH(worse) % LENGTH(worse);
        assert_runs("sed /status/s/exact/%s/ clean/*0.json >0.json; "
                    "sed /status/s/exact/%s/ clean/*1.json >1.json; " REPORT " .",
                    worse[one], worse[two]);
        assert_at(worse[one > two ? one : two], "runs/0/metrics/2/quality");
    }
}

static void every_metric_finds_its_events_and_has_the_right_scale(void **state)
{
    /* The event counts 3e9, and its partner or the clock 2e9. */
    static const char *const cases[][4] = {
        {"cpus_used", "perf::task-clock", "x", "1.5"},
        {"ipc", "perf_event:::perf::INSTRUCTIONS", "PAPI_tot_cyc", "1.5"},
        {"ipc", "instructions:u", "perf::cycles", "(none)"},
        {"branch_miss_rate", "PAPI_BR_MSP", "branches", "150"},
        {"l1d_miss_rate", "PAPI_L1_DCM", "PAPI_LST_INS", "150"},
        {"l1d_load_miss_rate", "L1-dcache-load-misses", "L1-dcache-loads", "150"},
        {"l2d_miss_rate", "PAPI_L2_DCM", "PAPI_L2_DCA", "150"},
        {"l2_miss_rate", "PAPI_L2_TCM", "PAPI_L2_TCA", "150"},
        {"l3_miss_rate", "PAPI_L3_TCM", "PAPI_L3_TCA", "150"},
        {"cache_miss_rate", "cache-misses", "cache-references", "150"},
        {"flop_rate", "PAPI_FP_OPS", "x", "1500"},
        {"dp_flop_rate", "PAPI_DP_OPS", "x", "1500"},
        {"sp_flop_rate", "PAPI_SP_OPS", "x", "1500"},
        {"node_power", "sensors_ppc:::PWRSYS:occ=1:energy", "x", "1500"},
        {"energy", "sensors_ppc:::PWRSYS:occ=1:energy", "x", "3000"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_runs(
            "r() { echo "
            "'\"'$1'\":{\"name\":\"r'$1'\",\"parent_region_id\":-1,\"%s\":3e9,\"%s\":'$2',"
            "\"real_time_nsec\":'$2'}'; }; echo '{\"event_definitions\":{\"%s\":{},\"%s\":{}},"
            "\"threads\":{\"0\":{\"regions\":{'$(r 0 2e9),$(r 1 0)'}}}}' | " REPORT " -",
            cases[i][1], cases[i][2], cases[i][1], cases[i][2]);
        assert_at(cases[i][3], PATH(0) "derived/%s", cases[i][0]);
        if (at(PATH(0) "derived/%s", cases[i][0]) && strcmp(cases[i][0], "energy") != 0)
            assert_at("null", PATH(1) "derived/%s", cases[i][0]);
    }
}

static void many_call_paths_take_little_more_memory_than_their_table(void **state)
{
    static const char *const commands[] = {"report", "report --format json -o saved",
                                           "report --format html", "diff . .",
                                           "diff --format json saved saved"};
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(NDEBUG)
    skip();
#endif
    assert_runs("PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC actor repeat 100000 [ +@i 2 -@i ]");
    long table = 0;
    for (size_t i = 0; i < LENGTH(commands); i++) {
        assert_runs("workload peak papillon %s 2>&1 >/dev/null", commands[i]);
        long kibibytes = strtol(last.out, NULL, 10);
        table = i ? table : kibibytes;
        assert_in_range(kibibytes, 10000, 2 * table);
        assert_in_range(kibibytes, 10000, 248000000 / 1024);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(threads_one_after_another_add_up),
        region_test(a_thread_inside_anothers_visit_adds_nothing),
        region_test(a_partial_overlap_is_an_estimate_and_only_there),
        region_test(threads_that_wait_around_the_same_work_see_it_once),
        region_test(threads_that_take_turns_add_up),
        region_test(aggregated_visits_that_meet_are_estimates),
        region_test(simulated_programs_of_one_run_take_turns),
        region_test(real_processes_are_set_side_by_side_by_their_hosts_clock),
        region_test(threads_of_a_core_see_its_events_once),
        region_test(processes_have_counters_of_their_own_but_share_the_time),
        region_test(ranks_of_a_node_add_up_over_separate_times),
        region_test(ranks_multiply_neither_a_gpu_nor_a_node_board),
        region_test(power_needs_more_than_a_second),
        region_test(energy_over_few_updates_of_its_meter_is_an_estimate),
        region_test(several_visits_on_several_hosts_give_an_estimated_rate),
        region_test(a_stale_value_keeps_its_origin),
        region_test(a_scope_is_guessed_only_where_a_file_lacks_it),
        region_test(the_worst_quality_of_any_file_stands),
        region_test(every_metric_finds_its_events_and_has_the_right_scale),
        region_test(many_call_paths_take_little_more_memory_than_their_table),
    };
    return run_region_tests(tests);
}
