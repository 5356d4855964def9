/* The traced source through the papillon command. */
#include "support/printed.h"

#include <unistd.h>

#define TRACED "papillon --source traced "
#define STAT TRACED "stat --format json "
#define PLAIN "\"$BUILD/tests/traced/plain\" "
#define MARKED "\"$BUILD/tests/traced/marked\" "

static void stat_counts_threads_children_and_execs(void **state)
{
    assert_runs(STAT "-e PAPI_DP_OPS,PAPI_SP_OPS -- " PLAIN "family 1000");
    assert_int_equal(value_of("PAPI_DP_OPS"), 5 * 2000);
    assert_int_equal(value_of("PAPI_SP_OPS"), 5 * 4000);
    assert_string_equal(text_of(named("events", "PAPI_DP_OPS"), "quality"), "traced");
    assert_null(named("events", "dp_flop_rate"));
    assert_string_equal(last.err, "");
}

static void stat_counts_a_command_that_is_killed(void **state)
{
    assert_status(128 + 9, STAT "-e PAPI_DP_OPS -- " PLAIN "raise 9");
    assert_int_equal(value_of("PAPI_DP_OPS"), 2000);
}

static void stat_gives_a_papi_program_the_simulated_library(void **state)
{
    assert_runs("PAPI_EVENTS=PAPI_DP_OPS,PAPI_L1_DCM " STAT "-e PAPI_DP_OPS -- " MARKED);
    assert_int_equal(value_of("PAPI_DP_OPS"), 8100);
    assert_runs("papillon report --format csv papi_hl_output && rm -r papi_hl_output");
    assert_contains(last.out, "8100");
    assert_contains(last.out, "traced");
}

static void the_gate_refuses_other_models_and_other_origins(void **state)
{
#define WITH(models, file) TRACED models " stat --format json -e PAPI_TOT_INS -o " file " true; "
    assert_runs(WITH("--models none", "none") WITH("--models all", "all")
                    WITH("", "needed") "papillon diff --fail-above 2 all all && papillon diff "
                                       "--fail-above 2 all needed");
    assert_status(1, "papillon diff --fail-above 2 all none");
    assert_contains(last.err, "differ in the models: all, then none");

    assert_runs("for m in none all; do " TRACED "--models $m run -q -e PAPI_DP_OPS -d $m.d " MARKED
                "; done");
    assert_status(1, "papillon diff --fail-above 2 all.d none.d");
    assert_contains(last.err, "differ in the models: all, then none");
    assert_status(
        1, "sed 's/traced/measured/; /models/d' all >real; papillon diff --fail-above 2 real all");
    assert_contains(last.out, "not comparable");
}

static void only_a_named_machine_limits_the_counters(void **state)
{
#define EIGHT                                                                                   \
    "-e PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_BR_INS,PAPI_BR_MSP,PAPI_L1_DCM,PAPI_L2_DCM,PAPI_SP_OPS," \
    "PAPI_DP_OPS "
    assert_runs(STAT EIGHT PLAIN "vectors 1000 | tee all.json");
    assert_int_equal(value_of("PAPI_DP_OPS"), 2000);
    assert_null(strstr(last.out, "scaled"));
    assert_null(strstr(last.out, "absent"));
    assert_runs(TRACED "run -q -d eight " EIGHT MARKED "&& papillon report --format csv eight");
    assert_contains(last.out, "8100");
    assert_string_equal(last.err, "");

    assert_runs(TRACED "--sim linux stat --format json " EIGHT PLAIN "vectors 1000");
    assert_contains(last.out, "no turn on a counter");
    assert_runs("PAPILLON_SIM=linux " STAT EIGHT PLAIN "vectors 1000");
    assert_contains(last.out, "no turn on a counter");
    assert_runs(TRACED "--sim linux stat --format json -o one.json -e PAPI_DP_OPS " PLAIN
                       "vectors 1000 && papillon diff --fail-above 0 one.json all.json");
}

static void runs_repeat_exactly(void **state)
{
    assert_runs(STAT "-r 3 -- " PLAIN "sort 3000");
    static const char *const events[] = {"PAPI_TOT_CYC", "PAPI_BR_MSP", "PAPI_L1_DCM"};
    for (size_t i = 0; i < LENGTH(events); i++) {
        assert_true(value_of(events[i]) > 1000);
        assert_true(json_equal(json_object_get(named("events", events[i]), "min"),
                               json_object_get(named("events", events[i]), "max")));
        assert_non_null(json_object_get(named("events", events[i]), "min"));
    }
}

