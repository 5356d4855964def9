/* stat in each rank of a job, and report's merge of the results. */
#include "reports.h"

#define EACH_RANK(count) \
    "for r in $(seq 0 $((" #count " - 1))); do PMI_SIZE=" #count " PMI_RANK=$r "
#define STAT "papillon --sim linux stat -e rusage:::page_faults "
#define VALUE(event) PATH(0) "values/" event "/"

/* Rank r of 3 ran from @p start to @p end ms. E is its own, and N its node's. */
static void write_rank(int rank, const char *host, int start, int end, int own, int node)
{
    assert_runs(
        "echo '{\"format\":1,\"command\":[\"a\",\"b c\"],\"runs\":1,\"elapsed_ns\":%d000000,"
        "\"events\":[{\"name\":\"E\",\"value\":%d,\"quality\":\"exact\",\"covers\":\"thread\"},"
        "{\"name\":\"N\",\"value\":%d,\"quality\":\"exact\",\"covers\":\"node\"},"
        "{\"name\":\"L\",\"value\":%d,\"quality\":\"exact\",\"covers\":\"node\",\"type\":"
        "\"instant\"}],"
        "\"job\":{\"run\":\"j\",\"rank\":%d,\"ranks\":3,\"host\":\"%s\",\"start_ns\":\"%d000000\"}}"
        "' >%d.json",
        end - start, own, node, 50 + 10 * rank, rank, host, 1000 + start, rank);
}

static void write_job(void)
{
    write_rank(0, "a", 0, 100, 1000000, 700);
    write_rank(1, "a", 10, 90, 2000000, 560);
    write_rank(2, "b", 0, 100, 6000000, 300);
}

static void each_rank_keeps_a_result_that_report_merges(void **state)
{
    assert_runs(EACH_RANK(3) STAT
                "-o s.%%r.json workload faults $((4000 * (r + 1))); done; ls | xargs");
    assert_string_equal(last.out, "s.0.json s.1.json s.2.json\n");
    assert_string_equal(last.err, "");
    assert_runs(REPORT " .");
    assert_at("3", "runs/0/ranks");
    assert_at("0", "runs/0/threads");
    assert_at("the ranks ran different commands", "runs/0/notes/0");
    assert_in_range(json_number_value(at(VALUE("rusage:::page_faults") "inclusive")), 24000, 25500);
    assert_in_range(json_number_value(at(VALUE("rusage:::page_faults") "ranks/max")), 12000, 12500);
    assert_runs(
        "for f in csv html trace; do papillon report --format $f . | grep -q 'whole command' "
        "|| exit; done; papillon diff --fail-above 0 . . && papillon diff s.0.json s.1.json");
}

static void without_the_rank_in_the_name_rank_0_warns(void **state)
{
    assert_runs(EACH_RANK(3) STAT "-o all true; done; cat all");
    assert_int_equal(occurrences(last.err, "%r"), 1);
    assert_contains(last.out, "Counts for: true");
    assert_status(1, "papillon report all");
    assert_contains(last.err, "--format json");
    assert_runs(EACH_RANK(2) STAT "-o /dev/null true; done; SLURM_PROCID=0 " STAT
                                  "-o all true;" STAT "--format csv -o %%r-%%r true; head -1 0-0");
    assert_string_equal(last.err, "");
    assert_contains(last.out, "name,value");
}

static void a_nodes_values_count_once_and_levels_are_not_summed(void **state)
{
    write_job();
    assert_runs("papillon report .");
    assert_string_equal(last.out,
                        "Counts for: a 'b c'\n3 ranks on 2 hosts\nQuality: exact\n\n"
                        "event             total    minimum       mean    maximum  highest\n"
                        "E             9,000,000  1,000,000  3,000,000  6,000,000  rank 2\n"
                        "N                 1,000        300        520        700  rank 0\n"
                        "L (mean)             60         50         60         70  rank 2\n"
                        "elapsed time   100.0 ms   80.00 ms   93.33 ms   100.0 ms  rank 0\n");
    assert_runs(REPORT " --flat .");
    assert_at("9000000", VALUE("E") "inclusive");
    assert_runs("for c in 63 55 40; do COLUMNS=$c papillon report . >$c; [ $(wc -L <$c) -le $c ] "
                "|| exit; done; cat 55");
    assert_contains(last.out, "9,000,000    1.000M    6.000M  rank 2\n");
    assert_contains(last.out, "--full has all");

    /* Half of rank 1's time is new. */
    write_rank(1, "a", 50, 150, 2000000, 600);
    assert_runs("papillon report .");
    assert_contains(last.out, " ~1,300 ");
    assert_contains(last.out, "~ is an estimate");
    assert_runs("sed -i 's/runs\":1/runs\":5/' *.json; papillon report .");
    assert_contains(last.out, "means of 5 runs");
    assert_contains(last.out, " ~1,000 ");
}

