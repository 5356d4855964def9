/* libpfm4's names for the events of a real processor, with the contracts of hal/encoding.h. */
#ifndef PPL_SIM_CPUS_NAMES_H
#define PPL_SIM_CPUS_NAMES_H

#include "hal/encoding.h"

struct ppl_sim_names {
    int (*pmu)(size_t pmu, struct ppl_hal_pmu *out);
    int (*event)(size_t pmu, size_t index, struct ppl_hal_event *out);
    /** The caller has checked the index. */
    void (*mask)(const struct ppl_hal_event *event, size_t index, struct ppl_hal_mask *out);
    int (*encode)(const char *name, struct perf_event_attr *attr, struct ppl_hal_event *event);
};

extern const struct ppl_sim_names ppl_sim_libpfm_names;

/** Whether @p text begins with the whole word @p name, in any case. A word ends at a colon. */
bool ppl_sim_begins_with(const char *text, const char *name);

#endif
