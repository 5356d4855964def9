/* The events of a traced profile, each as a weighted sum of what the Valgrind tool counts. */
#ifndef CLI_TRACED_WEIGHTS_H
#define CLI_TRACED_WEIGHTS_H

#include "cli/results/result.h"

#include <papillon_sim.h>

struct weighted_event {
    int code;
    double weights[PAPILLON_SIM_TOTALS];
};

/**
 * Adds the events of @p list, or the usual ones if it is NULL, to @p run as its only quantities.
 * @return one item for each, for free(); or NULL, with a message.
 */
struct weighted_event *weigh_events(const char *list, struct result *run);

/** Why the event cannot be profiled, for free(); or NULL. */
char *traced_refusal(const char *name, int code);

#endif
