/* The backend that all components of meters share. */
#ifndef PPL_METERS_COMPONENT_H
#define PPL_METERS_COMPONENT_H

#include "backends/backend.h"
#include "backends/meters/catalog.h"

struct ppl_meters {
    void (*find)(struct ppl_catalog *catalog);
    const char *if_none;    /* the cause and the remedy, on a machine without any */
    const char *if_refused; /* optional: what to ask the administrator for */
    struct ppl_catalog *catalog;
};

static inline struct ppl_meter *ppl_meter_of(const struct ppl_event *event)
{
    return (struct ppl_meter *)(uintptr_t)event->id; /* NOLINT(performance-no-int-to-ptr) */
}

/** Reads a meter that has never been read, to learn whether it can be. */
int ppl_meter_check(const struct ppl_backend_ops *self, struct ppl_meter *meter);

int ppl_meters_probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info);
int ppl_meters_inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info);
void ppl_meters_shut_down(void);
int ppl_meters_resolve(const char *name, struct ppl_event *event);
int ppl_meters_describe(const struct ppl_event *event, PAPI_event_info_t *info);
bool ppl_meters_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                     enum ppl_listing step, char *name, size_t size);

#endif
