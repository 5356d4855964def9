#ifndef PPL_LIBSDE_GROUP_H
#define PPL_LIBSDE_GROUP_H

#include "libsde/source.h"

/* Groups are read by recursion, perhaps on a signal stack. */
enum { SDE_DEEPEST_GROUP = 64 };

struct sde_member {
    struct sde_event *event;
    uint32_t removals; /* the event's when it joined: another removal ends the membership */
};

/** Sections read it, so it is only appended to, and replaced whole when it is full. */
struct sde_members {
    struct sde_garbage garbage;
    size_t count, capacity;
    struct sde_member list[];
};

struct sde_group {
    struct sde_source source;
    uint32_t operation;
    uint64_t last_search;
    struct sde_members *members;
};

extern const struct sde_kind ppl_sde_group PPL_HIDDEN;

/** NULL for a placeholder and for a member that has been unregistered. */
static inline struct sde_source *sde_member_source(const struct sde_member *member)
{
    struct sde_source *source = SDE_LOAD(member->event->source);
    return SDE_LOAD(member->event->removals) == member->removals ? source : NULL;
}

#endif
