/* Regions and the threads around them: --all-threads, and the note that names it. */
#include "reports.h"

#include <stdbool.h>

#define ALL "PAPILLON_ALL_THREADS=1 PAPILLON_REGIONS=%s actor "
#define THEN_REPORT " && " REPORT

static const char *const modes[] = {"detail", "aggregate"};

#define EACH_MODE(mode) \
    for (const char *const *(mode) = modes; (mode) < modes + LENGTH(modes); (mode)++)

static void assert_row(int id, const char *name, const char *parent, const char *inclusive,
                       const char *exclusive)
{
    assert_at(name, "runs/0/regions/%d/name", id);
    assert_at(parent, "runs/0/regions/%d/parent", id);
    assert_at(inclusive, "runs/0/regions/%d/values/PAPI_TOT_INS/inclusive", id);
    assert_at(exclusive, "runs/0/regions/%d/values/PAPI_TOT_INS/exclusive", id);
}

static void assert_rows(size_t count)
{
    assert_int_equal(json_array_size(at("runs/0/regions")), count);
}

static void old_and_new_threads_count_once(void **state)
{
    EACH_MODE (mode) {
        assert_runs(ALL "stuck [ 1000 yield 0 2 thread [ 4 ] yield 0 32 ] +a 1 resume 0 "
                        "thread [ 8 thread [ 16 ] ] '?a' -a 1000 +b resume 0 -b" THEN_REPORT,
                    *mode);
        assert_string_equal(last.err, "");
        assert_row(0, "a", "null", "31", "31");
        assert_row(1, "b", "null", "32", "32");
        assert_at("all", "runs/0/threads_counted");
    }
}

static void every_kind_of_event_counts_once(void **state)
{
    assert_runs("PAPI_EVENTS=rusage:::cpu_time,sde:::Actor::tasks,perf::TASK-CLOCK " ALL
                "add 0 stuck [ yield 0 2000 add 1 ] +a 1000 resume 0 thread [ +w 4000 add 2 -w ] "
                "-a" THEN_REPORT,
                "detail");
    assert_at("7000", PATH(0) "values/rusage:::cpu_time/inclusive");
    assert_at("3000", PATH(0) "values/rusage:::cpu_time/exclusive");
    assert_at("7000", PATH(0) "values/perf::TASK-CLOCK/inclusive");
    assert_at("3", PATH(0) "values/sde:::Actor::tasks/inclusive");
    assert_at("2", PATH(1) "values/sde:::Actor::tasks/inclusive");
}

static void regions_of_a_parallel_block_hang_under_the_open_one(void **state)
{
    EACH_MODE (mode) {
        /* The workers come while the initial thread is in a region of the block, or of none. */
        assert_runs(ALL
                    "+solve 1 parallel 1 +io 2 thread [ parallel 1 4 +work 8 +in 16 -in -work ] "
                    "-io +work 32 '?work' thread [ parallel 1 +work 64 -work ] -work "
                    "parallel 0 -solve +next thread [ parallel 1 +work 128 -work ] "
                    "-next" THEN_REPORT,
                    *mode);
        assert_rows(6);
        assert_row(0, "solve", "null", "127", "5");
        assert_row(1, "io", "0", "2", "2");
        assert_row(2, "work", "0", "120", "104");
        assert_row(3, "in", "2", "16", "16");
        assert_row(5, "work", "4", "128", "128");
    }
}

static void a_block_may_repeat_the_name_around_it(void **state)
{
    assert_runs(ALL
                "+a 1 parallel 1 +a 2 -a thread [ parallel 1 +a 4 -a 8 ] parallel 0 -a" THEN_REPORT,
                "detail");
    assert_row(0, "a", "null", "15", "9");
    assert_row(1, "a", "0", "6", "6");
    assert_runs("papillon report");
    assert_contains(last.out, "40.0 %");
    assert_runs(REPORT " --flat");
    assert_rows(1);
    assert_row(0, "a", "null", "15", "15");
    assert_runs("papillon report --sort time");
    assert_contains(last.out, "threads can exceed it");
}

static void the_initial_thread_may_work_side_by_side_with_a_pool(void **state)
{
    EACH_MODE (mode) {
        /* It is ahead of the worker by a whole region. */
        assert_runs(ALL
                    "+solve +first 1 thread [ 2 ] -first +second 4 +in thread [ +first 8 -first "
                    "+second 16 -second ] 32 -in -second -solve" THEN_REPORT,
                    *mode);
        assert_rows(4);
        assert_row(0, "solve", "null", "63", "2");
        assert_row(1, "first", "0", "9", "9");
        assert_row(2, "second", "0", "52", "20");
        assert_at("36", INSTRUCTIONS(2) "visit_max");
        assert_row(3, "in", "2", "32", "32");
    }
}

