/* The kernel's own PMUs, by perf's syntax. Callers hold the library's lock. */
#ifndef PPL_BACKENDS_PERF_PMUS_H
#define PPL_BACKENDS_PERF_PMUS_H

#include "backends/perf/event.h"
#include "backends/perf/names/sysfs.h"

/** Parses "pmu/terms/[modifiers][:qualifier]...". The event's texts last until the next call. */
int ppl_perf_parse_pmu_event(const char *name, struct ppl_perf_event *event);

/** Every "pmu/alias/". The numbered units of an uncore PMU appear as one. */
int ppl_perf_list_aliases(const struct ppl_perf_names **out);

void ppl_perf_forget_aliases(void);

#endif
