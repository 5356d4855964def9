/* The timebase, which ticks once in each processor cycle. */
#ifndef BGPM_MOCK_A2_INLINES_H
#define BGPM_MOCK_A2_INLINES_H

#include <spi/include/kernel/calls.h>

static inline uint64_t GetTimeBase(void)
{
    return papillon_sim_cnk_timebase();
}

#endif
