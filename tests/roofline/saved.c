/* The verdicts on a saved roofline, its formats, and what is refused. */
#include "roofline/made.h"

#define ROW(name, cpu_ns, threads, flops, bytes)                                              \
    "{\"name\":\"" name "\",\"cpu_ns\":" #cpu_ns ",\"threads\":" #threads ",\"flops\":" flops \
    ",\"bytes\":" bytes "}"
#define ROOFLINE(method, rows)                                                                \
    "{\"format\":1,\"roofline\":\"" method "\",\"command\":\"./app\",\"machine\":\"Made\",\n" \
    "\"cpu_ns\":20e9,\"ceilings\":[" TEAMS "],\n\"rows\":[" rows "]}"

#define STREAM(name, cpu_ns, threads) \
    ROW(name, cpu_ns, threads, FLOPS(0, 0, 0.5e9, 0), BYTES(6e9, 8e9, 8e9, 8e9))

// clang-format off
static const char whole[] = ROOFLINE("traced",
    STREAM("stream", 1e9, 1) ",\n"
    STREAM("by eight", 4e9, 8) ",\n"
    STREAM("by four", 4e9, 4) ",\n"
    STREAM("by one and a half", 1.5e9, 1.5) ",\n"
    ROW("cached", 1e9, 1, FLOPS(0, 0, 5e9, 0), BYTES(60e9, 80e9, 0, 0)) ",\n"
    ROW("scalar", 1e9, 1, FLOPS(9e9, 0, 0, 0), BYTES(9e9, 0, 0, 0)) ",\n"
    ROW("mixed", 1e9, 1, FLOPS(1e9, 0, 4e9, 16e9), BYTES(0, 0, 0, 0)) ",\n"
    ROW("copy", 1e9, 1, FLOPS(0, 0, 0, 0), BYTES(8e9, 8e9, 8e9, 8e9)) ",\n"
    "{\"name\":\"brief\",\"cpu_ns\":1e6,\"threads\":1,\"no_verdict\":\"too short\"}");
// clang-format on

static int write_whole(void **state)
{
    empty_the_folder(state);
    write_file("r.json", whole);
    return 0;
}

static void the_slowest_level_or_the_flops_bound_a_row(void **state)
{
    assert_runs("papillon report --format json r.json");
    assert_bound("stream", "memory");
    assert_near(figure("stream", "intensity"), 0.0625, 1e-9);
    assert_near(figure("stream", "flops_per_second"), 0.5e9, 1e-9);
    assert_near(figure("stream", "share"), 80, 1e-9);
    assert_bound("cached", "L2");
    assert_near(figure("cached", "roof"), 6.25e9, 1e-9);
    assert_bound("scalar", "compute");
    assert_near(figure("scalar", "share"), 90, 1e-9);
    /* 0.1 s, 0.1 s and 0.2 s at the three peaks. */
    assert_near(figure("mixed", "share"), 40, 1e-9);
    assert_near(figure("mixed", "vector_share"), 100 * 20.0 / 21, 1e-9);
    assert_string_equal(text_of(named("rows", "copy"), "no_verdict"), "no flops");
    assert_null(json_object_get(named("rows", "brief"), "bound"));
}

static void a_row_is_held_to_the_ceilings_of_its_own_threads(void **state)
{
    assert_runs("papillon report --format json r.json");
    assert_near(figure("by eight", "flops_per_second"), 1e9, 1e-9);
    assert_near(figure("by eight", "share"), 80, 1e-9); /* 16 of 20 GB/s */
    assert_near(figure("by four", "share"), 40, 1e-9);  /* 8 of 20 */
    assert_near(figure("by one and a half", "share"), 100 * 8 / 15.0, 1e-9);
}

static void every_format_says_that_the_bytes_are_modelled(void **state)
{
    static const char *const formats[] = {"table", "csv", "json", "svg", "html"};
    for (size_t i = 0; i < LENGTH(formats); i++) {
        assert_runs("papillon report --format %s r.json", formats[i]);
        assert_contains(last.out, "modelled");
        assert_contains(last.out, "stream");
    }
    assert_runs("sed s/traced/counters/ r.json | papillon report -");
    assert_contains(last.out, "estimated");
}

static void the_table_fits_and_can_be_shortened(void **state)
{
    assert_runs("sed -i s/cached/$(printf %%0200d 0)/ r.json && papillon report r.json | wc -L");
    assert_in_range(atoi(last.out), 70, 80);
    assert_runs("papillon report r.json");
    assert_contains(last.out, "(1 more;");
    assert_runs("papillon report -n 0 r.json");
    assert_contains(last.out, "too short");
    assert_runs("papillon report -n 1 r.json | tr -s ' '");
    assert_contains(last.out, "\nstream 5% 1.0 0.500 100% 0.0625 memory 80%\n(8 more;");
    assert_contains(last.out, "\n8 80.0 320 80.0 640 1,600 800 400 20.0\n");
}

static void a_long_name_of_cpp_keeps_its_class_and_method(void **state)
{
    write_file("r.json", ROOFLINE("traced", STREAM("library::Grid<std::pair<int, int> >::relax("
                                                   "double (*)(int), long)",
                                                   1e9, 1)));
    assert_runs("COLUMNS=66 papillon report r.json");
    assert_contains(last.out, "\nGrid::relax ");
    assert_runs("sed -i 's/long)/& [clone ._omp_fn.2]/' r.json; COLUMNS=68 papillon report r.json");
    assert_contains(last.out, "\nGrid::relax#2 ");
}

