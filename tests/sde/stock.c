/* libsde without libpapi. This program takes the part of PAPI's own sde component. */
#include "libsde/stock_tool.h"
#include "support/tasks.h"

#include <sde_lib.h>

static papi_handle_t library;
static int timer_requests;
static uint32_t announced_id;
static long long announced_value;

void papi_sde_check_overflow_status(uint32_t id, long long value)
{
    announced_id = id;
    assert_ok(sde_ti_read_counter(id, &announced_value));
    assert_int_equal(announced_value, value);
}

int papi_sde_set_timer_for_overflow(void)
{
    timer_requests++;
    return 0;
}

static int begin_test(void **state)
{
    library = papi_sde_init("L");
    return 0;
}

static int end_test(void **state)
{
    return papi_sde_shutdown(library) || sde_ti_shutdown();
}

static uint32_t id_of(const char *name)
{
    uint32_t id;
    assert_ok(sde_ti_name_to_code(name, &id));
    return id;
}

static long long value_of(uint32_t id)
{
    long long value;
    assert_ok(sde_ti_read_counter(id, &value));
    return value;
}

static void events_are_read_reset_and_written_by_id(void **state)
{
    long long value = 15;
    assert_ok(papi_sde_register_counter(library, "v", PAPI_SDE_RW, PAPI_SDE_long_long, &value));
    assert_ok(papi_sde_add_counter_to_group(library, "v", "g", PAPI_SDE_MIN));
    uint32_t variable = id_of("L::v"), group = id_of("L::g");
    assert_int_equal(value_of(variable), 15);
    assert_ok(sde_ti_reset_counter(group));
    assert_ok(sde_ti_write_counter(variable, 100));
    assert_int_equal(value_of(group), 85);
    assert_int_equal(sde_ti_write_counter(group, 1), SDE_EINVAL);
    assert_true(sde_ti_is_simple_counter(variable) && !sde_ti_is_simple_counter(group));

    assert_ok(papi_sde_unregister_counter(library, "v"));
    assert_int_equal(value_of(variable), -1);
}

static void ids_count_up_and_a_removed_one_has_no_name(void **state)
{
    int first = sde_ti_get_num_reg_events();
    long long value;
    uint32_t id;
    assert_ok(papi_sde_create_counter(library, "a", PAPI_SDE_RO, NULL));
    assert_ok(papi_sde_create_counter(library, "b", PAPI_SDE_RO, NULL));
    assert_ok(papi_sde_describe_counter(library, "b", "text"));
    assert_string_equal(sde_ti_get_event_name(first), "L::a");
    assert_string_equal(sde_ti_get_event_description(first), "L::a");
    assert_string_equal(sde_ti_get_event_description(first + 1), "text");

    assert_ok(papi_sde_unregister_counter(library, "b"));
    assert_null(sde_ti_get_event_name(first + 1));
    assert_int_equal(id_of("L::c"), first + 2);
    assert_int_equal(sde_ti_get_num_reg_events(), first + 3);
    assert_ok(sde_ti_reset_counter((uint32_t)first + 1));
    assert_int_equal(sde_ti_read_counter((uint32_t)first + 1, &value), SDE_EINVAL);
    assert_int_equal(sde_ti_reset_counter((uint32_t)first + 3), SDE_EINVAL);
    assert_int_equal(sde_ti_set_counter_overflow((uint32_t)first + 3, 1), SDE_EINVAL);
    assert_int_equal(sde_ti_name_to_code("a", &id), SDE_ENOEVNT);
    assert_int_equal(sde_ti_name_to_code(NULL, &id), SDE_EINVAL);
}

static void an_old_event_is_still_found_after_many_came_and_went(void **state)
{
    uint32_t kept = 0;
    assert_ok(papi_sde_create_counter(library, "early", PAPI_SDE_RO, NULL));
    for (int i = 0; i < 500; i++) {
        assert_ok(papi_sde_create_counter(library, "passing", PAPI_SDE_RO, NULL));
        assert_ok(papi_sde_unregister_counter(library, "passing"));
        if (i == 100) {
            kept = id_of("L::kept");
            assert_ok(papi_sde_unregister_counter(library, "early"));
        }
    }
    assert_string_equal(sde_ti_get_event_name((int)kept), "L::kept");
}

