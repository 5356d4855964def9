/* The simulated GPUs. They are as busy as the node's CPUs, of which one loads them fully. */
#ifndef PPL_SIM_NVML_GPUS_H
#define PPL_SIM_NVML_GPUS_H

#include <papillon_sim_gpu.h>

enum { PPL_SIM_LOWEST_LIMIT_MW = 100000, PPL_SIM_HIGHEST_LIMIT_MW = 700000 };

struct ppl_sim_gpu {
    papillon_sim_gpu_state_t state;
    unsigned limit_mw, power_mw;
    double load; /* from 0 to 1; with the power, it is that of the latest window */
    unsigned long long energy_mj, rest_pj;
};

/** 0 on a machine without NVIDIA's library. */
unsigned ppl_sim_gpu_count(void);

/** Takes the machine's lock, which the caller releases, and brings the GPU up to date. */
struct ppl_sim_gpu *ppl_sim_lock_gpu(unsigned index);

#endif
