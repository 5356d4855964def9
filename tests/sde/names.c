/* Names, descriptions and the listing; placeholders; removal; muting; bad arguments. */
#include "library.h"

#include <sys/mman.h>

static void a_name_needs_the_component_and_a_library(void **state)
{
    int code;
    new_counter("a", DELTA);
    assert_int_equal(PAPI_event_name_to_code("L::a", &code), PAPI_ENOEVNT);
    assert_int_equal(PAPI_event_name_to_code("sde:::a", &code), PAPI_ENOEVNT);
    assert_contains(papillon_last_error(), "sde:::LIBRARY::EVENT");
    assert_int_not_equal(code_of("a"), code_of("A"));
}

static void names_may_hold_any_punctuation(void **state)
{
    const char *names[] = {"a::b", "a:::b", "q=1/2", "vector<pair<a, b>>", "x:u=1", " spaced "};
    for (size_t i = 0; i < LENGTH(names); i++)
        assert_ok(papi_sde_inc_counter(new_counter(names[i], INSTANT), (long long)i + 1));
    for (size_t i = 0; i < LENGTH(names); i++) {
        char whole[64];
        snprintf(whole, sizeof whole, "sde:::L::%s", names[i]);
        assert_int_equal(read_now(whole), i + 1);
        assert_string_equal(papillon_event_name(code_of(whole)), whole);
    }
}

static void the_longest_name_counts_and_a_longer_one_is_refused(void **state)
{
    char name[PAPILLON_MAX_NAME_LENGTH + 1] = "";
    size_t longest = PAPILLON_MAX_NAME_LENGTH - strlen("sde:::L::");
    memset(name, 'n', longest);
    assert_ok(papi_sde_inc_counter(new_counter(name, INSTANT), 8));
    assert_int_equal(read_now(name), 8);
    assert_int_equal(strlen(papillon_event_name(code_of(name))), PAPILLON_MAX_NAME_LENGTH);

    name[longest] = 'n';
    assert_int_equal(papi_sde_create_counter(library, name, DELTA, NULL), SDE_EINVAL);
    assert_null(papi_sde_get_counter_handle(library, name));
}

static void the_listing_follows_creation_and_has_one_code_for_each_event(void **state)
{
    assert_string_equal(listing(), "");
    new_counter("a", DELTA);
    int placeholder = code_of("later");
    new_recorder("r");
    assert_ok(papi_sde_create_recorder(library, "plain", 3, NULL, NULL));
    new_counter("gone", DELTA);
    code_of("gone");
    add_to_group("a", "g", PAPI_SDE_SUM);
    assert_ok(papi_sde_unregister_counter(library, "gone"));
    assert_string_equal(listing(),
                        "a later r r:CNT r:MIN r:Q1 r:MED r:Q3 r:MAX plain plain:CNT g ");

    int code = code_of("a");
    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_EVENTS));
    assert_int_equal(code, placeholder);
    assert_int_not_equal(PAPI_enum_event(&code, PAPI_NTV_ENUM_UMASKS), PAPI_OK);
}

static void the_component_counts_its_events(void **state)
{
    new_recorder("r");
    const PAPI_component_info_t *info = PAPI_get_component_info(PAPI_get_component_index("sde"));
    assert_int_equal(info->disabled, PAPI_OK);
    assert_int_equal(info->num_native_events, 7);
    new_counter("later", DELTA);
    assert_int_equal(PAPI_get_component_info(info->CmpIdx)->num_native_events, 8);
}