/* Each of 4 passes over 24 MB misses every line, however they are split. */
static void threads_share_the_last_level_cache(void **state)
{
    enum { LINES = (24 << 20) / 64, START_UP = 5000 };
    static const int thread_counts[] = {1, 3, 4, 8};
    for (size_t i = 0; i < LENGTH(thread_counts); i++) {
        assert_runs(STAT "-e PAPI_L3_TCM -- " PLAIN "stream %d", thread_counts[i]);
        assert_in_range(value_of("PAPI_L3_TCM"), 4 * LINES, 4 * LINES + START_UP);
    }
    /* Never more than two threads, so 3 MB fit into a part of the 8 MB. */
    assert_runs(STAT "-e PAPI_L3_TCM -- " PLAIN "relay 8");
    assert_in_range(value_of("PAPI_L3_TCM"), LINES, LINES + START_UP);
}

/* Two operations for two loads, a store's line, and its write-back. */
static void a_triad_moves_16_bytes_for_each_operation(void **state)
{
    for (int threads = 1; threads <= 4; threads += 3) {
        assert_runs(STAT "-e PAPI_DP_OPS,PAPI_L3_TCM,sim::WRITE_BACKS -- " PLAIN "triad %d",
                    threads);
        assert_int_equal(value_of("PAPI_DP_OPS"), 4 * 2 << 20);
        long long bytes = 64 * (long long)(value_of("PAPI_L3_TCM") + value_of("sim::WRITE_BACKS"));
        assert_in_range(bytes, 16LL * (4 * 2 << 20), 16LL * (4 * 2 << 20) * 101 / 100);
    }
}

/* The passes over 24 MB miss each time, or only the first does. */
static void other_caches_are_modelled_and_named(void **state)
{
    enum { LINES = (24 << 20) / 64, START_UP = 5000 };
    static const struct {
        const char *setting, *modelled;
        int passes;
    } rows[] = {
        {"32K/8,48K/12,1280K/20,25M/10", "32K/8,48K/12,1280K/20,25M/10", 1},
        {"24k/8, 33K/3, 3m/8, 22528K/11", "24K/12,32K/4,3M/8,22M/11", 4},
        {"128K/4,32K/8,1000K/7,26M/13", "128K/8,32K/8,1000K/7,26M/13", 1},
        {"32K/8,32K/8,27M/9", "32K/8,32K/8,27M/9", 1},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_runs("PAPILLON_SIM_CACHES='%s' " STAT "-e sim::WRITE_BACKS -- " PLAIN "stream 1",
                    rows[i].setting);
        assert_in_range(value_of("sim::WRITE_BACKS"), rows[i].passes * LINES,
                        rows[i].passes * LINES + START_UP);
        assert_contains(last.out, rows[i].modelled);
    }
    assert_runs(STAT "-o own.json true; export PAPILLON_SIM_CACHES=8K/2,8K/2,1M/8;" STAT
                     "-o other.json true; " TRACED "stat true; " TRACED "run " MARKED);
    assert_contains(last.out, "with caches 8K/2,8K/2,1M/8");
    assert_contains(last.err, "with caches 8K/2,8K/2,1M/8");
    assert_status(1, "papillon diff --fail-above 50 own.json other.json");
    assert_contains(last.err, "differ in the machine");
}

static void the_hosts_caches_can_be_modelled(void **state)
{
    if (access("/sys/devices/system/cpu/cpu0/cache/index2/size", R_OK))
        skip();
    assert_runs(
        "sizes() { \"$BUILD/bin/papi_mem_info\" | grep -i 'total size'; }; sizes "
        ">real; "
        "export PAPILLON_SIM_CACHES=host; LD_PRELOAD=\"$BUILD/lib/papillon/sim/libpapi.so\" "
        "sizes | cmp - real && " STAT "-e PAPI_L2_TCM true");
    assert_true(value_of("PAPI_L2_TCM") > 0);
    assert_contains(last.out, "simulated linux with caches ");
}

static void the_environment_does_not_move_the_stack(void **state)
{
    assert_runs("for size in 1 5000; do PAD=$(printf %%0${size}d 0) " TRACED "run -q -- " PLAIN
                "stack 0; done | uniq -c");
    assert_contains(last.out, " 2 0x");
}

static void a_command_is_found_without_path(void **state)
{
    assert_runs("env -i \"$BUILD/bin/\"" STAT "-e PAPI_TOT_INS true");
    assert_true(value_of("PAPI_TOT_INS") > 0);
}

static void diff_is_a_gate(void **state)
{
    assert_runs("for n in 1000 1005 1030; do " STAT
                "-o $n.json -e PAPI_TOT_INS,PAPI_L1_DCM -- " PLAIN "rows $n || exit; done");
    assert_runs("papillon diff --fail-above 2 1000.json 1005.json");
    assert_status(1, "papillon diff --fail-above 2 1000.json 1030.json");
    assert_contains(last.err, "2 of 2 values rose");
}

