/* The formats of a saved profile, through the command. */
#include "made.h"

#include "cli/profile/file.h"
#include "cli/profile/source.h"

/* main, at line 2 of a.c, which reads @p text; and another line for each rank. */
static void save(const char *name, int rank, const char *text)
{
    static char *const words[] = {"./program", NULL};
    struct result *run = profile->run;
    run->words = words;
    run->job = (papillon_job_t){.rank = rank, .size = 2};
    if (!run->run) {
        run->run = strdup("job");
        run->host = strdup("host");
        work(call(0, "main", here("a.c"), 2), 30, 7);
    }
    uint32_t file = profile_text(profile, here("a.c"));
    profile->line_count = 0;
    source_add(profile, file, 2, profile_text(profile, text));
    source_add(profile, file, 3 + rank, profile_text(profile, rank ? "of rank 1" : "of rank 0"));
    profile_conclude(profile);
    FILE *out = fopen(here(name), "w");
    profile_write(out, profile);
    fclose(out);
}

static void each_format_has_the_counts_and_tells_the_notes(void **state)
{
    result_note(profile->run, strdup("two\nlines"));
    save("p0.json", 0, "x = y;");
    save("p1.json", 1, "x = y;");
    assert_runs("papillon report --format folded p0.json p1.json");
    assert_string_equal(last.out, "main 60\n");
    assert_contains(last.err, "two\\x0alines");
    assert_runs("papillon report --format folded --sort e-2 p0.json p1.json");
    assert_string_equal(last.out, "main 14\n");
    assert_runs("papillon report --format callgrind p0.json p1.json");
    assert_contains(last.out, "desc: Run: Note: two\\x0alines\n");
    assert_contains(last.out, "\ntotals: 60 14\n");
    assert_runs("papillon report --format html p0.json p1.json");
    assert_contains(last.out, "Traced; summed over 2 ranks");
    assert_runs("papillon report --format source -n 1 p0.json p1.json");
    assert_contains(last.out, "Note: two\\x0alines\n");
    assert_contains(last.out, "100.0 %  60   14     2  x = y;\n");
    assert_contains(last.out, "3  of rank 0\n");
    assert_contains(last.out, "4  of rank 1\n");
}

static void ranks_whose_source_differs_show_none(void **state)
{
    save("p0.json", 0, "x = y;");
    save("p1.json", 1, "x = z;");
    assert_runs("papillon report --format source p0.json p1.json");
    assert_contains(last.out, "it differs between the profiles");
    assert_lacks(last.out, "x = ");
}

static void a_file_that_a_profile_names_is_never_read(void **state)
{
    save("p.json", 0, "x = y;");
    assert_runs("yes secret | head >a.c && sed -i 's/\"source\":/\"other\":/' p.json");
    assert_runs("papillon report --format source p.json && papillon report --format html p.json");
    assert_lacks(last.out, "secret");
    assert_contains(last.out, "100.0 %  30    7     2\n");
}

static void simulated_stacks_are_labelled(void **state)
{
    profile->run->origin = PAPILLON_SIMULATED;
    save("p.json", 0, "");
    assert_runs("papillon report --format folded p.json");
    assert_contains(last.err, "simulated");
}

static void what_a_format_cannot_do_is_refused(void **state)
{
    profile->run->quantities[0]->error = strdup("it was refused");
    save("p.json", 0, "");
    assert_runs("papillon report --format folded p.json");
    assert_string_equal(last.out, "main 7\n");
    assert_contains(last.err, "E1: it was refused");
    assert_status(1, "papillon report --format folded --sort E1 p.json");
    assert_contains(last.err, "E1: it was refused");
    assert_status(1, "papillon report --format source --sort E3 p.json");
    assert_contains(last.err, "'E3' is not an event");
    assert_status(2, "papillon report --format folded -n 3 p.json");
    assert_status(2, "papillon report --format callgrind --sort E1 p.json");
    assert_status(2, "papillon report --format html --by line p.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        profile_test(each_format_has_the_counts_and_tells_the_notes),
        profile_test(ranks_whose_source_differs_show_none),
        profile_test(a_file_that_a_profile_names_is_never_read),
        profile_test(simulated_stacks_are_labelled),
        profile_test(what_a_format_cannot_do_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
