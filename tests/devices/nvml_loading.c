/* The production library on fake_nvml.c, which it loads as it would NVIDIA's. */
#include "support/sets.h"
#include "support/tasks.h"

#include <dlfcn.h>

static void *loaded_library(void)
{
    return dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_NOLOAD);
}

#define FAKE(type, name) (*(type *)dlsym(loaded_library(), "fake_" #name))

static void only_its_own_names_load_the_library(void **state)
{
    int code;
    assert_true(PAPI_num_components() > PAPI_get_component_index("nvml"));
    assert_int_equal(look_up("rusage:::cpu_time", &code), PAPI_OK);
    assert_int_equal(PAPI_event_name_to_code("powr", &code), PAPI_ENOEVNT);
    assert_null(loaded_library());
}

static void a_driver_that_does_not_start_is_the_reason(void **state)
{
    static const struct {
        const char *status, *words;
        int code;
    } cases[] = {{"9", "driver is not loaded", PAPI_ENOSUPP},
                 {"18", "different versions", PAPI_ESYS},
                 {"17", "blocks access", PAPI_EPERM},
                 {"999", "status 999", PAPI_ESYS}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        setenv("FAKE_NVML_STATUS", cases[i].status, 1);
        const PAPI_component_info_t *info =
            PAPI_get_component_info(PAPI_get_component_index("nvml"));
        assert_int_equal(info->disabled, cases[i].code);
        assert_contains(info->disabled_reason, cases[i].words);
        assert_int_not_equal(look_up("device_0:power", &(int){0}), PAPI_OK);
        assert_contains(last_error(), cases[i].words);
    }
    unsetenv("FAKE_NVML_STATUS");
}

static void *find_power(void *unused)
{
    REQUIRE(look_up("device_2:power", &(int){0}) == PAPI_OK);
    return NULL;
}

static void threads_may_load_it_at_once_and_then_nobody_does(void **state)
{
    run_threads(4, find_power);
    int starts = FAKE(int, starts);
    PAPI_shutdown();
    init_library();
    find_power(NULL);
    assert_int_equal(FAKE(int, starts), starts);
}

static const struct {
    const char *name;
    long long value;
} events[] = {{"graphics_clock", 10},
              {"sm_clock", 11},
              {"memory_clock", 12},
              {"graphics_max_clock", 20},
              {"sm_max_clock", 21},
              {"memory_max_clock", 22},
              {"total_memory", (1LL << 36) + 30},
              {"unallocated_memory", (1LL << 36) + 31},
              {"allocated_memory", (1LL << 36) + 32},
              {"gpu_utilization", 40},
              {"memory_utilization", 41},
              {"power", 50},
              {"temperature", 60},
              {"pstate", 2},
              {"power_management_limit", 71},
              {"power_management_limit_constraint_min", 70},
              {"power_management_limit_constraint_max", 72},
              {"total_ecc_errors", 80},
              {"total_double_ecc_errors", 81},
              {"l1_single_ecc_errors", 100},
              {"l2_single_ecc_errors", 101},
              {"memory_single_ecc_errors", 102},
              {"regfile_single_ecc_errors", 103},
              {"l1_double_ecc_errors", 110},
              {"l2_double_ecc_errors", 111},
              {"memory_double_ecc_errors", 112},
              {"regfile_double_ecc_errors", 113},
              {"total_energy_consumption", 1LL << 40},
              {"gpu_inst_power", 186},
              {"gpu_memory_avg_power", 385},
              {"1l_double_ecc_errors", 110},
              {"total_single_ecc_errors", 80}};

static void each_event_reads_its_own_value_of_its_own_gpu(void **state)
{
    for (size_t i = 0; i < LENGTH(events); i++) {
        char first[128], third[128];
        snprintf(first, sizeof first, "NVIDIA_A100_80GB_PCIe:device_0:%s", events[i].name);
        snprintf(third, sizeof third, "Tesla_V100-SXM2-16GB:device_2:%s", events[i].name);
        int set = running_set_named(third, first);
        assert_stops(set, events[i].value + 2000, events[i].value);
        discard(set);
    }
}

static void what_is_missing_leaves_the_rest(void **state)
{
    const PAPI_component_info_t *info = component_named("nvml");
    assert_int_equal(info->disabled, PAPI_OK);
    /* Two of those names are second spellings, and energy is not among them. */
    assert_int_equal(info->num_native_events, 2 * (LENGTH(events) - 2 + 1));
    assert_true(info->partially_disabled);
    assert_contains(info->partially_disabled_reason, "GPU 1: permission denied");
    assert_refused(look_up("device_1:power", &(int){0}), PAPI_EPERM, "GPU 1");
    assert_refused(look_up("device_0:fan_speed", &(int){0}), PAPI_ENOEVNT, "version of NVIDIA's");
}

static void a_field_is_read_by_its_type_and_status(void **state)
{
    long long value;
    int set = running_set_named("device_0:gpu_inst_power");
    for (FAKE(unsigned, field_type) = 0; FAKE(unsigned, field_type) <= 6;
         FAKE(unsigned, field_type)++)
        assert_reads(set, 186);
    assert_refused(PAPI_read(set, &value), PAPI_ENOSUPP, "gpu_inst_power");
    FAKE(unsigned, field_type) = 1;
    FAKE(unsigned, field_status) = 15;
    assert_refused(PAPI_read(set, &value), PAPI_ESYS, "lost");
    FAKE(unsigned, field_status) = 0;
}

static void an_unknown_state_is_absent(void **state)
{
    int set = running_set_named("device_0:pstate");
    FAKE(unsigned, pstate) = 32;
    assert_int_equal(read_set(set).quality[0].status, PAPILLON_ABSENT);
    FAKE(unsigned, pstate) = 2;
    assert_int_equal(read_set(set).quality[0].status, PAPILLON_EXACT);
}

static void a_write_reaches_the_driver(void **state)
{
    int set = running_set_named("device_2:power_management_limit");
    assert_ok(PAPI_write(set, (long long[]){2072}));
    assert_refused(PAPI_write(set, (long long[]){2070}), PAPI_EPERM, "needs root");
}

int main(void)
{
    event_prefix = "nvml:::";
    /* The first three need the library not to have started yet. */
    const struct CMUnitTest tests[] = {
        library_test(only_its_own_names_load_the_library),
        library_test(a_driver_that_does_not_start_is_the_reason),
        library_test(threads_may_load_it_at_once_and_then_nobody_does),
        library_test(each_event_reads_its_own_value_of_its_own_gpu),
        library_test(what_is_missing_leaves_the_rest),
        library_test(a_field_is_read_by_its_type_and_status),
        library_test(an_unknown_state_is_absent),
        library_test(a_write_reaches_the_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
