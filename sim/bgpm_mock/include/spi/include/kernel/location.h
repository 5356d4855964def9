/* Where the calling thread is. */
#ifndef BGPM_MOCK_LOCATION_H
#define BGPM_MOCK_LOCATION_H

#include <spi/include/kernel/calls.h>

#define CONFIG_HWTHREADS_PER_CORE 4
#define CONFIG_MAX_CORES 17
#define CONFIG_MAX_HWTHREADS 68
#define CONFIG_MAX_APP_CORES 16
#define CONFIG_MAX_APP_THREADS 64

static inline uint32_t Kernel_ProcessorID(void)
{
    return papillon_sim_cnk_processor_id();
}

static inline uint32_t Kernel_ProcessorCoreID(void)
{
    return Kernel_ProcessorID() / CONFIG_HWTHREADS_PER_CORE;
}

static inline uint32_t Kernel_ProcessorThreadID(void)
{
    return Kernel_ProcessorID() % CONFIG_HWTHREADS_PER_CORE;
}

/** A simulated process is the first of its job. */
static inline uint32_t Kernel_GetRank(void)
{
    return 0;
}

#endif
