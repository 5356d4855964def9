/* The CPU component of Linux, and its capabilities. */
#include "backends/perf/backend.h"

#include "backends/perf/counting/group.h"
#include "backends/perf/cpus/built_in.h"
#include "backends/perf/cpus/presets.h"
#include "backends/perf/event.h"
#include "backends/perf/names/pmus.h"
#include "hal/perf.h"
#include "hal/signals.h"

#include <errno.h>

enum { MAX_COUNTERS = 32 };

/* On POWER the NMI watchdog runs on a timer. */
#ifdef __powerpc64__
enum { WATCHDOG_COUNTERS = 0 };
#else
enum { WATCHDOG_COUNTERS = 1 };
#endif

/** For a CPU that libpfm4 does not know: the most events that the kernel takes in a group. */
static int measure_largest_group(int *count)
{
    /* Most other events of a POWER CPU fit on only one of its counters. */
    struct ppl_perf_request request =
        ppl_perf_plain_request(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    request.attr.enable_on_exec = 1; /* or Arm's driver would leave the leader out */
    int fds[MAX_COUNTERS], fd = 0, opened = 0;
    while (opened < MAX_COUNTERS &&
           (fd = ppl_hal_perf_open(&request.attr, 0, -1, opened ? fds[0] : -1)) >= 0) {
        /* The kernel leaves disabled members out of its check. */
        request.attr.disabled = request.attr.enable_on_exec = 0;
        fds[opened++] = fd;
    }
    *count = opened;
    while (opened > 0)
        ppl_hal_perf_close(fds[--opened]);
    return fd >= 0 || ppl_perf_means_unsupported(-fd)
               ? PAPI_OK
               : ppl_perf_explain_refusal(&request, false, -fd);
}

static int inspect_counters(PAPI_component_info_t *info, int known_counters)
{
    struct ppl_perf_request cycles =
        ppl_perf_plain_request(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    cycles.attr.config1 = ppl_hal_perf_user_read_flag();
    int fd = ppl_hal_perf_open(&cycles.attr, 0, -1, -1);
    if (fd < 0)
        return ppl_perf_means_unsupported(-fd) ? PAPI_OK
                                               : ppl_perf_explain_refusal(&cycles, false, -fd);
    const volatile struct perf_event_mmap_page *page = ppl_hal_perf_map(fd);
    if (page) {
        info->fast_counter_read = page->cap_user_rdpmc;
        ppl_hal_perf_unmap(page);
    }
    ppl_hal_perf_close(fd);

    long watchdog;
    info->num_cntrs = known_counters;
    int status = known_counters ? PAPI_OK : measure_largest_group(&info->num_cntrs);
    if (info->num_cntrs > 0 && ppl_perf_read_setting("/proc/sys/kernel/nmi_watchdog", &watchdog))
        info->num_cntrs -= watchdog ? WATCHDOG_COUNTERS : 0;
    return status;
}

static int inspect_names(PAPI_component_info_t *info, int *known_counters)
{
    /* Programs look for a NULL after the last name. */
    const size_t most_pmus = PPL_COUNT_OF(info->pmu_names) - 3;
    size_t names = 0;
    struct ppl_perf_cpu cpu;
    int result = ppl_perf_recognise(&cpu);
    if (result != PAPI_OK)
        return result;
    for (size_t i = 0; i < cpu.count; i++)
        if (!ppl_perf_libpfm_has(cpu.models[i]->pmu))
            info->pmu_names[names++] = (char *)cpu.models[i]->pmu;
    struct ppl_hal_pmu pmu;
    for (size_t i = 0; (result = ppl_hal_encoding_pmu(i, &pmu)) == 0; i++) {
        if (i == 0 && pmu.is_core)
            *known_counters = pmu.counters;
        if (names < most_pmus)
            info->pmu_names[names++] = (char *)pmu.name;
    }
    info->pmu_names[names++] = "perf";
    info->pmu_names[names] = "perf_raw";
    return ppl_perf_check_encoding(result);
}

int ppl_perf_inspect_domains(PAPI_component_info_t *info)
{
    struct ppl_perf_request clock =
        ppl_perf_plain_request(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
    int result = ppl_perf_try(&clock);
    if (result == 0) {
        clock.attr.exclude_kernel = 0;
        result = ppl_perf_try(&clock);
        if (result == -EACCES || result == -EPERM) {
            info->available_domains &= ~PAPI_DOM_KERNEL;
            return PAPI_OK;
        }
    }
    return result == 0 ? PAPI_OK : ppl_perf_explain_refusal(&clock, false, -result);
}

/* The core keeps the answers, so a passing shortage must be an error and not a "no". */
static int inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    int known_counters = 0, status = inspect_names(info, &known_counters);
    if (status == PAPI_OK)
        status = ppl_perf_inspect_domains(info);
    return status == PAPI_OK ? inspect_counters(info, known_counters) : status;
}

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

void ppl_perf_shut_down(void)
{
    ppl_perf_shutdown();
    ppl_perf_forget_names();
    ppl_perf_forget_listing();
}

const struct ppl_backend_ops ppl_perf_backend = {
    .name = "perf_event",
    .short_name = "perf",
    .description = "CPU counters and kernel software events, through Linux perf_event",
    .scarce_counters = true,
    .takes_bundles = true,
    .probe = probe,
    .inspect = inspect,
    .count_events = ppl_perf_count_events,
    .shutdown = ppl_perf_shut_down,
    .resolve = ppl_perf_resolve,
    .describe = ppl_perf_describe,
    .next = ppl_perf_next,
    .preset = ppl_perf_preset,
    .explain_missing_preset = ppl_perf_explain_missing_preset,
    .perf_attr = ppl_perf_attr,
    .configure = ppl_perf_configure,
    .gives_times = ppl_perf_gives_times,
    .close = ppl_perf_close,
    .forked = ppl_perf_forked,
    .start = ppl_perf_start,
    .read = ppl_perf_read,
    .stop = ppl_perf_stop,
    .after_overflow = ppl_perf_after_overflow,
};
