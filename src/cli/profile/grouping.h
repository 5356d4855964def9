/* The nodes of a profile, gathered into the rows of a view. */
#ifndef CLI_PROFILE_GROUPING_H
#define CLI_PROFILE_GROUPING_H

#include "cli/profile/profile.h"
#include "cli/results/formats.h"

struct group {
    uint32_t parent;          /* an earlier group, in the call tree; otherwise PPL_VACANT */
    uint32_t node;            /* the first in it */
    bool is_called;           /* somewhere it is not inlined */
    uint64_t self, inclusive; /* of the event that was last tallied */
};

struct grouping {
    const struct profile *profile;
    enum view_by by;
    struct group *groups;
    size_t count;
    uint32_t *group_of; /* for each node */
    bool *is_outermost; /* for each node: no node above it is in its group */
};

/** For grouping_end(). */
struct grouping grouping_begin(const struct profile *profile, enum view_by by);
void grouping_end(struct grouping *grouping);

/** Sets each group's values of an event, with recursion counted once. Gives the total. */
uint64_t grouping_tally(struct grouping *grouping, size_t event);

/** For each node but the root, whether no node above it is in its group. For free(). */
bool *grouping_outermost(const struct profile *profile, const uint32_t *group_of, size_t count);

/** Its texts are the profile's. */
struct site grouping_site(const struct grouping *grouping, size_t group);

#endif
