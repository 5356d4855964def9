/* The events of sensors_ppc: NAME:occ=N[:qualifier]. */
#ifndef PPL_OCC_EVENTS_H
#define PPL_OCC_EVENTS_H

#include "backends/backend.h"
#include "backends/occ/parser.h"

/** What follows :occ=N. The first PPL_OCC_READINGS are the record's readings, in their order. */
enum ppl_occ_qualifier {
    PPL_OCC_ACCUMULATOR = PPL_OCC_READINGS, /* the last of those that PAPI has */
    PPL_OCC_VALUE,
    PPL_OCC_MEAN,
    PPL_OCC_ENERGY,
    PPL_OCC_QUALIFIERS
};

struct ppl_occ_event {
    unsigned occ, sensor, qualifier;
};

struct ppl_occ_event ppl_occ_event_of(const struct ppl_event *event);

/** Whether the event is a difference from the start of the interval. */
bool ppl_occ_spans_interval(const struct ppl_occ_sensor *sensor, unsigned qualifier);

/** Writes a phrase such as "Temperature of core 7", also for a name that is not known. */
void ppl_occ_describe_sensor(const struct ppl_occ_sensor *sensor, char *text, size_t size);

/** How many events a listing gives. */
int ppl_occ_event_count(void);

/* Slots of the backend's table. */
int ppl_occ_resolve(const char *name, struct ppl_event *event);
int ppl_occ_describe(const struct ppl_event *event, PAPI_event_info_t *info);
bool ppl_occ_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                  enum ppl_listing step, char *name, size_t size);

#endif
