/* Rates that are derived from two events, or from an event and the elapsed time. */
#ifndef CLI_SUPPORT_METRICS_H
#define CLI_SUPPORT_METRICS_H

#include <stdbool.h>
#include <stddef.h>

struct cli_metric {
    const char *name;               /* for programs: "ipc" */
    const char *label;              /* for people: "instructions per cycle" */
    const char *unit;               /* "", "%", "Mflop/s" or "W" */
    const char *dividend, *divisor; /* patterns of event names; a NULL divisor is the time */
    double factor;
    double least_divisor; /* up to this, the rate would mislead */
};

/** Ends in a row without a name. */
extern const struct cli_metric cli_metrics[];

/** Positions in a list of events. */
struct cli_operands {
    size_t dividend, divisor;
};

/** The position that stands for the elapsed time, in nanoseconds. */
#define CLI_ELAPSED ((size_t)-1)

/** Finds the metric's operands among event names as users spell them. False if one is missing. */
bool cli_metric_operands(const struct cli_metric *metric, const char *const *names, size_t count,
                         struct cli_operands *operands);

/** NAN if @p divisor is too small. */
double cli_metric_value(const struct cli_metric *metric, double dividend, double divisor);

#endif
