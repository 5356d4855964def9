/* Metrics, and the events that stat counts unasked: metrics.json, here and in backends' folders. */
#ifndef CLI_RESULTS_METRICS_H
#define CLI_RESULTS_METRICS_H

#include "cli/results/result.h"

#include <jansson.h>

/** The items of the list "metrics" or "usual" of all the files. It lasts as long as the process. */
const json_t *metrics_list(const char *key);

/** A member of an item, or "". */
const char *metrics_text(const json_t *item, const char *key);

/** Adds and computes each metric that the result has the operands for, and does not have yet. */
void metrics_derive(struct result *result);

#endif
