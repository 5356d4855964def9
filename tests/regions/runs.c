/* Where files go, which ones make a run, and papillon run. */
#include "reports.h"

#include <time.h>

#define RUN "papillon --sim linux run "
#define COUNT_FILES "for d in papi_hl_output*; do ls $d | wc -l; done | sort | xargs"

static void serial_runs_get_a_folder_each(void **state)
{
    assert_runs("actor +a 1 -a; actor +a 2 -a; actor +a 4 -a; ls -A | wc -l; " COUNT_FILES);
    assert_string_equal(last.out, "3\n1 1 1\n");
    assert_runs(REPORT);
    assert_at("4", INSTRUCTIONS(0) "inclusive");
    assert_runs("mkdir all; cp papi_hl_output*/* all; " REPORT " all");
    assert_int_equal(json_array_size(at("runs")), 3);
    assert_at("1", INSTRUCTIONS(0) "inclusive");
}

static void run_id_starts_with_the_time(void **state)
{
    char stamps[2][32];
    strftime(stamps[0], sizeof stamps[0], "%Y%m%d-%H%M%S", gmtime(&(time_t){time(NULL)}));
    assert_runs("actor +a -a; " REPORT);
    strftime(stamps[1], sizeof stamps[1], "%Y%m%d-%H%M%S~", gmtime(&(time_t){time(NULL) + 1}));
    assert_true(strcmp(stamps[0], spelling(at("runs/0/run"))) < 0);
    assert_true(strcmp(stamps[1], spelling(at("runs/0/run"))) > 0);
}

static void ranks_share_a_folder_and_the_next_job_gets_another(void **state)
{
    static const char *const launchers[] = {
        "OMPI_COMM_WORLD_RANK=$r PMIX_NAMESPACE=$job", "ALPS_APP_PE=$r ALPS_APP_ID=$job",
        "SLURM_PROCID=$r SLURM_JOB_ID=7 SLURM_STEP_ID=$job", "PMI_RANK=$r PMI_SIZE=3",
        "PMI_RANK=$r PAPILLON_RUN_ID=same"};
    for (size_t i = 0; i < LENGTH(launchers); i++) {
        assert_runs("rm -rf *; for job in 1 2; do for r in 2 0 1; do %s actor +a -a; done; done; "
                    "ls papi_hl_output | xargs; " COUNT_FILES,
                    launchers[i]);
        assert_string_equal(last.out, "rank_000000.json rank_000001.json rank_000002.json\n3 3\n");
    }
}

static void a_rank_that_is_no_number_or_alone_is_a_serial_run(void **state)
{
    assert_runs("for r in x 1x -1 9999999999; do PMI_RANK=$r actor +a -a; done; "
                "PMI_SIZE=1 PMI_RANK=0 actor +a -a; ls papi_hl_output; " COUNT_FILES);
    assert_string_equal(last.out, "rank_000000.json\n1 1 1 1 1\n");
}

static void a_gap_in_the_last_job_is_not_filled_by_the_next(void **state)
{
    assert_runs("ALPS_APP_ID=1 ALPS_APP_PE=0 actor +a -a; ALPS_APP_ID=2 ALPS_APP_PE=1 actor +a -a; "
                "PMI_RANK=0 actor +a -a; touch -d '1 minute ago' papi_hl_output; "
                "PMI_RANK=1 actor +a -a; " COUNT_FILES);
    assert_string_equal(last.out, "1 1 1 1\n");
}

static void mpich_jobs_are_told_apart_by_their_proxy(void **state)
{
    assert_runs(
        "rank() { sh -c \"PMI_RANK=$2 sh -c 'actor +a -a; :'; :\" proxy --control-port n:$1; }; "
        "rank 1 0; rank 1 1; rank 2 2; " COUNT_FILES);
    assert_string_equal(last.out, "1 2\n");
}

