/* report and diff on profiles whose values can be worked out by hand. */
#include "support/printed.h"

#include <stdio.h>

#define TRACED "\"profile\":\"traced\",\"origin\":\"traced\",\"events\":[{\"name\":\"E\"}]"
#define SAMPLED(samples) \
    "\"profile\":\"sampled\",\"events\":[{\"name\":\"E\",\"lost\":7,\"samples\":" #samples "}]"
#define RANK(rank) ",\"job\":{\"run\":\"j\",\"rank\":" #rank ",\"ranks\":3,\"start_ns\":1}"
/* main calls f, which calls itself, and there inlines g. */
#define RECURSIVE ",[0,1,3,5,0,10],[1,2,3,20,0,30],[2,2,3,21,0,40],[3,3,3,30,1,20]"

static void save(const char *name, const char *head, const char *nodes)
{
    assert_runs(
        "cat >%s <<'END'\n{\"format\":1,%s,\"texts\":[\"\",\"main\",\"/%s/app\",\"/%s/a.c\","
        "\"f\",\"g|`@x<b>\"],\"functions\":[[0,0,0],[1,2,3],[4,2,3],[5,2,3]],"
        "\"nodes\":[[-1,0,0,0,0,0]%s]}\nEND\n",
        name, head, strchr(name, '.') ? "job" : name, strchr(name, '.') ? "job" : name, nodes);
}

#define assert_has(text, part) assert_non_null(strstr(text, part))

static void each_view_counts_recursion_once(void **state)
{
    static const char *const views[][2] = {{"function", "70,90 20,20 10,100 "},
                                           {"symbol", "90,90 10,100 "},
                                           {"line", "40,60 30,90 20,20 10,100 "},
                                           {"file", "100,100 "},
                                           {"tree", "10,100 30,90 40,60 20,20 "}};
    save("p", TRACED, RECURSIVE);
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        assert_runs(
            "papillon report --by %s --format csv p | tail -n +3 | cut -d, -f11,12 | tr '\\n' ' '",
            views[i][0]);
        assert_string_equal(last.out, views[i][1]);
        assert_runs("papillon report --by %s --full p", views[i][0]);
    }
    assert_runs("cp p papillon-profile.json; papillon report -n 2");
    assert_has(last.out, "(inlined)");
    assert_has(last.out, "2 more lines, with 30.0 %");
    assert_runs("papillon report --flat --sort inclusive -n 1 p");
    assert_has(last.out, "\nmain ");
    assert_status(1, "papillon report --sort nothing p");
    assert_status(2, "papillon report --format trace p");
}

static void samples_are_estimates(void **state)
{
    save("p", SAMPLED(50), RECURSIVE);
    assert_runs("papillon report p");
    assert_has(last.out, "~100 from 50 samples (7 lost");
    assert_runs("papillon report --format json p");
    assert_at("scaled", "events/0/quality");
    assert_at("70", "rows/0/values/E/self_share");
}

static void only_like_ranks_merge(void **state)
{
    save("0.json", TRACED RANK(0), RECURSIVE);
    save("1.json", TRACED RANK(1), RECURSIVE);
    assert_runs("papillon report --format json .");
    assert_at("140", "rows/0/values/E/self");
    assert_at("there is no profile of rank 2", "notes/0");
    save("2.json", SAMPLED(5) RANK(2), RECURSIVE);
    assert_status(1, "papillon report .");
    assert_has(last.err, "differ in the method: traced, then sampled");
    save("2.json", TRACED, RECURSIVE);
    assert_status(1, "papillon report .");
    assert_has(last.err, "not ranks of one job");
}

#define NOTES(...) ",\"notes\":[\"no lines\"," #__VA_ARGS__ "]"

static void a_ranks_note_does_not_pass_for_the_jobs(void **state)
{
    save("0.json", TRACED RANK(0) NOTES("5.1 % of L1 lost", "late"), RECURSIVE);
    save("1.json", TRACED RANK(1) NOTES("12 % of L2 lost", "7 % of L1 lost"), RECURSIVE);
    save("2.json", TRACED RANK(2) NOTES("late", "7 % of L1 lost"), RECURSIVE);
    assert_runs("papillon report --format json .");
    assert_at("no lines", "notes/0");
    assert_at("rank 0, and 2 more with other figures: 5.1 % of L1 lost", "notes/1");
    assert_at("rank 0, and 1 more: late", "notes/2");
    assert_at("rank 1: 12 % of L2 lost", "notes/3");
    assert_at("(none)", "notes/4");
}

static void a_job_with_a_rank_that_was_counted_in_part_is_not_gated(void **state)
{
    save("0.json", TRACED RANK(0), RECURSIVE);
    save("1.json", TRACED RANK(1), RECURSIVE);
    save("2.json", TRACED RANK(2), RECURSIVE);
    assert_runs("papillon diff --fail-above 1 . .");
    save("1.json", TRACED RANK(1) ",\"uncounted\":\"a child is missing\"", RECURSIVE);
    assert_int_not_equal(sh("papillon diff --fail-above 1 . ."), 0);
    assert_has(last.err, "a child is missing");
}

