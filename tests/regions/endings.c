/* However the program ends and whatever limits it, it does what it would have done unmeasured. */
#include "reports.h"

#include <signal.h>
#include <stdbool.h>

/* These events need no permission. */
#define VICTIM "ulimit -c 0; PAPILLON_SAVE_ON_SIGNAL=1 PAPI_EVENTS=rusage:::page_faults victim "
#define RUN "papillon --sim linux run "

static void assert_saved(const char *ended)
{
    assert_runs("cat papi_hl_output/*; rm -r papi_hl_output; ls -A >&2");
    assert_string_equal(last.err, "");
    assert_at(ended, "papillon/ended");
    assert_at("step", REGION(1) "name");
}

static void every_signal_that_ends_the_program_leaves_a_report(void **state)
{
    /* Emulators keep the last real-time signals for themselves. */
    for (int number = 1; number <= SIGRTMIN + 8; number++) {
        bool is_harmless =
            number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH;
        bool stops = number >= SIGSTOP && number <= SIGTTOU;
        if (number == SIGKILL || stops || (number > SIGSYS && number < SIGRTMIN))
            continue;
        char name[32];
        if (number >= SIGRTMIN)
            sprintf(name, "signal %d", number);
        else
            sprintf(name, "SIG%s", number == SIGIO ? "IO" : sigabbrev_np(number));
        assert_status(is_harmless ? 0 : 128 + number, VICTIM "signal %d", number);
        assert_saved(is_harmless ? "exit" : name);
    }
}

static void crashes_leave_a_report(void **state)
{
    assert_status(128 + SIGSEGV, VICTIM "fault");
    assert_saved("SIGSEGV");
    assert_status(128 + SIGSEGV, VICTIM "fault-in-call");
    assert_saved("SIGSEGV");
    assert_status(128 + SIGABRT, VICTIM "abort");
    assert_saved("SIGABRT");
}

static void handlers_that_end_the_program_leave_a_report(void **state)
{
    assert_status(SIGUSR1, VICTIM "handler-exits %d", SIGUSR1);
    assert_saved("SIGUSR1");
    assert_status(128 + SIGXCPU, VICTIM "handler-gives-up %d", SIGXCPU);
    assert_saved("SIGXCPU");
    assert_status(128 + SIGFPE, VICTIM "handler-gives-up %d", SIGFPE);
    assert_saved("SIGFPE");
    assert_status(128 + SIGBUS, VICTIM "chain %d", SIGBUS);
    assert_saved("SIGBUS");
}

static void a_program_that_means_to_go_on_does(void **state)
{
    assert_runs(VICTIM "ignored %d", SIGHUP);
    assert_saved("exit");
    assert_runs(VICTIM "fault-mended %d", SIGSEGV);
    assert_string_equal(last.out, "handled 1\n");
    assert_saved("exit");
    assert_runs(VICTIM "chain %d", SIGUSR1);
    assert_string_equal(last.out, "handled 1\n");
    assert_saved("exit");
}

static void signals_that_are_part_of_the_work_cost_few_saves(void **state)
{
    assert_runs(VICTIM "often %d; ls -A", SIGALRM);
    assert_string_equal(last.out, "handled 100\n");
    assert_runs(VICTIM "often %d; grep -c '\"name\":\"later' papi_hl_output/*", SIGUSR2);
    assert_string_equal(last.out, "handled 100\n15\n");
}

static void signals_inside_a_call_all_arrive_with_their_sender(void **state)
{
    assert_runs(RUN "-q actor on-signal 10 on-signal 12 +a during-read users -a");
    assert_int_equal(occurrences(last.out, "10 with 7\n"), 1);
    assert_int_equal(occurrences(last.out, "12 with 7\n"), 1);
}