static void arming_says_who_has_to_watch_the_event(void **state)
{
    long long value = 0;
    void *counter;
    uint32_t variable = id_of("L::v"), created = id_of("L::c");
    assert_ok(sde_ti_set_counter_overflow(variable, 10));
    assert_ok(sde_ti_set_counter_overflow(created, 10));
    assert_ok(papi_sde_register_counter(library, "v", PAPI_SDE_RO, PAPI_SDE_long_long, &value));
    assert_ok(papi_sde_create_counter(library, "c", PAPI_SDE_RO, &counter));
    assert_int_equal(timer_requests, 1);
    assert_true(sde_ti_is_counter_set_to_overflow(variable));
    assert_false(sde_ti_is_counter_set_to_overflow(created));
    assert_ok(papi_sde_inc_counter(counter, 7));
    assert_true(announced_id == created && announced_value == 7);

    assert_ok(papi_sde_create_recorder(library, "r", 1, NULL, NULL));
    assert_int_equal(sde_ti_set_counter_overflow(id_of("L::r"), 10), SDE_EINVAL);
    assert_int_equal(sde_ti_set_counter_overflow(variable, 10), SDE_TI_NEEDS_TIMER);
    assert_ok(sde_ti_set_counter_overflow(created, 10));
}

static long long end_the_thread(void *unused)
{
    pthread_exit(NULL);
}

static void *read_by_name(void *name)
{
    return (void *)(intptr_t)value_of(id_of(name));
}

static intptr_t read_on_a_thread(const char *name)
{
    pthread_t thread;
    void *value;
    thread = spawn(read_by_name, name);
    value = join(thread);
    return (intptr_t)value;
}

static void a_thread_that_ends_inside_a_callback_holds_nothing_up(void **state)
{
    papi_handle_t newer = papi_sde_init("Newer");
    assert_ok(papi_sde_register_counter_cb(library, "f", PAPI_SDE_RO, PAPI_SDE_int, end_the_thread,
                                           NULL));
    assert_int_equal(read_on_a_thread("L::f"), 0);
    assert_ok(papi_sde_shutdown(library));
    library = newer;
    assert_int_equal(read_on_a_thread("L::f"), -1);
}

static const char *messages_of_a_session(void)
{
    static char text[1024];
    FILE *file = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    papi_handle_t talker = papi_sde_init("Talker");
    papi_sde_create_counter(talker, "made", PAPI_SDE_RO, NULL);
    papi_sde_unregister_counter(talker, "unknown");
    papi_sde_shutdown(talker);
    dup2(saved, STDERR_FILENO);
    close(saved);
    rewind(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void messages_come_only_when_asked_for(void **state)
{
    assert_string_equal(messages_of_a_session(), "");
    setenv("PAPI_VERBOSE", "1", 1);
    setenv("PAPI_DEBUG", "API", 1);
    assert_string_equal(messages_of_a_session(),
                        "PAPI SDE Error: Talker::unknown is not registered\n");
    setenv("PAPI_DEBUG", "API,SUBSTRATE", 1);
    assert_contains(messages_of_a_session(), "Talker::made is now a created counter");
}

#define STOCK_TEST(test) cmocka_unit_test_setup_teardown(test, begin_test, end_test)

int main(void)
{
    unsetenv("PAPI_VERBOSE");
    unsetenv("PAPI_DEBUG");
    const struct CMUnitTest tests[] = {
        STOCK_TEST(events_are_read_reset_and_written_by_id),
        STOCK_TEST(ids_count_up_and_a_removed_one_has_no_name),
        STOCK_TEST(an_old_event_is_still_found_after_many_came_and_went),
        STOCK_TEST(arming_says_who_has_to_watch_the_event),
        STOCK_TEST(a_thread_that_ends_inside_a_callback_holds_nothing_up),
        cmocka_unit_test(messages_come_only_when_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
