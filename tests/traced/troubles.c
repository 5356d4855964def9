/* Programs that Valgrind runs badly or not at all, and runs that are not counted whole. */
#include "support/printed.h"

#include <time.h>

#define TRACED "papillon --source traced "
#define STAT TRACED "stat --format json -e PAPI_DP_OPS "
#define PROGRAM(name) "\"$BUILD/tests/traced/" name "\" "
#define AWKWARD PROGRAM("awkward")
#define MARKED PROGRAM("marked")

enum { FLOPS = 2000 }; /* with which an awkward program ends */

/* A 32-bit program that exits with 0: its header, one segment, and three instructions. */
#define MAKE_32_BIT                                                                              \
    "printf '\\177ELF\\1\\1\\1\\0\\0\\0\\0\\0\\0\\0\\0\\0\\2\\0\\3\\0\\1\\0\\0\\0T\\0\\1\\0"     \
    "4\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0004\\0 \\0\\1\\0\\0\\0\\0\\0\\0\\0"                       \
    "\\1\\0\\0\\0\\0\\0\\0\\0\\0\\0\\1\\0\\0\\0\\1\\0[\\0\\0\\0[\\0\\0\\0\\5\\0\\0\\0\\0\\20\\0" \
    "\\0001\\300@1\\333\\315\\200' >narrow; chmod +x narrow; "
#define MAKE_SET_UID "cp " AWKWARD "special; chmod u+s special; "

static void assert_no_raw_text(void)
{
    static const char *const marks[] = {"==", "valgrind:", "Valgrind:", "vex ", "aspacem"};
    for (size_t i = 0; i < LENGTH(marks); i++)
        if (strstr(last.err, marks[i]))
            fail_msg("Valgrind's own text: %s", last.err);
}

static void large_stacks_and_arrays_are_counted(void **state)
{
    static const char *const commands[] = {
        "ulimit -s 65536; " STAT AWKWARD "stack 24",
        "ulimit -s unlimited; " STAT AWKWARD "stack 200",
        "ulimit -Ss 8192; " STAT "sh -c 'ulimit -s 65536; " AWKWARD "stack 24; true'",
        STAT AWKWARD "thread-stack 200",
        STAT PROGRAM("large") "touch 1600",
    };
    for (size_t i = 0; i < LENGTH(commands); i++) {
        assert_runs("%s", commands[i]);
        assert_int_equal(value_of("PAPI_DP_OPS"), FLOPS);
        assert_string_equal(last.err, "");
    }
}

static void the_limit_on_the_stack_moves_nothing(void **state)
{
    assert_runs("for size in 8192 65536 unlimited; do (ulimit -s $size; " TRACED
                "run -q " PROGRAM("plain") "stack 0); done | uniq -c");
    assert_contains(last.out, " 3 0x");
}

static void a_program_that_cannot_start_gets_the_cause_and_no_count(void **state)
{
    static const char *const rows[][2] = {
        {STAT PROGRAM("too_large") "touch 1", "too_large has more code and static arrays"},
        {TRACED "run " PROGRAM("too_large") "touch 1", "make the arrays smaller"},
        {MAKE_32_BIT STAT "./narrow", "narrow is not counted, since it is no 64-bit"},
        {MAKE_SET_UID STAT "./special none 0", "special is not counted, since it is set-uid"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_runs("! (%s)", rows[i][0]);
        assert_contains(last.err, rows[i][1]);
        assert_no_raw_text();
        assert_string_equal(last.out, "");
    }
}

static void assert_not_whole(const char *result, const char *cause)
{
    assert_no_raw_text();
    assert_runs("papillon report %s 2>&1 | tr -s ' \\n' ' '", result);
    assert_contains(last.out, cause);
    assert_status(1, "papillon diff --fail-above 2 %s %s", result, result);
    assert_contains(last.err, "is not whole");
}

static void a_program_that_valgrind_gives_up_on_has_no_count(void **state)
{
    static const char *const rows[][2] = {
        {AWKWARD "avx-512 0", "-march=x86-64-v3"},
        {AWKWARD "threads 600", "has 500 threads"},
        {AWKWARD "mappings 40000", "more mappings"},
        {PROGRAM("too_large") "touch 1", "static arrays"},
        {"./script", "bad interpreter"},
    };
    assert_runs("echo '#!/no/such' >script; chmod +x script");
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_runs(STAT "sh -c '%s; true' | tee saved", rows[i][0]);
        assert_true(json_is_null(json_object_get(named("events", "PAPI_DP_OPS"), "value")));
        assert_contains(last.err, rows[i][1]);
        assert_contains(last.out, "\"uncounted\"");
    }
}

static void a_sanitized_program_has_no_count(void **state)
{
    if (sh("echo 'int main(void) { return 0; }' | gcc -fsanitize=address -x c -o checked -") != 0)
        skip();
    assert_status(1, STAT "./checked");
    assert_true(json_is_null(json_object_get(named("events", "PAPI_DP_OPS"), "value")));
    assert_contains(last.err, "build it without -fsanitize");
}

