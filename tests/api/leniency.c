/* Odd calls that PAPI accepts, and that programs therefore make. */
#include "support/scripted.h"

#include <sys/time.h>

static int overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    overflows++;
}

static void some_calls_need_no_init(void **state)
{
    char name[PAPI_MAX_STR_LEN];
    assert_ok(PAPI_multiplex_init());
    assert_ok(PAPI_event_code_to_name(PAPI_TOT_CYC, name));
    assert_string_equal(name, "PAPI_TOT_CYC");
    assert_int_equal(PAPI_num_hwctrs(), 6);
    assert_int_equal(PAPI_thread_init(NULL), PAPI_ENOINIT);
    assert_int_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
}

static void a_null_thread_function_changes_nothing(void **state)
{
    assert_ok(PAPI_thread_init(NULL));
    assert_int_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED);
}

static void a_listing_may_begin_with_the_bare_mask(void **state)
{
    int code = PAPI_NATIVE_MASK, count = 0;
    while (PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK)
        count++;
    assert_int_equal(count, PAPI_get_component_info(0)->num_native_events);
}

static void an_unbound_set_has_the_defaults(void **state)
{
    PAPI_option_t option = {.domain.eventset = PAPI_NULL};
    assert_ok(PAPI_create_eventset(&option.domain.eventset));
    assert_ok(PAPI_set_domain(PAPI_DOM_KERNEL));
    assert_ok(PAPI_get_opt(PAPI_DOMAIN, &option));
    assert_int_equal(option.domain.domain, PAPI_DOM_KERNEL);
    assert_ok(PAPI_get_opt(PAPI_GRANUL, &option));
    assert_int_equal(option.granularity.granularity, PAPI_GRN_THR);
}

static void a_timer_without_a_signal_keeps_the_present_one(void **state)
{
    PAPI_option_t option = {.itimer = {.itimer_num = ITIMER_PROF, .ns = 1000000}};
    assert_ok(PAPI_set_opt(PAPI_DEF_ITIMER, &option));
    assert_ok(PAPI_get_opt(PAPI_DEF_ITIMER, &option));
    assert_true(option.itimer.itimer_sig == SIGPROF && option.itimer.ns == 1000000);
}

static void an_armed_set_keeps_its_handler(void **state)
{
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS);
    assert_ok(PAPI_overflow(set, PAPI_LD_INS, 100, 0, count_overflow));
    assert_ok(PAPI_overflow(set, PAPI_SR_INS, 10, 0, NULL));
    assert_ok(PAPI_start(set));
    run(DO(STORES) = 35);
    assert_ok(PAPI_stop(set, NULL));
    assert_int_equal(overflows, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_before_init(some_calls_need_no_init),
        scripted_test(a_null_thread_function_changes_nothing),
        scripted_test(a_listing_may_begin_with_the_bare_mask),
        scripted_test(an_unbound_set_has_the_defaults),
        scripted_test(a_timer_without_a_signal_keeps_the_present_one),
        scripted_test(an_armed_set_keeps_its_handler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