static void a_pools_name_elsewhere_still_counts_the_process(void **state)
{
    assert_runs(ALL "+main +fill thread [ 1 ] -fill +solve thread [ +fill 2 -fill ] -solve "
                    "-main thread [ +late 4 -late ]" THEN_REPORT,
                "detail");
    assert_row(1, "fill", "0", "1", "1");
    assert_row(3, "fill", "2", "2", "2");
    assert_row(4, "late", "null", "4", "4");
}

static void a_task_hangs_under_a_region_that_lasts_until_its_end(void **state)
{
    const char *script = "+main +submit stuck [ +task 1 yield 0 2 -task ] -submit resume 0 -main";
    assert_runs(ALL "%s" THEN_REPORT, "detail", script);
    assert_row(0, "main", "null", "3", "null");
    assert_row(2, "task", "0", "3", "3");
    assert_runs(ALL "%s" THEN_REPORT, "aggregate", script);
    assert_row(1, "submit", "0", "1", "null");
}

#define IN_BOTH "rows hold the same counts"

static void what_two_rows_hold_is_not_taken_off_twice(void **state)
{
    const char *lifelong = "stuck [ +worker 1 yield 0 2 -worker ] +a 4 resume 0 -a";
    EACH_MODE (mode) {
        assert_runs(ALL "+main %s -main +next 8 thread [ +w 16 -w ] -next" THEN_REPORT, *mode,
                    lifelong);
        assert_row(0, "main", "null", "7", "null");
        assert_row(1, "a", "0", "6", "6");
        assert_row(2, "worker", "0", "3", "3");
        assert_row(3, "next", "null", "24", "8");
        assert_contains(last.out, IN_BOTH);

        /* As when traced: the times tell nothing, but what is left over does. */
        assert_runs("sed 's/\"mode\":/\"clocks\":\"thread\",&/' papi_hl_output/* >own; " REPORT
                    " own");
        assert_row(0, "main", "null", "7", "null");
        assert_row(3, "next", "null", "24", "8");
        assert_lacks(last.out, IN_BOTH);

        assert_runs(ALL "+first -first %s" THEN_REPORT, *mode, lifelong);
        assert_contains(last.out, IN_BOTH);

        /* One after the other, or the initial thread's region has nothing of the worker's. */
        assert_runs(ALL "+main +a thread [ 1 ] -a thread [ +w 2 -w ] +b thread [ 4 ] -b "
                        "stuck [ +x 8 yield 0 16 -x ] +c 32 -c resume 0 -main" THEN_REPORT,
                    *mode);
        assert_row(0, "main", "null", "63", "0");
        assert_lacks(last.out, IN_BOTH);
    }
}

static void the_report_says_what_the_option_did(void **state)
{
    assert_runs(ALL "+a thread [ 1 ] -a && papillon report", "detail");
    assert_contains(last.out, "1 thread with regions (--all-threads)");
    assert_lacks(last.out, "Note");

    assert_runs(ALL "thread [ +a 1 thread [ 2 ] -a ]" THEN_REPORT, "detail");
    assert_row(0, "a", "null", "1", "1");
    assert_contains(last.out, "the initial thread opened no region");

    /* The parent's next region follows the child as well. */
    assert_runs(ALL "+a -a fork [ +c 1 -c ] && papillon report", "detail");
    assert_contains(last.out, "forked child");
}

static void mistakes_and_stops_cost_no_other_region(void **state)
{
    assert_runs(ALL
                "+a parallel 1 +b 1 +c -c thread [ 2 ] parallel 0 +d -a =-1 stop "
                "stuck [ yield 0 4 ] +e resume 0 -e papi shutdown +f thread [ 8 ] +g" THEN_REPORT,
                "detail");
    assert_row(0, "a", "null", "3", "2");
    assert_row(1, "b", "0", "1", "1");
    assert_row(4, "e", "null", "4", "4");
    assert_row(5, "f", "null", "8", "8");
}

