#include "backends/occ/opal.h"

#include "common/error.h"

#include <errno.h>

#define ASK_FOR_ACCESS                                                                           \
    "permission denied; run as root, or have root give your group access with chgrp and chmod, " \
    "which lasts until the next boot"

static const struct refusal {
    int errnum, code;
    const char *text;
} refusals[] = {
    {ENOENT, PAPI_ENOSUPP,
     "no such file; only bare-metal POWER9 and later nodes have it, so elsewhere simulate power9, "
     "or "
     "point PAPILLON_SYSROOT at a folder that 'papillon capture' made"},
    {EACCES, PAPI_EPERM, ASK_FOR_ACCESS},
    {EPERM, PAPI_EPERM, ASK_FOR_ACCESS},
    {EIO, PAPI_ESYS, "I/O error, as when the OCC is down; try again once it has restarted"},
    {EMFILE, PAPI_ESYS, "no file descriptors left; raise 'ulimit -n'"},
    {EISDIR, PAPI_ESYS, "it is a folder; capture the node again"},
};

int ppl_opal_fail(const char *action, const char *path, long error)
{
    for (size_t i = 0; i < PPL_COUNT_OF(refusals); i++) {
        if (refusals[i].errnum == -error)
            return ppl_fail(refusals[i].code, "cannot %s %s: %s", action, path, refusals[i].text);
    }
    return ppl_fail(PAPI_ESYS, "cannot %s %s: errno %d; see the kernel's log", action, path,
                    (int)-error);
}

void ppl_opal_set_capabilities(PAPI_component_info_t *info, int event_count)
{
    info->num_native_events = info->num_cntrs = event_count;
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->default_granularity = info->available_granularities = PAPI_GRN_SYS;
}
