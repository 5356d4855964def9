/* Keeping source in a profile, and printing it beside the counts. */
#include "made.h"

#include "cli/profile/source.h"

/* The program is built at 2000 and started at 3000. */
static void keep(void)
{
    assert_runs("touch -d @2000 program");
    profile->start.tv_sec = 3000;
    source_keep(profile);
}

static void write_source(const char *name, const char *command)
{
    assert_runs("(%s) >%s && touch -d @1000 %s", command, name, name);
}

static uint32_t hot_line(const char *name, uint32_t line, uint64_t count)
{
    return work(call(0, "f", here(name), line), count, 0);
}

static const char *text(const char *name, uint32_t line)
{
    const char *found = source_text(profile, profile_text(profile, here(name)), line);
    return found ? found : "(none)";
}

static void files_as_people_save_them_give_the_same_lines(void **state)
{
    const char *const contents[] = {"a\\n\\n        b  c\\n", "a\\r\\n\\r\\n        b  c\\r\\n",
                                    "a\\r\\r        b  c\\r", "\\357\\273\\277a\\n\\n        b  c",
                                    "a \\t\\n\\f\\n  \\tb  c\\n"};
    char name[] = "0.c", command[100];
    for (size_t i = 0; i < LENGTH(contents); i++) {
        name[0] = (char)('0' + i);
        sprintf(command, "printf '%s'", contents[i]);
        write_source(name, command);
        hot_line(name, 3, 1);
    }
    keep();
    for (name[0] = '0'; name[0] < (char)('0' + LENGTH(contents)); name[0]++) {
        assert_string_equal(text(name, 1), "a");
        assert_string_equal(text(name, 2), "");
        assert_string_equal(text(name, 3), "        b  c");
        assert_string_equal(text(name, 4), "(none)");
    }
}

static void odd_bytes_and_long_lines_keep_their_place(void **state)
{
    write_source("a.c",
                 "printf 'caf\\351\\n\\303\\251\\tx\\n%0199d\\303\\251 %01000000d\\nend' 0 0");
    hot_line("a.c", 1, 1);
    keep();
    assert_string_equal(text("a.c", 1), "caf\xEF\xBF\xBD");
    assert_string_equal(text("a.c", 2), "\xC3\xA9       x");
    assert_string_equal(text("a.c", 3) + 198, "0...");
    assert_string_equal(text("a.c", 4), "end");
}

static void a_file_that_cannot_be_trusted_gives_the_reason(void **state)
{
    const char *const cases[][3] = {
        {"missing", "true", "it was missing"},
        {"fifo", "mkfifo fifo", "not a regular file"},
        {"folder", "mkdir folder", "not a regular file"},
        {"loop", "ln -s loop loop", "could not be read: Too many levels"},
        {"huge", "truncate -s 1T huge", "larger than 16 MiB"},
        {"wide", "printf 'a\\0\\n\\0b\\0\\n\\0' >wide", "UTF-16"},
        {"edited", "seq 9 >edited; touch -d @2000.5 edited", "changed after program was built"},
        {"saved", "seq 9 >saved; touch -d @3001 saved", "changed while the program ran"},
        {"short", "seq 1 >short; touch -d @1000 short", "it has no line 2"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_runs("%s", cases[i][1]);
        hot_line(cases[i][0], 2, 1);
    }
    work(call(0, "f", "a.c", 1), 1, 0);
    keep();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_contains(source_problem(profile, profile_text(profile, here(cases[i][0]))),
                        cases[i][2]);
        assert_string_equal(text(cases[i][0], 1), "(none)");
    }
    assert_contains(source_problem(profile, profile_text(profile, "a.c")), "in which folder");
}

