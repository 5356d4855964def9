/* The rates that a run's events allow. */
#ifndef CLI_REPORT_DERIVED_H
#define CLI_REPORT_DERIVED_H

#include "cli/report/tree.h"
#include "cli/support/metrics.h"

struct derived {
    const struct cli_metric *metric; /* NULL ends a list */
    struct cli_operands operands;
    const char *quality;
};

/** A list, for free(). */
struct derived *derived_list(const struct tree *tree);

/** From inclusive values. A rate is per second of the slowest thread. */
double derived_value(const struct tree *tree, const struct derived *derived,
                     const struct path *path);

#endif
