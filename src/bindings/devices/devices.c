/* The device queries: answered from PAPI_get_hardware_info(). */
#include "backends/sysdetect/numa.h"
#include "common/error.h"

#include <papi.h>

/* A handle is the address of a row. The CPU's name and vendor are the machine's. */
static const struct device_type {
    const char *name, *status;
} types[PAPI_DEV_TYPE_ID__MAX_NUM] = {
    [PAPI_DEV_TYPE_ID__CPU] = {NULL, "Device Initialized"},
    [PAPI_DEV_TYPE_ID__CUDA] = {"NVIDIA", "Papillon does not look for CUDA devices"},
    [PAPI_DEV_TYPE_ID__ROCM] = {"AMD/ATI", "Papillon does not look for ROCm devices"},
};

int PAPI_enum_dev_type(int mask, void **handle)
{
    static PPL_THREAD_LOCAL int next_type;
    if (!handle)
        return ppl_fail(PAPI_EINVAL, "the handle's address is NULL; pass that of a void *");
    if (mask == PAPI_DEV_TYPE_ENUM__FIRST) {
        next_type = 0;
        *handle = (void *)&types[0];
        return PAPI_OK;
    }
    for (; next_type < PAPI_DEV_TYPE_ID__MAX_NUM; next_type++) {
        if (mask & 1 << next_type) {
            *handle = (void *)&types[next_type++];
            return PAPI_OK;
        }
    }
    next_type = 0;
    return PAPI_EINVAL;
}

/* Checks what both queries take. @return the type's id, or an error. */
static int begin_query(const void *handle, const void *value, const PAPI_hw_info_t **hardware)
{
    if (!value)
        return ppl_fail(PAPI_EINVAL, "the value's address is NULL; pass room for the answer");
    *hardware = PAPI_get_hardware_info();
    if (!*hardware)
        return PAPI_is_initialized() ? PAPI_ESYS : PAPI_ENOINIT;
    for (int id = 0; id < PAPI_DEV_TYPE_ID__MAX_NUM; id++)
        if (handle == &types[id])
            return id;
    return ppl_fail(PAPI_EINVAL, "not a device handle; get one from PAPI_enum_dev_type()");
}

static int give_number(void *value, int number)
{
    *(int *)value = number;
    return PAPI_OK;
}

static int give_text(void *value, const char *text)
{
    *(const char **)value = text;
    return PAPI_OK;
}

int PAPI_get_dev_type_attr(void *handle, PAPI_dev_type_attr_e attribute, void *value)
{
    const PAPI_hw_info_t *hardware = NULL;
    int id = begin_query(handle, value, &hardware);
    if (id < 0)
        return id;
    bool is_cpu = id == PAPI_DEV_TYPE_ID__CPU;
    switch (attribute) {
    case PAPI_DEV_TYPE_ATTR__INT_PAPI_ID:
        return give_number(value, id);
    case PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID:
        return give_number(value, is_cpu ? hardware->vendor : PAPI_VENDOR_UNKNOWN);
    case PAPI_DEV_TYPE_ATTR__CHAR_NAME:
        return give_text(value, is_cpu ? hardware->vendor_string : types[id].name);
    case PAPI_DEV_TYPE_ATTR__INT_COUNT:
        return give_number(value, is_cpu); /* all sockets make one device */
    case PAPI_DEV_TYPE_ATTR__CHAR_STATUS:
        return give_text(value, types[id].status);
    }
    return ppl_fail(PAPI_ENOSUPP, "a device type has no attribute %d; use a PAPI_DEV_TYPE_ATTR__",
                    (int)attribute);
}

/* The cache attributes are four runs, one for each figure, of the same four caches. */
static int cache_figure(const PAPI_mh_info_t *memory, size_t index)
{
    static const struct {
        int level, holds;
    } caches[] = {{1, PAPI_MH_TYPE_INST},
                  {1, PAPI_MH_TYPE_DATA},
                  {2, PAPI_MH_TYPE_DATA},
                  {3, PAPI_MH_TYPE_DATA}};
    size_t which = index % PPL_COUNT_OF(caches);
    for (size_t i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
        const PAPI_mh_cache_info_t *cache = &memory->level[caches[which].level - 1].cache[i];
        int figures[] = {cache->size, cache->line_size, cache->num_lines, cache->associativity};
        if (cache->type & caches[which].holds)
            return figures[index / PPL_COUNT_OF(caches)];
    }
    return 0;
}

static int give_numa_figure(const PAPI_hw_info_t *hardware, int id, PAPI_dev_attr_e attribute,
                            void *value)
{
    bool of_thread = attribute == PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY;
    int count = of_thread ? hardware->totalcpus : hardware->nnodes;
    if (id < 0 || id >= count)
        return ppl_fail(PAPI_EINVAL, "there is no %s %d; they are numbered from 0 to %d",
                        of_thread ? "hardware thread" : "NUMA node", id, count - 1);
    if (of_thread)
        return give_number(value, ppl_numa_node_of_thread(hardware, id));
    if (attribute == PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA)
        return give_number(value, ppl_numa_thread_count(hardware, id));
    return give_number(value, ppl_numa_memory_mib(id));
}

int PAPI_get_dev_attr(void *handle, int id, PAPI_dev_attr_e attribute, void *value)
{
    const PAPI_hw_info_t *hardware = NULL;
    int type = begin_query(handle, value, &hardware);
    if (type < 0)
        return type;
    if (type != PAPI_DEV_TYPE_ID__CPU)
        return ppl_fail(PAPI_ENOSUPP, "%s; ask only about types whose count is above 0",
                        types[type].status);
    switch (attribute) {
    case PAPI_DEV_ATTR__CPU_CHAR_NAME:
        return give_text(value, hardware->model_string);
    case PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE ... PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_ASSOC:
        return give_number(value, cache_figure(&hardware->mem_hierarchy,
                                               attribute - PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE));
    case PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT:
        return give_number(value, hardware->sockets);
    case PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT:
        return give_number(value, hardware->nnodes);
    case PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT:
        return give_number(value, hardware->cores);
    case PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT:
        return give_number(value, hardware->totalcpus);
    case PAPI_DEV_ATTR__CPU_UINT_FAMILY:
        return give_number(value, hardware->cpuid_family);
    case PAPI_DEV_ATTR__CPU_UINT_MODEL:
        return give_number(value, hardware->cpuid_model);
    case PAPI_DEV_ATTR__CPU_UINT_STEPPING:
        return give_number(value, hardware->cpuid_stepping);
    case PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE:
    case PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY:
    case PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA:
        return give_numa_figure(hardware, id, attribute, value);
    default:
        return ppl_fail(PAPI_ENOSUPP, "a CPU has no attribute %d; use a PAPI_DEV_ATTR__CPU_",
                        (int)attribute);
    }
}
