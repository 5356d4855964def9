#include "hal/linux/hardware.h"

#include "common/base.h"
#include "hal/files.h"
#include "hal/linux/lines.h"
#include "hal/system.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { PATH_SIZE = 1024 };

/* "" if there is no such file. */
static const char *text_in(const char *folder, const char *file, char text[PPL_LINE_SIZE])
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    ppl_hal_file_text(path, text, PPL_LINE_SIZE);
    return text;
}

static int number_in(const char *folder, const char *file)
{
    char text[PPL_LINE_SIZE];
    const char *cursor = text_in(folder, file, text);
    return (int)ppl_next_number(&cursor);
}

/* The members of a list such as "0-3,8". */
static int count_in(const char *folder, const char *file)
{
    char text[PPL_LINE_SIZE];
    int count = 0;
    for (const char *at = text_in(folder, file, text); *at && *at != '\n';) {
        uint64_t first = ppl_next_number(&at);
        count += 1 + (*at == '-' ? (int)(ppl_next_number(&at) - first) : 0);
    }
    return count;
}

static int share(int total, int parts)
{
    return parts ? (total + parts - 1) / parts : 0;
}

static void describe_topology(const char *system, const char *cpu, PAPI_hw_info_t *info)
{
    int online = count_in(system, "cpu/online");
    int per_socket = count_in(cpu, "topology/core_siblings_list");
    int nodes = count_in(system, "node/has_cpu");
    info->totalcpus = online ? online : (int)sysconf(_SC_NPROCESSORS_ONLN);
    info->threads = count_in(cpu, "topology/thread_siblings_list");
    info->cores = share(per_socket, info->threads);
    info->sockets = share(info->totalcpus, per_socket);
    info->nnodes = nodes ? nodes : 1; /* a kernel without NUMA */
    info->ncpu = share(info->totalcpus, info->nnodes);
}

static void describe_caches(const char *cpu, PAPI_mh_info_t *memory)
{
    size_t used[PAPI_MAX_MEM_HIERARCHY_LEVELS] = {0};
    for (int index = 0;; index++) {
        char folder[PATH_SIZE / 2];
        snprintf(folder, sizeof folder, "%s/cache/index%d", cpu, index);
        int level = number_in(folder, "level");
        if (level < 1 || level > PAPI_MAX_MEM_HIERARCHY_LEVELS ||
            used[level - 1] == PAPI_MH_MAX_LEVELS)
            return;
        PAPI_mh_cache_info_t *cache = &memory->level[level - 1].cache[used[level - 1]++];
        int kib = number_in(folder, "size");
        char text[PPL_LINE_SIZE], initial = *text_in(folder, "type", text);
        cache->type = initial == 'D'   ? PAPI_MH_TYPE_DATA
                      : initial == 'I' ? PAPI_MH_TYPE_INST
                                       : PAPI_MH_TYPE_UNIFIED;
        cache->size = kib <= INT_MAX / 1024 ? kib * 1024 : 0;
        cache->line_size = number_in(folder, "coherency_line_size");
        cache->num_lines = cache->line_size ? cache->size / cache->line_size : 0;
        cache->associativity = number_in(folder, "ways_of_associativity");
        memory->levels = level > memory->levels ? level : memory->levels;
    }
}

void ppl_describe_from_sysfs(const char *folder, PAPI_hw_info_t *info)
{
    /* The first CPU that is online stands for all. */
    char cpu[PATH_SIZE / 4];
    snprintf(cpu, sizeof cpu, "%s/cpu/cpu%d", folder, number_in(folder, "cpu/online"));
    describe_topology(folder, cpu, info);
    describe_caches(cpu, &info->mem_hierarchy);

    int most_khz = number_in(cpu, "cpufreq/cpuinfo_max_freq");
    if (most_khz) {
        info->cpu_max_mhz = most_khz / 1000;
        info->cpu_min_mhz = number_in(cpu, "cpufreq/cpuinfo_min_freq") / 1000;
    }
}

int ppl_hal_hardware_info(PAPI_hw_info_t *info)
{
    /* A file that is missing is an answer, but one that cannot be opened just now is none. */
    int status = ppl_describe_from_cpuinfo("/proc/cpuinfo", info);
    if (status == -EMFILE || status == -ENFILE || status == -ENOMEM)
        return status;

    ppl_describe_from_sysfs("/sys/devices/system", info);
    ppl_describe_from_cpuid(info);
    info->clock_mhz = info->cpu_max_mhz;
    info->mhz = (float)info->cpu_max_mhz;
    return 0;
}
