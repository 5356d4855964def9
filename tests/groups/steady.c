/* The same second of work on any simulated machine, in a region: on each CPU that is named. */
#include <papi.h>
#include <papillon_sim.h>
#include <stdlib.h>

#define DO(activity) .count[PAPILLON_SIM_##activity]
#define FP(kind, precision, width) \
    .count[PAPILLON_SIM_FP(PAPILLON_SIM_FP_##kind, PAPILLON_SIM_##precision, PAPILLON_SIM_##width)]

enum { SLICES = 1000 };

// clang-format off
static const papillon_sim_work_t slice = {
    DO(NANOSECONDS) = 1000000, DO(CYCLES) = 2000000,
    DO(FRONTEND_STALLS) = 300000, DO(BACKEND_STALLS) = 700000,
    /* A million instructions. */
    DO(OTHER_INSTRUCTIONS) = 300000, DO(LOADS) = 300000, DO(STORES) = 100000,
    DO(BRANCHES_TAKEN) = 120000, DO(BRANCHES_NOT_TAKEN) = 80000,
    FP(ADD, DOUBLE, SCALAR) = 40000, FP(FMA, DOUBLE, 128_BITS) = 25000,
    FP(MULTIPLY, SINGLE, SCALAR) = 20000, FP(ADD, SINGLE, 128_BITS) = 15000,

    DO(WRONG_DIRECTIONS) = 5000,
    DO(LOADS_FROM_L2) = 20000, DO(LOADS_FROM_L3) = 5000, DO(LOADS_FROM_MEMORY) = 3000,
    DO(STORES_FROM_L2) = 2000, DO(STORES_FROM_L3) = 1000, DO(STORES_FROM_MEMORY) = 1000,
    DO(LOAD_TLB_MISSES) = 500, DO(STORE_TLB_MISSES) = 200, DO(FETCH_TLB_MISSES) = 30};
// clang-format on

int main(int argc, char **argv)
{
    int cpus = argc - 1, failed = cpus && papillon_sim_bind((unsigned)atoi(argv[1]));
    failed |= PAPI_hl_region_begin("work");
    for (int i = 0; i < SLICES; i++) {
        if (cpus)
            failed |= papillon_sim_bind((unsigned)atoi(argv[1 + i * cpus / SLICES]));
        failed |= papillon_sim_run(&slice);
    }
    return PAPI_hl_region_end("work") || failed;
}
