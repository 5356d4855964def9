/* The machines. */
#include "machine/faults.h"
#include "machine/node.h"
#include "machine/wrap.h"

#include <stdio.h>
#include <strings.h>

enum { KIB = 1024, MIB = 1024 * KIB };

#define IBM .vendor = PAPI_VENDOR_IBM, .vendor_name = "IBM"
#define INTEL PAPI_VENDOR_INTEL, "GenuineIntel"

static const struct ppl_sim_machine machines[] = {
    {.kind = PPL_SIM_LINUX,
     .name = "linux",
     .identity = {.vendor = PAPI_VENDOR_UNKNOWN, .vendor_name = "Papillon"},
     .sockets = 1,
     .cores_per_socket = 4,
     .threads_per_core = 2,
     .mhz = 2000,
     .caches = {{32 * KIB, 8, 64}, {32 * KIB, 8, 64}, {1 * MIB, 16, 64}, {8 * MIB, 16, 64}}},
    {.kind = PPL_SIM_POWER9,
     .name = "power9",
     .identity = {IBM},
     .sockets = 2,
     .cores_per_socket = 16,
     .threads_per_core = 4,
     .mhz = 3000,
     .caches = {{32 * KIB, 8, 128}, {32 * KIB, 8, 128}, {512 * KIB, 8, 128}, {10 * MIB, 20, 128}}},
    {.kind = PPL_SIM_BGQ,
     .name = "bgq",
     .identity = {IBM},
     .sockets = 1,
     .cores_per_socket = 16,
     .threads_per_core = 4,
     .mhz = 1600,
     .caches = {{16 * KIB, 4, 64}, {16 * KIB, 8, 64}, {32 * MIB, 16, 128}}},
    /* Xeon Gold 6130 */
    {.kind = PPL_SIM_SKYLAKE_SP,
     .name = "skylake-sp",
     .identity = {INTEL, 6, 0x55, 4},
     .sockets = 2,
     .cores_per_socket = 16,
     .threads_per_core = 2,
     .mhz = 2100,
     .caches = {{32 * KIB, 8, 64}, {32 * KIB, 8, 64}, {1 * MIB, 16, 64}, {22 * MIB, 11, 64}}},
    /* Xeon Gold 6430 */
    {.kind = PPL_SIM_SAPPHIRE_RAPIDS,
     .name = "sapphire-rapids",
     .identity = {INTEL, 6, 0x8f, 8},
     .sockets = 2,
     .cores_per_socket = 32,
     .threads_per_core = 2,
     .mhz = 2100,
     .caches = {{32 * KIB, 8, 64}, {48 * KIB, 12, 64}, {2 * MIB, 16, 64}, {60 * MIB, 15, 64}}},
    /* Core i7-12700H, with the caches of its performance cores */
    {.kind = PPL_SIM_ALDER_LAKE,
     .name = "alder-lake",
     .identity = {INTEL, 6, 0x9a, 3},
     .sockets = 1,
     .cores_per_socket = 6,
     .threads_per_core = 2,
     .efficiency_cores = 8,
     .mhz = 2300,
     .caches = {{32 * KIB, 8, 64}, {48 * KIB, 12, 64}, {1280 * KIB, 10, 64}, {24 * MIB, 12, 64}}},
    /* EPYC 9354, with the L3 of one core complex */
    {.kind = PPL_SIM_ZEN4,
     .name = "zen4",
     .identity = {PAPI_VENDOR_AMD, "AuthenticAMD", 0x19, 0x11, 1},
     .sockets = 1,
     .cores_per_socket = 32,
     .threads_per_core = 2,
     .mhz = 3250,
     .caches = {{32 * KIB, 8, 64}, {32 * KIB, 8, 64}, {1 * MIB, 8, 64}, {32 * MIB, 16, 64}}},
    /* NVIDIA's, of Neoverse V2 cores */
    {.kind = PPL_SIM_GRACE,
     .name = "grace",
     .identity = {PAPI_VENDOR_ARM_ARM, "ARM_ARM", 8, 0xd4f, 0},
     .sockets = 1,
     .cores_per_socket = 72,
     .threads_per_core = 1,
     .mhz = 3100,
     .caches = {{64 * KIB, 4, 64}, {64 * KIB, 4, 64}, {1 * MIB, 8, 64}, {114 * MIB, 12, 64}}},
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
    info->vendor = machine->identity.vendor;
    PPL_SET_TEXT(info->vendor_string, machine->identity.vendor_name);
    info->cpuid_family = machine->identity.family;
    info->model = info->cpuid_model = machine->identity.model;
    info->cpuid_stepping = machine->identity.stepping;
    info->revision = (float)machine->identity.stepping;
    snprintf(info->model_string, sizeof info->model_string, "simulated %s%s%s", machine->name,
             *machine->other_caches ? " with caches " : "", machine->other_caches);
    info->threads = (int)machine->threads_per_core;
    info->ncpu = (int)ppl_sim_cpus_per_socket(machine);
    /* The real library, too, takes every core of a hybrid to be like the first. */
    info->cores = info->ncpu / info->threads;
    info->sockets = info->nnodes = (int)machine->sockets;
    info->totalcpus = (int)ppl_sim_cpu_count(machine);
    info->cpu_max_mhz = info->cpu_min_mhz = info->clock_mhz = (int)machine->mhz;
    info->mhz = (float)machine->mhz;
    describe_caches(machine, &info->mem_hierarchy);
    return 0;
}
