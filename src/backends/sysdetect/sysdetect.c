/* The sysdetect component. It has no events: programs look for it before they ask for devices. */
#include "backends/fixed.h"

/* Without an event there is never a group, so the other operations are never asked for. */
const struct ppl_backend_ops ppl_sysdetect_backend = {
    .name = "sysdetect",
    .short_name = "sysdetect",
    .description = "The machine's processors, caches and NUMA nodes",
    .needs_prefix = true,
    PPL_FIXED_EVENTS(.advice = "it has none, and only serves PAPI_enum_dev_type()"),
};
