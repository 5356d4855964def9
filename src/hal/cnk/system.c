/* A real compute node, whose programs are linked statically. */
#include "hal/system.h"

#include "common/base.h"
#include "hal/symbols.h"

#include <bgpm/include/bgpm.h>
#include <spi/include/kernel/memory.h>
#include <unistd.h>

/* A 17th core is the system's. */
enum { CORES = 16, THREADS_IN_CORE = 4, KIB = 1024 };

static PAPI_mh_cache_info_t cache(int type, int bytes, int line_bytes, int ways)
{
    return (PAPI_mh_cache_info_t){.type = type,
                                  .size = bytes,
                                  .line_size = line_bytes,
                                  .num_lines = bytes / line_bytes,
                                  .associativity = ways};
}

/* These are the node's figures, however many processes share it. */
int ppl_hal_hardware_info(PAPI_hw_info_t *info)
{
    Personality_t personality;
    int errnum = Kernel_GetPersonality(&personality, sizeof personality);
    if (errnum)
        return -errnum;
    info->sockets = info->nnodes = 1;
    info->cores = CORES;
    info->threads = THREADS_IN_CORE;
    info->ncpu = info->totalcpus = CORES * THREADS_IN_CORE;
    info->vendor = PAPI_VENDOR_IBM;
    PPL_SET_TEXT(info->vendor_string, "IBM");
    PPL_SET_TEXT(info->model_string, "Blue Gene/Q");
    info->cpu_max_mhz = info->cpu_min_mhz = info->clock_mhz =
        (int)personality.Kernel_Config.FreqMHz;
    info->mhz = (float)info->clock_mhz;

    PAPI_mh_level_t *level = info->mem_hierarchy.level;
    info->mem_hierarchy.levels = 2;
    level[0].cache[1] = cache(PAPI_MH_TYPE_INST, 16 * KIB, 64, 4);
    level[0].cache[0] = cache(PAPI_MH_TYPE_DATA | PAPI_MH_TYPE_WT, 16 * KIB, 64, 8);
    level[1].cache[0] = cache(PAPI_MH_TYPE_UNIFIED | PAPI_MH_TYPE_WB, 32 * KIB * KIB, 128, 16);
    return 0;
}

/* The kernel does not page, so all that a process has is resident. It has no figure for the
 * program's own code and data. */
int ppl_hal_memory_info(PAPI_dmem_info_t *info)
{
    enum { HEAP, HEAP_PEAK, STACK, SHARED, FIGURES };
    /* Only the first thread may ask for the exact size of its stack. */
    static const enum KERNEL_MEMSIZETYPE kinds[FIGURES] = {
        KERNEL_MEMSIZE_HEAP, KERNEL_MEMSIZE_HEAPMAX, KERNEL_MEMSIZE_ESTSTACK,
        KERNEL_MEMSIZE_SHARED};
    long long kib[FIGURES];
    for (size_t i = 0; i < FIGURES; i++) {
        uint64_t bytes = 0;
        int errnum = Kernel_GetMemorySize(kinds[i], &bytes);
        if (errnum)
            return -errnum;
        kib[i] = (long long)(bytes / KIB);
    }
    *info = (PAPI_dmem_info_t){.heap = kib[HEAP],
                               .stack = kib[STACK],
                               .shared = kib[SHARED],
                               .pagesize = sysconf(_SC_PAGESIZE)};
    info->size = info->resident = kib[HEAP] + kib[STACK] + kib[SHARED];
    info->peak = info->high_water_mark = kib[HEAP_PEAK] + kib[STACK] + kib[SHARED];
    return 0;
}

void *ppl_hal_find_symbol(const char *name)
{
    (void)name;
    return NULL;
}

void *ppl_hal_load_symbol(const char *library, const char *name)
{
    (void)library, (void)name;
    return NULL;
}
