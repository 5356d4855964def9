/* The events of recognised CPUs that need no libpfm4. Callers hold the library's lock. */
#ifndef PPL_BACKENDS_PERF_BUILT_IN_H
#define PPL_BACKENDS_PERF_BUILT_IN_H

#include "backends/perf/cpus/built_in_rows.h"
#include "backends/perf/event.h"

/**
 * Gives @p event a code for each kind of core that has "[pmu::]NAME[:mask]...", and true if one
 * has. Otherwise it only sets the event's row, if NAME is built in. @p pmu may be empty.
 */
bool ppl_perf_find_built_in(const struct ppl_perf_cpu *cpu, struct ppl_perf_word pmu,
                            struct ppl_perf_word name, const char *masks,
                            struct ppl_perf_event *event);

/** Makes @p event the one that its row describes. */
void ppl_perf_take_row(struct ppl_perf_event *event);

/** The event's built-in mask number *index. Past the last, false, with their number taken off. */
bool ppl_perf_built_in_mask(const struct ppl_perf_event *event, size_t *index,
                            struct ppl_hal_mask *out);

/** This CPU's events in turn, from NULL to NULL. */
const struct ppl_perf_row *ppl_perf_built_in_after(const struct ppl_perf_row *previous);

/** Gives @p status for a name that libpfm4 refused, and says so if it does not know the CPU. */
int ppl_perf_explain_old_libpfm(const struct ppl_perf_cpu *cpu, const char *name, int status);

#endif
