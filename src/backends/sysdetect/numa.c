#include "backends/sysdetect/numa.h"

#include "common/base.h"
#include "common/cpu_list.h"
#include "hal/files.h"

#include <stdio.h>
#include <stdlib.h>

#define SYSTEM "/sys/devices/system/"

enum { TEXT_SIZE = 4096 };

static long nth_member(const char *path, int index)
{
    char list[TEXT_SIZE];
    ppl_hal_file_text(path, list, sizeof list);
    long member = ppl_cpu_list_after(list, PPL_NO_CPU);
    while (index-- && member != PPL_NO_CPU)
        member = ppl_cpu_list_after(list, member);
    return member;
}

/* "" if there is no such file. */
static char *read_node_file(int node, const char *file, char text[TEXT_SIZE])
{
    char path[PAPI_MAX_STR_LEN];
    snprintf(path, sizeof path, SYSTEM "node/node%ld/%s", nth_member(SYSTEM "node/has_cpu", node),
             file);
    ppl_hal_file_text(path, text, TEXT_SIZE);
    return text;
}

int ppl_numa_node_of_thread(const PAPI_hw_info_t *hardware, int thread)
{
    char list[TEXT_SIZE];
    long cpu = nth_member(SYSTEM "cpu/online", thread);
    for (int node = 0; node < hardware->nnodes && cpu != PPL_NO_CPU; node++)
        if (ppl_cpu_list_after(read_node_file(node, "cpulist", list), cpu - 1) == cpu)
            return node;
    return thread / hardware->ncpu;
}

int ppl_numa_thread_count(const PAPI_hw_info_t *hardware, int node)
{
    char list[TEXT_SIZE];
    read_node_file(node, "cpulist", list);
    int count = 0;
    for (long cpu = PPL_NO_CPU; (cpu = ppl_cpu_list_after(list, cpu)) != PPL_NO_CPU;)
        count++;
    return count ? count : hardware->ncpu;
}

int ppl_numa_memory_mib(int node)
{
    static const char key[] = "MemTotal:";
    char text[TEXT_SIZE];
    const char *total = strstr(read_node_file(node, "meminfo", text), key);
    return total ? (int)(strtoll(total + strlen(key), NULL, 10) / 1024) : 0;
}
