/* papi_hl_output_writer. The members and their shapes are those that PAPI 7.0's gives. */
#include "reports.h"

#define WRITER "papi_hl_output_writer "
#define FIRST_VISIT "ranks/0/threads/0/regions/0/"

/* Visit k takes k seconds, and has 3k million flops and instructions in 2k million cycles. */
static void write_rank(int rank, int first, int second)
{
    assert_runs(
        "visit() { echo "
        "\"{\\\"name\\\":\\\"a\\\",\\\"parent_region_id\\\":\\\"-1\\\",\\\"cycles\\\":\\\"$1\\\","
        "\";"
        "  for pair in real_time_nsec:${1}000000000 PAPI_TOT_INS:$((3 * $1))000000 "
        "    PAPI_TOT_CYC:$((2 * $1))000000 PAPI_FP_OPS:$((3 * $1))000000 watts:$1; do"
        "    echo \"\\\"${pair%%:*}\\\":\\\"${pair#*:}\\\",\"; done; echo "
        "\"\\\"joules\\\":\\\"$1\\\"}\"; };"
        "mkdir -p papi_hl_output; cat >papi_hl_output/rank_00000%d.json <<END\n"
        "{\"event_definitions\":{\"PAPI_TOT_INS\":{},\"PAPI_TOT_CYC\":{},\"PAPI_FP_OPS\":{},"
        "\"watts\":{\"type\":\"instant\"},\"joules\":{\"component\":\"rapl\"}},"
        "\"threads\":{\"0\":{\"regions\":{\"0\":$(visit %d),\"1\":$(visit %d)}}}}\nEND\n",
        rank, first, second);
}

static void a_summary_has_the_statistics_of_the_visits(void **state)
{
    write_rank(0, 1, 7);
    assert_runs(WRITER "--notation raw");
    assert_at("8", "a/joules/total");
    assert_at("(none)", "a/Number of ranks");

    write_rank(1, 2, 5);
    assert_runs(WRITER
                "--source_dir papi_hl_output --format json --type summary --notation raw >out;"
                "cmp out papi_sum.json && cat out");
    assert_at("4", "a/region_count");
    assert_at("45000000", "a/PAPI_TOT_INS/total");
    assert_at("3000000", "a/PAPI_TOT_INS/min");
    assert_at("21000000", "a/PAPI_TOT_INS/max");
    assert_true(json_real_value(at("a/cycles/median")) == 3.5);
    assert_at("2", "a/Number of ranks");
    assert_at("1", "a/Number of threads per rank");
    /* Neither levels nor two views of one node add up. */
    assert_at("(none)", "a/watts/total");
    assert_at("(none)", "a/joules/total");

    assert_runs("papi_hl_output_writer.py");
    assert_at("4", "a/Region count");
    assert_true(json_real_value(at("a/Real time in s")) == 7);
    assert_true(json_real_value(at("a/IPC")) == 1.5);
    assert_true(json_real_value(json_object_get(at("a"), "MFLOPS/s")) == 3);
    assert_at("(none)", "a/PAPI_TOT_CYC");
    assert_at("7", "a/watts/max");
}

static void detail_has_every_visit(void **state)
{
    write_rank(0, 1, 7);
    write_rank(1, 2, 5);
    assert_runs(WRITER "--type detail --notation raw >/dev/null; cat papi.json");
    assert_at("15000000", "ranks/1/threads/0/regions/1/PAPI_TOT_INS");
    assert_runs("sed -i 's/\"\\([0-9]*000\\)\"/{\"region_value\":\"\\1\",\"read_1\":\"4000\"}/' "
                "*/*0.json;" WRITER "--type detail --source_file papi_hl_output/rank_000000.json");
    assert_at("a", FIRST_VISIT "name");
    assert_true(json_real_value(at(FIRST_VISIT "IPC/region_value")) == 1.5);
    assert_true(json_real_value(at(FIRST_VISIT "IPC/read_1")) == 1);
    assert_true(json_real_value(at(FIRST_VISIT "watts")) == 1);
    assert_at("(none)", "ranks/1");
}

static void our_own_files_are_read_in_each_mode(void **state)
{
    assert_runs("actor +a 10 -a +a 30 -a +b 5 -b;" WRITER "--notation raw");
    assert_at("40", "a/PAPI_TOT_INS/total");
    assert_true(json_real_value(at("a/PAPI_TOT_INS/median")) == 20);
    assert_at("5", "b/PAPI_TOT_INS");
    assert_contains(last.err, "simulated");

    assert_runs("PAPILLON_REGIONS=aggregate actor +a 10 -a +a 30 -a;" WRITER "--notation raw");
    assert_at("2", "a/region_count");
    assert_at("10", "a/PAPI_TOT_INS/min");
    assert_at("(none)", "a/PAPI_TOT_INS/median");
    assert_runs(WRITER "--type detail");
    assert_contains(last.err, "the sum of a region's visits");

    assert_runs(WRITER "--notation raw --source $SOURCE/tests/regions/papi6");
    assert_at("1320", "solve/perf::PAGE-FAULTS/total");
    assert_at("(none)", "solve/perf::PAGE-FAULTS/max");
}

static void nothing_is_written_after_a_failure(void **state)
{
    assert_status(1, WRITER);
    assert_contains(last.err, "papi_hl_output: ");
    write_rank(0, 1, 7);
    assert_status(1, "echo '{' >papi_hl_output/rank_000001.json;" WRITER);
    assert_status(1, WRITER "--type detail");
    assert_contains(last.err, "rank_000001.json: ");
    assert_status(2, WRITER "--type all");
    assert_status(2, WRITER "papi_hl_output");
    assert_runs("ls");
    assert_string_equal(last.out, "papi_hl_output\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(a_summary_has_the_statistics_of_the_visits),
        region_test(detail_has_every_visit),
        region_test(our_own_files_are_read_in_each_mode),
        region_test(nothing_is_written_after_a_failure),
    };
    return run_region_tests(tests);
}