static void a_null_callback_or_variable_makes_a_placeholder(void **state)
{
    long long value = 5;
    for (int twice = 0; twice < 2; twice++)
        assert_ok(papi_sde_register_counter_cb(library, "a", INSTANT, PAPI_SDE_int, NULL, NULL));
    assert_ok(papi_sde_register_counter(library, "b", INSTANT, PAPI_SDE_int, NULL));
    assert_ok(papi_sde_describe_counter(library, "a", "To come"));
    add_to_group("a", "sum", PAPI_SDE_SUM);
    assert_string_equal(listing(), "a b sum ");
    assert_int_equal(read_now("a"), -1);

    add_variable("a", INSTANT, &value);
    assert_ok(papi_sde_register_counter(library, "a", INSTANT, PAPI_SDE_int, NULL));
    assert_int_equal(read_now("sum"), 5);
    PAPI_event_info_t info;
    assert_ok(PAPI_get_event_info(code_of(LIBRARY_PREFIX "a"), &info));
    assert_string_equal(info.long_descr, "To come");

    assert_ok(papi_sde_unregister_counter(library, "b"));
    assert_lacks(listing(), "b ");
    assert_ok(papi_sde_register_counter(library, "b", INSTANT, PAPI_SDE_int, NULL));
    assert_contains(listing(), "b ");
}

static void a_description_comes_back_whole(void **state)
{
    PAPI_event_info_t info;
    char text[600] = "";
    memset(text, 'd', sizeof text - 1);
    new_counting_set("a");
    assert_ok(PAPI_get_event_info(code_of("a"), &info));
    assert_string_equal(info.long_descr, "L::a");
    assert_string_equal(info.units, "address");

    assert_ok(papi_sde_describe_counter(library, "a", "first"));
    assert_ok(papi_sde_describe_counter(library, "a", text));
    assert_ok(PAPI_get_event_info(code_of("a"), &info));
    assert_string_equal(info.long_descr, text);
}

static void the_first_definition_of_a_name_stays(void **state)
{
    long long first = 1, second = 2;
    add_variable("v", INSTANT, &first);
    add_variable("v", INSTANT, &second);
    assert_int_equal(read_now("v"), 1);
    assert_ptr_equal(new_counter("c", DELTA), new_counter("c", INSTANT));
    assert_ptr_equal(new_recorder("r"), new_recorder("r"));
    void *set = new_counting_set("s");
    assert_ptr_equal(papi_sde_get_counter_handle(library, "s"), set);
    assert_ptr_equal(papi_sde_init("L"), library);
}

static void a_placeholder_is_absent_until_it_is_registered(void **state)
{
    int set = running_set_named("later");
    assert_reads(set, -1);
    assert_int_equal(quality_of(set, 0).status, PAPILLON_ABSENT);
    assert_null(papi_sde_get_counter_handle(library, "later"));

    long long value = 40;
    add_variable("later", DELTA, &value);
    assert_reads(set, 40);
    assert_int_equal(quality_of(set, 0).status, PAPILLON_EXACT);
    assert_ok(PAPI_reset(set));
    assert_reads(set, 0);
}

static void events_outlive_papi_and_placeholders_do_not(void **state)
{
    assert_ok(papi_sde_inc_counter(new_counter("kept", INSTANT), 3));
    running_set_named("kept", "typo");
    PAPI_shutdown();
    init_library();
    assert_string_equal(listing(), "kept ");
    assert_int_equal(read_now("kept"), 3);
}

static void sets_go_on_and_stop_without_touching_what_was_removed(void **state)
{
    size_t size = (size_t)getpagesize();
    long long *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long long other = 5, values[2];
    add_variable("v", INSTANT, page);
    add_callback("f", INSTANT, value_at, page);
    add_variable("other", INSTANT, &other);
    int set = running_set_named("v", "other"), callback = running_set_named("f");
    assert_reads(set, 0, 5);
    assert_reads(set, 0, 5);

    assert_ok(papi_sde_unregister_counter(library, "v"));
    assert_reads(set, -1, 5);
    assert_ok(papi_sde_shutdown(library));
    library = NULL;
    assert_ok(munmap(page, size));
    assert_reads(callback, -1);
    assert_int_equal(quality_of(callback, 0).status, PAPILLON_ABSENT);
    assert_ok(PAPI_stop(set, values));
    assert_ok(PAPI_cleanup_eventset(set));
}

