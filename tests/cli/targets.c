/* stat -p, -a, -C and --per-thread, on the real kernel and on simulated machines. */
#include "support/printed.h"

#include <unistd.h>

/* Starts a crowd as process $crowd, which works during the command WORK and outlasts it. */
#define CROWD(arguments)                                                                   \
    "mkfifo go done; exec 3<>go 4<>done; crowd " arguments " 3>&- 4>&- & crowd=$!; until " \
    "[ -e ready ]; do sleep 0.01; done; "
#define WORK "sh -c 'echo >&3; read line <&4'"
#define STAT "papillon stat --format json "
#define FAULTS STAT "-e page-faults "

static void needs(const char *options)
{
    if (sh("papillon stat -e page-faults %s true", options) == 0)
        return;
    print_message("this user cannot count with '%s' here: %s", options, last.err);
    skip();
}

static void threads_of_before_and_after_the_attach_are_counted_once(void **state)
{
    needs("");
    assert_runs(CROWD("3 2 4000") FAULTS "-p $crowd,$crowd -p $crowd " WORK);
    assert_in_range(value_of("page-faults"), 20000, 20100);
    assert_at("exact", "events/0/quality");
    assert_contains(spelling(at("target")), "(crowd)");
}

static void threads_born_during_the_attach_are_counted_once_or_owned_up_to(void **state)
{
    needs("");
    assert_runs(CROWD("20 0 1000 100") FAULTS "-p $crowd " WORK);
    assert_true(value_of("page-faults") <= 120 * 1005);
    if (strcmp(spelling(at("events/0/quality")), "exact") == 0)
        assert_true(value_of("page-faults") >= 120 * 1000);
    else
        assert_contains(last.err, "may have been missed");
}

static void each_thread_has_a_row_and_they_add_up(void **state)
{
    needs("");
    assert_runs(CROWD("2 1 3000") FAULTS "-e rusage:::page_faults --per-thread -p $crowd " WORK);
    assert_int_equal(json_array_size(at("by_thread")), 3);
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        /* The initial thread has those of the late one. */
        double own = json_number_value(at("by_thread/%d/values/page-faults/value", i));
        assert_in_range(own, 3000, 3050);
        assert_contains(spelling(at("by_thread/%d/thread", i)), "crowd-");
        assert_int_equal(json_object_size(at("by_thread/%d/values", i)), 1);
        sum += own;
    }
    assert_int_equal(sum, value_of("page-faults"));
    assert_in_range(value_of("rusage:::page_faults"), 9000, 9100);
}

static void the_rows_of_csv_add_up_without_a_total(void **state)
{
    needs("");
    assert_runs(CROWD("2 0 3000") "papillon stat --format csv -e page-faults -I 5 --per-thread "
                                  "-p $crowd " WORK " | awk -F, '$1 == \"page-faults\" "
                                  "{ sum += $2; seen[$15] } END { for (t in seen) n++; "
                                  "print n, int(sum / 100) }'");
    assert_string_equal(last.out, "3 60\n");
}

static void without_a_command_it_ends_with_the_process(void **state)
{
    needs("");
    assert_runs(CROWD("2 0 3000") FAULTS "-e rusage:::cpu_time -I 10 -o - -p $crowd >out 3>&- & "
                                         "stat=$!; until [ -s out ]; do sleep 0.01; done; " WORK
                                         "; exec 3>&-; wait $crowd; wait $stat && cat out");
    assert_in_range(value_of("page-faults"), 6000, 6100);
    assert_at("exit", "ended");
    /* Unless its parent was slow to reap it. */
    if (json_is_null(at("events/1/value")))
        assert_contains(spelling(at("events/1/error")), "give a command that ends earlier");
}

static void an_interruption_ends_it_with_a_report_and_spares_the_process(void **state)
{
    needs("");
    assert_runs(CROWD("1 0 3000") FAULTS "-I 60000 -p $crowd >out & stat=$!; until [ -s out ]; do "
                                         "sleep 0.01; done; " WORK "; kill -INT $stat; "
                                         "wait $stat && kill -0 $crowd && cat out");
    assert_in_range(value_of("page-faults"), 3000, 3100);
    assert_at("signal 2", "ended");
    assert_int_equal(json_array_size(at("series/intervals")), 1);
}

