/* Valgrind's own callgrind_annotate reads what we write. */
#include "made.h"

/* Leaves its output with single blanks, and without commas or modules. */
static void annotate(const char *options)
{
    if (sh("command -v callgrind_annotate") != 0)
        skip();
    draw(picture_as_callgrind, 0, 0);
    assert_runs("callgrind_annotate --threshold=100 --show-percs=no %s printed >annotated && "
                "sed -E 's/,//g; s/ \\[.*\\]$//; s/ +/ /g; s/^ //' annotated",
                options);
    assert_string_equal(last.err, "");
}

static void make_a_program(void)
{
    uint32_t main = work(call(0, "main", "a.c", 1), 1, 0);
    uint32_t even = work(call(main, "even", "a.c", 3), 10, 1);
    uint32_t odd = work(call(even, "odd", "b.c", 2), 100, 2);
    uint32_t again = work(call(odd, "even", "a.c", 3), 1000, 4);
    uint32_t inlined = work(call(again, "size", "b.c", 1), 10000, 8);
    profile->nodes[inlined].frame.is_inlined = true;
    /* As in a thread whose stack could not be followed. */
    work(call(0, "odd", "b.c", 3), 100000, 16);
    work(call(main, "", "", 0), 1000000, 32);
    work(PROFILE_ROOT, 0, 64);
    assert_runs("printf 'one\\ntwo\\nthree\\n' | tee a.c >b.c");
}

static void totals_and_own_costs_are_the_same(void **state)
{
    make_a_program();
    annotate("");
    const char *const lines[] = {"\n1111111 127 PROGRAM TOTALS\n",
                                 "\n1 0 a.c:main\n",
                                 "\n1010 5 a.c:even\n",
                                 "\n100100 18 b.c:odd\n",
                                 "\n10000 8 b.c:size\n",
                                 "\n1000000 32 ???:???\n",
                                 "\n0 64 ???:(whole run)\n",
                                 "\n100 2 two\n",
                                 "Events recorded: E1 perf__E_2\n",
                                 "Run: Origin\nRun: Total\nRun: Note"};
    for (size_t i = 0; i < LENGTH(lines); i++)
        assert_contains(last.out, lines[i]);
}

static void inclusive_costs_count_a_recursion_once(void **state)
{
    make_a_program();
    annotate("--inclusive=yes");
    assert_contains(last.out, "\n1111111 127 ???:(whole run)\n"
                              "1011111 47 a.c:main\n"
                              "1000000 32 ???:???\n"
                              "111100 30 b.c:odd\n"
                              "11110 15 a.c:even\n"
                              "10000 8 b.c:size\n");
}

static void a_line_in_another_file_is_given_there(void **state)
{

    uint32_t node = work(call(0, "f", "a.c", 1), 1, 0);
    struct profile_frame frame = {profile->nodes[node].frame.function};
    work(profile_node(profile, 0, frame), 20, 0);
    frame.file = profile_text(profile, "body.inc");
    frame.line = 7;
    work(call(work(profile_node(profile, 0, frame), 300, 0), "g", "a.c", 2), 4000, 0);
    annotate("");
    assert_contains(last.out, "\n4000 0 a.c:g\n300 0 body.inc:f\n21 0 a.c:f\n");
}

static void names_stay_text(void **state)
{
    uint32_t outer = work(call(0, "(1) x", "(2)", 1), 3, 0);
    work(call(outer, "(anonymous namespace)::f(int); g\nfn=h", "my file.c", 1), 2, 0);
    work(call(outer, " ", "c.c", 1), 1, 0);
    profile->run->quantities[1]->error = strdup("it was refused");
    annotate("");
    assert_contains(last.out, "\n3 (2):(1) x\n2 my file.c:(anonymous namespace)::f(int); "
                              "g\\x0afn=h\n1 c.c:???\n");
    assert_contains(last.out, "Events recorded: E1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        profile_test(totals_and_own_costs_are_the_same),
        profile_test(inclusive_costs_count_a_recursion_once),
        profile_test(a_line_in_another_file_is_given_there),
        profile_test(names_stay_text),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
