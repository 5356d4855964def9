/* A source that is an event of a whole package, rather than a file. */
#ifndef PPL_METERS_POWER_PMU_H
#define PPL_METERS_POWER_PMU_H

#include "backends/meters/source.h"
#include "hal/perf.h"

/** It counts from now on. @return a descriptor, or a negative errno. */
static inline int ppl_power_pmu_open(const struct ppl_source *source)
{
    struct perf_event_attr attr = {
        .size = sizeof attr, .type = source->pmu_type, .config = source->pmu_config};
    return ppl_hal_perf_open(&attr, -1, source->pmu_cpu, -1);
}

static inline void ppl_power_pmu_read(int fd, struct ppl_reading *reading)
{
    long got = ppl_hal_perf_read(fd, &reading->value, sizeof reading->value);
    reading->result = got == sizeof reading->value ? 0 : got < 0 ? (int)got : -EIO;
}

#endif
