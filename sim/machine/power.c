#include "machine/power.h"

#include "machine/node.h"

#include <papi.h>

/* Of one socket: milliwatts when idle, and for each CPU at work. docs/nodes.md has them too. */
static const struct {
    unsigned idle, per_busy_cpu;
} milliwatts[PPL_SIM_MACHINE_KINDS][PPL_SIM_RAILS] = {
    [PPL_SIM_SKYLAKE_SP] = {[PPL_SIM_PACKAGE] = {40000, 2500}, [PPL_SIM_MEMORY] = {8000, 250}},
    [PPL_SIM_SAPPHIRE_RAPIDS] =
        {[PPL_SIM_PACKAGE] = {110000, 2500}, [PPL_SIM_MEMORY] = {10000, 250}},
    [PPL_SIM_ALDER_LAKE] = {[PPL_SIM_PACKAGE] = {5000, 2000},
                            [PPL_SIM_CORES] = {1000, 2000},
                            [PPL_SIM_GRAPHICS] = {500, 0},
                            [PPL_SIM_PLATFORM] = {12000, 2500}},
    [PPL_SIM_ZEN4] = {[PPL_SIM_PACKAGE] = {88000, 3000},
                      [PPL_SIM_CORES] = {500, 3000},
                      [PPL_SIM_MEMORY] = {20000, 250},
                      [PPL_SIM_ACCELERATOR] = {42000, 0},
                      [PPL_SIM_PLATFORM] = {200000, 3250}},
    [PPL_SIM_GRACE] = {[PPL_SIM_PACKAGE] = {60000, 2500},
                       [PPL_SIM_CORES] = {40000, 2500},
                       [PPL_SIM_SYSTEM_IO] = {10000, 0},
                       [PPL_SIM_MODULE] = {160000, 2500}},
};

struct ppl_sim_draw ppl_sim_rail_draw(enum ppl_sim_rail rail, unsigned cpu)
{
    const struct ppl_sim_machine *machine = ppl_sim_machine();
    unsigned dies = rail >= PPL_SIM_MODULE ? 1 : machine->dies_per_socket;
    unsigned cpus = ppl_sim_cpus_per_socket(machine) / dies;
    /* AMD's register is a core's own, and powercap reads it on the first. */
    bool is_one_core = rail == PPL_SIM_CORES && machine->identity.vendor == PAPI_VENDOR_AMD;
    return (struct ppl_sim_draw){
        .idle = milliwatts[machine->kind][rail].idle * UINT64_C(1000) / (is_one_core ? 1 : dies),
        .per_busy_cpu = milliwatts[machine->kind][rail].per_busy_cpu * UINT64_C(1000),
        .first_cpu = cpu - cpu % cpus,
        .cpus = is_one_core ? machine->threads_per_core : cpus};
}

uint64_t ppl_sim_meter_ns(void)
{
    return ppl_sim_source()->virtual_time ? ppl_sim_node()->virtual_ns : ppl_sim_now_ns();
}

uint64_t ppl_sim_draw_busy_ns(const struct ppl_sim_draw *draw)
{
    const struct ppl_sim_node *node = ppl_sim_node();
    unsigned end = ppl_sim_core_of(&node->machine, draw->first_cpu + draw->cpus);
    uint64_t busy_ns = 0;
    for (unsigned core = ppl_sim_core_of(&node->machine, draw->first_cpu); core < end; core++)
        busy_ns += ppl_sim_both_modes(&node->cores[core], PAPILLON_SIM_NANOSECONDS);
    return busy_ns;
}

uint64_t ppl_sim_energy_nj(const struct ppl_sim_draw *draw)
{
    enum { MICRO = 1000000 };
    return ppl_sim_scale(ppl_sim_meter_ns(), draw->idle, MICRO) +
           ppl_sim_scale(ppl_sim_draw_busy_ns(draw), draw->per_busy_cpu, MICRO);
}
