/* What the kernel of a Blue Gene/Q node tells about it. */
#ifndef PPL_HAL_CNK_NODE_H
#define PPL_HAL_CNK_NODE_H

#include "common/base.h"

#include <bgpm/include/bgpm.h>

/** The clock rate; the nominal one if the kernel does not tell. Safe in a signal handler. */
static inline unsigned ppl_cnk_mhz(void)
{
    enum { NOMINAL_MHZ = 1600 };
    static unsigned known;
    unsigned mhz = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (PPL_LIKELY(mhz))
        return mhz;
    Personality_t personality;
    if (Kernel_GetPersonality(&personality, sizeof personality))
        return NOMINAL_MHZ;
    __atomic_store_n(&known, personality.Kernel_Config.FreqMHz, __ATOMIC_RELAXED);
    return personality.Kernel_Config.FreqMHz;
}

#endif
