/* The kernel's tracepoints, as "subsystem:name". Callers hold the library's lock. */
#ifndef PPL_BACKENDS_PERF_TRACEPOINTS_H
#define PPL_BACKENDS_PERF_TRACEPOINTS_H

#include "backends/perf/event.h"
#include "backends/perf/names/sysfs.h"

/**
 * For a name that nothing else knows; @p masks is like ":sys_enter_read". PAPI_ENOEVNT leaves the
 * recorded message alone, unless tracefs is out of reach and the name looks like a tracepoint.
 */
int ppl_perf_find_tracepoint(struct ppl_perf_word subsystem, const char *masks,
                             struct ppl_perf_event *event);

/**
 * There are thousands, and each is slow to try, so they are not in the component's listing. They
 * have one of their own, which follows this event, perf::TRACEPOINTS.
 */
int ppl_perf_head_tracepoints(struct ppl_perf_event *event);

/** The first tracepoint above @p name in the alphabet, or NULL. */
const char *ppl_perf_tracepoint_after(const char *name);

void ppl_perf_forget_tracepoints(void);

#endif
