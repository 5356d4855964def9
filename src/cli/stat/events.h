/* The events that stat counts, each with its quantity in the result. */
#ifndef CLI_STAT_EVENTS_H
#define CLI_STAT_EVENTS_H

#include "cli/stat/pass_values.h"
#include "cli/stat/target.h"

struct stat_event {
    struct quantity *quantity;
    int code; /* 0 if its name did not resolve */
    bool is_unsigned;
    bool is_split;          /* it is a plain count, and has a formula only to span passes or CPUs */
    const char *why_absent; /* its error if no run gives it a value */

    bool is_of_cpus; /* each thread or CPU has a counter for it */
    bool is_zero;    /* it is a preset's part for a kind of core that the target lacks */
    bool is_summed;  /* its total is the sum of its intervals */

    /* Of the latest repeat. The first pass that has the event gives its value. */
    bool has_latest;
    long double latest; /* or NAN */
    papillon_quality_t latest_quality;
    double again; /* what a later pass gave, if both are exact; or NAN */
};

/** Items that are to be counted at the same times. */
struct stat_bundle {
    size_t *items;
    size_t count;
    bool is_braced; /* by the user; otherwise they are an event and its operands */
};

/** The result's first quantity is the elapsed time; item i has the one after i. */
struct stat_events {
    struct result *result;
    const struct stat_target *target;
    struct stat_event *items;
    size_t count;
    struct stat_bundle *bundles; /* the braced ones first */
    size_t bundle_count;
    const struct stat_bundle *split_bundle; /* the first braced one that had no turns as a whole */
    bool in_passes;                         /* events that do not fit get runs of their own */
    struct pass_values by_pass;
};

/** With the result. */
void stat_events_free(struct stat_events *events);

/** Appends a bundle, and adds an item with its operands to the last one. */
void stat_events_begin_bundle(struct stat_events *events, bool is_braced);
void stat_events_extend_bundle(struct stat_events *events, size_t item);

void stat_bundle_add(struct stat_bundle *bundle, size_t item);

/** "A, B", for free(). */
char *stat_bundle_names(const struct stat_events *events, const struct stat_bundle *bundle,
                        bool with_operands);

/** Notes how a run's command ended. */
void stat_events_end_run(struct stat_events *events, int status);

/** After the last run: the notes on braces that were split, and on a command that failed. */
void stat_events_add_notes(struct stat_events *events);

/** Whether a set is to count it: it has no formula, and no error so far. */
static inline bool stat_event_is_counted(const struct stat_event *event)
{
    return !event->quantity->error && !event->quantity->formula;
}

/** Whether a counter of @p component follows the command for it, without an error so far. */
static inline bool stat_event_is_counted_by(const struct stat_event *event, int component)
{
    return stat_event_is_counted(event) && event->quantity->scope.kind <= PAPILLON_PROCESS &&
           PAPI_get_event_component(event->code) == component;
}

static inline bool stat_event_is_of_cpus(const struct stat_event *event)
{
    return stat_event_is_counted(event) && event->is_of_cpus;
}

/** Gives the event an error, unless it has one. */
static inline void stat_fail(struct quantity *quantity, const char *error)
{
    if (!quantity->error)
        quantity->error = cli_copy(error);
}

#endif
