/* Metrics, and the events that stat counts unasked: metrics.json, here and in backends' folders. */
#ifndef CLI_RESULTS_METRICS_H
#define CLI_RESULTS_METRICS_H

#include "cli/results/result.h"
#include "cli/support/json.h"

#include <jansson.h>

enum { METRICS_MAX_DEFINED = 128 };

/** The list "metrics", "usual" or "stepped" of all the files. It lasts as long as the process. */
const json_t *metrics_list(const char *key);

/** A member of an item, or "". */
const char *metrics_text(const json_t *item, const char *key);

/**
 * Gives the result the metrics that groups_plan() defined, unless it has some or @p text is NULL.
 * They are saved with it, so that it needs neither the groups' files nor the machine.
 */
void metrics_define(struct result *result, const char *text);

/** Writes them as the member METRICS_MEMBER, if there are any. */
#define METRICS_MEMBER "metric_definitions"
void metrics_put_definitions(struct cli_json *json, const struct result *result);

/** Makes estimates of the values that cover few steps of their meter. metrics_derive() does too. */
void metrics_doubt_steps(struct result *result);

/**
 * Adds and computes those, and notes why any is missing; then each other metric that the result has
 * the operands for. It leaves alone those that it has.
 */
void metrics_derive(struct result *result);

#endif