static void the_smallest_stack_is_enough(void **state)
{
    assert_status(3, VICTIM "small-stack");
    assert_saved("exit");
    assert_status(128 + SIGTERM, VICTIM "small-stack %d", SIGTERM);
    assert_saved("SIGTERM");
    assert_status(3, "PAPI_EVENTS=perf::PAGE-FAULTS,perf::TASK-CLOCK victim small-stack");
    assert_status(3, "FROM_THE_START=1 PAPI_EVENTS=PAPI_TOT_INS,typo victim small-stack");
    assert_runs("cat papi_hl_output/*");
    assert_at("small", REGION(0) "name");
}

static void a_limit_on_file_size_costs_only_the_report(void **state)
{
    /* The limit would also cut short the files of a coverage build. */
    assert_runs("export GCOV_PREFIX=../discarded GCOV_ERROR_FILE=/dev/null; ulimit -f 100; " VICTIM
                "visits 5000 && ls -A");
    assert_contains(last.err, "over the size limit");
    assert_string_equal(last.out, "");
}

static void warnings_go_nowhere_without_a_standard_error(void **state)
{
    assert_runs(VICTIM "file 2>&- && cat own && rm own");
    assert_string_equal(last.out, "the program's\n");
    assert_saved("exit");
}

static void only_the_programs_own_output_breaks_a_pipe(void **state)
{
    assert_runs("export PAPI_REPORT=1; " VICTIM "pipes");
    assert_saved("exit");
    assert_status(128 + SIGPIPE, "export PAPI_REPORT=1; " VICTIM "pipes 1");
    assert_saved("SIGPIPE");
}

static void unloading_a_plugin_with_the_static_libraries_has_no_effect(void **state)
{
    static const char *const plugins[] = {"papi", "sde", "both"};
    for (size_t i = 0; i < LENGTH(plugins); i++) {
        for (int number = 0; number <= SIGTERM; number += SIGTERM) {
            assert_status(number ? 128 + number : 0,
                          "PAPILLON_SAVE_ON_SIGNAL=1 PAPI_EVENTS=sde:::Plugin::tasks plugin_host "
                          "%s/libplugin_%s.so %d",
                          ACTOR_FOLDER, plugins[i], number);
            assert_runs("cat papi_hl_output/*; rm -r papi_hl_output");
            assert_at("plugin", REGION(0) "name");
            assert_at(i ? "5" : "(none)", REGION(0) "sde:::Plugin::tasks");
        }
    }
}

static void saving_at_an_interval_outlives_sigkill(void **state)
{
    static const char *const settings[] = {"PAPILLON_REGIONS=detail", "PAPILLON_REGIONS=aggregate",
                                           "PAPILLON_ALL_THREADS=1"};
    for (size_t i = 0; i < 2 * LENGTH(settings); i++) {
        assert_status(128 + SIGKILL,
                      "rm -rf papi*; %s papillon run -e rusage:::page_faults --save-interval 0.01 "
                      "victim killed %zu",
                      settings[i / 2], i % 2);
        assert_contains(last.out, "main (unfinished)");
        assert_contains(last.out, "  last ");
        assert_contains(last.out, "still running");
    }
    assert_status(1, "papillon diff --fail-above 5 papi_hl_output papi_hl_output");
    assert_contains(last.err, "had not ended");
}

static void the_last_report_replaces_those_of_the_interval(void **state)
{
    assert_runs("export PAPILLON_SAVE_INTERVAL=0.01; " VICTIM "saved");
    assert_saved("exit");
}

static void an_interval_must_be_seconds(void **state)
{
    static const char *const wrong[] = {
        "", "0", "0.001", "-1", "1m", "1e3", "99999999999999999999"};
    for (size_t i = 0; i < LENGTH(wrong); i++)
        assert_status(2, "papillon run --save-interval '%s' true", wrong[i]);
    assert_runs("PAPILLON_SAVE_INTERVAL=soon actor +a -a");
    assert_contains(last.err, "'soon' is ignored");
}

static void the_saving_thread_keeps_no_process_alive(void **state)
{
    if (IS_SANITIZED)
        skip(); /* a sanitizer may add a thread of its own */
    assert_runs("export PAPILLON_SAVE_INTERVAL=0.01; " VICTIM "thread-exit");
    assert_string_equal(last.out, "the program's\n");
    assert_saved("exit");
}

