/* What the Linux HAL says of machines, written out as the kernel would, and of this program. */
#include "support/test.h"

#include "hal/linux/hardware.h"
#include "hal/system.h"

#include <dlfcn.h>
#include <ftw.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "machine.XXXXXX";

static int make_folder(void **state)
{
    return !mkdtemp(folder);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

static int remove_folder(void **state)
{
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static const char *put(const char *file, const char *text)
{
    static char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    fputs(text, stream);
    fclose(stream);
    return path;
}

static void each_architecture_s_cpuinfo_is_understood(void **state)
{
    static const struct {
        const char *text, *vendor_name, *model_name;
        int vendor, family, model, stepping, mhz;
        float revision;
    } cpus[] = {
        {"processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 85\n"
         "model name\t: Intel(R) Xeon(R) Gold 6148\nstepping\t: 4\ncpu MHz\t\t: 2400.998\n"
         "cpu cores\t: 20\n\nprocessor\t: 1\nmodel\t\t: 99\n",
         "GenuineIntel", "Intel(R) Xeon(R) Gold 6148", PAPI_VENDOR_INTEL, 6, 85, 4, 2400, 4},
        {"vendor_id\t: HygonGenuine\n", "HygonGenuine", "", PAPI_VENDOR_UNKNOWN, 0, 0, 0, 0, 0},
        {"processor\t: 0\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x3\n"
         "CPU part\t: 0xd0c\nCPU revision\t: 1\n\n",
         "ARM_ARM", "Neoverse N1", PAPI_VENDOR_ARM_ARM, 8, 0xd0c, 3, 0, 1},
        {"CPU implementer\t: 0x46\nCPU part\t: 0x001\n", "ARM_FUJITSU", "A64FX",
         PAPI_VENDOR_ARM_FUJITSU, 0, 1, 0, 0, 0},
        {"CPU implementer\t: 0xc0\nCPU part\t: 0xac3\n", "0xc0", "AmpereOne", PAPI_VENDOR_UNKNOWN,
         0, 0xac3, 0, 0, 0},
        {"CPU implementer\t: 0x48\nCPU part\t: 0xd0c\n", "ARM_HISILICON", "0xd0c",
         PAPI_VENDOR_ARM_HISILICON, 0, 0xd0c, 0, 0, 0},
        {"processor\t: 0\ncpu\t\t: POWER9, altivec supported\nclock\t\t: 3800.000000MHz\n"
         "revision\t: 2.25 (pvr 004e 1202)\n\ntimebase\t: 512000000\nmodel\t\t: 8335-GTW\n",
         "IBM", "POWER9", PAPI_VENDOR_IBM, 0, 9, 0, 3800, 2.25F},
    };
    for (size_t i = 0; i < LENGTH(cpus); i++) {
        PAPI_hw_info_t info = {0};
        ppl_describe_from_cpuinfo(put("cpuinfo", cpus[i].text), &info);
        assert_string_equal(info.vendor_string, cpus[i].vendor_name);
        assert_string_equal(info.model_string, cpus[i].model_name);
        assert_int_equal(info.vendor, cpus[i].vendor);
        assert_int_equal(info.cpuid_family, cpus[i].family);
        assert_int_equal(info.model, cpus[i].model);
        assert_int_equal(info.cpuid_stepping, cpus[i].stepping);
        assert_int_equal(info.cpu_max_mhz, cpus[i].mhz);
        assert_true(info.revision == cpus[i].revision);
    }
}

static void a_line_too_long_to_hold_does_not_spill_into_the_next(void **state)
{
    char text[5000];
    snprintf(text, sizeof text, "flags\t: %4000s\nstepping\t: 7\n", "model: 3");
    PAPI_hw_info_t info = {0};
    ppl_describe_from_cpuinfo(put("cpuinfo", text), &info);
    assert_int_equal(info.model, 0);
    assert_int_equal(info.cpuid_stepping, 7);
}

/* Two sockets of three cores with two threads each; the first core is offline. */
static void topology_and_caches_come_from_the_first_online_cpu(void **state)
{
    PAPI_hw_info_t info = {0};
    ppl_describe_from_sysfs(folder, &info);
    assert_int_equal(info.totalcpus, sysconf(_SC_NPROCESSORS_ONLN));
    assert_true(info.nnodes == 1 && info.sockets == 0 && info.mem_hierarchy.levels == 0);

    put("cpu/online", "1-6,9-14\n");
    put("node/has_cpu", "0,8\n");
    put("cpu/cpu1/topology/thread_siblings_list", "1,9\n");
    put("cpu/cpu1/topology/core_siblings_list", "1-3,9-11\n");
    put("cpu/cpu1/cpufreq/cpuinfo_max_freq", "3800000\n");
    put("cpu/cpu1/cpufreq/cpuinfo_min_freq", "2300000\n");
    put("cpu/cpu1/cache/index0/level", "1\n");
    put("cpu/cpu1/cache/index0/type", "Instruction\n");
    put("cpu/cpu1/cache/index1/level", "2\n");
    put("cpu/cpu1/cache/index1/type", "Unified\n");
    put("cpu/cpu1/cache/index1/size", "512K\n");
    put("cpu/cpu1/cache/index1/coherency_line_size", "128\n");
    put("cpu/cpu1/cache/index1/ways_of_associativity", "8\n");
    ppl_describe_from_sysfs(folder, &info);

    const int found[] = {info.totalcpus, info.threads, info.cores,       info.sockets,
                         info.nnodes,    info.ncpu,    info.cpu_max_mhz, info.cpu_min_mhz};
    const int expected[] = {12, 2, 3, 2, 2, 6, 3800, 2300};
    assert_memory_equal(found, expected, sizeof expected);
    const PAPI_mh_cache_info_t second = {PAPI_MH_TYPE_UNIFIED, 524288, 128, 4096, 8};
    assert_int_equal(info.mem_hierarchy.levels, 2);
    assert_int_equal(info.mem_hierarchy.level[0].cache[0].type, PAPI_MH_TYPE_INST);
    assert_memory_equal(&info.mem_hierarchy.level[1].cache[0], &second, sizeof second);
}

static void this_machine_is_real_and_has_the_c_library_s_cpus(void **state)
{
    PAPI_hw_info_t info = {0};
    assert_int_equal(ppl_hal_hardware_info(&info), 0);
    assert_int_equal(info.totalcpus, sysconf(_SC_NPROCESSORS_ONLN));
    assert_int_equal(ppl_hal_origin(), PAPILLON_MEASURED);
    assert_int_equal(ppl_hal_machine_check(&(const char *){NULL}), 0);
}

static int in_data = 1, in_bss;

#define assert_within(address, map, part)                                \
    assert_in_range((uintptr_t)(address), (uintptr_t)(map).part##_start, \
                    (uintptr_t)(map).part##_end - 1)

/* On big-endian POWER a function's own address is that of a descriptor, among the data. */
static void *address_of_caller(void)
{
    return __builtin_return_address(0);
}

static void segments_hold_the_program_s_code_and_variables(void **state)
{
    PAPI_exe_info_t info;
    assert_int_equal(ppl_hal_executable_info(&info), 0);
    assert_string_equal(info.address_info.name, "test_system_machine");
    assert_int_equal(access(info.fullname, X_OK), 0);
    assert_within(address_of_caller(), info.address_info, text);
    assert_within(&in_data, info.address_info, data);
    assert_within(&in_bss, info.address_info, bss);
}

static void a_library_is_listed_once_it_is_loaded(void **state)
{
    PAPI_shlib_info_t before, after;
    assert_int_equal(ppl_hal_library_info(&before), 0);
    void *plugin = dlopen(PLUGIN, RTLD_NOW);
    assert_int_equal(ppl_hal_library_info(&after), 0);
    assert_int_equal(after.count, before.count + 1);
    assert_contains(after.map[before.count].name, "plugin");
    assert_within(dlsym(plugin, "plugin_answer"), after.map[before.count], data);
    free(before.map);
    free(after.map);
}

static void memory_figures_are_in_kibibytes(void **state)
{
    enum { KIB = 1 << 20 };
    PAPI_dmem_info_t before, after;
    assert_int_equal(ppl_hal_memory_info(&before), 0);
    void *pages = mmap(NULL, KIB * 1024L, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(ppl_hal_memory_info(&after), 0);
    munmap(pages, KIB * 1024L);
    assert_in_range(after.size - before.size, KIB, 2 * KIB);
    assert_in_range(after.resident, 1, after.high_water_mark);
    assert_in_range(after.shared, 1, after.size);
    assert_true(after.peak >= after.size && after.stack > 0 && after.text > 0);
    assert_int_equal(after.pagesize, sysconf(_SC_PAGESIZE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_architecture_s_cpuinfo_is_understood),
        cmocka_unit_test(a_line_too_long_to_hold_does_not_spill_into_the_next),
        cmocka_unit_test(topology_and_caches_come_from_the_first_online_cpu),
        cmocka_unit_test(this_machine_is_real_and_has_the_c_library_s_cpus),
        cmocka_unit_test(segments_hold_the_program_s_code_and_variables),
        cmocka_unit_test(a_library_is_listed_once_it_is_loaded),
        cmocka_unit_test(memory_figures_are_in_kibibytes),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
