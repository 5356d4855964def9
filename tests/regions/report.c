/* papillon report and diff. */
#include "reports.h"

#define JOB "for r in 0 1 2 3; do PMI_SIZE=4 PMI_RANK=$r "
#define GOOD "actor +a 10 +b 4 -b -a; mv papi_hl_output/* good.json; "

/* A file as PAPI writes it, with its trailing comma. */
static void write_papi_file(const char *path, const char *name, const char *value)
{
    assert_runs("cat >%s <<'END'\n{\n  \"papi_version\":\"7.0.0.0\",\n  \"event_definitions\":{\n"
                "    \"E\":{\"component\":\"perf_event\",\"type\":\"delta\"}},\n"
                "  \"threads\":{\"0\":{\"regions\":{\"0\":{\n    \"name\":\"%s\",\n"
                "    \"parent_region_id\":\"-1\",\"cycles\":\"2\",\"real_time_nsec\":\"1000\",\n"
                "    \"E\":%s}}},\n  }\n}\nEND\n",
                path, name, value);
}

static void ranks_and_threads_are_merged(void **state)
{
    /* Rank r does 100 (r + 1) on one thread and 60 on another. */
    assert_runs("export PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_FP_OPS; " JOB
                "actor +a 20 +b $((100 * (r + 1))) -b -a thread [ +a +b 60 -b -a ]; done; " REPORT);
    assert_at("4", "runs/0/ranks");
    assert_at("8", "runs/0/threads");
    assert_at("8", PATH(1) "visits");
    assert_at("0", PATH(1) "parent");
    assert_at("1320", INSTRUCTIONS(0) "inclusive");
    assert_at("80", INSTRUCTIONS(0) "exclusive");
    assert_at("160", INSTRUCTIONS(1) "ranks/min");
    assert_at("310", INSTRUCTIONS(1) "ranks/mean");
    assert_at("460", INSTRUCTIONS(1) "ranks/max");
    assert_at("60", INSTRUCTIONS(1) "threads/min");
    assert_at("155", INSTRUCTIONS(1) "threads/mean");
    assert_at("250", PATH(1) "values/real_time_nsec/ranks/mean");
    assert_at("60", PATH(1) "values/real_time_nsec/ranks/imbalance");
    assert_at("0.5", PATH(1) "derived/ipc");
    /* Some thread is in b from 20 ns until the last rank's second thread ends, at 480 ns. */
    assert_near(json_number_value(at(PATH(1) "derived/flop_rate")), 1000 * 620.0 / 460, 1e-12);

    assert_runs("papillon report");
    assert_contains(last.out, "  b          8  1.240 us   93.9 %  93.9 %     60.0 %  ");
    assert_runs("papillon report --full");
    assert_contains(last.out, "4 ranks, 8 threads");
    assert_contains(last.out, "  b       4   100 ns  250 ns   400 ns     60.0 %  rank 3\n");
    assert_contains(last.out, "rank 3, thread 0\n");
    assert_runs("papillon report --format csv | cut -d, -f2-");
    assert_contains(last.out,
                    "\na/b,b,real_time_nsec,ns,simulated,1,0,8,0,1240,1240,60,400,"
                    "8,60,155,400,158.064516129032,4,100,250,400,60,exact,simulated,thread\n");
    assert_contains(last.out, "\na/b,b,ipc,,simulated,1,0,8,0,0.5,,");
    assert_runs("rm papi_hl_output/rank_000002.json; papillon report . papi_hl_output/*0.json");
    assert_contains(last.out, "only 3 of the job's 4 ranks");
    assert_contains(last.err, "counted once");
}

