/* The data in a profile's page. ./dev integration tries the page itself in a browser. */
#include "made.h"

#include "cli/profile/source.h"
#include "support/printed.h"

static void print_data(void)
{
    draw(picture_as_page, 1, 0);
    assert_runs("sed -n 's|^<script id=\"profile\"[^>]*>\\(.*\\)</script>$|\\1|p' printed");
}

static void assert_list(const char *name, const char *expected)
{
    char *text = json_dumps(at("%s", name), JSON_COMPACT);
    assert_string_equal(text, expected);
    free(text);
}

static void names_and_source_stay_text(void **state)
{
    work(call(0, "</script><img src=x>", "a.c", 1), 1, 1);
    source_add(profile, profile_text(profile, "a.c"), 1, profile_text(profile, "<!-- <script>"));
    profile->run->quantities[0]->error = strdup("refused");
    print_data();
    assert_lacks(last.out, "<");
    assert_at("</script><img src=x>", "texts/%s", spelling(at("functions/0/1")));
    assert_at("<!-- <script>", "texts/%s", spelling(at("source/0/2")));
    assert_at("perf::E-2", "events/0/name");
    assert_contains(spelling(at("heading")), "</SCRIPT>");
}

static void a_function_that_calls_itself_is_one_box(void **state)
{
    uint32_t node = call(0, "main", "", 0);
    for (int i = 0; i < 1000; i++)
        node = work(call(node, "f", "", 0), 1, 0);
    work(call(node, "g", "", 0), 5, 2);
    print_data();
    assert_list("paths", "[[0,0,0,0,0,1005,2],[0,1,0,0,0,1005,2],[1,2,1,1000,0,1005,2],"
                         "[2,3,0,5,2,5,2]]");
}

static void the_smallest_paths_are_left_out_and_counted(void **state)
{
    work(call(0, "rare", "", 0), 1, 1);
    call(0, "idle", "", 0);
    for (int i = 0; i < 400; i++) {
        char name[16];
        sprintf(name, "f%d", i);
        uint32_t caller = call(0, name, "", 0);
        for (int k = 0; k < 250; k++) {
            sprintf(name, "g%d", k);
            work(call(caller, name, "", 0), 2, 0);
        }
    }
    print_data();
    /* The root, and the only path of the second event, are among the 100,000. */
    assert_int_equal(json_array_size(at("paths")), 100000);
    assert_at("1", "paths/1/6");
    assert_at("402", "paths_left_out");
    assert_at("200001", "paths/0/5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        profile_test(names_and_source_stay_text),
        profile_test(a_function_that_calls_itself_is_one_box),
        profile_test(the_smallest_paths_are_left_out_and_counted),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
