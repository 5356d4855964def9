/* The members that every JSON document of ours has in the same form. */
#ifndef CLI_RESULTS_AS_JSON_H
#define CLI_RESULTS_AS_JSON_H

#include "cli/results/json_members.h"

/** The command that was run, the conditions and the origin. */
void as_json_command(struct cli_json *json, const struct result *result);

/** "job", by which the results of its ranks find each other. */
void as_json_job(struct cli_json *json, const struct result *result, struct timespec start);

/** Its unit, quality and scope. */
void as_json_quantity(struct cli_json *json, const struct quantity *quantity);

#endif
