/* A group of metrics, as its file defines it. docs/groups.md has the format. */
#ifndef CLI_GROUPS_GROUP_H
#define CLI_GROUPS_GROUP_H

#include "cli/support/base.h"

enum { GROUP_MAX_BYTES = 65536, GROUP_MAX_METRICS = 64 };

/* Texts point into the group's, and are NULL if the file does not give them. */

/** One way to compute a metric. */
struct group_formula {
    const char *text;
    const char *cpus;     /* patterns with commas between them; NULL for any CPU */
    const char *note;     /* for the reader of a result */
    const char *estimate; /* the same, and the value is then labelled an estimate */
    unsigned line;
};

struct group_metric {
    const struct group *group;
    const char *name, *label, *unit, *description;
    const char *otherwise;     /* why it is missing on a CPU that no formula is for */
    const char *least_seconds; /* over a shorter time it has no value */
    bool is_optional;          /* no reason is given if it is missing */
    struct group_formula *formulas;
    size_t formula_count;
    unsigned line;
};

struct group {
    char *name; /* or a user's path */
    char *text;
    const char *description;
    bool is_built_in;
    struct group_metric metrics[GROUP_MAX_METRICS];
    size_t metric_count;
};

/** For group_free(); or NULL, and @p error then names the line, for free(). */
struct group *group_read(const char *name, const char *bytes, size_t length, char **error);
void group_free(struct group *group);

/** It only serves the formulas of others. */
static inline bool group_metric_is_helper(const struct group_metric *metric)
{
    return *metric->name == '_';
}

#endif