static void a_soft_limit_on_descriptors_is_raised_but_not_for_the_command(void **state)
{
    needs("");
    assert_runs(CROWD("100 0 100") "ulimit -Sn 64; " FAULTS "-p $crowd sh -c 'ulimit -Sn; "
                                   "echo >&3; read line <&4'");
    assert_in_range(value_of("page-faults"), 10000, 10500);
    assert_contains(last.err, "64\n");
}

static void a_hard_limit_on_descriptors_is_an_error_and_never_a_short_count(void **state)
{
    needs("");
    assert_status(1, CROWD("100 0 0") "ulimit -n 64; " FAULTS "-p $crowd touch ran; status=$?; "
                                      "kill $crowd; exit $status");
    assert_contains(last.err, "of 101");
    assert_contains(last.err, "raise 'ulimit -n'");
    assert_string_equal(last.out, "");
    assert_status(1, "test -e ran");
}

static void what_is_no_running_process_is_refused(void **state)
{
    assert_status(1, "true & wait; papillon stat -p $!");
    assert_contains(last.err, "there is no process");
    assert_status(1, CROWD("1 0 0") "papillon stat -p $(ls /proc/$crowd/task | grep -vx $crowd); "
                                    "status=$?; kill $crowd; exit $status");
    assert_contains(last.err, "is a thread of process");
}

static void another_user_s_process_is_refused_with_the_remedy(void **state)
{
    if (geteuid() != 0) {
        print_message("only root can be two users\n");
        skip();
    }
    needs("");
    assert_runs("chmod 755 .. . && mkdir bin lib && cp $BUILD/bin/papillon bin && "
                "cp -P $BUILD/lib/*.so* lib");
    assert_status(1, "workload as 65534 bin/papillon stat -e page-faults -p $$ true");
    assert_contains(last.err, "CAP_PERFMON");
}

static void all_cpus_have_the_work_of_any_process(void **state)
{
    needs("-a");
    assert_runs(CROWD("2 0 5000") FAULTS "-e task-clock,rusage:::cpu_time -a " WORK);
    assert_true(value_of("page-faults") >= 10000);
    assert_at("node", "events/0/covers");
    assert_contains(spelling(at("events/2/error")), "not for CPUs");
    assert_null(named("metrics", "cpus_used"));
}

static void an_event_of_one_cpu_is_not_counted_for_each(void **state)
{
    assert_runs("papillon --sim linux stat --format json -a -e "
                "task-clock,task-clock:cpu=0,power/energy-pkg/ workload spin 100");
    assert_true(value_of("task-clock:cpu=0") <= 1.1 * value_of("task-clock"));
    assert_at("scaled", "events/1/status");
    assert_at("simulated", "events/0/quality");
    assert_in_range(value_of("task-clock"), 95e6, 500e6);
}

static void a_shared_event_is_counted_once_for_many_cpus_or_threads(void **state)
{
    /* The simulated mix has 310 lines of 64 bytes from memory in a million cycles. */
    const char *stat = "papillon --sim linux stat --format json "
                       "-e cycles,uncore_imc/cas_count_read/,task-clock,rusage:::cpu_time";
    assert_runs("%s -a workload spin 200", stat);
    assert_near(value_of("uncore_imc/cas_count_read/"), value_of("cycles") * 310e-6 * 64, 0.7);
    assert_runs(CROWD("4 0 20000") "%s -p $crowd " WORK, stat);
    assert_near(value_of("uncore_imc/cas_count_read/"), value_of("cycles") * 310e-6 * 64, 0.7);
    assert_true(value_of("task-clock") < 1.2 * value_of("rusage:::cpu_time") + 30e6);
}

