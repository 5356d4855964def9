/* The components of the whole node. Nothing here writes a limit or sends a packet. */
#include "checks.h"
#include "subject.h"
#include "tap.h"

/* The slowest counters move every 100 ms. */
enum { WATCH_NS = 1000000000 };

static const char *const components[] = {"rapl",     "powercap",   "coretemp", "net",
                                         "io",       "infiniband", "lustre",   "stealtime",
                                         "rocm_smi", "cray_pm",    "nvml"};

static const struct meter {
    const char *event;
    double joules_per_count, least_watts, most_watts;
} meters[] = {
    {"rapl:::PACKAGE_ENERGY", 1e-9, 0.1, 8000},
    {"rapl:::PACKAGE_ENERGY:PACKAGE0", 1e-9, 0.1, 1000},
    {"powercap:::ENERGY_UJ:ZONE0", 1e-6, 0.1, 1000},
    {"cray_pm:::PM_ENERGY:NODE", 1, 20, 20000},
    {"nvml:::energy", 1e-3, 1, 20000},
};
enum { RAPL = 1, POWERCAP = 2, METERS = CLI_COUNT_OF(meters) };

static int read_once(int code)
{
    int set = PAPI_NULL, status = subject_add(&set, papillon_event_name(code));
    if (status == PAPI_OK)
        status = PAPI_start(set);
    if (status == PAPI_OK)
        status = PAPI_stop(set, &(long long){0});
    if (status != PAPI_OK)
        tap_result(false, "%s: %s", papillon_event_name(code), papillon_last_error());
    subject_close(&set);
    return status;
}

static void check_listing(const char *component)
{
    const PAPI_component_info_t *info = usable(component, "reads every event that it lists");
    if (!info)
        return;
    int code = PAPI_NATIVE_MASK, count = 0;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, info->CmpIdx) == PAPI_OK;
         step = PAPI_ENUM_EVENTS, count++)
        if (read_once(code) != PAPI_OK)
            return;
    tap_result(count > 0, "%d events", count);
}

/* All at once, so that they see the same second. Those that the node lacks stay at -1. */
static void watch(double watts[METERS])
{
    int sets[METERS];
    bool any = false;
    for (size_t i = 0; i < METERS; i++) {
        sets[i] = PAPI_NULL;
        watts[i] = subject_add(&sets[i], meters[i].event) == PAPI_OK ? 0 : -1;
        any |= watts[i] == 0;
    }
    for (size_t i = 0; i < METERS; i++)
        if (watts[i] == 0)
            PAPI_start(sets[i]);
    uint64_t start = work_now();
    if (any)
        work_spin(WATCH_NS);
    double seconds = (double)(work_now() - start) / 1e9;
    for (size_t i = 0; i < METERS; i++) {
        long long count = 0;
        if (watts[i] == 0 && PAPI_stop(sets[i], &count) == PAPI_OK)
            watts[i] = (double)count * meters[i].joules_per_count / seconds;
        subject_close(&sets[i]);
    }
}

void check_node_meters(void)
{
    for (size_t i = 0; i < CLI_COUNT_OF(components); i++)
        check_listing(components[i]);
    double watts[METERS];
    watch(watts);
    for (size_t i = 0; i < METERS; i++)
        if (watts[i] >= 0 && tap_check("%s is a plausible power", meters[i].event) && keeps_time())
            tap_range(watts[i], meters[i].least_watts, meters[i].most_watts, " W");
    if (watts[RAPL] > 0 && watts[POWERCAP] > 0 && tap_check("rapl and powercap agree"))
        tap_range(watts[RAPL], 0.98 * watts[POWERCAP], 1.02 * watts[POWERCAP], " W");
}
