/* What one count of a PMU's alias is worth, from its .scale and .unit files. */
#ifndef PPL_BACKENDS_PERF_MEASURE_H
#define PPL_BACKENDS_PERF_MEASURE_H

struct ppl_perf_measure {
    double scale; /* the units in one count */
    char units[64];
};

/** @p alias is "" for an event that has none. */
int ppl_perf_read_measure(const char *pmu, const char *alias, struct ppl_perf_measure *measure);

#endif
