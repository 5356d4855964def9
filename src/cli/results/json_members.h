/* Members that the JSON of totals and that of intervals both have. */
#ifndef CLI_RESULTS_JSON_MEMBERS_H
#define CLI_RESULTS_JSON_MEMBERS_H

#include "cli/results/result.h"
#include "cli/support/json.h"

void as_json_texts(struct cli_json *json, const char *key, char *const *texts, size_t count);

/** The command, and any processes or CPUs that were counted while it ran. */
void as_json_subject(struct cli_json *json, const struct result *result);

void as_json_scope(struct cli_json *json, const struct quantity *quantity);

#endif
