/* The option -g: what to count for groups of metrics, and how to compute them afterwards. */
#ifndef CLI_GROUPS_GROUPS_H
#define CLI_GROUPS_GROUPS_H

#include "cli/groups/recipe.h"
#include "cli/results/result.h"

#define GROUPS_WORD                            \
    {                                          \
        "groups", required_argument, NULL, 'g' \
    }
#define GROUPS_HELP                                                                        \
    "  -g, --groups LIST    give the metrics of cpi, flops, memory, cache, branch, tlb,\n" \
    "                       topdown, energy or a file of your own, with commas between\n"

/** Appends the value of -g to @p all, which is NULL at first and for free(). */
bool groups_parse_option(const char *list, char **all);

/**
 * Appends to @p events, a list that may be NULL, those that the metrics of @p groups need on this
 * machine; a metric's are in braces. Needs cli_start_library().
 * @return their definitions, for metrics_define() and then free(); or NULL, with a message.
 */
char *groups_plan(const char *groups, const struct recipe_limits *limits, char **events);

/** The same, and gives the definitions to @p result. @p groups may be NULL for none. */
bool groups_add(const char *groups, const struct recipe_limits *limits, char **events,
                struct result *result);

/** As groups_plan(), for single built-in metrics, whose names end in NULL. */
char *groups_plan_metrics(const char *const *names, const struct recipe_limits *limits,
                          char **events);

#endif
