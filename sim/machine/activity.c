#include "machine/activity.h"

const struct ppl_sim_meter ppl_sim_cpu_time = {.weight = {[PAPILLON_SIM_NANOSECONDS] = 1}};

uint64_t ppl_sim_measure(const struct ppl_sim_meter *meter, const struct ppl_sim_totals *totals)
{
    uint64_t sum = 0;
    for (int mode = 0; mode < PPL_SIM_MODES; mode++) {
        if (meter->excludes[mode])
            continue;
        for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
            sum += meter->weight[i] * totals->count[mode][i];
    }
    return sum;
}

void ppl_sim_add_totals(struct ppl_sim_totals *sum, const struct ppl_sim_totals *more)
{
    for (int mode = 0; mode < PPL_SIM_MODES; mode++)
        for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
            sum->count[mode][i] += more->count[mode][i];
}
