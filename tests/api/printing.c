/* What the library prints: nothing unasked, and errors and traces on request. */
#include "support/scripted.h"

static char printed[1 << 16];

/* Runs @p body with standard error going to `printed`. */
static void capture(void (*body)(void))
{
    FILE *file = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    body();
    dup2(saved, STDERR_FILENO);
    close(saved);
    rewind(file);
    printed[fread(printed, 1, sizeof printed - 1, file)] = '\0';
    fclose(file);
}

static void fail_then_succeed(void)
{
    PAPI_start(42);
    PAPI_get_component_info(0); /* tries every preset, and some fail */
    PAPI_event_name_to_code("rusage:::minor_faults", &(int){0});
}

static void print_errors(void)
{
    PAPI_perror("step");
    PAPI_perror("");
    PAPI_perror(NULL);
}

static void the_latest_failure_outlasts_successes(void **state)
{
    capture(fail_then_succeed);
    assert_string_equal(printed, "");
    assert_contains(papillon_last_error(), "no event set 42");
    capture(print_errors);
    assert_string_equal(printed, "step: No such event set\nNo such event set\nNo such event set\n");
}

static void failures_are_printed_on_request(void **state)
{
    assert_int_equal(PAPI_set_debug(3), PAPI_EINVAL);
    assert_int_equal(PAPI_set_debug(-1), PAPI_EINVAL);
    assert_ok(PAPI_set_debug(PAPI_VERB_ESTOP));
    capture(fail_then_succeed);
    assert_ok(PAPI_set_debug(PAPI_QUIET));
    assert_contains(printed, "PAPI Error: PAPI_start: there is no event set 42");
    assert_ptr_equal(strchr(printed, '\n'), printed + strlen(printed) - 1);
}

static void count_something(void)
{
    PAPI_library_init(PAPI_VER_CURRENT);
    int set = PAPI_NULL;
    PAPI_create_eventset(&set);
    PAPI_add_event(set, PAPI_TOT_INS);
    PAPI_stop(set, NULL);
    PAPI_shutdown();
}

static void trace_categories_follow_the_layers(void **state)
{
    static const struct {
        const char *variable, *shown, *hidden[2];
    } cases[] = {
        {"API", "API:sets.c:PAPI_add_event:", {"INTERNAL:", "SUBSTRATE:"}},
        {"nonsense", " EXIT: -9, event set 0 is not running", {"INTERNAL:", "SUBSTRATE:"}},
        {"INTERNAL", "INTERNAL:native.c:", {"API:", "SUBSTRATE:"}},
        {"SUBSTRATE", "SUBSTRATE:group.c:", {"API:", "INTERNAL:"}},
        {"THREADS,LEAK", "THREADS:thread.c:", {"API:", "INTERNAL:"}},
        {"ALL", " ENTER: set 0, code 0x80000032", {"THREADS:", "PAPI Error"}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        setenv("PAPI_DEBUG", cases[i].variable, 1);
        capture(count_something);
        unsetenv("PAPI_DEBUG");
        assert_contains(printed, cases[i].shown);
        assert_null(strstr(printed, cases[i].hidden[0]));
        assert_null(strstr(printed, cases[i].hidden[1]));
    }
    capture(count_something);
    assert_string_equal(printed, "");
    setenv("PAPI_VERBOSE", "", 1);
    capture(count_something);
    unsetenv("PAPI_VERBOSE");
    assert_contains(printed, "PAPI Error: PAPI_stop");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(the_latest_failure_outlasts_successes),
        scripted_test(failures_are_printed_on_request),
        test_before_init(trace_categories_follow_the_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