static void runs_that_end_at_once_neither_mix_nor_lose_files(void **state)
{
    assert_runs(
        "for i in 1 2 3 4 5 6 7 8; do actor +a -a & done; wait; ls -A | wc -l; " COUNT_FILES);
    assert_string_equal(last.out, "8\n1 1 1 1 1 1 1 1\n");
    assert_runs(
        "for r in 1 2 3 4 5 6 7 8; do ALPS_APP_ID=1 ALPS_APP_PE=$r actor +a -a & done; wait; "
        "ls -A | wc -l; ls papi_hl_output | wc -l");
    assert_string_equal(last.out, "9\n8\n");
}

static void a_process_follows_its_folder_when_another_run_moves_it(void **state)
{
    assert_runs("actor +p -p fork [ +c -c ] sh 'actor +other -other'; " COUNT_FILES);
    assert_string_equal(last.out, "1 2\n");
}

static void children_of_a_rank_leave_the_ranks_their_names(void **state)
{
    assert_runs("export ALPS_APP_ID=1 ALPS_APP_PE=0; actor +p -p fork [ +c -c ] sh 'actor +h -h'; "
                "ALPS_APP_PE=1 actor +p -p; ls papi_hl_output | cut -c1-9 | xargs");
    assert_string_equal(last.out, "rank_0000 rank_0000 rank_1000 rank_1000\n");
}

static void whatever_is_in_the_way_is_moved_aside(void **state)
{
    assert_runs("mkdir papi_hl_output; actor +a -a; ls | wc -l; mv papi_hl_output kept; "
                "mkdir papi_hl_output; echo {} >papi_hl_output/rank_000000.json; actor +a -a; "
                "cat papi_hl_output-*/*; rm -r papi*; echo text >papi_hl_output; actor +a -a; "
                "cat papi_hl_output-*; rm -r papi*");
    assert_string_equal(last.out, "1\n{}\ntext\n");
    assert_runs("for i in 1 2; do rm -rf papi_hl_output; cp -r kept papi_hl_output; actor +a -a; "
                "done; " COUNT_FILES);
    assert_string_equal(last.out, "1 1 1\n");
}

static void output_directory_is_made_and_fixed_at_the_first_region(void **state)
{
    assert_runs("umask 22; PAPI_OUTPUT_DIRECTORY=x/y actor +a cd / -a; cd x/y; "
                "stat -c %%a . papi_hl_output papi_hl_output/* | xargs");
    assert_string_equal(last.out, "755 755 644\n");
    assert_runs("umask 7; actor +a -a; stat -c %%a papi_hl_output papi_hl_output/* | xargs");
    assert_string_equal(last.out, "770 660\n");
    assert_runs("PAPI_OUTPUT_DIRECTORY=gone actor +a sh 'rmdir gone' -a; " REPORT " gone");
}

static void unwritable_folder_is_reported(void **state)
{
    assert_runs("touch file; PAPI_OUTPUT_DIRECTORY=file/x actor +a -a");
    assert_contains(last.err, "will not be written to");
    assert_contains(last.err, "was not written to");
    assert_contains(last.err, "file/x': it is not a folder");
    assert_runs("PAPI_OUTPUT_DIRECTORY=/$(printf %%04000d 0) actor +a -a");
    assert_contains(last.err, "the path is too long");
    /* The limit would also cut short the files of a coverage build. */
    assert_runs("GCOV_PREFIX=../discarded GCOV_ERROR_FILE=/dev/null "
                "actor limit 1000 repeat 1000 [ +a -a ]; ls -A");
    assert_contains(last.err, "over the size limit");
    assert_string_equal(last.out, "file\n");
}

static void run_prints_the_report_and_passes_the_rest_through(void **state)
{
    assert_status(3, RUN "-e PAPI_FP_OPS -e PAPI_TOT_CYC -d out --aggregate -- actor print faults "
                         "repeat 2 [ +solve 1000 -solve ] exit 3");
    assert_string_equal(last.err, "");
    assert_memory_equal(last.out, "faults 0\n", 9);
    assert_contains(last.out,
                    "region  visits      time    share  PAPI_FP_OPS  PAPI_TOT_CYC    flop rate\n"
                    "solve        2  2.000 us  100.0 %        1,000         4,000  500 Mflop/s\n");
    assert_contains(last.out, "Quality: simulated\n");
    assert_runs("grep -c '\"mode\":\"aggregate\"' out/papi_hl_output/*");

    assert_runs(RUN "-d out actor 1");
    assert_string_equal(last.out, "");
    assert_runs(RUN "-q --multiplex actor +a -a");
    assert_string_equal(last.out, "");
    assert_status(127, RUN "./no-such-program");
    assert_status(2, RUN);
    assert_status(2, RUN "--bogus actor");
}