static void a_name_that_is_registered_again_keeps_its_code(void **state)
{
    long long before = 1000, after = 7;
    add_variable("v", DELTA, &before);
    int code = code_of("v"), set = running_set_named("v");
    assert_ok(papi_sde_shutdown(library));
    library = papi_sde_init("L");
    add_variable("v", DELTA, &after);
    assert_int_equal(code_of("v"), code);
    assert_reads(set, 7);
}

static long long unregister_itself(void *unused)
{
    assert_ok(papi_sde_unregister_counter(library, "once"));
    return 12;
}

static void a_callback_may_unregister_itself(void **state)
{
    int set = running_set_named("once");
    add_callback("once", DELTA, unregister_itself, NULL);
    assert_reads(set, 12);
    assert_reads(set, -1);
}

static long long count_calls(void *calls)
{
    return ++*(long long *)calls;
}

static void papi_shutdown_calls_no_callback(void **state)
{
    long long calls = 0;
    add_callback("f", DELTA, count_calls, &calls);
    running_set_named("f");
    PAPI_shutdown();
    assert_int_equal(calls, 1);
}

static void a_disabled_library_is_muted_but_can_be_read(void **state)
{
    void *counter = new_counter("c", INSTANT), *recorder = new_recorder("r");
    void *made[3] = {made, made, made};
    assert_ok(papi_sde_inc_counter(counter, 1));
    assert_ok(papi_sde_disable(library));

    assert_ok(papi_sde_inc_counter(counter, 10));
    assert_ok(papi_sde_reset_counter(counter));
    record(recorder, 1);
    assert_ok(papi_sde_unregister_counter(library, "c"));
    assert_ok(papi_sde_create_counter(library, "x", DELTA, &made[0]));
    assert_ok(papi_sde_create_recorder(library, "y", 1, NULL, &made[1]));
    assert_ok(papi_sde_create_counting_set(library, "z", &made[2]));
    assert_true(!made[0] && !made[1] && !made[2]);
    assert_null(papi_sde_get_counter_handle(library, "c"));
    assert_reads(running_set_named("c", "r:CNT", "x"), 1, 0, -1);

    assert_ok(papi_sde_shutdown(library));
    library = NULL;
    assert_int_equal(read_now("c"), -1);
}

static void disabling_all_is_apart_from_disabling_one(void **state)
{
    void *counter = new_counter("c", INSTANT);
    assert_ok(papi_sde_disable(NULL));
    assert_null(papi_sde_init("other"));
    assert_ok(papi_sde_inc_counter(counter, 1));
    assert_ok(papi_sde_disable(library));
    assert_ok(papi_sde_enable(NULL));
    assert_ok(papi_sde_inc_counter(counter, 10));
    assert_ok(papi_sde_enable(library));
    assert_ok(papi_sde_inc_counter(counter, 100));
    assert_int_equal(read_now("c"), 100);
}

static void calls_on_a_null_handle_do_nothing(void **state)
{
    long long value = 0;
    assert_ok(papi_sde_shutdown(NULL));
    assert_ok(papi_sde_register_counter(NULL, "a", DELTA, PAPI_SDE_int, &value));
    assert_ok(papi_sde_describe_counter(NULL, "a", "text"));
    assert_ok(papi_sde_add_counter_to_group(NULL, "a", "g", PAPI_SDE_SUM));
    assert_ok(papi_sde_inc_counter(NULL, 1));
    assert_ok(papi_sde_record(NULL, sizeof value, &value));
    assert_ok(papi_sde_reset_recorder(NULL));
    assert_ok(papi_sde_counting_set_insert(NULL, 1, 1, &value, 0));
    assert_ok(papi_sde_counting_set_remove(NULL, 1, &value, 0));
    assert_string_equal(listing(), "");
}

