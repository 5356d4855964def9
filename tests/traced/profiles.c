/* Traced profiles, as the papillon command saves them. */
#include "support/printed.h"

#include <signal.h>
#include <stdbool.h>

#define TRACED "papillon --source traced "
#define PROFILE TRACED "profile -q -o - "
#define FLOPS PROFILE "-e PAPI_DP_OPS -- "
#define HERE "\"$BUILD/tests/traced\"/"
#define KNOWN HERE "known "

enum { PARENT, FUNCTION, FILE_NAME, LINE, IS_INLINED, COUNTS };

static json_t *item(const char *list, json_int_t index)
{
    return json_array_get(json_object_get(out_json(), list), (size_t)index);
}

static json_int_t member(const json_t *array, size_t index)
{
    return json_integer_value(json_array_get(array, index));
}

static const char *name_of(const json_t *node)
{
    return json_string_value(item("texts", member(item("functions", member(node, FUNCTION)), 0)));
}

/* A path goes outwards, as in "callee<caller", and as far as it is given. */
static bool is_on(const json_t *node, const char *path)
{
    size_t length = strcspn(path, "<");
    if (!node || strlen(name_of(node)) != length || strncmp(name_of(node), path, length) != 0)
        return false;
    return !path[length] || is_on(item("nodes", member(node, PARENT)), path + length + 1);
}

/* Of all nodes, if the path is NULL. */
static json_int_t count_of(size_t event, const char *path)
{
    json_int_t sum = 0;
    for (json_int_t i = 0; item("nodes", i); i++)
        if (!path || is_on(item("nodes", i), path))
            sum += member(item("nodes", i), COUNTS + event);
    return sum;
}

static json_int_t count_on(const char *path)
{
    return count_of(0, path);
}

static json_int_t count_at(const char *word)
{
    char *source = read_whole(KNOWN_SOURCE);
    json_int_t line = 1, sum = 0;
    for (const char *at = strstr(source, word); at > source; at--)
        line += *at == '\n';
    free(source);
    for (json_int_t i = 0; item("nodes", i); i++) {
        const json_t *node = item("nodes", i);
        if (member(node, LINE) == line &&
            !strcmp(json_string_value(item("texts", member(node, FILE_NAME))), KNOWN_SOURCE))
            sum += member(node, COUNTS);
    }
    return sum;
}

static void flops_are_exact_in_threads_children_and_execs(void **state)
{
    assert_runs(FLOPS KNOWN "family");
    assert_int_equal(count_on("in_main<family<main"), 3000);
    assert_int_equal(count_on("shared<in_main<family<main"), 10);
    assert_int_equal(count_on("in_thread"), 400000);
    assert_int_equal(count_on("shared<in_thread"), 200);
    assert_int_equal(count_on("in_child<family<main"), 5000);
    assert_int_equal(count_on("shared<in_child<family<main"), 3000);
    assert_int_equal(count_on("successor<main"), 60000);
    assert_int_equal(count_on(NULL), 471210);

    assert_int_equal(count_at("/* MAIN_FIRST"), 1000);
    assert_int_equal(count_at("/* MAIN_SECOND"), 2000);
    assert_int_equal(count_at("/* THREAD"), 400000);
    assert_int_equal(count_at("/* CHILD"), 5000);
    assert_int_equal(count_at("/* EXEC"), 60000);
    assert_int_equal(count_at("/* SHARED"), 3210);
    assert_null(strstr(last.out, "not counted"));
    assert_null(strstr(last.out, "vgpreload"));
}

static void processes_that_run_at_once_lose_nothing(void **state)
{
    assert_runs(FLOPS "sh -c 'for i in 1 2 3 4 5 6; do \"$0\" successor & done; wait' " KNOWN);
    assert_int_equal(count_on("successor<main"), 6 * 60000);
}

static void paths_follow_tail_calls_longjmp_and_signals(void **state)
{
    assert_runs(FLOPS KNOWN "leaps");
    assert_int_equal(count_on("by_tail_call<leaps<main"), 1);
    assert_int_equal(count_on("shared<leaps<main"), 2 + 30);
    assert_int_equal(count_on("leap<leaps<main"), 4);
    assert_int_equal(count_on("handler<[signal handler]"), 2 * 200);
    assert_int_equal(count_on("shared<handler<[signal handler]"), 2 * 100);
    assert_int_equal(count_on("interrupted<leaps<main"), 2 * 1000);
    assert_int_equal(count_on("leap<[signal handler]"), SIGALRM);
    assert_int_equal(count_on("leaps<main"), 50);
}