static void a_nodes_energy_is_not_multiplied_by_its_ranks(void **state)
{
    assert_runs("export PAPILLON_SIM=power9 PAPI_EVENTS=sensors_ppc:::PWRSYS:occ=0:energy; " JOB
                "actor +a 4000000000 -a; done; " REPORT " papi_hl_output/*0.json");
    double energy = json_number_value(at(PATH(0) "derived/energy"));
    assert_at("simulated", "runs/0/metrics/2/quality");
    assert_in_range(energy / 4, 100, 3000);
    assert_runs(REPORT);
    assert_float_equal(json_number_value(at(PATH(0) "derived/energy")), energy, energy / 50);
    assert_runs("sed -i 's/\"host\":\"/&other/' papi_hl_output/*[13].json; " REPORT);
    assert_at("2", "runs/0/hosts");
    assert_float_equal(json_number_value(at(PATH(0) "derived/energy")), 2 * energy, energy / 25);
    assert_float_equal(json_number_value(at(PATH(0) "derived/node_power")), energy / 4,
                       energy / 200);
}

/* By docs/nodes.md, 4 s of work on the first of two packages take 170 J and 160 J. */
static void rapls_energy_is_multiplied_by_neither_ranks_nor_threads(void **state)
{
    static const char *const jobs[] = {
        JOB "actor +a 4000000000 -a; done",
        "actor +a repeat 4 [ thread [ +a 1000000000 -a ] ] -a",
        "actor stuck [ bind 40 +a yield 0 -a ] +a 4000000000 resume 0 -a",
    };
    for (size_t i = 0; i < 2 * LENGTH(jobs); i++) {
        assert_runs(
            "rm -rf papi_hl_output*; export PAPILLON_SIM=skylake-sp PAPILLON_SIM_PARANOID=%zu "
            "PAPI_EVENTS=rapl:::PACKAGE_ENERGY:PACKAGE0,powercap:::ENERGY_UJ:ZONE1; %s; " REPORT,
            i % 2 * 2, jobs[i / 2]);
        assert_near(
            json_number_value(at(PATH(0) "values/rapl:::PACKAGE_ENERGY:PACKAGE0/inclusive")), 170e9,
            1e-5);
        assert_near(json_number_value(at(PATH(0) "values/powercap:::ENERGY_UJ:ZONE1/inclusive")),
                    160e6, 1e-5);
    }
}

static void a_total_that_lacks_a_rank_is_absent(void **state)
{
    assert_runs(
        "PMI_RANK=0 actor +a 6 -a; PMI_RANK=1 PAPI_EVENTS=PAPI_TOT_CYC actor +a 6 -a; " REPORT);
    assert_at("null", INSTRUCTIONS(0) "inclusive");
    assert_at("1", INSTRUCTIONS(0) "ranks/count");
    assert_at("null", PATH(0) "values/PAPI_TOT_CYC/inclusive");
    assert_at("12", PATH(0) "values/real_time_nsec/inclusive");
}

static void papis_files_are_read_with_their_defects(void **state)
{
    write_papi_file("rank_000000.json", "solve \"A\" c:\\x\xff", "\"5\"");
    write_papi_file("rank_000001.json", "solve \"A\" c:\\x\xff",
                    "{\"region_value\":\"7\",\"read_1\":\"1\"}");
    write_papi_file("rank_734512.json", "serial", "\"1\"");
    write_papi_file("rank_210987.json", "serial", "\"1\"");
    assert_runs(REPORT " .");
    assert_int_equal(json_array_size(at("runs")), 3);
    assert_at("solve \"A\" c:\\x\xEF\xBF\xBD", PATH(0) "name");
    assert_at("12", PATH(0) "values/E/inclusive");
    assert_at("unstated", "runs/0/metrics/2/quality");
    write_papi_file("resaved.json", "\\u00e9 \\\"A\\\"", "5");
    assert_runs(REPORT " resaved.json");
    assert_at("é \"A\"", PATH(0) "name");
    assert_runs("papillon report --format trace rank_000000.json");
    assert_contains(spelling(at("traceEvents/1/args/name")), "end to end");
    assert_at("1", "traceEvents/2/dur");
}

#define PAPI_6 "$SOURCE/tests/regions/papi6"

