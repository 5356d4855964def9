/*
 * The files of a node. An input is a letter that chooses a file, then its text when the component
 * starts, a '|', and its text at the read. What is listed must count, or fail with a message.
 */
#include "fuzz.h"

#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <string.h>

enum { LONGEST_TEXT = 4095, MOST_EVENTS = 24 };

static const struct {
    const char *machine, *component, *file;
} files[] = {
    {"linux", "net", "/proc/net/dev"},
    {"linux", "stealtime", "/proc/stat"},
    {"linux", "io", "/proc/self/io"},
    {"skylake-sp", "lustre", "/stats"},
    {"skylake-sp", "infiniband", "/port_xmit_data"},
    {"skylake-sp", "powercap", "/energy_uj"},
    {"skylake-sp", "powercap", "/max_energy_range_uj"},
    {"skylake-sp", "powercap", "intel-rapl:1/name"},
    {"skylake-sp", "rapl", "intel-rapl:1/name"},
    {"skylake-sp", "rapl", "/max_energy_range_uj"},
    {"skylake-sp", "rapl", "power/cpumask"},
    {"skylake-sp", "rapl", "/physical_package_id"},
    {"zen4", "coretemp", "/temp1_"},
    {"zen4", "rocm_smi", "/power1_"},
    {"zen4", "cray_pm", "/pm_counters/"},
};

static void put_text(const char *file, const uint8_t *data, size_t size)
{
    char text[LONGEST_TEXT + 1] = "";
    memcpy(text, data, size < LONGEST_TEXT ? size : LONGEST_TEXT);
    FUZZ_CHECK(papillon_sim_set_text(file, text) == 0);
}

static int add_listed(int set, int component)
{
    static PAPI_event_info_t info;
    int code = PAPI_NATIVE_MASK, count = 0;
    for (int step = PAPI_ENUM_FIRST, seen = 0;
         seen < MOST_EVENTS && PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
         step = PAPI_ENUM_EVENTS, seen++) {
        int again = 0;
        FUZZ_CHECK(PAPI_get_event_info(code, &info) == PAPI_OK);
        FUZZ_CHECK(PAPI_event_name_to_code(papillon_event_name(code), &again) == PAPI_OK &&
                   again == code);
        count += PAPI_add_event(set, code) == PAPI_OK;
    }
    /* A name that a file has twice must not make the listing go round. */
    int left = PAPI_get_component_info(component)->num_native_events;
    while (count && PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, component) == PAPI_OK)
        FUZZ_CHECK(--left > 0);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    size_t choice = (uint8_t)(data[0] - 'a') % (sizeof files / sizeof files[0]);
    const uint8_t *end = data + size, *bar = memchr(data + 1, '|', size - 1);
    FUZZ_CHECK(papillon_sim_reset(files[choice].machine, "scripted") == 0);
    put_text(files[choice].file, data + 1, (size_t)((bar ? bar : end) - data - 1));
    FUZZ_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    int set = PAPI_NULL;
    long long values[MOST_EVENTS];
    FUZZ_CHECK(PAPI_create_eventset(&set) == PAPI_OK);
    if (add_listed(set, PAPI_get_component_index(files[choice].component)) &&
        PAPI_start(set) == PAPI_OK) {
        if (bar)
            put_text(files[choice].file, bar + 1, (size_t)(end - bar - 1));
        FUZZ_CHECK(PAPI_stop(set, values) == PAPI_OK || strstr(papillon_last_error(), "; "));
    }
    PAPI_shutdown();
    return 0;
}
