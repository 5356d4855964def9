#include "hal/cnk/node.h"

#include "common/base.h"

#include <bgpm/include/bgpm.h>

enum { NOMINAL_MHZ = 1600 };

unsigned ppl_cnk_mhz(void)
{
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
