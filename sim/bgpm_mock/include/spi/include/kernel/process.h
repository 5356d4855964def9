/* The node, and this process's share of it. */
#ifndef BGPM_MOCK_PROCESS_H
#define BGPM_MOCK_PROCESS_H

#include <firmware/include/personality.h>
#include <spi/include/kernel/location.h>

/** @return 0 or a positive errno; errno itself is not set. */
static inline int Kernel_GetPersonality(Personality_t *personality, size_t size)
{
    return papillon_sim_cnk_personality(personality, size);
}

/** The job's processes on this node: BG_PROCESSESPERNODE, or 1. */
static inline uint32_t Kernel_ProcessCount(void)
{
    return papillon_sim_cnk_process_count();
}

/** The hardware threads of this process. */
static inline uint32_t Kernel_ProcessorCount(void)
{
    return CONFIG_MAX_APP_THREADS / Kernel_ProcessCount();
}

/** A simulated node runs one job. */
static inline uint64_t Kernel_GetJobID(void)
{
    return 1;
}

#endif
