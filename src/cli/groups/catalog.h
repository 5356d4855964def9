/* The built-in groups, and users' files. Both last as long as the process. */
#ifndef CLI_GROUPS_CATALOG_H
#define CLI_GROUPS_CATALOG_H

#include "cli/groups/group.h"

/** NULL past the last. */
const struct group *catalog_at(size_t index);

/** The built-in group of that name, in any case; or NULL. */
const struct group *catalog_group(const char *name);

/** That, or else the file at that path. NULL, with a message. */
const struct group *catalog_open(const char *name);

/**
 * The metric that @p name means in a formula of @p user: an earlier one of its group, or else of a
 * built-in group before that. With no user, any built-in one that is shown. NULL if there is none.
 */
const struct group_metric *catalog_metric(const char *name, const struct group_metric *user);

#endif
