/* Events: the names and ids under which sources are found. Calls need the lock unless they say. */
#ifndef PPL_LIBSDE_REGISTRY_H
#define PPL_LIBSDE_REGISTRY_H

#include "libsde/reclaim.h"

/* Of "library::event", so that "sde:::" and it fit in PAPILLON_MAX_NAME_LENGTH. */
enum { SDE_LONGEST_NAME = 4089 };

/**
 * An event lasts while anything holds it: its source, a tool or a group. Without a source it is a
 * placeholder if it never had one, and otherwise removed; either can be given a source.
 */
struct sde_event {
    struct sde_garbage garbage;
    struct sde_source *source; /* sections may load it, as they may the next two */
    uint32_t removals;
    int listeners; /* for overflow */
    char *description;
    struct sde_source *announcement; /* by which its library holds it, until it has a source */
    uint32_t id, holds;
    bool is_held_by_tool;
    bool was_block;        /* its last source gave addresses */
    bool armed_when_empty; /* by sde_ti_set_counter_overflow(), while it had no source */
    char name[];
};

/** The tool's. An event with listeners calls it, without the lock, after each increment. */
extern void (*ppl_sde_overflow_hook)(uint32_t id, long long value) PPL_HIDDEN;

/** NULL if there is none. */
struct sde_event *ppl_sde_find_event(const char *name);

/** Finds or makes the event, and adds a hold. NULL without memory. */
struct sde_event *ppl_sde_hold_event(const char *name);

void ppl_sde_drop_event(struct sde_event *event);

/** As resolve and release in struct ppl_sde_tool. */
int ppl_sde_hold_for_tool(const char *name, uint32_t *id);
void ppl_sde_drop_tool_holds(void);

/** NULL if there is none. A section will do in place of the lock. */
struct sde_event *ppl_sde_event_with_id(uint32_t id);

/** One more than the highest id so far. Needs no lock. */
uint32_t ppl_sde_id_limit(void);

/** False for NULL and for a removed event. A section will do in place of the lock. */
static inline bool sde_is_listed(const struct sde_event *event)
{
    return event &&
           (SDE_LOAD(event->source) || !SDE_LOAD(event->removals) || SDE_LOAD(event->announcement));
}

#endif
