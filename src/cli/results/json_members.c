#include "cli/results/json_members.h"

void as_json_texts(struct cli_json *json, const char *key, char *const *texts, size_t count)
{
    cli_json_list(json, key);
    for (size_t i = 0; i < count; i++)
        cli_json_text(json, NULL, texts[i]);
    cli_json_close(json);
}

void as_json_subject(struct cli_json *json, const struct result *result)
{
    size_t words = 0;
    while (result->words[words])
        words++;
    as_json_texts(json, "command", result->words, words);
    if (result->target)
        cli_json_text(json, "target", result->target);
}

void as_json_scope(struct cli_json *json, const struct quantity *quantity)
{
    if (quantity->role != ROLE_METRIC || quantity_is_shared_metric(quantity))
        cli_json_text(json, "covers", ppl_scope_names[quantity->scope.kind]);
    if (quantity->role != ROLE_METRIC && ppl_scope_states_instance(quantity->scope))
        cli_json_number(json, "instance", quantity->scope.instance);
}
