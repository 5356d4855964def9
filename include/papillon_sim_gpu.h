/**
 * @file
 * Controls for the two GPUs of the simulated machine "grace". They belong to the process, and a
 * forked child starts with a copy. For single calls that fail, see PAPILLON_SIM_NVML.
 */
#ifndef PAPILLON_SIM_GPU_H
#define PAPILLON_SIM_GPU_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    PAPILLON_SIM_GPU_WORKING,
    PAPILLON_SIM_GPU_READ_ONLY, /**< its limit cannot be set, as for any user but root */
    PAPILLON_SIM_GPU_FORBIDDEN, /**< every call on it lacks permission */
    PAPILLON_SIM_GPU_LOST       /**< if it comes back, its energy counter begins again at 0 */
} papillon_sim_gpu_state_t;

/** @return 0, or -EINVAL if the machine has no such GPU or there is no such state. */
int papillon_sim_set_gpu(unsigned index, papillon_sim_gpu_state_t state);

#ifdef __cplusplus
}
#endif

#endif
