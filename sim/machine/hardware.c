/* The three machines. */
#include "machine/faults.h"
#include "machine/node.h"
#include "machine/wrap.h"

#include <stdio.h>
#include <strings.h>

enum { KIB = 1024, MIB = 1024 * KIB };

static const struct ppl_sim_machine machines[] = {
    {.kind = PPL_SIM_LINUX,
     .name = "linux",
     .sockets = 1,
     .cores_per_socket = 4,
     .threads_per_core = 2,
     .mhz = 2000,
     .caches = {{32 * KIB, 8, 64}, {32 * KIB, 8, 64}, {1 * MIB, 16, 64}, {8 * MIB, 16, 64}}},
    {.kind = PPL_SIM_POWER9,
     .name = "power9",
     .sockets = 2,
     .cores_per_socket = 16,
     .threads_per_core = 4,
     .mhz = 3000,
     .caches = {{32 * KIB, 8, 128}, {32 * KIB, 8, 128}, {512 * KIB, 8, 128}, {10 * MIB, 20, 128}}},
    {.kind = PPL_SIM_BGQ,
     .name = "bgq",
     .sockets = 1,
     .cores_per_socket = 16,
     .threads_per_core = 4,
     .mhz = 1600,
     .caches = {{16 * KIB, 4, 64}, {16 * KIB, 8, 64}, {32 * MIB, 16, 128}}},
};

const struct ppl_sim_machine *ppl_sim_find_machine(const char *name)
{
    for (size_t i = 0; i < PPL_COUNT_OF(machines); i++)
        if (strcasecmp(name, machines[i].name) == 0)
            return &machines[i];
    return NULL;
}

static void describe_caches(const struct ppl_sim_machine *machine, PAPI_mh_info_t *hierarchy)
{
    static const struct {
        int level, slot, type;
    } places[PPL_SIM_CACHES] = {[PPL_SIM_L1D] = {0, 0, PAPI_MH_TYPE_DATA},
                                [PPL_SIM_L1I] = {0, 1, PAPI_MH_TYPE_INST},
                                [PPL_SIM_L2] = {1, 0, PAPI_MH_TYPE_UNIFIED},
                                [PPL_SIM_L3] = {2, 0, PAPI_MH_TYPE_UNIFIED}};
    for (int i = 0; i < PPL_SIM_CACHES && machine->caches[i].bytes; i++) {
        const struct ppl_sim_cache *cache = &machine->caches[i];
        hierarchy->levels = places[i].level + 1;
        hierarchy->level[places[i].level].cache[places[i].slot] =
            (PAPI_mh_cache_info_t){.type = places[i].type | PAPI_MH_TYPE_WB | PAPI_MH_TYPE_LRU,
                                   .size = cache->bytes,
                                   .line_size = cache->line_bytes,
                                   .num_lines = cache->bytes / cache->line_bytes,
                                   .associativity = cache->ways};
    }
}

int ppl_hal_hardware_info(PAPI_hw_info_t *info)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_SYSTEM_INFO);
    if (fault)
        return fault;
    const struct ppl_sim_machine *machine = ppl_sim_machine();
    bool is_ibm = machine->kind != PPL_SIM_LINUX;
    info->vendor = is_ibm ? PAPI_VENDOR_IBM : PAPI_VENDOR_UNKNOWN;
    snprintf(info->vendor_string, sizeof info->vendor_string, "%s", is_ibm ? "IBM" : "Papillon");
    snprintf(info->model_string, sizeof info->model_string, "simulated %s", machine->name);
    info->threads = (int)machine->threads_per_core;
    info->cores = (int)machine->cores_per_socket;
    info->sockets = info->nnodes = (int)machine->sockets;
    info->ncpu = info->threads * info->cores;
    info->totalcpus = (int)ppl_sim_cpu_count(machine);
    info->cpu_max_mhz = info->cpu_min_mhz = info->clock_mhz = (int)machine->mhz;
    info->mhz = (float)machine->mhz;
    describe_caches(machine, &info->mem_hierarchy);
    return 0;
}