static void an_install_may_have_spaces_in_its_path(void **state)
{
    assert_runs("mkdir 'a b' && cp -a \"$BUILD/bin\" \"$BUILD/libexec\" \"$BUILD/lib\" 'a b' && "
                "cp " MARKED "'a b/my program' && 'a b/bin/papillon' --sim power9 --source traced "
                "run -e PAPI_DP_OPS -- env 'a b/my program'");
    assert_contains(last.out, "8,100");
    assert_contains(last.out, "traced");

    assert_status(1, "rm 'a b/libexec/papillon-trace'; 'a b/bin/'" STAT "true");
    assert_contains(last.err, "install Papillon again");
    assert_string_equal(last.out, "");
}

static void explain_tells_counted_from_modelled(void **state)
{
    static const char *const rows[][3] = {
        {"linux", "PAPI_TOT_INS", "counted, from"},
        {"linux", "PAPI_TOT_CYC", "fixed cost"},
        {"linux", "PAPI_L1_DCH", "caches"},
        {"power9", "perf::BRANCH-MISSES", "predictor"},
        {"linux", "perf::PAGE-FAULTS", "neither"},
        {"bgq", "PAPI_FP_OPS", "counted, from"},
        {"bgq", "PAPI_L1_LDM", "caches"},
        {"power9", "sensors_ppc:::PWRSYS:occ=0:energy", "fixed cost"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_runs(TRACED "--sim %s explain %s | grep '^  Traced'", rows[i][0], rows[i][1]);
        assert_contains(last.out, rows[i][2]);
    }
}

static void a_model_that_is_off_gives_no_zeros(void **state)
{
    assert_runs(TRACED "--models branches stat --format json -e PAPI_BR_MSP,PAPI_L1_DCM true");
    assert_true(value_of("PAPI_BR_MSP") > 0);
    assert_contains(text_of(named("events", "PAPI_L1_DCM"), "error"), "--models");
}

static void mistakes_name_their_remedy(void **state)
{
    static const struct {
        const char *command;
        int status;
        const char *message;
    } rows[] = {
        {"VALGRIND_LIB=$PWD " STAT "true", 1, "install Valgrind"},
        {"VALGRIND_LIB=$PWD " TRACED "run true", 1, "install Valgrind"},
        {"LD_PRELOAD=\"$BUILD/lib/papillon/sim/libpapi.so\" PAPILLON_SIM_SOURCE=traced " MARKED, 3,
         "papillon --source traced run"},
        {TRACED "run env PAPILLON_SIM=bgq " MARKED, 3, "another machine"},
        {TRACED "--sim power9 stat -e sensors_ppc:::PWRSYS:occ=0:energy true", 1, "papillon run"},
        {"PAPILLON_SIM_CACHES=big " STAT "true", 1, "must be host, or the size and ways"},
        {"PAPILLON_SIM_CACHES=32K/8,32K/8 " STAT "true", 1, "must be host"},
        {"PAPILLON_SIM_CACHES=32K/8,32/8,1M/8 " STAT "true", 1, "must be host"},
        {"PAPILLON_SIM_CACHES=32K/8,32K/8,1M/8,4096M/8 " STAT "true", 1, "must be host"},
        {"PAPILLON_SIM_CACHES=32K/8,1K/64,1M/8 " STAT "true", 1, "must be host"},
        {"PAPILLON_SIM_CACHES=32K/8,32K/8,1M/8x " TRACED "run " MARKED, 3, "must be host"},
        {STAT "no-such-program", 127, "command not found"},
        {STAT "/", 126, "Permission denied"},
        {TRACED "--models some stat true", 2, "none, caches, branches or all"},
        {TRACED "--sim bgq --models none run true", 2, "bgq needs all models"},
        {"papillon --models none stat true", 2, "needs --source traced"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_status(rows[i].status, "%s", rows[i].command);
        assert_contains(last.err, rows[i].message);
        assert_string_equal(last.out, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stat_counts_threads_children_and_execs),
        cmocka_unit_test(stat_counts_a_command_that_is_killed),
        cmocka_unit_test(stat_gives_a_papi_program_the_simulated_library),
        cmocka_unit_test(the_gate_refuses_other_models_and_other_origins),
        cmocka_unit_test(only_a_named_machine_limits_the_counters),
        cmocka_unit_test(runs_repeat_exactly),
        cmocka_unit_test(threads_share_the_last_level_cache),
        cmocka_unit_test(a_triad_moves_16_bytes_for_each_operation),
        cmocka_unit_test(other_caches_are_modelled_and_named),
        cmocka_unit_test(the_hosts_caches_can_be_modelled),
        cmocka_unit_test(the_environment_does_not_move_the_stack),
        cmocka_unit_test(a_command_is_found_without_path),
        cmocka_unit_test(diff_is_a_gate),
        cmocka_unit_test(an_install_may_have_spaces_in_its_path),
        cmocka_unit_test(explain_tells_counted_from_modelled),
        cmocka_unit_test(a_model_that_is_off_gives_no_zeros),
        cmocka_unit_test(mistakes_name_their_remedy),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
