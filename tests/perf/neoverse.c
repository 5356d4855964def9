/* Recognition and built-in events on a real kernel with a Neoverse N1. */
#include "support/sets.h"

#include <dlfcn.h>

static void built_in_events_count_without_libpfm(void **state)
{
    long long values[3];
    int set = set_named("PAPI_TOT_INS", "arm_n1::INST_RETIRED", "PAPI_STL_ICY");
    assert_ok(PAPI_start(set));
    for (volatile int i = 0; i < 1000000; i++)
        continue;
    assert_ok(PAPI_stop(set, values));
    assert_true(values[0] > 5000000);
    assert_near(values[1], values[0], 0.01);
    assert_null(dlopen("libpfm.so.4", RTLD_LAZY | RTLD_NOLOAD));
}

/* QEMU's N1 has few events, so this one is refused there, but not for want of a name. */
static void the_level_2_cache_has_its_preset(void **state)
{
    if (PAPI_query_event(PAPI_L2_TCA) != PAPI_OK)
        assert_contains(last_error(), "it needs L2D_CACHE: this CPU does not implement");
}

static void no_preset_that_is_offered_reads_a_false_zero(void **state)
{
    const int busy[] = {PAPI_BR_INS, PAPI_LD_INS, PAPI_SR_INS, PAPI_INT_INS, PAPI_L1_DCA};
    for (size_t i = 0; i < LENGTH(busy); i++) {
        if (PAPI_query_event(busy[i]) != PAPI_OK) {
            assert_contains(last_error(), "this CPU does not");
            continue;
        }
        long long value;
        assert_ok(PAPI_stop(running_set_of(busy[i]), &value));
        assert_true(value > 0);
    }
}

/* The N1 chains two counters for it, which the kernel would refuse to a reader in user space. */
static void a_long_event_can_be_counted(void **state)
{
    long long value;
    assert_ok(PAPI_stop(running_set_named("cpu/inst_retired,long/"), &value));
    assert_in_range(value, 1, 100000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_events_count_without_libpfm),
        cmocka_unit_test(the_level_2_cache_has_its_preset),
        cmocka_unit_test(a_long_event_can_be_counted),
        cmocka_unit_test(no_preset_that_is_offered_reads_a_false_zero),
    };
    start_library(NULL);
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    if (hardware->cpuid_model != 0xd0c || PAPI_query_event(PAPI_TOT_INS) != PAPI_OK)
        skip_program("it needs the counters of a Neoverse N1; ./dev cross emulates them");
    return cmocka_run_group_tests(tests, NULL, stop_library);
}
