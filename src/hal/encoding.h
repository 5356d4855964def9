/*
 * The names and encodings of a processor's own events: libpfm4's on a real machine, loaded by the
 * first of these calls. Its "perf" PMU is left out, since the backend has those events built in.
 * One caller at a time. Texts last as long as the process.
 */
#ifndef PPL_HAL_ENCODING_H
#define PPL_HAL_ENCODING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>

struct ppl_hal_pmu {
    const char *name; /* as in "name::EVENT" */
    int counters;     /* general and fixed */
    int events;
    bool is_core; /* as opposed to uncore; the first such PMU is the default one */
};

struct ppl_hal_event {
    size_t pmu, index; /* its place, for ppl_hal_encoding_event() */
    const char *name, *description;
    size_t masks;
};

struct ppl_hal_mask {
    const char *name, *description;
    bool takes_value; /* a modifier, written ":name=value" */
};

/* These three give -ENOENT past the last one. All four give -ELIBACC without libpfm4, and any other
 * errno if it could not be loaded this time. */
int ppl_hal_encoding_pmu(size_t pmu, struct ppl_hal_pmu *out);
int ppl_hal_encoding_event(size_t pmu, size_t index, struct ppl_hal_event *out);
int ppl_hal_encoding_mask(const struct ppl_hal_event *event, size_t index,
                          struct ppl_hal_mask *out);

/**
 * Sets the type and the config words of @p attr for "[pmu::]EVENT[:mask]...", in any case.
 * -ENOENT for an unknown event; -EINVAL for unknown or clashing masks; -ENODATA, with @p event
 * filled in, if all that is wrong is that the event needs a further mask.
 */
int ppl_hal_encode(const char *name, struct perf_event_attr *attr, struct ppl_hal_event *event);

#endif
