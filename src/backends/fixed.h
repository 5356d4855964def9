/* Resolving, describing and listing, for a component whose events are a constant table. */
#ifndef PPL_BACKENDS_FIXED_H
#define PPL_BACKENDS_FIXED_H

#include "backends/backend.h"

/** An event's id is the index of its row. */
struct ppl_fixed_event {
    const char *name;
    unsigned key; /* the backend's to use */
    const char *units, *summary, *detail;
    bool is_gauge;
    papillon_scope_kind_t scope;
};

struct ppl_fixed_table {
    const struct ppl_fixed_event *events;
    size_t count;
    const char *advice; /* for a name that it lacks */
    int update_type, data_type;
};

int ppl_fixed_resolve(const char *name, struct ppl_event *event);
int ppl_fixed_describe(const struct ppl_event *event, PAPI_event_info_t *info);
bool ppl_fixed_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                    enum ppl_listing step, char *name, size_t size);

/** In a struct ppl_backend_ops. The arguments initialise a struct ppl_fixed_table. */
#define PPL_FIXED_EVENTS(...)                                                              \
    .variant = &(const struct ppl_fixed_table){__VA_ARGS__}, .resolve = ppl_fixed_resolve, \
    .describe = ppl_fixed_describe, .next = ppl_fixed_next

#endif
