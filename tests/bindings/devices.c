/* The device queries. Built twice, for the real machine and for a simulated one. */
#include "support/test.h"

#include <papi.h>
#include <papillon.h>
#include <unistd.h>

static void *cpu;
static const PAPI_hw_info_t *hardware;

static int set_up(void **state)
{
    int id;
    assert_int_equal(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__FIRST, &cpu), PAPI_OK);
    assert_int_equal(PAPI_get_dev_type_attr(cpu, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID, &id),
                     PAPI_ENOINIT);
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    hardware = PAPI_get_hardware_info();
    return 0;
}

static int tear_down(void **state)
{
    PAPI_shutdown();
    return 0;
}

static int type_number(void *handle, PAPI_dev_type_attr_e attribute)
{
    int value = -1;
    assert_int_equal(PAPI_get_dev_type_attr(handle, attribute, &value), PAPI_OK);
    return value;
}

static int cpu_number(int id, PAPI_dev_attr_e attribute)
{
    int value = -1;
    assert_int_equal(PAPI_get_dev_attr(cpu, id, attribute, &value), PAPI_OK);
    return value;
}

static void enumeration_gives_the_types_in_the_mask_and_rewinds(void **state)
{
    for (int mask = 1; mask <= PAPI_DEV_TYPE_ENUM__ALL; mask++) {
        int seen = 0;
        for (void *handle; PAPI_enum_dev_type(mask, &handle) == PAPI_OK;) {
            int id = type_number(handle, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID);
            const char *name, *status;
            PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__CHAR_NAME, &name);
            PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__CHAR_STATUS, &status);
            const char *const names[] = {hardware->vendor_string, "NVIDIA", "AMD/ATI"};
            assert_string_equal(name, names[id]);
            assert_contains(status, id ? "does not look" : "Initialized");
            assert_int_equal(type_number(handle, PAPI_DEV_TYPE_ATTR__INT_COUNT), id == 0);
            assert_int_equal(type_number(handle, PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID),
                             id ? 0 : hardware->vendor);
            seen += 1 << id;
        }
        assert_int_equal(seen, mask);
    }
}

static void the_cpu_agrees_with_the_hardware_info(void **state)
{
    const char *name;
    assert_int_equal(PAPI_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CPU_CHAR_NAME, &name), PAPI_OK);
    assert_string_equal(name, hardware->model_string);

    const PAPI_mh_level_t *levels = hardware->mem_hierarchy.level;
    int data = PAPI_MH_CACHE_TYPE(levels[0].cache[1].type) == PAPI_MH_TYPE_DATA;
    const int pairs[][2] = {
        {PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_SIZE, levels[0].cache[data].size},
        {PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_SIZE, levels[0].cache[!data].line_size},
        {PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_LINE_COUNT, levels[1].cache[0].num_lines},
        {PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_ASSOC, levels[2].cache[0].associativity},
        {PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT, hardware->sockets},
        {PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT, hardware->nnodes},
        {PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT, hardware->cores},
        {PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT, hardware->totalcpus},
        {PAPI_DEV_ATTR__CPU_UINT_FAMILY, hardware->cpuid_family},
        {PAPI_DEV_ATTR__CPU_UINT_MODEL, hardware->cpuid_model},
        {PAPI_DEV_ATTR__CPU_UINT_STEPPING, hardware->cpuid_stepping},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++)
        assert_int_equal(cpu_number(0, pairs[i][0]), pairs[i][1]);
}

/* Programs size an array for each node by its count, and fill it by the affinities. */
static void each_node_has_as_many_threads_as_name_it(void **state)
{
    int *members = calloc(hardware->nnodes, sizeof *members);
    for (int thread = 0; thread < hardware->totalcpus; thread++) {
        int node = cpu_number(thread, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY);
        assert_in_range(node, 0, hardware->nnodes - 1);
        members[node]++;
    }
    for (int node = 0; node < hardware->nnodes; node++)
        assert_int_equal(cpu_number(node, PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA), members[node]);
    free(members);

    long long all_mib = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
    assert_in_range(cpu_number(0, PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE), 0, all_mib);
}

static void bad_arguments_are_refused(void **state)
{
    int value;
    void *gpu;
    assert_int_equal(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__CUDA, &gpu), PAPI_OK);
    assert_int_equal(PAPI_get_dev_attr(gpu, 0, PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE, &value),
                     PAPI_ENOSUPP);
    assert_int_equal(PAPI_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE, &value),
                     PAPI_ENOSUPP);
    assert_int_equal(PAPI_get_dev_type_attr(cpu, 99, &value), PAPI_ENOSUPP);
    assert_int_equal(PAPI_get_dev_type_attr(cpu, PAPI_DEV_TYPE_ATTR__INT_COUNT, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_get_dev_attr(&value, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL, &value),
                     PAPI_EINVAL);
    assert_int_equal(PAPI_get_dev_attr(cpu, -1, PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA, &value),
                     PAPI_EINVAL);
    assert_int_equal(PAPI_get_dev_attr(cpu, hardware->totalcpus,
                                       PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY, &value),
                     PAPI_EINVAL);
    assert_contains(papillon_last_error(), "hardware thread");
}

static void sysdetect_is_a_component_without_events(void **state)
{
    int component = PAPI_get_component_index("sysdetect");
    assert_int_equal(PAPI_get_component_info(component)->disabled, 0);
    assert_true(PAPI_enum_cmp_event(&(int){PAPI_NATIVE_MASK}, PAPI_ENUM_FIRST, component) < 0);
    assert_int_equal(PAPI_query_named_event("sysdetect:::cpu"), PAPI_ENOEVNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enumeration_gives_the_types_in_the_mask_and_rewinds),
        cmocka_unit_test(the_cpu_agrees_with_the_hardware_info),
        cmocka_unit_test(each_node_has_as_many_threads_as_name_it),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(sysdetect_is_a_component_without_events),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
