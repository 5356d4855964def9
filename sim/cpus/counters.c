#include "cpus/counters.h"

enum { OFFCORE_REGISTERS = 2 };
enum { X86_FIXED_COUNTERS = 1 << 30, X86_METRICS_REGISTER = 1 << 29, ARM_CYCLE_COUNTER = 31 };

struct ppl_sim_demand ppl_sim_demand_of(const struct ppl_sim_core_pmu *pmu, uint64_t config)
{
    struct ppl_sim_demand demand = ppl_sim_plain_demand(pmu->general_counters);
    for (const struct ppl_sim_constraint *rule = pmu->constraints; rule && rule->counters; rule++) {
        uint64_t value = config & rule->field;
        if (value >= rule->first && value <= rule->last) {
            demand.counters = rule->counters;
            demand.takes_pair = rule->takes_pair;
            break;
        }
    }
    return demand;
}

void ppl_sim_add_demand(struct ppl_sim_load *load, struct ppl_sim_demand demand)
{
    if (load->count < PPL_SIM_MAX_DEMANDS)
        load->demands[load->count++] = demand;
}

/* Events with the same value share a register. */
static bool responses_fit(const struct ppl_sim_load *load)
{
    uint64_t held[OFFCORE_REGISTERS] = {0};
    for (size_t i = 0; i < load->count; i++) {
        uint64_t response = load->demands[i].response;
        size_t at = 0;
        while (response && at < OFFCORE_REGISTERS && held[at] && held[at] != response)
            at++;
        if (at == OFFCORE_REGISTERS)
            return false;
        if (response)
            held[at] = response;
    }
    return true;
}

/* A fixed counter if one is free, and otherwise the lowest. */
static bool take_counter(const struct ppl_sim_demand *demand, uint64_t *used, uint8_t *counter)
{
    uint64_t left = demand->counters & ~*used & ~(demand->takes_pair ? *used >> 1 : 0);
    uint64_t fixed = left >> PPL_SIM_FIRST_FIXED << PPL_SIM_FIRST_FIXED;
    if (!left)
        return false;
    *counter = (uint8_t)__builtin_ctzll(fixed ? fixed : left);
    *used |= (uint64_t)(demand->takes_pair ? 3 : 1) << *counter;
    return true;
}

/* The events with the fewest choices go first. */
bool ppl_sim_assign(struct ppl_sim_load *load)
{
    uint64_t used = 0;
    size_t placed = 0;
    for (int choices = 1; placed < load->count; choices++) {
        for (size_t i = 0; i < load->count; i++) {
            if (__builtin_popcountll(load->demands[i].counters) != choices)
                continue;
            if (!take_counter(&load->demands[i], &used, &load->counter[i]))
                return false;
            placed++;
        }
    }
    return responses_fit(load);
}

uint32_t ppl_sim_user_number(const struct ppl_sim_core_pmu *pmu, unsigned counter)
{
    if (counter < PPL_SIM_FIRST_FIXED)
        return counter;
    if (pmu->driver == PPL_SIM_ARM_DRIVER)
        return ARM_CYCLE_COUNTER;
    return counter < PPL_SIM_FIRST_METRIC ? X86_FIXED_COUNTERS + counter - PPL_SIM_FIRST_FIXED
                                          : X86_METRICS_REGISTER;
}
