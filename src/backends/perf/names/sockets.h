/* Uncore events, which count whole sockets and are opened on one CPU of each. */
#ifndef PPL_BACKENDS_PERF_SOCKETS_H
#define PPL_BACKENDS_PERF_SOCKETS_H

#include "backends/perf/event.h"

/** Adds @p code for each CPU in @p cpumask, or for the one that the event's ":cpu=" picks. */
int ppl_perf_add_socket_codes(struct ppl_perf_event *event, struct ppl_perf_code code,
                              const char *cpumask);

/** An uncore event's socket, or the node if it is the sum of several. */
int ppl_perf_uncore_scope(const struct ppl_perf_event *event, papillon_scope_t *scope);

#endif
