/* The production library on a CPU, a sysfs and a libpfm4 that the test makes up. */
#ifndef TESTS_PERF_PRETEND_H
#define TESTS_PERF_PRETEND_H

#include "backends/perf/cpus/built_in.h"
#include "backends/perf/cpus/preset_rows.h"
#include "backends/perf/cpus/presets.h"
#include "support/sets.h"

struct pretended_event {
    const char *name; /* as it is asked for */
    uint64_t config;  /* 0 if it needs a mask */
    uint32_t type;
    const char *masks[3];
};

extern struct pretence {
    PAPI_hw_info_t hardware;
    int hardware_error, file_error; /* errnos */
    const char *files[10];          /* "path=text", under the kernel's folder of PMUs */
    const char *libpfm_pmu;         /* the one that it finds; "" for none; NULL without libpfm4 */
    struct pretended_event libpfm_events[4];
    int hardware_calls, libpfm_calls;
} pretence;

/** Restarts the library on that CPU, without sysfs and libpfm4. */
void pretend_cpu(int vendor, int family, int model, int stepping);

/** The same for Intel's hybrid @p model; its small cores' PMU has the type 10. */
void pretend_hybrid(int model);

/** The same for a CPU that only libpfm4 recognises. */
void pretend_model(const char *pmu);

/** Has the library define the preset. Unlike a query, this counts nothing. */
int define_preset(int code);

/** The same for any name. */
int resolve(const char *name);

int test_recognition(void);
int test_built_in_names(void);
int test_preset_tables(void);
int test_group_formulas(void);

#endif
