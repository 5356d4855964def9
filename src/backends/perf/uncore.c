/* The perf_event_uncore component: libpfm4's events of whole sockets, counted as perf_event does.
 */
#include "backends/perf/backend.h"
#include "backends/perf/counting/group.h"
#include "common/error.h"
#include "hal/task.h"

#include <errno.h>
#include <stdlib.h>

/* These counters cannot tell the modes apart, and follow no task. */
static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    info->num_mpx_cntrs = PPL_PERF_MAX_EVENTS;
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->available_granularities = PAPI_GRN_THR | PAPI_GRN_SYS;
    info->kernel_multiplex = info->cntr_umasks = info->cpu = 1;
    return PAPI_OK;
}

static int check_permission(void)
{
    struct ppl_perf_request clock =
        ppl_perf_plain_request(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    clock.task = -1;
    clock.cpu = ppl_hal_current_cpu();
    int result = ppl_perf_try(&clock);
    return result == 0 ? PAPI_OK : ppl_perf_explain_refusal(&clock, false, -result);
}

static int inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    struct ppl_hal_pmu pmu;
    size_t names = 0;
    int result;
    info->num_cntrs = 0;
    for (size_t i = 0; (result = ppl_hal_encoding_pmu(i, &pmu)) == 0; i++) {
        if (pmu.is_core)
            continue;
        info->num_cntrs += pmu.counters;
        /* Programs look for a NULL after the last name. */
        if (names < PPL_COUNT_OF(info->pmu_names) - 1)
            info->pmu_names[names++] = (char *)pmu.name;
    }
    int status = ppl_perf_check_encoding(result);
    if (status != PAPI_OK)
        return status;
    /* libpfm4 goes by the CPU's model, also where the kernel shows none of its units. */
    if (names > 0 && (status = ppl_perf_count_events(self)) != 0)
        return status < 0 ? status : check_permission();
    return ppl_fail(
        PAPI_ENOSUPP,
        "%s; perf_event has any that the kernel names, such as "
        "uncore_imc/cas_count_read/",
        result == -ELIBACC ? "uncore events need libpfm4, which is not installed"
        : names > 0
            ? "the kernel shows none of libpfm4's uncore units, as is usual in a virtual machine"
            : "libpfm4 knows no uncore events of this machine");
}

static int resolve(const char *name, struct ppl_event *event)
{
    int status = ppl_perf_resolve(name, event);
    if (status != PAPI_OK || ppl_perf_is_encoded_uncore(event->data))
        return status;
    free(event->data);
    event->data = NULL;
    return ppl_fail(PAPI_ENOEVNT,
                    "'%.200s' is an event of perf_event, and none of libpfm4's uncore events; "
                    "leave out the prefix",
                    name);
}

const struct ppl_backend_ops ppl_uncore_backend = {
    .name = "perf_event_uncore",
    .short_name = "peu",
    .description = "Counters of whole sockets, through Linux perf_event",
    .needs_prefix = true, /* perf_event takes the same names without one */
    .scarce_counters = true,
    .takes_bundles = true,
    .probe = probe,
    .inspect = inspect,
    .count_events = ppl_perf_count_events,
    .shutdown = ppl_perf_shut_down,
    .resolve = resolve,
    .describe = ppl_perf_describe,
    .next = ppl_perf_next_uncore,
    .configure = ppl_perf_configure,
    .close = ppl_perf_close,
    .forked = ppl_perf_forked,
    .start = ppl_perf_start,
    .read = ppl_perf_read,
    .stop = ppl_perf_stop,
};
