/* Source in PAPI 2's manner. The build puts include/papi2 first on the path. */
#include "support/test.h"
#include "workload.h"

#include <papi.h>
#include <papiStdEventDefs.h>
#include <pthread.h>

static int set = PAPI_NULL;

static unsigned long thread_id(void)
{
    return (unsigned long)pthread_self();
}

static int set_up(void **state)
{
    use_scripted_machine();
    return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
           PAPI_thread_init(thread_id, 0) || PAPI_create_eventset(&set);
}

static int tear_down(void **state)
{
    int failed = PAPI_cleanup_eventset(&set) || PAPI_destroy_eventset(&set);
    PAPI_shutdown();
    return failed;
}

static void sets_are_changed_through_their_address(void **state)
{
    int others[] = {PAPI_FP_INS, PAPI_TOT_CYC, PAPI_BR_INS};
    assert_int_equal(PAPI_add_events(&set, others, 3), PAPI_OK);
    assert_int_equal(PAPI_add_event(&set, PAPI_TOT_INS), PAPI_OK);
    assert_int_equal(PAPI_rem_events(&set, others, 2), PAPI_OK);
    assert_int_equal(PAPI_rem_event(&set, PAPI_BR_INS), PAPI_OK);
    assert_int_equal(PAPI_add_event(NULL, PAPI_TOT_INS), PAPI_EINVAL);

    long_long instructions;
    PAPI_lock();
    assert_int_equal(PAPI_start(set), PAPI_OK);
    work(2);
    assert_int_equal(PAPI_stop(set, &instructions), PAPI_OK);
    PAPI_unlock();
    assert_int_equal(instructions, 2000000);
}

static void an_empty_set_can_be_multiplexed(void **state)
{
    assert_int_equal(PAPI_multiplex_init(), PAPI_OK);
    assert_int_equal(PAPI_set_multiplex(&set), PAPI_OK);
    assert_int_equal(PAPI_get_multiplex(set), 1);
}

static void perror_fills_a_buffer_of_any_size(void **state)
{
    char whole[PAPI_MAX_STR_LEN], part[4];
    assert_int_equal(PAPI_perror(PAPI_ENOMEM, whole, sizeof whole), PAPI_OK);
    assert_string_equal(whole, PAPI_strerror(PAPI_ENOMEM));
    assert_int_equal(PAPI_perror(PAPI_ENOMEM, part, sizeof part), PAPI_OK);
    whole[3] = '\0';
    assert_string_equal(part, whole);
    assert_int_equal(PAPI_perror(1, whole, sizeof whole), PAPI_EINVAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(sets_are_changed_through_their_address, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_empty_set_can_be_multiplexed, set_up, tear_down),
        cmocka_unit_test(perror_fills_a_buffer_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