static void what_cannot_be_counted_is_absent_and_explained(void **state)
{
    assert_runs(
        "PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_LD_INS,PAPI_SR_INS " ALL
        "+a 1 thread [ 2 ] -a +b parallel 1 +w -w thread [ +w 4 -w ] parallel 0 -b" THEN_REPORT,
        "detail");
    assert_contains(last.err, "add --multiplex");
    assert_row(0, "a", "null", "3", "3");
    assert_row(1, "b", "null", "4", "null");
    assert_row(2, "w", "1", "null", "null");

    assert_runs(ALL "+a -a stop stuck [ ] fail-open 2 +b 1 -b" THEN_REPORT, "detail");
    assert_contains(last.err, "the regions of the whole process record time alone");
    assert_row(1, "b", "null", "null", "null");

    assert_runs("PAPILLON_SIM=bgq " ALL "+a 2 thread [ 4 ] -a" THEN_REPORT, "detail");
    assert_contains(last.err, "PAPILLON_ALL_THREADS is ignored");
    assert_at("(none)", "runs/0/threads_counted");

    assert_runs(ALL "+a fork [ +c 1 -c ] -a && papillon report", "detail");
    assert_contains(last.out, "forked child");
}

static void a_failed_allocation_gives_no_wrong_value(void **state)
{
    int nth = 0;
    do {
        assert_runs(ALL "fail-allocation %d +a thread [ 300 ] -a repeat 300 [ +b -b ] print faults "
                        ">&2; " REPORT,
                    "detail", ++nth);
        json_t *count = at(INSTRUCTIONS(0) "inclusive");
        bool is_a = strcmp(spelling(at(PATH(0) "name")), "a") == 0;
        assert_true(!is_a || json_is_null(count) || json_number_value(count) == 300);
    } while (strstr(last.err, "faults 1"));
    assert_true(nth > 5);
}

static void work_that_no_region_saw_is_pointed_out(void **state)
{
    static const struct {
        const char *script;
        int is_noted;
    } cases[] = {
        {"+a 1000000 thread [ 3000000 ] -a", 1},
        {"+a thread [ +w 1000000 -w 1000000 ] -a", 1},
        {"+a 1000000 thread [ +w 90000000 -w 500000 ] -a", 1},
        {"+a 1000000 thread [ +w 3000000 -w ] -a", 0},
        {"+a 9000000 thread [ 500000 ] -a", 0},
        {"thread [ 3000000 ] +a thread [ 1000 ] -a", 0},
        {"thread [ +w -w 3000000 ]", 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_runs("papillon --sim linux run actor %s", cases[i].script);
        assert_int_equal(occurrences(last.out, "--all-threads"), cases[i].is_noted);
    }
    assert_runs("papillon --sim linux run --all-threads actor %s", cases[0].script);
    assert_lacks(last.out, "Note");
    assert_contains(last.out, "4,000,000");
}

static void diff_refuses_runs_with_and_without_the_option(void **state)
{
    assert_runs("for all in 0 1; do PAPI_OUTPUT_DIRECTORY=$all PAPILLON_ALL_THREADS=$all actor "
                "+a 1 -a; " REPORT " $all >$all.json; done; papillon diff --fail-above 5 1 1.json");
    assert_status(1, "papillon diff --fail-above 5 0 1");
    assert_contains(last.err, "its own, then all (--all-threads)");
    assert_status(1, "papillon diff --fail-above 5 1.json 0.json");
}

static void a_wrong_anchor_is_refused(void **state)
{
    static const char *const anchors[] = {"1", "0.5", "-2"};
    assert_runs(ALL "+a thread [ +w -w ] -a", "detail");
    for (size_t i = 0; i < LENGTH(anchors); i++)
        assert_status(
            1, "sed 's/\"anchors\":.\"0/\"anchors\":[\"%s/' papi_hl_output/* >bad; " REPORT " bad",
            anchors[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(old_and_new_threads_count_once),
        region_test(every_kind_of_event_counts_once),
        region_test(regions_of_a_parallel_block_hang_under_the_open_one),
        region_test(a_block_may_repeat_the_name_around_it),
        region_test(the_initial_thread_may_work_side_by_side_with_a_pool),
        region_test(a_pools_name_elsewhere_still_counts_the_process),
        region_test(a_task_hangs_under_a_region_that_lasts_until_its_end),
        region_test(what_two_rows_hold_is_not_taken_off_twice),
        region_test(the_report_says_what_the_option_did),
        region_test(mistakes_and_stops_cost_no_other_region),
        region_test(what_cannot_be_counted_is_absent_and_explained),
        region_test(a_failed_allocation_gives_no_wrong_value),
        region_test(work_that_no_region_saw_is_pointed_out),
        region_test(diff_refuses_runs_with_and_without_the_option),
        region_test(a_wrong_anchor_is_refused),
    };
    return run_region_tests(tests);
}
