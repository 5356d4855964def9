#include "made.h"

static void each_path_has_one_line_with_its_own_count(void **state)
{
    uint32_t first = work(call(0, "main", "a.c", 1), 5, 0), second = call(0, "main", "a.c", 2);
    work(call(first, "solve", "a.c", 10), 100, 1);
    work(call(second, "solve", "a.c", 11), 20, 2);
    work(call(call(second, "solve", "a.c", 12), "solve", "a.c", 10), UINT64_MAX - 200, 0);
    work(call(second, "", "", 0), 0, 7);
    work(PROFILE_ROOT, 0, 9);

    draw(picture_as_folded, 0, 0);
    assert_string_equal(last.out,
                        "main 5\nmain;solve 120\nmain;solve;solve 18446744073709551415\n");
    draw(picture_as_folded, 1, 0);
    assert_string_equal(last.out, "(unknown) 9\nmain;solve 3\nmain;(unknown) 7\n");
}

static void a_name_stays_one_frame(void **state)
{
    work(call(call(0, "f(int, char) const", "", 0), "a;b\nc\xff", "", 0), 1, 0);
    work(call(0, "pass 2", "", 0), 3, 0);
    draw(picture_as_folded, 0, 0);
    assert_string_equal(last.out, "f(int, char) const;a\\x3bb\\x0ac\\xff 1\npass\\x202 3\n");
}

static void a_path_may_be_of_any_depth(void **state)
{
    uint32_t node = PROFILE_ROOT;
    for (int i = 0; i < 300000; i++)
        node = call(node, "f", "", 0);
    work(node, 4, 0);
    draw(picture_as_folded, 0, 0);
    assert_int_equal(strlen(last.out), 300000 * strlen("f;") + strlen("4\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        profile_test(each_path_has_one_line_with_its_own_count),
        profile_test(a_name_stays_one_frame),
        profile_test(a_path_may_be_of_any_depth),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
