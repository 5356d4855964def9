#include "workload.h"

#include <papillon_sim.h>

void use_scripted_machine(void)
{
    papillon_sim_reset("linux", "scripted");
}

void work(int units)
{
    papillon_sim_work_t unit = {.count = {[PAPILLON_SIM_NANOSECONDS] = 1000000,
                                          [PAPILLON_SIM_OTHER_INSTRUCTIONS] = 750000,
                                          [PAPILLON_SIM_MINOR_FAULTS] = 10}};
    unit.count[PAPILLON_SIM_FP(PAPILLON_SIM_FP_FMA, PAPILLON_SIM_DOUBLE, PAPILLON_SIM_SCALAR)] =
        250000;
    while (units--)
        papillon_sim_run(&unit);
}
