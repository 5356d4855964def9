/* papillon stat, on whatever this machine can count and on the simulators. */
#include "support/printed.h"

#include <math.h>

#define STAT_JSON "papillon stat --format json "
#define SIM_JSON "papillon --sim linux stat --format json "

static void faults_of_threads_and_children_are_counted(void **state)
{
    assert_runs(STAT_JSON "-e rusage:::page_faults workload faults 20000");
    assert_in_range(value_of("rusage:::page_faults"), 20000, 20500);
    assert_int_equal(json_integer_value(json_object_get(out_json(), "format")), 1);
    assert_string_equal(text_of(named("events", "rusage:::page_faults"), "quality"), "exact");
    assert_string_equal(text_of(out_json(), "origin"), "measured");
}

static void the_table_leaves_the_commands_streams_alone(void **state)
{
    assert_runs("echo hello | papillon stat -- cat");
    assert_string_equal(last.out, "hello\n");
    assert_contains(last.err, "Counts for: cat");
    assert_contains(last.err, "rusage:::user_time");
    assert_contains(last.err, "elapsed time");
}

static void the_command_inherits_nothing_of_ours(void **state)
{
    /* Only the first 28 signals: the C library keeps some of the later ones for itself. */
    assert_runs(
        "probe='ls /proc/self/fd; grep -E \"Sig(Blk|Ign)\" /proc/self/status | cut -c18-; env | "
        "grep LD_; true';"
        "sh -c \"$probe\" >plain; papillon --sim linux stat -o report sh -c \"$probe\" >counted;"
        "diff plain counted >&2");
}

static void scripts_get_only_the_report_on_stdout(void **state)
{
    assert_runs(STAT_JSON "echo hello");
    assert_non_null(named("events", "rusage:::user_time"));
    assert_contains(last.err, "hello\n");

    assert_runs("papillon stat --format csv -e rusage:::cpu_time echo hello | cut -d, -f1,3,4,9");
    assert_string_equal(last.out, "name,unit,quality,kind\nrusage:::cpu_time,ns,exact,event\n"
                                  "elapsed_time,ns,exact,metric\n");
}

static void the_exit_status_is_the_commands(void **state)
{
    assert_status(42, STAT_JSON "sh -c 'exit 42'");
    assert_int_equal(json_integer_value(json_object_get(out_json(), "exit_status")), 42);
    assert_status(137, "papillon stat sh -c 'kill -KILL $$'");
    assert_contains(last.err, "elapsed time");
    assert_status(127, "PATH=$BUILD/bin papillon stat no-such-command");
    assert_string_equal(last.err, "papillon stat: no-such-command: command not found\n");
    assert_status(126, "touch plain-file; papillon stat ./plain-file");
    assert_contains(last.err, "Permission denied");
}

static void an_interrupted_run_is_still_reported(void **state)
{
    /* The inner shell signals its grandparent, as the command itself is not heeded. */
    assert_status(130, STAT_JSON "-r 3 sh -c 'sh -c \"kill -INT $PPID\"; exec sleep 20'");
    assert_contains(last.err, "stopped after 1 of 3 runs");
    assert_non_null(named("events", "rusage:::user_time"));
    assert_status(143, "papillon stat sh -c 'sh -c \"kill -TERM $PPID\"; exec sleep 20'");
    assert_contains(last.err, "elapsed time");
}

static void repeats_give_the_mean_and_the_spread(void **state)
{
    /* 4000, 8000 and 12000 faults, on top of the few that the shell makes. */
    assert_runs("echo 0 >n;" STAT_JSON "-r 3 -e rusage:::page_faults sh -c "
                "'read n <n; n=$((n + 4000)); echo $n >n; exec workload faults $n'");
    json_t *event = named("events", "rusage:::page_faults");
    assert_in_range(value_of("rusage:::page_faults"), 8000, 8600);
    assert_in_range(json_number_value(json_object_get(event, "stddev")), 3900, 4100);
    assert_in_range(json_number_value(json_object_get(event, "min")), 4000, 4600);
    assert_in_range(json_number_value(json_object_get(event, "max")), 12000, 12600);
}

/* Before its exec the child is papillon, which under a sanitizer makes hundreds of faults. */
static void the_faults_of_our_fork_are_not_the_commands(void **state)
{
    assert_runs("workload spin 0;" STAT_JSON "-r 10 -e rusage:::page_faults workload spin 0");
    json_t *event = named("events", "rusage:::page_faults");
    assert_in_range(json_number_value(json_object_get(event, "max")), 20, 150);
}