static void run_in_a_rank_prints_no_table(void **state)
{
    assert_runs("for r in 0 1; do PMI_SIZE=2 PMI_RANK=$r " RUN "actor +a -a; done; " COUNT_FILES);
    assert_string_equal(last.out, "2\n");
    assert_runs("SLURM_PROCID=0 " RUN "actor +in-a-batch-script -in-a-batch-script");
    assert_contains(last.out, "\nin-a-batch-script ");
}

static void termination_under_run_leaves_a_report(void **state)
{
    assert_status(128 + 15, RUN "actor +main +step 10 -step 5 kill-parent 15");
    assert_contains(last.out, "interrupted by SIGTERM");
    assert_contains(last.out, "main (unfinished)       1  15 ns  100.0 %  33.3 %            15\n");
    assert_status(128 + 2, RUN "actor busy [ +a -a ] raise 2");
    assert_contains(last.out, "interrupted by SIGINT");
    assert_runs("rm -r papi*; actor +a -a raise 15; ls -A");
    assert_string_equal(last.out, "");
}

static void termination_waits_for_the_region_call(void **state)
{
    assert_status(128 + 15, RUN "actor +a 10 during-read term -a");
    assert_lacks(last.out, "unfinished");
    assert_contains(last.out, "10 ns");
    assert_runs(
        RUN
        "actor on-term handle +a during-read term -a sh 'grep -c [:].SIGTERM papi_hl_output/*'");
    assert_memory_equal(last.out, "handled\n1\n", 10);
}

static void programs_own_dispositions_hold(void **state)
{
    assert_runs(RUN "actor on-term handle +a 1 raise 15 sh 'ls papi_hl_output | wc -l; env -u "
                    "PAPILLON_RUN_ID actor +o -o' 2 -a");
    assert_memory_equal(last.out, "handled\n1\n", 10);
    assert_contains(last.out, "1  3 ns");
    assert_lacks(last.out, "SIGTERM");
    assert_runs(COUNT_FILES);
    assert_string_equal(last.out, "1 1\n");
    assert_status(128 + 15, RUN "actor on-term once +a 1 raise 15 raise 15");
    assert_int_equal(occurrences(last.out, "handled\n"), 1);
    assert_contains(last.out, "a (unfinished)");
    assert_runs(RUN "actor on-term ignore +a raise 15 -a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(serial_runs_get_a_folder_each),
        region_test(run_id_starts_with_the_time),
        region_test(ranks_share_a_folder_and_the_next_job_gets_another),
        region_test(a_rank_that_is_no_number_or_alone_is_a_serial_run),
        region_test(a_gap_in_the_last_job_is_not_filled_by_the_next),
        region_test(mpich_jobs_are_told_apart_by_their_proxy),
        region_test(runs_that_end_at_once_neither_mix_nor_lose_files),
        region_test(a_process_follows_its_folder_when_another_run_moves_it),
        region_test(children_of_a_rank_leave_the_ranks_their_names),
        region_test(whatever_is_in_the_way_is_moved_aside),
        region_test(output_directory_is_made_and_fixed_at_the_first_region),
        region_test(unwritable_folder_is_reported),
        region_test(run_prints_the_report_and_passes_the_rest_through),
        region_test(run_in_a_rank_prints_no_table),
        region_test(termination_under_run_leaves_a_report),
        region_test(termination_waits_for_the_region_call),
        region_test(programs_own_dispositions_hold),
    };
    return run_region_tests(tests);
}
