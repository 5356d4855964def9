/* The events that stat counts, each with its quantity in the result. */
#ifndef CLI_STAT_EVENTS_H
#define CLI_STAT_EVENTS_H

#include "cli/results/result.h"

struct stat_event {
    struct quantity *quantity;
    int code; /* 0 if its name did not resolve */
    bool is_unsigned;
    const char *why_absent; /* its error if no run gives it a value */
    double latest;          /* what the latest run gave, or NAN */
};

/** The result's first quantity is the elapsed time; item i has the one after i. */
struct stat_events {
    struct result *result;
    struct stat_event *items;
    size_t count;
};

/** Whether a counter of @p component follows the command for it, without an error so far. */
static inline bool stat_event_is_counted_by(const struct stat_event *event, int component)
{
    const struct quantity *quantity = event->quantity;
    return !quantity->error && !quantity->formula && quantity->scope.kind <= PAPILLON_PROCESS &&
           PAPI_get_event_component(event->code) == component;
}

/** Gives the event an error, unless it has one. */
static inline void stat_fail(struct quantity *quantity, const char *error)
{
    if (!quantity->error)
        quantity->error = cli_copy(error);
}

#endif