static void an_event_list_is_read_as_people_type_it(void **state)
{
    assert_runs(SIM_JSON "-e ' PAPI_TOT_INS ,,PAPI_tot_ins,' -e PAPI_TOT_CYC true");
    assert_int_equal(json_array_size(json_object_get(out_json(), "events")), 2);
    assert_non_null(named("events", "PAPI_TOT_INS"));
    assert_runs(SIM_JSON "-e '{PAPI_TOT_INS,PAPI_TOT_CYC}, {PAPI_TOT_INS,PAPI_BR_INS}' true");
    assert_int_equal(json_array_size(json_object_get(out_json(), "events")), 3);
}

static void bad_requests_are_refused_before_the_command_runs(void **state)
{
    static const struct {
        const char *arguments;
        int status;
        const char *message;
    } cases[] = {
        {"stat -e PAPI_TOT_INZ,rusage:::cpu_time", 1, "PAPI_TOT_INS"},
        {"stat -e cuda:::power", 1, "component"},
        {"stat -e $(printf %010000d 0)", 1, "4095"},
        {"stat -e ,", 2, "-e needs the name of an event"},
        {"stat -e '{}'", 2, "-e needs the name of an event"},
        {"stat -e '{PAPI_TOT_INS' -e 'PAPI_TOT_CYC}'", 2, "a '{' has no '}' after it"},
        {"run -e '{a,{b}}'", 2, "braces cannot be nested"},
        {"stat -r 0", 2, "-r must be a whole number"},
        {"stat -r 2x", 2, "-r must be a whole number"},
        {"stat --format xml", 2, "table, csv or json"},
        {"stat -q", 2, "unknown option -q"},
        {"stat --sim bgq", 2, "before the command"},
        {"stat -o missing/report", 1, "missing/report: No such file"},
        {"stat -o .", 1, "Is a directory"},
        {"--sim cray stat", 2, "alder-lake, zen4 or grace"},
        {"stat -e sde:::a::b", 1, "papillon run"},
        {"--source guessed stat", 2, "timed, scripted or traced"},
        {"--sim bgq stat", 1, "cannot count a command"},
        {"statt", 2, "unknown command 'statt'"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(cases[i].status, "papillon %s echo ran", cases[i].arguments);
        assert_contains(last.err, cases[i].message);
        assert_string_equal(last.out, "");
    }
    assert_status(2, "papillon stat");
    assert_status(2, "papillon stat -e");
    assert_contains(last.err, "-e needs a value");
}

static void without_perf_events_it_falls_back_and_says_why(void **state)
{
    if (sh("workload no-perf " STAT_JSON "workload faults 4000") == 77)
        skip();
    assert_in_range(value_of("rusage:::page_faults"), 4000, 4500);
    assert_contains(last.err, "PAPI_TOT_CYC, PAPI_TOT_INS");
    assert_contains(last.err, "perf_event_");

    assert_runs("workload no-perf " STAT_JSON "-e perf::TASK-CLOCK,rusage:::cpu_time true");
    json_t *event = named("events", "perf::TASK-CLOCK");
    assert_true(json_is_null(json_object_get(event, "value")));
    assert_contains(text_of(event, "error"), "perf_event_");

    assert_status(1, "workload no-perf papillon stat -e perf::TASK-CLOCK echo ran");
    assert_string_equal(last.out, "");
}

static void an_output_file_is_replaced_whole_or_not_at_all(void **state)
{
    assert_runs("mkdir files; cd files; echo old >report; chmod 640 report; ln -s report link");
    assert_status(127, "papillon stat -o files/link ./missing");
    assert_runs("cd files; " STAT_JSON
                "-o link cat report; stat -c %%a report; ls -A; test -L link");
    assert_string_equal(last.out, "old\n640\nlink\nreport\n");
    assert_runs("cat files/report");
    assert_non_null(named("events", "rusage:::user_time"));
}

static void a_report_that_cannot_be_written_is_not_lost(void **state)
{
    assert_status(1, STAT_JSON "-o /dev/full true");
    assert_contains(last.err, "No space left");
    assert_contains(last.err, "elapsed time");
    assert_status(1, STAT_JSON "true >/dev/full");
}

static void odd_bytes_in_a_command_stay_text(void **state)
{
    assert_runs(STAT_JSON "true '\"\xff\033'");
    assert_string_equal(
        json_string_value(json_array_get(json_object_get(out_json(), "command"), 1)), "\"�\033");
    assert_runs("papillon stat true '\033[2J'");
    assert_contains(last.err, "\\x1b[2J");
}

static void simulated_values_are_labelled_in_every_format(void **state)
{
    assert_runs(SIM_JSON "workload spin 20");
    assert_string_equal(text_of(named("events", "PAPI_TOT_CYC"), "quality"), "simulated");
    assert_string_equal(text_of(named("metrics", "ipc"), "quality"), "simulated");
    assert_contains(text_of(out_json(), "machine"), "imulated");
    assert_float_equal(json_number_value(json_object_get(named("metrics", "ipc"), "value")),
                       value_of("PAPI_TOT_INS") / value_of("PAPI_TOT_CYC"), 1e-6);
    /* 20 ms at 2 GHz, less a little from before the exec. */
    assert_true(value_of("PAPI_TOT_CYC") > 30e6);

    assert_runs("papillon --sim linux stat -e PAPI_TOT_INS true");
    assert_contains(last.err, "simulated linux machine");
    assert_runs("PAPILLON_SIM=linux papillon stat --format csv -e PAPI_TOT_INS true");
    assert_contains(last.out, ",simulated,");
    assert_runs("papillon --source scripted stat true");
    assert_contains(last.err, "no script drives");
}

static void it_multiplexes_only_when_it_must(void **state)
{
    const char *six = "PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_BR_TKN,PAPI_BR_NTK,PAPI_LD_INS,PAPI_SR_INS";
    assert_runs(SIM_JSON "-e %s workload spin 20", six);
    assert_true(json_number_value(json_object_get(named("events", "PAPI_LD_INS"), "share")) == 1);
    double loads_per_cycle = value_of("PAPI_LD_INS") / value_of("PAPI_TOT_CYC");

    assert_runs(SIM_JSON "-e %s,PAPI_BR_UCN,PAPI_L1_ICM workload spin 100", six);
    double share = json_number_value(json_object_get(named("events", "PAPI_LD_INS"), "share"));
    assert_true(share > 0 && share < 1);
    assert_true(fabs(value_of("PAPI_LD_INS") / value_of("PAPI_TOT_CYC") / loads_per_cycle - 1) <
                0.05);

    assert_runs("papillon --sim linux stat -e %s,PAPI_BR_UCN,PAPI_L1_ICM workload spin 50", six);
    assert_contains(last.err, "simulated, scaled from ");
}

static void a_node_with_sensors_adds_energy_and_power(void **state)
{
    assert_runs("papillon --sim power9 stat --format json sleep 0.15");
    const char *energy = "sensors_ppc:::PWRSYS:occ=0:energy";
    double watts = json_number_value(json_object_get(named("metrics", "node_power"), "value"));
    assert_in_range(watts, 100, 3000);
    assert_string_equal(text_of(named("events", energy), "unit"), "uJ");
    /* The sensor's interval is the run's, give or take an update of 40 ms at each end. */
    assert_true(value_of(energy) / watts > 70e3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_of_threads_and_children_are_counted),
        cmocka_unit_test(the_table_leaves_the_commands_streams_alone),
        cmocka_unit_test(the_command_inherits_nothing_of_ours),
        cmocka_unit_test(scripts_get_only_the_report_on_stdout),
        cmocka_unit_test(the_exit_status_is_the_commands),
        cmocka_unit_test(an_interrupted_run_is_still_reported),
        cmocka_unit_test(repeats_give_the_mean_and_the_spread),
        cmocka_unit_test(the_faults_of_our_fork_are_not_the_commands),
        cmocka_unit_test(an_event_list_is_read_as_people_type_it),
        cmocka_unit_test(bad_requests_are_refused_before_the_command_runs),
        cmocka_unit_test(without_perf_events_it_falls_back_and_says_why),
        cmocka_unit_test(an_output_file_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(a_report_that_cannot_be_written_is_not_lost),
        cmocka_unit_test(odd_bytes_in_a_command_stay_text),
        cmocka_unit_test(simulated_values_are_labelled_in_every_format),
        cmocka_unit_test(it_multiplexes_only_when_it_must),
        cmocka_unit_test(a_node_with_sensors_adds_energy_and_power),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
