/* The capabilities that take system calls or libpfm4 to learn. */
#include "backends/perf/machine.h"
#include "backends/perf/event.h"
#include "hal/files.h"
#include "hal/perf.h"

#include <stdlib.h>

enum { MAX_COUNTERS = 32 };

struct ppl_perf_request ppl_perf_plain_request(uint32_t type, uint64_t config)
{
    return (struct ppl_perf_request){.attr = {.size = sizeof(struct perf_event_attr),
                                              .type = type,
                                              .config = config,
                                              .disabled = 1,
                                              .exclude_kernel = 1,
                                              .exclude_hv = 1,
                                              .exclude_guest = 1},
                                     .cpu = -1};
}

int ppl_perf_try(const struct ppl_perf_request *request)
{
    int fd = ppl_hal_perf_open(&request->attr, request->task, request->cpu, -1);
    if (fd < 0)
        return fd;
    ppl_hal_perf_close(fd);
    return 0;
}

bool ppl_perf_read_setting(const char *path, long *value)
{
    int fd = ppl_hal_file_open(path, false);
    if (fd < 0)
        return false;
    char text[16] = "", *end;
    ppl_hal_file_read(fd, text, sizeof text - 1, 0);
    ppl_hal_file_close(fd);
    *value = strtol(text, &end, 10);
    return end != text;
}

/** For a CPU that libpfm4 does not know: the most events that the kernel takes in a group. */
static int largest_group(void)
{
    struct ppl_perf_request request =
        ppl_perf_plain_request(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES);
    int fds[MAX_COUNTERS], count = 0;
    while (count < MAX_COUNTERS &&
           (fds[count] = ppl_hal_perf_open(&request.attr, 0, -1, count ? fds[0] : -1)) >= 0) {
        /* The kernel leaves disabled members out of its check. */
        request.attr.disabled = 0;
        count++;
    }
    for (int i = count - 1; i >= 0; i--)
        ppl_hal_perf_close(fds[i]);
    return count;
}

static void inspect_counters(PAPI_component_info_t *info)
{
    struct ppl_perf_request cycles =
        ppl_perf_plain_request(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    int fd = ppl_hal_perf_open(&cycles.attr, 0, -1, -1);
    if (fd < 0)
        return;
    const volatile struct perf_event_mmap_page *page = ppl_hal_perf_map(fd);
    if (page) {
        info->fast_counter_read = page->cap_user_rdpmc;
        ppl_hal_perf_unmap(page);
    }
    ppl_hal_perf_close(fd);

    struct ppl_hal_pmu pmu;
    long watchdog;
    bool known = ppl_hal_encoding_pmu(0, &pmu) == 0 && pmu.is_core;
    info->num_cntrs = known ? pmu.counters : largest_group();
    if (info->num_cntrs > 0 && ppl_perf_read_setting("/proc/sys/kernel/nmi_watchdog", &watchdog))
        info->num_cntrs -= watchdog != 0;
}

static void inspect_names(PAPI_component_info_t *info)
{
    size_t events = 0, names = 0;
    while (ppl_perf_generic_name(events))
        events++;
    info->pmu_names[names++] = "perf";
    info->pmu_names[names++] = "perf_raw";
    struct ppl_hal_pmu pmu;
    for (size_t i = 0; ppl_hal_encoding_pmu(i, &pmu) == 0; i++) {
        events += (size_t)pmu.events;
        /* Programs look for a NULL after the last name. */
        if (names + 1 < PPL_COUNT_OF(info->pmu_names))
            info->pmu_names[names++] = (char *)pmu.name;
    }
    info->num_native_events = (int)events;
}

int ppl_perf_inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    struct ppl_perf_request clock =
        ppl_perf_plain_request(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
    int status = ppl_perf_try(&clock);
    if (status < 0)
        return ppl_perf_explain_refusal(&clock, false, -status);
    clock.attr.exclude_kernel = 0;
    if (ppl_perf_try(&clock) < 0)
        info->available_domains &= ~PAPI_DOM_KERNEL;
    inspect_counters(info);
    inspect_names(info);
    return PAPI_OK;
}
