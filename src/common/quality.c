#include "common/quality.h"

#include <papi.h>

const char *const ppl_status_names[] = {"exact", "scaled", "stale", "absent", NULL};
const char *const ppl_origin_names[] = {"measured", "simulated", "traced", NULL};
const char *const ppl_scope_names[] = {"thread", "core", "process", "socket",
                                       "device", "node", NULL};

const char *ppl_quality_name(const papillon_quality_t *quality)
{
    if (quality->status < PAPILLON_STALE && quality->origin != PAPILLON_MEASURED)
        return ppl_origin_names[quality->origin];
    return ppl_status_names[quality->status];
}

const char *ppl_domain_name(int domain)
{
    if (!(domain & PAPI_DOM_KERNEL))
        return "user";
    return domain & PAPI_DOM_USER ? "user and kernel" : "kernel";
}