static void only_the_hottest_lines_are_kept(void **state)
{
    write_source("a.c", "seq 100000");
    for (uint32_t line = 20; line <= 100000; line += 20)
        hot_line("a.c", line, line);
    work(call(0, "f", here("a.c"), 10), 0, 1);
    keep();
    assert_in_range(profile->line_count, 8000, 9000);
    assert_string_equal(text("a.c", 99996), "99996");
    assert_string_equal(text("a.c", 99995), "(none)");
    assert_string_equal(text("a.c", 14), "14");
    assert_string_equal(text("a.c", 20), "(none)");
}

static void texts_that_disagree_are_dropped(void **state)
{
    uint32_t same = profile_text(profile, here("same")),
             other = profile_text(profile, here("other"));
    for (int rank = 0; rank < 3; rank++) {
        source_add(profile, other, 1, profile_text(profile, "a"));
        source_add(profile, other, 2, profile_text(profile, rank ? "b" : "c"));
        source_add(profile, other, 3, profile_text(profile, "a"));
        source_add(profile, same, 1, profile_text(profile, "a"));
    }
    source_settle(profile);
    assert_int_equal(profile->line_count, 2);
    assert_string_equal(text("same", 1), "a");
    assert_contains(source_problem(profile, other), "differs");
}

static void print(size_t event, size_t limit)
{
    draw(picture_as_source, event, limit);
    assert_runs("sed \"s|$PWD/||\" printed");
}

static void hot_stretches_are_printed_from_the_profile_alone(void **state)
{
    write_source("a.c", "seq -f 'a%g' 100");
    write_source("b.c", "printf 'b1\\033[2J\\nb2\\n'");
    work(call(work(call(0, "main", here("a.c"), 50), 0, 3), "memcpy", "", 0), 295, 0);
    work(call(0, "main", here("a.c"), 80), 5, 0);
    work(call(call(0, "main", here("a.c"), 52), "solve", here("b.c"), 2), 600, 1);
    work(call(0, "lost", here("c.c"), 7), 100, 0);
    keep();
    write_source("a.c", "echo secret");
    write_source("c.c", "yes secret | head");
    print(0, 0);
    assert_string_equal(
        last.out, "Title\nOrigin\nTotal\nNote: </SCRIPT>\n\n"
                  "b.c: 60.0 %\n"
                  "  self   E1  E-2  line  source\n"
                  "                        --- solve\n"
                  "                     1  b1\\x1b[2J\n"
                  "60.0 %  600    1     2  b2\n\n"
                  "a.c: 0.5 %\n"
                  "with calls  E-2  line  source\n"
                  "                       --- main\n"
                  "                   46  a46\n"
                  "                   47  a47\n"
                  "                   48  a48\n"
                  "                   49  a49\n"
                  "    29.5 %    3    50  a50\n"
                  "                   51  a51\n"
                  "    60.0 %         52  a52\n"
                  "                   53  a53\n"
                  "                   54  a54\n\n"
                  "c.c: 10.0 %\n"
                  "Its text is not shown, as it was missing when the profile was taken.\n"
                  "  self   E1  line  source\n"
                  "                   --- lost\n"
                  "10.0 %  100     7\n\n"
                  "Shares are of E1. These lines have 70.0 % of it. 29.5 % is in code without "
                  "line numbers, which -g gives.\n");
    print(0, 9);
    assert_contains(last.out, "  a80\n");
    print(1, 1);
    assert_contains(last.out, "a.c: 75.0 %");
    assert_lacks(last.out, "b.c");
}

static void an_empty_profile_says_so(void **state)
{
    keep();
    print(0, 0);
    assert_contains(last.out, "\n\nNothing was counted of E1.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        profile_test(files_as_people_save_them_give_the_same_lines),
        profile_test(odd_bytes_and_long_lines_keep_their_place),
        profile_test(a_file_that_cannot_be_trusted_gives_the_reason),
        profile_test(only_the_hottest_lines_are_kept),
        profile_test(texts_that_disagree_are_dropped),
        profile_test(hot_stretches_are_printed_from_the_profile_alone),
        profile_test(an_empty_profile_says_so),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