static void recursion_is_folded(void **state)
{
    assert_runs(FLOPS KNOWN "recursion");
    assert_int_equal(count_on("twice<main"), (1 << 17) - 1);
    assert_int_equal(count_on("ping<main"), 1);
    assert_int_equal(count_on("pong<ping<main"), 2 * 50000);
    /* So all that pong calls is still below it. */
    assert_int_equal(count_on("ping<pong<ping<main"), 50000);
    assert_null(item("nodes", 30));
}

static void code_made_at_run_time_counts_at_any_depth(void **state)
{
    assert_runs(FLOPS KNOWN "made 1");
    assert_int_equal(count_on("[code made at run time]<made_at_run_time<main"), 1);
    assert_null(strstr(last.out, "too deep"));

    assert_runs(FLOPS KNOWN "made 2000");
    assert_int_equal(count_on("[code made at run time]"), 2000);
    assert_in_range(count_on("[code made at run time]<[other call paths]"), 1500, 1510);
    assert_int_equal(count_on("made_at_run_time<main"), 7);
    assert_contains(last.out, "too deep");
}

static void a_library_is_not_taken_for_one_that_had_its_place(void **state)
{
    assert_runs(FLOPS KNOWN "plugins " HERE "libtraced_first.so " HERE "libtraced_second.so " HERE
                            "libtraced_first.so");
    assert_int_equal(count_on("first<plugins<main"), 2 * 100);
    assert_int_equal(count_on("second<plugins<main"), 200);

    assert_runs(FLOPS "sh -c 'for name in first second; do cp \"$0\"/libtraced_$name.so one.so; "
                      "\"$0\"/known plugins ./one.so; done' " HERE);
    assert_int_equal(count_on("second"), 200);
    assert_int_equal(count_on(NULL), 300);
    assert_contains(last.out, "replaced during the run: one.so");
}

static void a_program_that_is_cut_short_has_its_profile(void **state)
{
    static const int signals[] = {SIGSEGV, SIGTERM, SIGKILL};
    for (size_t i = 0; i < LENGTH(signals); i++) {
        assert_status(128 + signals[i], FLOPS KNOWN "end %d", signals[i]);
        assert_int_equal(count_on("ends_by<main"), 9000);
        assert_contains(last.out, "signal");
    }
    assert_contains(last.out, "its last work may be missing");
}

static void a_program_goes_on_after_a_fault(void **state)
{
    assert_runs(FLOPS KNOWN "resume");
    assert_int_equal(count_on("lift_guard<[signal handler]"), 1);
    assert_int_equal(count_on("resumes<main"), 42);
}

static void the_library_is_left_out(void **state)
{
    assert_runs("PAPI_EVENTS=PAPI_DP_OPS " PROFILE "-e PAPI_DP_OPS,PAPI_TOT_INS " HERE "marked");
    assert_int_equal(count_on(NULL), 8100);
    assert_int_equal(count_of(1, "PAPI_hl_region_begin"), 0);
    assert_true(count_of(1, "main") > 0);
}

static void totals_are_those_of_stat(void **state)
{
    static const char *const rows[][2] = {
        {"linux", "PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_BR_TKN,PAPI_BR_MSP,PAPI_L1_DCM,PAPI_L1_ICM"},
        {"linux", "PAPI_TLB_DM,PAPI_L3_TCM,PAPI_LD_INS,PAPI_BR_PRC,perf::TASK-CLOCK"},
        {"power9", "PAPI_L2_TCM,perf::BRANCHES"},
        {"zen4", "PAPI_TOT_CYC,PAPI_BR_INS,PAPI_L1_DCM"},
    };
    enum { MOST_EVENTS = 6 };
    for (size_t row = 0; row < LENGTH(rows); row++) {
        json_int_t totals[MOST_EVENTS];
        size_t count = 0;
        assert_runs(TRACED "--sim %s stat --format json -e %s " HERE "plain sort 3000",
                    rows[row][0], rows[row][1]);
        for (const char *name = rows[row][1]; name; name = strchr(name + 1, ','), count++)
            totals[count] = (json_int_t)json_number_value(at("events/%zu/value", count));
        assert_runs(TRACED "--sim %s profile -q -o - -e %s " HERE "plain sort 3000", rows[row][0],
                    rows[row][1]);
        for (size_t event = 0; event < count; event++) {
            assert_true(totals[event] > 0);
            assert_int_equal(count_of(event, NULL), totals[event]);
        }
    }
}

