#include "pretend.h"

#include "backends/perf/names/sysfs.h"
#include "core/events/derived.h"

#include <errno.h>

struct pretence pretence;

int __wrap_ppl_hal_hardware_info(PAPI_hw_info_t *info)
{
    pretence.hardware_calls++;
    *info = pretence.hardware;
    return -pretence.hardware_error;
}

long __wrap_ppl_hal_file_text(const char *path, char *text, size_t size)
{
    *text = '\0';
    if (strncmp(path, PPL_PERF_DEVICES "/", sizeof PPL_PERF_DEVICES) != 0)
        return -ENOENT;
    if (pretence.file_error)
        return -pretence.file_error;
    path += sizeof PPL_PERF_DEVICES;
    for (const char **file = pretence.files; *file; file++) {
        if (strncmp(*file, path, strlen(path)) == 0 && (*file)[strlen(path)] == '=') {
            snprintf(text, size, "%s", *file + strlen(path) + 1);
            return (long)strlen(text);
        }
    }
    return -ENOENT;
}

int __wrap_ppl_hal_folder_list(const char *path, ppl_hal_entry_fn visit, void *argument)
{
    if (strcmp(path, PPL_PERF_DEVICES) != 0)
        return -ENOENT;
    for (const char **file = pretence.files; *file; file++) {
        const char *end = strstr(*file, "/type=");
        char name[32];
        snprintf(name, sizeof name, "%.*s", end ? (int)(end - *file) : 0, *file);
        if (end && visit(name, argument))
            return 1;
    }
    return 0;
}

/* Its kernel opens any event, and counts none. */
int __wrap_ppl_hal_perf_open(const struct perf_event_attr *attr, long task, int cpu, int group)
{
    return ppl_hal_file_open("/dev/null", false);
}

int __wrap_ppl_hal_encoding_pmu(size_t pmu, struct ppl_hal_pmu *out)
{
    pretence.libpfm_calls++;
    if (!pretence.libpfm_pmu)
        return -ELIBACC;
    *out = (struct ppl_hal_pmu){.name = pretence.libpfm_pmu, .counters = 4, .is_core = true};
    while (pretence.libpfm_events[out->events].name)
        out->events++;
    return pmu == 0 && *pretence.libpfm_pmu ? 0 : -ENOENT;
}

int __wrap_ppl_hal_encoding_event(size_t pmu, size_t index, struct ppl_hal_event *out)
{
    const struct pretended_event *event = &pretence.libpfm_events[index];
    if (!event->name)
        return -ENOENT;
    *out = (struct ppl_hal_event){pmu, index, event->name, "libpfm4's words", 0};
    while (event->masks[out->masks])
        out->masks++;
    return 0;
}

int __wrap_ppl_hal_encoding_mask(const struct ppl_hal_event *event, size_t index,
                                 struct ppl_hal_mask *out)
{
    *out = (struct ppl_hal_mask){pretence.libpfm_events[event->index].masks[index], "its mask"};
    return 0;
}

int __wrap_ppl_hal_encode(const char *name, struct perf_event_attr *attr, struct ppl_hal_event *out)
{
    pretence.libpfm_calls++;
    if (!pretence.libpfm_pmu)
        return -ELIBACC;
    size_t prefix = strlen(pretence.libpfm_pmu);
    if (strncmp(name, pretence.libpfm_pmu, prefix) == 0 && name[prefix] == ':')
        name += prefix + 2;
    for (const struct pretended_event *event = pretence.libpfm_events; event->name; event++) {
        const char *mask = name + strlen(event->name);
        if (strncmp(name, event->name, strlen(event->name)) != 0 || (*mask && *mask != ':'))
            continue;
        __wrap_ppl_hal_encoding_event(0, (size_t)(event - pretence.libpfm_events), out);
        *attr = (struct perf_event_attr){.type = event->type, .config = event->config};
        if (!*mask)
            return event->config ? 0 : -ENODATA;
        for (size_t m = 0; event->masks[m]; m++)
            if (strcmp(mask + 1, event->masks[m]) == 0)
                return 0;
        return -EINVAL;
    }
    return -ENOENT;
}

void pretend_cpu(int vendor, int family, int model, int stepping)
{
    PAPI_shutdown();
    pretence = (struct pretence){.hardware = {.vendor = vendor,
                                              .cpuid_family = family,
                                              .cpuid_model = model,
                                              .cpuid_stepping = stepping}};
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    /* Only a component that has been used is shut down. */
    int code;
    assert_ok(PAPI_event_name_to_code("perf::TASK-CLOCK", &code));
}

void pretend_hybrid(int model)
{
    static const char *const files[] = {"cpu_atom/type=10", "cpu_atom/cpus=16-23",
                                        "cpu_core/type=4", "cpu_core/cpus=0-15",
                                        "cpu_core/format/umask=config:8-15"};
    pretend_cpu(PAPI_VENDOR_INTEL, 6, model, 0);
    memcpy(pretence.files, files, sizeof files);
}

void pretend_model(const char *pmu)
{
    pretend_cpu(PAPI_VENDOR_UNKNOWN, 0, 0, 0);
    pretence.libpfm_pmu = pmu;
}

int define_preset(int code)
{
    const struct ppl_definition *definition;
    return ppl_derived_find(code, &definition);
}

int resolve(const char *name)
{
    int code = ppl_preset_named(name);
    return code ? define_preset(code) : PAPI_event_name_to_code(name, &code);
}

int main(void)
{
    unsetenv("LIBPFM_FORCE_PMU");
    int failures = test_recognition() + test_built_in_names() + test_preset_tables();
#ifdef HAS_GROUPS
    failures += test_group_formulas();
#endif
    PAPI_shutdown();
    return failures;
}