static void a_simulated_nodes_energy_is_not_multiplied(void **state)
{
    assert_runs(
        EACH_RANK(3) "papillon --sim power9 stat -o %%r.json -e sensors_ppc:::PWRSYS:occ=0:energy,"
                     "rusage:::peak_memory sleep 0.1; done; " REPORT " .");
    assert_at("instant", "runs/0/metrics/2/type");
    assert_true(json_number_value(at(VALUE("sensors_ppc:::PWRSYS:occ=0:energy") "inclusive")) <
                2 * json_number_value(at(VALUE("sensors_ppc:::PWRSYS:occ=0:energy") "ranks/max")));
}

static void a_ratio_is_of_the_merged_operands(void **state)
{
    assert_runs("printf '%%s\\n' CPU,sim EVENT,R,DERIVED_INFIX,N0/N1,PAPI_TOT_INS,PAPI_TOT_CYC "
                ">e; " EACH_RANK(
                    2) "PAPI_USER_EVENTS_FILE=e papillon --sim linux stat -e R -o %%r.json true; "
                       "sed -i \"/R N0/{n;s/: .*,/: 100,/}; /R N1/{n;s/: .*,/: $((200 + 600 * "
                       "r)),/}\" $r.json; done; " REPORT " .");
    assert_at("0.2", VALUE("R") "inclusive");
    assert_at("0.5", VALUE("R") "ranks/max");
}

static void ranks_that_differ_or_are_missing_are_said(void **state)
{
    write_job();
    assert_runs("sed -i 's/\"value\":6000000/\"value\":null,\"error\":\"no counter\"/' 2.json; "
                "papillon report 0.json 2.json");
    assert_contains(last.out, "only 2 of the job's 3 ranks are here; there is no file of rank 1\n");
    assert_contains(last.out, "only 1 of 2 ranks counted E, so its total is absent\n");
    assert_contains(last.out, "Note: no counter\n");
    assert_runs("sed 's/\"1000000000/&1/' 0.json >again.json; papillon report .");
    assert_contains(last.out, "a rank is here twice");
}

static void jobs_and_commands_stay_apart(void **state)
{
    assert_runs(EACH_RANK(3) "PMI_JOBID=1 " STAT "-o a%%r.json true; done; " EACH_RANK(
        2) "PMI_JOBID=2 sh -c '" STAT "-o a%%r.json true; " STAT "-o b%%r.json false'; done; " STAT
           "--format json -o c.json true; "
           "papillon report . | grep -E '^[0-9] |status' | cut -d' ' -f1,2 | sort | xargs");
    assert_string_equal(last.out, "1 command, 1 rank 2 ranks 2 ranks Note: the\n");
}

static void a_bad_result_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"sed 's/format\":1/format\":2/' 0.json", "this version's stat"},
        {REPORT " 0.json", "not a region report"},
        {"sed 's/\"name\":\"E\",//' 0.json", "lacks its name"},
        {"head -c 100 0.json", "truncated"},
        {"sed \"s/events.:./&$(seq -f '{\"name\":\"e%g\"},' -s '' 384)/\" 0.json",
         "more than 384 events"},
    };
    write_job();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(1, "%s >bad; papillon report bad 1.json", cases[i][0]);
        assert_contains(last.err, cases[i][1]);
        assert_contains(last.out, "1 rank on a");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(each_rank_keeps_a_result_that_report_merges),
        region_test(without_the_rank_in_the_name_rank_0_warns),
        region_test(a_nodes_values_count_once_and_levels_are_not_summed),
        region_test(a_simulated_nodes_energy_is_not_multiplied),
        region_test(a_ratio_is_of_the_merged_operands),
        region_test(ranks_that_differ_or_are_missing_are_said),
        region_test(jobs_and_commands_stay_apart),
        region_test(a_bad_result_is_named),
    };
    return run_region_tests(tests);
}