static void the_files_of_papi_6_are_merged(void **state)
{
    assert_runs(REPORT " " PAPI_6);
    assert_at("2", "runs/0/ranks");
    assert_at("4", "runs/0/threads");
    assert_at("12", PATH(0) "visits");
    assert_at("1320", PATH(0) "values/perf::PAGE-FAULTS/inclusive");
    assert_at("162", PATH(2) "values/perf::PAGE-FAULTS/inclusive");
    assert_at("null", PATH(0) "values/perf::PAGE-FAULTS/exclusive");
    assert_contains(last.out, "neither times nor nesting");
    assert_runs("papillon diff " PAPI_6 " " PAPI_6 " && papillon report --format html " PAPI_6);

    /* It escapes nothing. */
    assert_runs("sed 's/halo/\"a\" C:\\\\tmp/' " PAPI_6 "/rank_0000 >raw; papillon report raw");
    assert_contains(last.out, "\n\"a\" C:\\tmp ");

    /* The first event stands in for the time, and no column is all absent. */
    assert_runs("papillon report " PAPI_6 " | tr -s ' '");
    assert_contains(last.out, "\nsolve 12 1,320 82.4 % 0.0 % 6,741,384\nsave ");
    assert_contains(last.out, "Shares are of the total perf::PAGE-FAULTS, 1,602.\n");
    assert_runs("papillon report --full " PAPI_6);
    assert_lacks(last.out, " -");
    assert_runs("papillon report --flat " PAPI_6);
    assert_lacks(last.out, " -");
    assert_contains(last.out, "no shares: the total perf::PAGE-FAULTS is unknown.\n");

    /* A serial run has a random number. */
    assert_runs("cp " PAPI_6 "/rank_0000 rank_7133; cp " PAPI_6 "/rank_0001 rank_912;" REPORT " .");
    assert_contains(spelling(at("runs/1/run")), "/rank_912");
    assert_status(1, "head -c 700 rank_912 >cut; papillon report cut");
    assert_contains(last.err, "cut: line ");
    assert_status(1, "sed 's/count\":\"3/count\":\"0/' rank_912 >none; papillon report none");
    assert_contains(last.err, "region_count is below 1");
}

static void a_file_that_a_tool_has_rewritten_reads_the_same(void **state)
{
    assert_runs("actor +a repeat 12 [ +@i 2 -@i ] -a; mv papi_hl_output/* a.json; cat a.json");
    assert_int_equal(json_dump_file(out_json(), "work/b.json", JSON_SORT_KEYS | JSON_COMPACT), 0);
    assert_runs("(printf '\\357\\273\\277'; sed 's/$/\\r/' a.json) >c.json; "
                "for f in a b c; do papillon report $f.json >$f.txt || exit; done; cmp a.txt b.txt "
                "&& cmp a.txt c.txt");
}

static void names_stay_text(void **state)
{
    assert_runs(
        "for n in '=1+1' '</script><script>' 'solve \"A\" c:\\x' \"$(printf '\\033[2J\\377')\"; "
        "do set -- \"$@\" \"+$n\" 1 \"-$n\"; done; actor \"$@\"; papillon report");
    assert_contains(last.out, "\n\\x1b[2J\\xff ");
    assert_lacks(last.out, "\033");
    assert_runs("papillon report --format csv");
    assert_contains(last.out, ",'=1+1,'=1+1,");
    assert_contains(last.out, ",\"solve \"\"A\"\" c:\\x\",");
    assert_runs("papillon report --format html -o page.html; cat page.html");
    assert_int_equal(occurrences(last.out, "</script>"), 3);
    assert_contains(last.out, "\"\\u003c/script>\\u003cscript>\"");
}

static void trace_has_each_visit_at_its_time(void **state)
{
    assert_runs("actor +a 1000 +b 2000 -b 500 +b 250 -b; papillon report --format trace");
    assert_int_equal(json_array_size(at("traceEvents")), 5);
    assert_at("1", "traceEvents/2/args/unfinished");
    assert_at("X", "traceEvents/4/ph");
    assert_at("b", "traceEvents/4/name");
    assert_at("3.5", "traceEvents/4/ts");
    assert_at("0.25", "traceEvents/4/dur");
    assert_at("250", "traceEvents/4/args/PAPI_TOT_INS (simulated)");
}

