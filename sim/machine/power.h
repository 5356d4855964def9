/* The one model behind every meter of energy, power and heat. Callers hold the machine's lock. */
#ifndef PPL_SIM_POWER_H
#define PPL_SIM_POWER_H

#include "machine/machine.h"

/** A quantity that grows with the number of CPUs at work, among @p cpus from @p first_cpu. */
struct ppl_sim_draw {
    uint64_t idle, per_busy_cpu;
    unsigned first_cpu, cpus;
};

enum ppl_sim_rail {
    PPL_SIM_NO_RAIL,
    PPL_SIM_PACKAGE,
    PPL_SIM_CORES,
    PPL_SIM_GRAPHICS,
    PPL_SIM_MEMORY,
    PPL_SIM_SYSTEM_IO,
    PPL_SIM_MODULE,
    PPL_SIM_ACCELERATOR,
    PPL_SIM_PLATFORM,
    PPL_SIM_RAILS
};

static inline unsigned ppl_sim_cpus_per_die(const struct ppl_sim_machine *machine)
{
    return ppl_sim_cpus_per_socket(machine) / machine->dies_per_socket;
}

/** In microwatts, for the die of @p cpu. It is all 0 if the machine lacks the rail. */
struct ppl_sim_draw ppl_sim_rail_draw(enum ppl_sim_rail rail, unsigned cpu);

/** Nanoseconds since the machine was set up, the same for every thread. */
uint64_t ppl_sim_meter_ns(void);

/** CPU time that the CPUs of @p draw have had since then. */
uint64_t ppl_sim_draw_busy_ns(const struct ppl_sim_draw *draw);

/** Nanojoules since then, for a @p draw in microwatts. */
uint64_t ppl_sim_energy_nj(const struct ppl_sim_draw *draw);

#endif