static void damage_is_named(void **state)
{
    static const char *const cases[][2] = {{",[1,1,3,5,0,1]", "the parent 1 is out of range"},
                                           {",[0,9,3,5,0,1]", "the function 9 is out of range"},
                                           {",[0,1,3,5,0,-1]", "the count -1 is out of range"},
                                           {",[0,1,3,5,0]", "lacks its count"},
                                           {",[0,1,3,5,0,9e18],[0,1,3,6,0,9e18]", "63 bits"},
                                           {",[0,1,\"", "truncated"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        save("p", TRACED, cases[i][0]);
        assert_status(1, "papillon report p");
        assert_has(last.err, cases[i][1]);
    }
}

static void a_deep_tree_needs_no_deep_stack(void **state)
{
    save("p", TRACED, "@@");
    assert_runs(
        "{ sed 's/@@.*//' p; seq -f ',[%%.0f,2,3,20,0,1]' 0 49999; echo ']}'; } >deep; "
        "ulimit -s 512; papillon report --by tree deep >&2 && papillon report --format json deep");
    assert_at("50000", "rows/0/values/E/inclusive");
}

static void diff_names_the_changed_line_and_not_the_moved_ones(void **state)
{
    save("old", TRACED, RECURSIVE);
    save("new", TRACED, ",[0,1,3,8,0,10],[1,2,3,23,0,30],[2,2,3,24,0,45],[3,3,3,33,1,20]");
    assert_runs("papillon diff --format csv old new | tail -n +2 | cut -d, -f1,4,5,12-14");
    assert_string_equal(last.out, "total,100,105,,,\nf,70,75,,,5\na.c:24,40,45,21,24,5\n");
    assert_runs("papillon diff --fail-above 6 old new");
    assert_has(last.out, "a.c:24 (was 21)");
    assert_status(1, "papillon diff --fail-above 4 --format json old new");
    assert_at("1", "failures");
}

static void diff_follows_a_line_by_its_text(void **state)
{
    save("old", TRACED ",\"source\":[[3,20,1],[3,21,4]]", ",[0,2,3,20,0,30],[0,2,3,21,0,40]");
    save("new", TRACED ",\"source\":[[3,20,4],[3,21,1]]", ",[0,2,3,20,0,49],[0,2,3,21,0,31]");
    assert_runs("papillon diff --format csv old new | grep ,line, | cut -d, -f12,13");
    assert_string_equal(last.out, "21,20\n20,21\n");
}

static void diff_leaves_out_noise(void **state)
{
    save("old", SAMPLED(2000), ",[0,1,3,5,0,1000],[1,2,3,20,0,1000]");
    save("new", SAMPLED(2300), ",[0,1,3,5,0,1100],[1,2,3,20,0,1200]");
    assert_runs("papillon diff --format csv old new | cut -d, -f1");
    assert_string_equal(last.out, "path\ntotal\nf\na.c:20\n");
    save("new", TRACED, RECURSIVE);
    assert_status(1, "papillon diff --fail-above 5 old new");
    assert_has(last.out, "not comparable");
}

static void markdown_keeps_names_as_text(void **state)
{
    save("old", TRACED, ",[0,3,3,5,0,10]");
    save("new", TRACED, ",[0,3,3,5,0,20]");
    assert_status(1, "papillon diff --fail-above 1 --format markdown old new");
    assert_has(last.out, "**1 of 1 values rose");
    assert_has(last.out, "| `` g\\|`@x<b> `` | `a.c` | `E` | 10 | 20 | +100.00 % |\n");
}

static void markdown_says_what_the_exit_status_says(void **state)
{
    save("old", TRACED ",\"machine\":\"one\"", RECURSIVE);
    assert_runs("papillon diff --fail-above 1 --format markdown old old");
    assert_has(last.out, "None of the 1 values checked rose by more than 1 %.");
    save("new", TRACED ",\"machine\":\"another\"", RECURSIVE);
    assert_status(1, "papillon diff --fail-above 1 --format markdown old new");
    assert_has(last.out, "**The runs are not comparable.**\n\n- `");
}

static void format_1_reads_as_it_did(void **state)
{
    assert_runs("papillon report --format csv " STORED
                "/traced.json | cut -d, -f1-18 | cmp - " STORED "/report.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_view_counts_recursion_once),
        cmocka_unit_test(samples_are_estimates),
        cmocka_unit_test_setup(only_like_ranks_merge, empty_the_folder),
        cmocka_unit_test_setup(a_ranks_note_does_not_pass_for_the_jobs, empty_the_folder),
        cmocka_unit_test_setup(a_job_with_a_rank_that_was_counted_in_part_is_not_gated,
                               empty_the_folder),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(a_deep_tree_needs_no_deep_stack),
        cmocka_unit_test(diff_names_the_changed_line_and_not_the_moved_ones),
        cmocka_unit_test(diff_follows_a_line_by_its_text),
        cmocka_unit_test(diff_leaves_out_noise),
        cmocka_unit_test(markdown_keeps_names_as_text),
        cmocka_unit_test(markdown_says_what_the_exit_status_says),
        cmocka_unit_test(format_1_reads_as_it_did),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