/* Its row depends on the threads' ids. */
static json_t *time_of(const char *name, int visits)
{
    int row = 0;
    while (row < 3 && strcmp(spelling(at("runs/0/regions/%d/name", row)), name) != 0)
        row++;
    assert_int_equal(json_number_value(at("runs/0/regions/%d/visits", row)), visits);
    return at("runs/0/regions/%d/values/perf::TASK-CLOCK/inclusive", row);
}

static void a_crowd_of_threads_leaves_the_program_its_descriptors(void **state)
{
#define CROWD "PAPI_EVENTS=perf::PAGE-FAULTS,perf::TASK-CLOCK victim crowd 600"
    if (sh("papillon stat -e perf::PAGE-FAULTS true && ulimit -n 4096") != 0)
        skip();
    /* The second run also has the first one's folder to move. */
    assert_runs("export GCOV_ERROR_FILE=/dev/null; ulimit -n 1024; " CROWD " >/dev/null; " CROWD);
    assert_in_range(strtol(last.out, NULL, 10), 750, 768);
    assert_contains(last.err, "raise 'ulimit -n'");
    assert_runs(REPORT);
    assert_true(json_is_null(time_of("crowd", 600)));
    assert_true(json_number_value(time_of("step", 1)) > 0);

    assert_runs("export GCOV_ERROR_FILE=/dev/null; ulimit -Sn 1024; " CROWD);
    assert_in_range(strtol(last.out, NULL, 10), 750, 768);
    assert_runs(REPORT);
    assert_true(json_number_value(time_of("crowd", 600)) > 0);
}

static void the_last_descriptor_is_the_programs(void **state)
{
    if (IS_SANITIZED)
        skip(); /* a sanitizer opens files of its own */
    assert_runs("export GCOV_ERROR_FILE=/dev/null PAPI_EVENTS=perf::PAGE-FAULTS,perf::TASK-CLOCK; "
                "exec 3>&- 4>&-; ulimit -n 4; exec victim file");
    assert_runs("cat own && rm own");
    assert_string_equal(last.out, "the program's\n");
    assert_saved("exit");
}

static void a_limit_on_memory_costs_visits_and_nothing_else(void **state)
{
    if (IS_SANITIZED)
        skip(); /* a sanitizer needs far more */
    assert_runs("ulimit -v 64000; " VICTIM "memory 40");
    assert_int_equal(occurrences(last.err, "some visits are not recorded"), 1);
    assert_runs(REPORT);
    assert_at("0", PATH(0) "unfinished");
    assert_int_equal(json_number_value(at("runs/0/lost_visits")) +
                         json_number_value(at(PATH(2) "visits")) +
                         json_number_value(at(PATH(3) "visits")),
                     600000);
    assert_status(1, "papillon diff --fail-above 5 papi_hl_output papi_hl_output");
    assert_contains(last.err, "lacks visits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(every_signal_that_ends_the_program_leaves_a_report),
        region_test(crashes_leave_a_report),
        region_test(handlers_that_end_the_program_leave_a_report),
        region_test(a_program_that_means_to_go_on_does),
        region_test(signals_that_are_part_of_the_work_cost_few_saves),
        region_test(signals_inside_a_call_all_arrive_with_their_sender),
        region_test(the_smallest_stack_is_enough),
        region_test(a_limit_on_file_size_costs_only_the_report),
        region_test(warnings_go_nowhere_without_a_standard_error),
        region_test(only_the_programs_own_output_breaks_a_pipe),
        region_test(unloading_a_plugin_with_the_static_libraries_has_no_effect),
        region_test(saving_at_an_interval_outlives_sigkill),
        region_test(the_last_report_replaces_those_of_the_interval),
        region_test(an_interval_must_be_seconds),
        region_test(the_saving_thread_keeps_no_process_alive),
        region_test(a_crowd_of_threads_leaves_the_program_its_descriptors),
        region_test(the_last_descriptor_is_the_programs),
        region_test(a_limit_on_memory_costs_visits_and_nothing_else),
    };
    return run_region_tests(tests);
}
