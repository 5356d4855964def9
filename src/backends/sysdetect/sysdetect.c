/* The sysdetect component. It has no events: programs look for it before they ask for devices. */
#include "backends/backend.h"
#include "common/error.h"

static int resolve(const struct ppl_backend_ops *self, const char *name, struct ppl_event *event)
{
    (void)self, (void)name, (void)event;
    return ppl_fail(PAPI_ENOEVNT, "sysdetect has no events; it serves PAPI_enum_dev_type()");
}

static bool next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                 enum ppl_listing step, char *name, size_t size)
{
    (void)self, (void)after, (void)step, (void)name, (void)size;
    return false;
}

/* Without an event there is never a group, so the other operations are never asked for. */
const struct ppl_backend_ops ppl_sysdetect_backend = {
    .name = "sysdetect",
    .short_name = "sysdetect",
    .description = "The machine's processors, caches and NUMA nodes",
    .needs_prefix = true,
    .resolve = resolve,
    .next = next,
};