static void shares_that_mislead_get_a_note(void **state)
{
    assert_runs("papillon report r.json");
    assert_lacks(last.out, "Note");
    write_file("odd.json", ROOFLINE("traced", STREAM("slow", 9e9, 1) "," STREAM("fast", 0.5e9, 1)));
    assert_runs("papillon report odd.json");
    assert_contains(last.out, "waits for something else");
    assert_contains(last.out, "is not real");
}

static void what_is_written_reads_back_the_same(void **state)
{
    assert_runs("papillon report --format json -o papillon-roofline.json r.json && "
                "papillon report --format json | cmp - papillon-roofline.json");
    assert_runs("papillon report --format svg >a && (printf '\\357\\273\\277'; sed 's/$/\\r/' "
                "r.json) | papillon report --format svg - | cmp - a");
}

static void names_stay_text(void **state)
{
    write_file("r.json", ROOFLINE("traced", STREAM("=<script>&\\u001b", 1e9, 1)));
    assert_runs("papillon report --format svg r.json && papillon report --format html r.json");
    assert_contains(last.out, "=&lt;script&gt;&amp;\\x1b");
    assert_lacks(last.out, "=<script>");
    assert_runs("papillon report --format csv r.json");
    assert_contains(last.out, "'=<script>");
}

static void the_chart_has_a_dot_for_each_verdict_and_no_bad_number(void **state)
{
    assert_runs("papillon report --format svg r.json");
    assert_int_equal(occurrences(last.out, "<circle"), 7);
    assert_int_equal(occurrences(last.out, "class=\"label\""), 7);
    assert_contains(last.out, "Ceilings for 8 threads");
    assert_lacks(last.out, "nan");
    assert_lacks(last.out, "inf");
    write_file("c.json", CEILINGS);
    assert_runs("papillon report --format html c.json");
    assert_lacks(last.out, "<circle");
    assert_contains(last.out, "Ceilings for 8 threads");
}

static void damage_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"head -c 700", "truncated"},
        {"sed 's/\"format\":1/\"format\":2/'", "format 2"},
        {"sed s/traced/guessed/", "unknown method 'guessed'"},
        {"sed s/traced/none/", "how they were taken"},
        {"sed s/ceilings/other/", "no ceilings"},
        {"sed s/40e9/0/", "out of range for \"flops_per_second\""},
        {"sed s/200e9/-1/", "out of range for \"L1\""},
        {"sed s/memory/other/", "\"memory\" is missing"},
        {"sed s/vector/other/", "\"vector\" is missing"},
        {"sed 's/threads\":8/threads\":1/'", "1 threads twice"},
        {"sed 's/threads\":4/threads\":0/'", "out of range for \"threads\""},
        {"sed s/name/other/", "lacks its name"},
        {"sed 's/$/ /; $a x'", "more text follows"},
        {"awk '/\"cached\"/ { for (i = 0; i < 100; i++) print } 1'", "more than 100 rows"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(1, "%s r.json >bad.json; papillon report bad.json", cases[i][0]);
        assert_contains(last.err, "bad.json: ");
        assert_contains(last.err, cases[i][1]);
        assert_string_equal(last.out, "");
    }
}

static void what_suits_no_roofline_is_refused(void **state)
{
    static const struct {
        int status;
        const char *command, *message;
    } cases[] = {
        {2, "papillon report --format folded r.json", "not for a roofline"},
        {2, "papillon report --by line r.json", "not for a roofline"},
        {1, "cp r.json s.json; papillon report r.json s.json", "name it alone"},
        {1, "papillon report --format svg", "make one with 'papillon roofline'"},
        {1, "papillon diff r.json r.json", "not compared"},
        {2, "papillon roofline", "name a command"},
        {2, "papillon roofline --by line true", "function"},
        {2, "papillon roofline --measure true", "takes no command"},
        {2, "OMPI_COMM_WORLD_RANK=0 papillon roofline true", "launcher inside"},
        {1, "papillon roofline --ceilings r.json touch ran", "ceilings of Made"},
        {1, "papillon roofline --ceilings absent touch ran", "absent: No such file"},
        {1, "echo {} | papillon roofline --ceilings - touch ran", "not a roofline"},
        {1, "papillon roofline -o absent/r.json touch ran", "cannot write"},
        {1, "TMPDIR=absent papillon roofline touch ran", "set TMPDIR"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(cases[i].status, "%s", cases[i].command);
        assert_contains(last.err, cases[i].message);
    }
    assert_status(1, "test -e ran");
}

#define TEST(name) cmocka_unit_test_setup(name, write_whole)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_slowest_level_or_the_flops_bound_a_row),
        TEST(a_row_is_held_to_the_ceilings_of_its_own_threads),
        TEST(every_format_says_that_the_bytes_are_modelled),
        TEST(the_table_fits_and_can_be_shortened),
        TEST(a_long_name_of_cpp_keeps_its_class_and_method),
        TEST(shares_that_mislead_get_a_note),
        TEST(what_is_written_reads_back_the_same),
        TEST(names_stay_text),
        TEST(the_chart_has_a_dot_for_each_verdict_and_no_bad_number),
        TEST(damage_is_named),
        TEST(what_suits_no_roofline_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
