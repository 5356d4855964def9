/* The order of qualities, and the words for them and for scopes. Safe in a signal handler. */
#ifndef PPL_COMMON_QUALITY_H
#define PPL_COMMON_QUALITY_H

#include <papillon.h>
#include <stdbool.h>

/* By value, and each ends in NULL. */
extern const char *const ppl_status_names[], *const ppl_origin_names[], *const ppl_scope_names[];

/** Makes @p quality that of a value which is also made from one of quality @p part. */
static inline void ppl_quality_worsen(papillon_quality_t *quality, const papillon_quality_t *part)
{
    if (part->status > quality->status)
        quality->status = part->status;
    if (part->share < quality->share)
        quality->share = part->share;
    if (quality->origin == PAPILLON_MEASURED || part->origin == PAPILLON_SIMULATED)
        quality->origin = part->origin;
}

/** The same for a summary of many values, which is absent only if they all are. */
static inline void ppl_quality_include(papillon_quality_t *summary, const papillon_quality_t *one)
{
    if (summary->status == PAPILLON_ABSENT)
        *summary = *one;
    else if (one->status != PAPILLON_ABSENT)
        ppl_quality_worsen(summary, one);
}

/** Whether a result file gives its instance. A core's is given with each thread instead. */
static inline bool ppl_scope_states_instance(papillon_scope_t scope)
{
    return scope.kind == PAPILLON_SOCKET || scope.kind == PAPILLON_DEVICE;
}

/** As papillon_quality_name(). */
const char *ppl_quality_name(const papillon_quality_t *quality);

/** "user", "kernel" or "user and kernel", for PAPI_DOM_ bits. */
const char *ppl_domain_name(int domain);

#endif
