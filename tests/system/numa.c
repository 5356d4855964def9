/* NUMA nodes on a machine whose numbers have gaps. The test stands in for the HAL's files. */
#include "support/test.h"

#include "backends/sysdetect/numa.h"
#include "hal/files.h"

#include <errno.h>

/* Nodes 0 and 8 have the CPUs, in alternating runs; the memory of node 8 cannot be read. */
static const char *const files[][2] = {
    {"cpu/online", "0-1,4,6-9\n"},
    {"node/has_cpu", "0,8\n"},
    {"node/node0/cpulist", "0-1,6\n"},
    {"node/node8/cpulist", "4,7-9\n"},
    {"node/node0/meminfo", "\nNode 0 MemTotal:       4294967296 kB\nNode 0 MemFree: 1 kB\n"},
    {"node/node8/meminfo", NULL},
};

long ppl_hal_file_text(const char *path, char *text, size_t size)
{
    text[0] = '\0';
    for (size_t i = 0; i < LENGTH(files); i++)
        if (strcmp(path + strlen("/sys/devices/system/"), files[i][0]) == 0)
            return files[i][1] ? snprintf(text, size, "%s", files[i][1]) : -EIO;
    return -ENOENT;
}

static void nodes_and_threads_are_numbered_without_gaps(void **state)
{
    const PAPI_hw_info_t hardware = {.nnodes = 2, .totalcpus = 7, .ncpu = 4};
    const int nodes[] = {0, 0, 1, 0, 1, 1, 1};
    for (int thread = 0; thread < hardware.totalcpus; thread++)
        assert_int_equal(ppl_numa_node_of_thread(&hardware, thread), nodes[thread]);
    assert_int_equal(ppl_numa_thread_count(&hardware, 0), 3);
    assert_int_equal(ppl_numa_thread_count(&hardware, 1), 4);
    assert_int_equal(ppl_numa_memory_mib(0), 4194304);
    assert_int_equal(ppl_numa_memory_mib(1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_and_threads_are_numbered_without_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