static void bad_files_are_named_and_the_rest_reported(void **state)
{
    static const char *const cases[][2] = {
        {"head -c 1100 good.json", "the file is truncated"},
        {"true", "the file is empty"},
        {"echo a,b", "not a JSON object"},
        {"printf '\\377\\376{\\0}\\0'", "UTF-16"},
        {"echo '{\"a\":[1,true]}'", "not a region report"},
        {"cat good.json good.json", "more text follows"},
        {"printf '{\"a\":'; yes [ | head -100000", "nested more than 32 deep"},
        {"sed 's/\"format\":\"1/&0/' good.json", "format 10"},
        {"sed 's/INS\":\"14/&x/' good.json", "'14x' is not a number"},
        {"sed 's/INS\":\"14/X&/' good.json", "not among the event_definitions"},
        {"sed 's/id\":\"0/id\":\"1/' good.json", "not an earlier region"},
        {"sed 's/\"1\":{/\"7\":{/' good.json", "lacks region 1"},
        {"sed '/\"name\"/d' good.json", "lacks its name"},
        {"sed 's/\"starts\":./&\"1\",/' good.json", "one item for each"},
        {"sed 's/\"name\":\"a/&\\\\q/' good.json", "invalid escape"},
        {"truncate -s 3G bad.json", "limit of 2 GiB"},
        {"rm bad.json", "No such file"},
        {"actor repeat 4097 [ +a ]; cat papi_hl_output/*", "more than 4096 deep"},
    };
    assert_runs(GOOD "actor +other -other; mv papi_hl_output/* other.json");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(1, "(%s) >bad.json; " REPORT " bad.json other.json", cases[i][0]);
        assert_contains(last.err, "bad.json: ");
        assert_contains(last.err, cases[i][1]);
        assert_int_equal(json_array_size(at("runs")), 1);
        assert_at("other", PATH(0) "name");
    }
}

static void a_file_past_the_limit_is_left_out_of_its_run(void **state)
{
    /* 2,700 call paths times 382 metrics. */
    assert_runs("PMI_RANK=0 actor +a 10 -a; PMI_RANK=1 actor repeat 2700 [ +@i -@i ]; "
                "sed -i \"s/event_definitions.:{/&$(seq -f '\"e%%g\":{},' -s '' 379)/\" "
                "papi_hl_output/*1.json");
    assert_status(1, REPORT);
    assert_contains(last.err, "1.json: the run is past the limit");
    assert_int_equal(json_array_size(at("runs/0/regions")), 1);
    assert_at("10", INSTRUCTIONS(0) "inclusive");
}

static void deep_paths_and_long_names_are_cut_for_show(void **state)
{
    assert_runs("actor repeat 14 [ +@100 ] 2; COLUMNS=100 papillon report; papillon report "
                "--format csv | tail -1");
    assert_contains(last.out, "  [14] nnnnnnnn");
    assert_contains(last.out, "nnn...nnn");
    assert_contains(last.out, ",.../nnn");
}

static void usage_errors_leave_files_alone(void **state)
{
    assert_status(1, "papillon report");
    assert_contains(last.err, "no papi_hl_output here");
    assert_status(1, "echo old >out; papillon report -o out . || ! grep old out");
    assert_contains(last.err, "no .json files");
    assert_status(2, GOOD "papillon report good.json -o good.json");
    assert_status(2, "papillon report --format xml good.json");
    assert_runs("papillon report good.json");
}

#define TWO_RUNS(old, new) \
    "PAPI_OUTPUT_DIRECTORY=old actor " old "; PAPI_OUTPUT_DIRECTORY=new actor " new "; "

