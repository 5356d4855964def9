/* The parts of JSON and of a page that are about intervals and threads, for as_json.c. */
#ifndef CLI_RESULTS_INTERVALS_AS_JSON_H
#define CLI_RESULTS_INTERVALS_AS_JSON_H

#include "cli/results/formats.h"

/** The member "series" is open from the first of these to the last. */
void intervals_begin_json(struct printer *printer, const struct result *result);
void interval_as_json(struct printer *printer, const struct result *result);
void intervals_end_json(struct cli_json *json);

/** The member "by_thread", if the result has threads. */
void intervals_put_threads(struct cli_json *json, const struct result *result);

void intervals_begin_page(struct printer *printer, const struct result *result);
void interval_in_page(struct printer *printer, const struct result *result);
void intervals_end_page(struct printer *printer, const struct result *result);

#endif
