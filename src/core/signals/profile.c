#include "core/signals/profile.h"

#include "common/error.h"
#include "common/trace.h"

enum {
    SCALE_BITS = 17,
    ONE_BUCKET_EACH = 1 << SCALE_BITS,
    CATCH_ALL_SCALE = 2,
    HEAVIEST = 255,
    EAR_FLAGS = PAPI_PROFIL_DATA_EAR | PAPI_PROFIL_INST_EAR,
    KNOWN_FLAGS = PAPI_PROFIL_RANDOM | PAPI_PROFIL_WEIGHTED | PAPI_PROFIL_COMPRESS |
                  PAPI_PROFIL_BUCKETS | PAPI_PROFIL_FORCE_SW | EAR_FLAGS,
};

static const PAPI_sprofil_t *regions_of(const struct ppl_profile *profile)
{
    return profile->regions ? profile->regions : &profile->only;
}

int ppl_profile_check(const struct ppl_trigger *trigger, const PAPI_component_info_t *component)
{
    const struct ppl_profile *profile = &trigger->profile;
    int buckets = profile->flags & PAPI_PROFIL_BUCKETS;
    if (profile->flags & ~KNOWN_FLAGS || buckets & (buckets - 1))
        return ppl_fail(PAPI_EINVAL,
                        "the flags %#x are not valid; combine PAPI_PROFIL_ flags, with "
                        "one bucket size at most",
                        (unsigned)profile->flags);
    if (profile->count <= 0)
        return ppl_fail(PAPI_EINVAL, "there is no region to profile into; pass at least one");
    for (int i = 0; i < profile->count; i++) {
        const PAPI_sprofil_t *region = &regions_of(profile)[i];
        unsigned scale = region->pr_scale;
        if (!region->pr_base)
            return ppl_fail(PAPI_EINVAL, "the buffer of region %d is NULL; pass zeroed buckets", i);
        if (scale < CATCH_ALL_SCALE || (scale > ONE_BUCKET_EACH / 2 && scale != ONE_BUCKET_EACH))
            return ppl_fail(PAPI_EINVAL, "the scale %u is not valid; use 2 to 65536, or 131072",
                            scale);
    }
    if (component->kernel_profile && !trigger->is_forced &&
        profile->flags & (PAPI_PROFIL_RANDOM | EAR_FLAGS))
        return ppl_fail(PAPI_ENOSUPP, "the RANDOM and EAR flags need PAPI_PROFIL_FORCE_SW here");
    return PAPI_OK;
}

/* 16 bits from a linear congruential generator; a fixed seed makes a profile repeatable. */
static uint32_t draw(uint32_t *state)
{
    *state = *state * 1664525U + 1013904223U;
    return *state >> 16;
}

static uint64_t weight_of(const struct ppl_trigger *trigger, uint64_t bucket, long long excess,
                          uint32_t *random)
{
    int flags = trigger->profile.flags;
    if (flags & PAPI_PROFIL_RANDOM && draw(random) < (1 << 16) / 4)
        return 0;
    if (flags & PAPI_PROFIL_COMPRESS && draw(random) < bucket)
        return 0;
    if (!(flags & PAPI_PROFIL_WEIGHTED) || excess <= 1)
        return 1;
    if (excess > trigger->threshold)
        return HEAVIEST;
    long long step = trigger->threshold / HEAVIEST;
    return (uint64_t)(step ? excess / step : excess * HEAVIEST / trigger->threshold);
}

/* The one that starts nearest below the address, if any. */
static const PAPI_sprofil_t *region_for(const struct ppl_profile *profile, uintptr_t address)
{
    const PAPI_sprofil_t *regions = regions_of(profile), *best = NULL;
    for (const PAPI_sprofil_t *region = regions; region < regions + profile->count; region++)
        if ((uintptr_t)region->pr_off <= address &&
            (!best || (uintptr_t)region->pr_off > (uintptr_t)best->pr_off))
            best = region;
    return best;
}

#define ADD_SAMPLE(type)                                                                       \
    do {                                                                                       \
        if (index < region->pr_size / sizeof(type)) {                                          \
            __typeof__(type) *bucket = (__typeof__(type) *)region->pr_base + index;            \
            uint64_t weight =                                                                  \
                weight_of(trigger, __atomic_load_n(bucket, __ATOMIC_RELAXED), excess, random); \
            __atomic_add_fetch(bucket, (__typeof__(type))weight, __ATOMIC_RELAXED);            \
        }                                                                                      \
    } while (0)

void ppl_profile_sample(const struct ppl_trigger *trigger, uintptr_t address, long long excess,
                        uint32_t *random)
{
    const PAPI_sprofil_t *region = region_for(&trigger->profile, address);
    PPL_TRACE_TOPIC(PPL_TRACE_PROFILE, "sample at %#lx", (unsigned long)address);
    if (!region)
        return;
    uint64_t offset = address - (uintptr_t)region->pr_off;
    uint64_t index = (uint64_t)((unsigned __int128)offset * region->pr_scale >> SCALE_BITS);
    if (!region->pr_off && region->pr_scale == CATCH_ALL_SCALE)
        index = 0;

    /* Atomic, since threads may share a buffer. */
    if (trigger->profile.flags & PAPI_PROFIL_BUCKET_64)
        ADD_SAMPLE(uint64_t);
    else if (trigger->profile.flags & PAPI_PROFIL_BUCKET_32)
        ADD_SAMPLE(uint32_t);
    else
        ADD_SAMPLE(uint16_t);
}