static void diff_gates_on_a_rise(void **state)
{
    assert_runs(
        TWO_RUNS("+a +b 1000 -b -a +gone -gone", "+a +b 1030 -b -a +b -b") "papillon diff old new");
    assert_contains(last.out, "PAPI_TOT_INS     1,000     1,030  +3.00 %");
    assert_contains(last.out, "only in old");
    assert_contains(last.out, "only in new");
    assert_runs("papillon diff old new --fail-above 3");
    assert_runs("papillon diff --fail-above 0 new old");
    assert_status(1, "papillon diff --fail-above 2.5%% --format json old new");
    assert_at("2", "failures");
    assert_at("a/b", "values/3/path");
    assert_at("above the limit", "values/3/verdict");
    assert_status(
        1,
        REPORT " old >base.json; papillon diff -e time --fail-above 1 --format csv base.json new");
    assert_contains(last.out, "\na/b,real_time_nsec,ns,1000,1030,3,simulated,above the limit\n");
    assert_lacks(last.out, "PAPI_TOT_INS");
}

static void write_stat(const char *path, const char *value, const char *quality)
{
    assert_runs("echo '{\"format\":1,\"elapsed_ns\":%zu,\"events\":[{\"name\":\"E\",\"unit\":\"\","
                "\"value\":%s,\"quality\":\"%s\"}]}' >%s",
                strlen(path), value, quality, path);
}

static void diff_never_passes_what_it_cannot_check(void **state)
{
    static const char *const cases[][4] = {
        {"100", "101", "exact", NULL},
        {"100", "103", "exact", "above the limit"},
        {"0", "1", "exact", "from 0"},
        {"100", "null", "absent", "not counted in new"},
        {"100", "100", "simulated", "not comparable"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        write_stat("a", cases[i][0], "exact");
        write_stat("slower", cases[i][1], cases[i][2]);
        assert_status(cases[i][3] != NULL, "papillon diff --fail-above 2 a slower");
        assert_contains(last.out, cases[i][3] ? cases[i][3] : "None of the 1 values");
    }
    assert_status(1, "papillon diff -e E,typo a a");
    assert_contains(last.err, "no value of 'typo'");
    assert_status(1, TWO_RUNS("+a -a", "+b -b") "papillon diff old new");
    assert_contains(last.err, "no count in common");
    assert_status(1, "papillon diff old a");
    assert_contains(last.err, "cannot be compared");
    assert_status(1, "cp old/*/* new/papi_hl_output; papillon diff old new");
    assert_contains(last.err, "holds 2 runs");
    assert_status(1, "head -c 20 a >cut; papillon diff a cut");
    assert_contains(last.err, "cut: line 1");
    assert_status(2, "papillon diff --fail-above 2,5 a a");
    assert_status(2, "papillon diff a");
}

static void diff_reads_what_stat_writes(void **state)
{
    assert_runs("papillon stat -e rusage:::page_faults --format json -o a.json true && "
                "papillon diff --fail-above 0 a.json a.json");
    assert_contains(last.out, "rusage:::page_faults");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(ranks_and_threads_are_merged),
        region_test(a_nodes_energy_is_not_multiplied_by_its_ranks),
        region_test(rapls_energy_is_multiplied_by_neither_ranks_nor_threads),
        region_test(a_total_that_lacks_a_rank_is_absent),
        region_test(papis_files_are_read_with_their_defects),
        region_test(the_files_of_papi_6_are_merged),
        region_test(a_file_that_a_tool_has_rewritten_reads_the_same),
        region_test(names_stay_text),
        region_test(trace_has_each_visit_at_its_time),
        region_test(bad_files_are_named_and_the_rest_reported),
        region_test(a_file_past_the_limit_is_left_out_of_its_run),
        region_test(deep_paths_and_long_names_are_cut_for_show),
        region_test(usage_errors_leave_files_alone),
        region_test(diff_gates_on_a_rise),
        region_test(diff_never_passes_what_it_cannot_check),
        region_test(diff_reads_what_stat_writes),
    };
    return run_region_tests(tests);
}