static void misses_fall_on_their_line_and_repeat(void **state)
{
    assert_runs(PROFILE "-e PAPI_L1_DCM " KNOWN "misses 5000");
    assert_int_equal(count_at("/* MISSES"), 5000);
    assert_runs("for run in 1 2; do " TRACED "profile -q -o $run " HERE "plain sort 3000 && "
                "sed -n '/\"texts\"/,$p' $run >tree$run; done; test -s tree1 && cmp tree1 tree2");
}

static void any_machine_and_any_event_that_adds_up(void **state)
{
    assert_runs(TRACED "--sim bgq profile -q -o - -e PAPI_FP_OPS " KNOWN "successor");
    assert_int_equal(count_on("successor"), 60000);

#define WITH_FILE "PAPI_USER_EVENTS_FILE=events "
    assert_runs("printf '%%s\\n' CPU,perf 'EVENT,BYTES,DERIVED_INFIX,8*N0,PAPI_DP_OPS' "
                "'EVENT,FEWER,DERIVED_SUB,PAPI_BR_INS,PAPI_DP_OPS' "
                "'EVENT,RATIO,DERIVED_INFIX,N0/N1,PAPI_TOT_INS,PAPI_TOT_CYC' >events");
    assert_runs(WITH_FILE PROFILE "-e BYTES,PAPI_DP_OPS,BYTES " KNOWN "successor");
    assert_int_equal(count_of(0, "successor"), 8 * 60000);
    assert_int_equal(count_of(1, "successor"), 60000);
    assert_runs(WITH_FILE PROFILE "-e FEWER " HERE "plain vectors 1000");
    assert_int_equal(count_on("vectors"), 0);
    assert_contains(last.out, "FEWER is too high by");
}

static void mistakes_name_their_remedy(void **state)
{
    static const char *const rows[][2] = {
        {WITH_FILE PROFILE "-e RATIO true", "do not add up"},
        {PROFILE "-e PAPI_TOT_INZ true", "PAPI_TOT_INZ"},
        {PROFILE "-e perf::PAGE-FAULTS true", "cannot profile perf::PAGE-FAULTS"},
        {TRACED "--models none profile -e PAPI_L1_DCM true", "--models"},
        {TRACED "--sim power9 profile -e sensors_ppc:::PWRSYS:occ=0:energy true", "papillon run"},
        {TRACED "run " PROFILE "true", "inside a traced command"},
        {"VALGRIND_LIB=$PWD " PROFILE "true", "install Valgrind"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_status(1, "%s", rows[i][0]);
        assert_contains(last.err, rows[i][1]);
        assert_string_equal(last.out, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flops_are_exact_in_threads_children_and_execs),
        cmocka_unit_test(processes_that_run_at_once_lose_nothing),
        cmocka_unit_test(paths_follow_tail_calls_longjmp_and_signals),
        cmocka_unit_test(recursion_is_folded),
        cmocka_unit_test(code_made_at_run_time_counts_at_any_depth),
        cmocka_unit_test(a_library_is_not_taken_for_one_that_had_its_place),
        cmocka_unit_test(a_program_that_is_cut_short_has_its_profile),
        cmocka_unit_test(a_program_goes_on_after_a_fault),
        cmocka_unit_test(the_library_is_left_out),
        cmocka_unit_test(totals_are_those_of_stat),
        cmocka_unit_test(misses_fall_on_their_line_and_repeat),
        cmocka_unit_test(any_machine_and_any_event_that_adds_up),
        cmocka_unit_test(mistakes_name_their_remedy),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