static void each_kind_of_core_counts_its_own_part_of_a_preset(void **state)
{
    const char *stat = "papillon --sim alder-lake stat --format json -e PAPI_TOT_INS,PAPI_LD_INS,"
                       "PAPI_FP_OPS,PAPI_L1_DCM,PAPI_L2_DCM,PAPI_BR_MSP";
    assert_runs("%s -a workload spin 100", stat);
    assert_true(value_of("PAPI_LD_INS") > 0);
    assert_contains(last.err, "PAPI_FP_OPS is short, since 8 of the 20 CPUs lack it");
    assert_runs("%s -C 12-19 true", stat);
    assert_contains(spelling(at("events/2/error")), "none of these CPUs has it");
    assert_at("0", "events/1/value");
    assert_at("CPUs 12-19", "target");
}

static void cpus_that_cannot_be_had_are_refused_with_the_remedy(void **state)
{
    assert_status(1, "papillon --sim linux stat -C 6-8 true");
    assert_contains(last.err, "CPU 8 is absent or offline; choose among 0-7");
    assert_status(1, "PAPILLON_SIM_PARANOID=1 papillon --sim linux stat -a touch ran");
    assert_contains(last.err, "sysctl kernel.perf_event_paranoid=0");
    assert_status(1, "test -e ran");
}

static void results_of_different_targets_are_not_compared(void **state)
{
    assert_runs("for how in '' -a; do papillon --sim linux stat --format json -e cycles "
                "-o \"r$how.json\" $how true; done");
    sh("papillon diff --fail-above 5 r.json r-a.json >&2");
    assert_contains(last.err, "differ in the work counted: a command, then CPUs");
}

static void options_that_do_not_go_together_are_usage_errors(void **state)
{
    static const char *const cases[][2] = {
        {"stat -p 1 -a", "choose one"},          {"stat -C 0 -p 1", "choose one"},
        {"stat -p ''", "needs process ids"},     {"stat -p 1-3", "needs process ids"},
        {"stat -p 0", "needs process ids"},      {"stat -C 3-1", "needs CPUs"},
        {"stat -C 0-99999999999", "needs CPUs"}, {"stat -I 0 true", "-I must be"},
        {"stat -I 100", "name a command"},       {"stat --per-thread true", "needs -p"},
        {"stat -I 100 -r 2 true", "-r repeats"}, {"stat -a --passes true", "--passes repeats"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(2, "papillon %s", cases[i][0]);
        assert_contains(last.err, cases[i][1]);
    }
}

static void the_traced_source_has_no_intervals(void **state)
{
    if (sh("papillon --source traced stat -I 100 true") == 1 &&
        strstr(last.err, "this build has no")) {
        print_message("%s", last.err);
        skip();
    }
    assert_int_equal(last.status, 2);
    assert_contains(last.err, "the traced source counts one whole command");
}

#define TEST(name) cmocka_unit_test_teardown(name, empty_the_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(threads_of_before_and_after_the_attach_are_counted_once),
        TEST(threads_born_during_the_attach_are_counted_once_or_owned_up_to),
        TEST(each_thread_has_a_row_and_they_add_up),
        TEST(the_rows_of_csv_add_up_without_a_total),
        TEST(without_a_command_it_ends_with_the_process),
        TEST(an_interruption_ends_it_with_a_report_and_spares_the_process),
        TEST(a_soft_limit_on_descriptors_is_raised_but_not_for_the_command),
        TEST(a_hard_limit_on_descriptors_is_an_error_and_never_a_short_count),
        TEST(what_is_no_running_process_is_refused),
        TEST(another_user_s_process_is_refused_with_the_remedy),
        TEST(all_cpus_have_the_work_of_any_process),
        TEST(an_event_of_one_cpu_is_not_counted_for_each),
        TEST(a_shared_event_is_counted_once_for_many_cpus_or_threads),
        TEST(each_kind_of_core_counts_its_own_part_of_a_preset),
        TEST(cpus_that_cannot_be_had_are_refused_with_the_remedy),
        TEST(results_of_different_targets_are_not_compared),
        TEST(options_that_do_not_go_together_are_usage_errors),
        TEST(the_traced_source_has_no_intervals),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