static void bad_arguments_change_nothing_and_leave_no_lock_held(void **state)
{
    long long value = 0;
    void *counter = new_counter("c", DELTA), *set = new_counting_set("s"), *out = &out;
    new_counter("r:Q3", DELTA);
    const int results[] = {
        papi_sde_register_counter(library, NULL, DELTA, PAPI_SDE_int, &value),
        papi_sde_create_counter(library, NULL, DELTA, NULL),
        papi_sde_create_counter(counter, "a", DELTA, NULL),
        papi_sde_create_counting_set(library, NULL, NULL),
        papi_sde_create_recorder(library, NULL, 8, NULL, NULL),
        papi_sde_create_recorder(library, "a", 0, NULL, NULL),
        papi_sde_create_recorder(library, "a", SIZE_MAX, NULL, NULL),
        papi_sde_create_recorder(library, "a", 4, papi_sde_compare_double, NULL),
        papi_sde_create_recorder(library, "r", 8, papi_sde_compare_double, &out),
        papi_sde_unregister_counter(library, NULL),
        papi_sde_unregister_counter(library, "a"),
        papi_sde_describe_counter(library, "a", "text"),
        papi_sde_describe_counter(library, "c", NULL),
        papi_sde_shutdown(counter),
        papi_sde_disable(counter),
        papi_sde_inc_counter(set, 1),
        papi_sde_reset_counter(library),
        papi_sde_record(counter, sizeof value, &value),
        papi_sde_reset_recorder(set),
        papi_sde_counting_set_insert(counter, 8, 8, &value, 0),
        papi_sde_counting_set_insert(set, 4, 8, &value, 0),
        papi_sde_counting_set_insert(set, SIZE_MAX, 8, &value, 0),
        papi_sde_counting_set_remove(set, 8, NULL, 0),
    };
    for (size_t i = 0; i < LENGTH(results); i++)
        if (results[i] != SDE_EINVAL)
            fail_msg("call %zu gave %d", i, results[i]);
    assert_int_equal(papi_sde_create_counter(library, "a", 0x20, NULL), SDE_ECMP);
    assert_int_equal(papi_sde_register_counter(library, "a", 0x30, PAPI_SDE_int, &value), SDE_ECMP);
    assert_null(papi_sde_init(NULL));
    assert_null(out);
    assert_string_equal(listing(), "c s r:Q3 ");
}

static void the_table_of_calls_is_filled_completely(void **state)
{
    papi_sde_fptr_struct_t calls = {NULL};
    void *pointers[17];
    POPULATE_SDE_FPTR_STRUCT(calls);
    assert_int_equal(sizeof calls, sizeof pointers);
    memcpy(pointers, &calls, sizeof calls);
    for (size_t i = 0; i < LENGTH(pointers); i++)
        assert_non_null(pointers[i]);
}

int test_names(void)
{
    const struct CMUnitTest names[] = {
        SDE_TEST(a_name_needs_the_component_and_a_library),
        SDE_TEST(names_may_hold_any_punctuation),
        SDE_TEST(the_longest_name_counts_and_a_longer_one_is_refused),
        SDE_TEST(the_listing_follows_creation_and_has_one_code_for_each_event),
        SDE_TEST(the_component_counts_its_events),
        SDE_TEST(a_null_callback_or_variable_makes_a_placeholder),
        SDE_TEST(a_description_comes_back_whole),
        SDE_TEST(the_first_definition_of_a_name_stays),
        SDE_TEST(a_placeholder_is_absent_until_it_is_registered),
        SDE_TEST(events_outlive_papi_and_placeholders_do_not),
        SDE_TEST(sets_go_on_and_stop_without_touching_what_was_removed),
        SDE_TEST(a_name_that_is_registered_again_keeps_its_code),
        SDE_TEST(a_callback_may_unregister_itself),
        SDE_TEST(papi_shutdown_calls_no_callback),
        SDE_TEST(a_disabled_library_is_muted_but_can_be_read),
        SDE_TEST(disabling_all_is_apart_from_disabling_one),
        SDE_TEST(calls_on_a_null_handle_do_nothing),
        SDE_TEST(bad_arguments_change_nothing_and_leave_no_lock_held),
        SDE_TEST(the_table_of_calls_is_filled_completely),
    };
    return cmocka_run_group_tests(names, NULL, NULL);
}
