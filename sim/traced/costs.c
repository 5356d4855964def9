/* The cost model: a cycle for each instruction, and a fixed stall for each thing that is slow. */
#include "traced/traced.h"

#define A(activity) [PAPILLON_SIM_##activity]

enum { L2 = 10, L3 = 35, MEMORY = 150, TLB = 25, MISPREDICTION = 15, DIVISION = 15, ATOMIC = 20 };

static const uint8_t issue[PAPILLON_SIM_TOTALS] = {[PPL_SIM_ALL_INSTRUCTIONS] = 1};

static const uint8_t frontend[PAPILLON_SIM_TOTALS] = {
    A(WRONG_DIRECTIONS) = MISPREDICTION,
    A(WRONG_TARGETS) = MISPREDICTION,
    A(FETCHES_FROM_L2) = L2,
    A(FETCHES_FROM_L3) = L3,
    A(FETCHES_FROM_MEMORY) = MEMORY,
    A(FETCH_TLB_MISSES) = TLB,
};

// clang-format off
static const uint8_t backend[PAPILLON_SIM_TOTALS] = {
    A(LOADS_FROM_L2) = L2, A(LOADS_FROM_L3) = L3, A(LOADS_FROM_MEMORY) = MEMORY,
    A(STORES_FROM_L2) = L2, A(STORES_FROM_L3) = L3, A(STORES_FROM_MEMORY) = MEMORY,
    A(LOAD_TLB_MISSES) = TLB, A(STORE_TLB_MISSES) = TLB,
    [PPL_SIM_RUN(BARRIERS, FAILED_ATOMICS)] = ATOMIC,
    A(INTEGER_DIVIDES) = DIVISION,
    /* Divisions and square roots */
    [PAPILLON_SIM_FP(PAPILLON_SIM_FP_DIVIDE, 0, 0) ...
     PAPILLON_SIM_FP(PAPILLON_SIM_FP_COMPARE, 0, 0) - 1] = DIVISION,
};
// clang-format on

void ppl_trace_list_costs(uint32_t *cycles)
{
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        cycles[i] = (uint32_t)issue[i] + frontend[i] + backend[i];
}

void ppl_trace_add_time(uint64_t *count)
{
    uint64_t issuing = 0, starved = 0, waiting = 0;
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++) {
        issuing += issue[i] * count[i];
        starved += frontend[i] * count[i];
        waiting += backend[i] * count[i];
    }
    count[PAPILLON_SIM_FRONTEND_STALLS] = starved;
    count[PAPILLON_SIM_BACKEND_STALLS] = waiting;
    count[PAPILLON_SIM_CYCLES] = issuing + starved + waiting;
    count[PAPILLON_SIM_NANOSECONDS] =
        ppl_sim_scale(count[PAPILLON_SIM_CYCLES], 1000, ppl_sim_machine()->mhz);
}

static uint32_t whole_weight(const uint8_t *weight, uint32_t per_cycle, int activity)
{
    return (activity >= PAPILLON_SIM_OTHER_INSTRUCTIONS ? weight[activity] : 0) +
           per_cycle * issue[activity] +
           (per_cycle + weight[PAPILLON_SIM_FRONTEND_STALLS]) * frontend[activity] +
           (per_cycle + weight[PAPILLON_SIM_BACKEND_STALLS]) * backend[activity];
}

void ppl_trace_weigh(const struct ppl_sim_meter *meter, double *weights)
{
    const uint8_t *weight = meter->weight;
    double per_cycle = weight[PAPILLON_SIM_NANOSECONDS] * 1000.0 / ppl_sim_machine()->mhz;
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        weights[i] = meter->excludes[PPL_SIM_USER]
                         ? 0
                         : whole_weight(weight, weight[PAPILLON_SIM_CYCLES], i) +
                               per_cycle * (issue[i] + frontend[i] + backend[i]);
}

void ppl_trace_restate(const struct ppl_sim_goal *goal, const uint64_t *sampled,
                       struct ppl_trace_goal *restated)
{
    const uint8_t *weight = (goal->meter ? goal->meter : &ppl_sim_cpu_time)->weight;
    /* Time is the one total that is no whole multiple of the counts, so its goal is in cycles. */
    bool is_time = weight[PAPILLON_SIM_NANOSECONDS];
    uint32_t per_cycle = is_time ? 1 : weight[PAPILLON_SIM_CYCLES];
    uint64_t distance = goal->distance < UINT64_MAX / 16 ? goal->distance : UINT64_MAX / 16;
    restated->target =
        is_time ? ppl_sim_scale(distance, ppl_sim_machine()->mhz, 1000) + 1 : distance;
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++) {
        restated->weight[i] = whole_weight(weight, per_cycle, i);
        restated->target += restated->weight[i] * sampled[i];
    }
}
