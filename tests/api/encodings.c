/* papillon_get_perf_attr(), with the kernel's numbers from its own header. */
#include "support/test.h"

#include <linux/perf_event.h>
#include <papi.h>
#include <papillon.h>

static struct perf_event_attr attr;

static int encode(const char *name, int cpu)
{
    int code;
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(PAPI_event_name_to_code(name, &code));
    return papillon_get_perf_attr(code, PAPI_DOM_USER, cpu, &attr);
}

static void the_name_decides_the_code_the_modes_and_the_period(void **state)
{
    assert_ok(encode("page-faults:period=7", 0));
    assert_int_equal(attr.type, PERF_TYPE_SOFTWARE);
    assert_int_equal(attr.config, PERF_COUNT_SW_PAGE_FAULTS);
    assert_true(attr.exclude_kernel && !attr.exclude_user && !attr.freq && attr.sample_period == 7);
    assert_ok(encode("page-faults:k:freq=9", 0));
    assert_true(!attr.exclude_kernel && attr.exclude_user && attr.freq && attr.sample_freq == 9);
}

static void other_cpus_and_components_are_refused(void **state)
{
    assert_int_equal(encode("page-faults:cpu=0", 1), PAPI_ENOEVNT);
    assert_int_equal(encode("page-faults", -1), PAPI_EINVAL);
    assert_int_equal(encode("rusage:::cpu_time", 0), PAPI_ENOSUPP);
    assert_int_equal(papillon_get_perf_attr(PAPI_TOT_CYC, PAPI_DOM_USER, 0, NULL), PAPI_EINVAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_name_decides_the_code_the_modes_and_the_period),
        cmocka_unit_test(other_cpus_and_components_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