static void a_part_that_is_not_counted_is_noted_and_fails_the_gate(void **state)
{
    static const char *const rows[][2] = {
        {AWKWARD "kill-child 0", "awkward was killed"},
        {"./special none 0 || exit", "special is not counted"},
        {"./narrow", "narrow is not counted"},
        {"(ulimit -v 150000; /bin/true)", "true is not counted"},
        {"cat gate >/dev/null 2>&1 & exec 3>gate; cat hold >&3 2>&3 & :", "still running"},
    };
    assert_runs(MAKE_SET_UID MAKE_32_BIT "mkfifo gate hold");
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_runs(STAT "-o saved sh -c '" AWKWARD "none 0; %s; true'", rows[i][0]);
        assert_not_whole("saved", rows[i][1]);
    }
    assert_runs(": >hold");
}

static void a_process_that_ends_just_after_the_command_is_counted(void **state)
{
    time_t start = time(NULL);
    /* It reads until the command has ended. */
    assert_runs("mkfifo line; " STAT "sh -c '(read word <line; exec " AWKWARD
                "none 0) & exec 3>line'");
    if (strstr(last.out, "still running") && time(NULL) - start >= 5)
        skip(); /* the machine is too busy for the seconds that stat waits */
    assert_int_equal(value_of("PAPI_DP_OPS"), FLOPS);
    assert_null(strstr(last.out, "uncounted"));
}

static void a_profile_says_what_it_lacks(void **state)
{
    if (sh("papillon --source traced profile -o empty true") != 0)
        skip(); /* this build has no libdw */
    assert_status(128 + 4, TRACED "profile -o lacking " AWKWARD "avx-512 0");
    assert_not_whole("lacking", "AVX-512");
}

static void a_report_of_regions_says_what_it_lacks(void **state)
{
    static const char *const rows[][3] = {
        {"", AWKWARD "avx-512 0", "AVX-512"},
        {"", PROGRAM("linked_in"), "linked_in asked for the real counters"},
        {"OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1", AWKWARD "avx-512 0", "AVX-512"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_runs("rm -rf regions; %s " TRACED "run -q -e PAPI_DP_OPS -d regions sh -c '" MARKED
                    "; %s; true'",
                    rows[i][0], rows[i][1]);
        assert_contains(last.err, rows[i][2]);
        assert_not_whole("regions", rows[i][2]);
    }
    /* This one had no regions to lose. */
    assert_runs(TRACED "run -q -e PAPI_DP_OPS -d whole sh -c '" MARKED "; " AWKWARD
                       "kill-child 0' && papillon diff --fail-above 2 whole whole");
}

static void what_leaves_the_counts_whole_passes_the_gate(void **state)
{
    static const char *const rows[][2] = {
        {AWKWARD "call 2000", "system call that Valgrind lacks"},
        {AWKWARD "counter 0 || exit", "asked for the real counters"},
        {AWKWARD "trap 0", ""},
        {PROGRAM("plain") "raise 15", ""},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_runs(STAT "-o saved sh -c '%s; true' && papillon diff --fail-above 2 saved saved",
                    rows[i][0]);
        assert_contains(last.err, rows[i][1]);
        assert_no_raw_text();
    }
}

static void the_production_library_refuses_to_count_valgrind(void **state)
{
    static const char *const commands[] = {
        TRACED "run " PROGRAM("linked_in"),
        STAT PROGRAM("linked_in"),
        STAT "sh -c '" MARKED "'",
        TRACED "run env -u LD_PRELOAD " MARKED,
    };
    for (size_t i = 0; i < LENGTH(commands); i++) {
        assert_status(3, "%s", commands[i]);
        assert_contains(last.err, "this libpapi would count the work of Valgrind");
        assert_contains(last.err, "asked for the real counters");
    }
    assert_runs("PAPI_EVENTS=rusage:::user_time valgrind -q --tool=none " PROGRAM("linked_in"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_stacks_and_arrays_are_counted),
        cmocka_unit_test(the_limit_on_the_stack_moves_nothing),
        cmocka_unit_test(a_program_that_cannot_start_gets_the_cause_and_no_count),
        cmocka_unit_test(a_program_that_valgrind_gives_up_on_has_no_count),
        cmocka_unit_test(a_sanitized_program_has_no_count),
        cmocka_unit_test(a_part_that_is_not_counted_is_noted_and_fails_the_gate),
        cmocka_unit_test(a_process_that_ends_just_after_the_command_is_counted),
        cmocka_unit_test(a_profile_says_what_it_lacks),
        cmocka_unit_test(a_report_of_regions_says_what_it_lacks),
        cmocka_unit_test(what_leaves_the_counts_whole_passes_the_gate),
        cmocka_unit_test(the_production_library_refuses_to_count_valgrind),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
