/* Overflow handlers and profiles. */
#include "api/entry.h"

#include "core/signals/overflow.h"

int PAPI_overflow(int set, int code, int threshold, int flags, PAPI_overflow_handler_t handler)
{
    struct ppl_trigger trigger = {.threshold = threshold,
                                  .is_forced = flags & PAPI_OVERFLOW_FORCE_SW};
    return PPL_CALL(PPL_SET_CHANGE(set, ppl_overflow_arm, code, &trigger, handler, false),
                    "set %d, code %#x, threshold %d, flags %#x", set, (unsigned)code, threshold,
                    (unsigned)flags);
}

static int arm_profile(int set, int code, int threshold, struct ppl_profile profile)
{
    struct ppl_trigger trigger = {threshold, profile.flags & PAPI_PROFIL_FORCE_SW, profile};
    return PPL_SET_CHANGE(set, ppl_overflow_arm, code, &trigger, NULL, true);
}

int PAPI_sprofil(PAPI_sprofil_t *regions, int count, int set, int code, int threshold, int flags)
{
    struct ppl_profile profile = {.regions = regions, .count = regions ? count : 0, .flags = flags};
    return PPL_CALL(arm_profile(set, code, threshold, profile),
                    "set %d, code %#x, threshold %d, %d regions", set, (unsigned)code, threshold,
                    count);
}

int PAPI_profil(void *buffer, unsigned int size, vptr_t offset, unsigned int scale, int set,
                int code, int threshold, int flags)
{
    struct ppl_profile profile = {
        .only = {buffer, size, offset, scale}, .count = 1, .flags = flags};
    return PPL_CALL(arm_profile(set, code, threshold, profile),
                    "set %d, code %#x, threshold %d, scale %u", set, (unsigned)code, threshold,
                    scale);
}

static int find_indexes(int set, long long vector, int *indexes, int *count)
{
    if (vector == 0 || *count < 1)
        return ppl_fail(PAPI_EINVAL, "the vector is 0 or the array has no room; pass the handler's "
                                     "vector and the array's length");
    return PPL_SET_ACT(set, PPL_TO_LOOK, ppl_overflow_positions, (uint64_t)vector, indexes, count);
}

int PAPI_get_overflow_event_index(int set, long long vector, int *indexes, int *count)
{
    return PPL_CALL(PPL_GIVEN(indexes, PPL_GIVEN(count, find_indexes(set, vector, indexes, count))),
                    "set %d, vector %#llx", set, (unsigned long long)vector);
}
