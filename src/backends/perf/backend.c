/* The CPU component of Linux. */
#include "backends/perf/event.h"
#include "backends/perf/group.h"
#include "backends/perf/presets.h"
#include "hal/signals.h"

/* Whether the kernel will count is left to the first event, whose refusal says why not. */
static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    info->num_mpx_cntrs = PPL_PERF_MAX_EVENTS;
    info->available_domains = PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR;
    info->available_granularities = PAPI_GRN_THR | PAPI_GRN_SYS;
    info->hardware_intr_sig = ppl_hal_overflow_signal();
    info->hardware_intr = 1;
    info->kernel_profile = 1;
    info->kernel_multiplex = 1;
    info->attach = 1;
    info->attach_must_ptrace = 1;
    info->cntr_umasks = 1;
    info->cpu = 1;
    info->inherit = 1;
    return PAPI_OK;
}

const struct ppl_backend_ops ppl_perf_backend = {
    .name = "perf_event",
    .short_name = "perf",
    .description = "CPU counters and kernel software events, through Linux perf_event",
    .scarce_counters = true,
    .probe = probe,
    .inspect = ppl_perf_inspect,
    .shutdown = ppl_perf_shutdown,
    .resolve = ppl_perf_resolve,
    .describe = ppl_perf_describe,
    .next = ppl_perf_next,
    .preset = ppl_perf_preset,
    .explain_missing_preset = ppl_perf_explain_missing_preset,
    .configure = ppl_perf_configure,
    .close = ppl_perf_close,
    .forked = ppl_perf_forked,
    .start = ppl_perf_start,
    .read = ppl_perf_read,
    .stop = ppl_perf_stop,
};
