#include "cli/profile/file.h"
#include "cli/profile/source.h"
#include "cli/results/as_json.h"
#include "cli/results/metrics.h"

static void put_events(struct cli_json *json, const struct result *run)
{
    cli_json_list(json, "events");
    EACH_QUANTITY (event, run) {
        cli_json_object(json, NULL);
        cli_json_text(json, "name", event->name);
        as_json_quantity(json, event);
        cli_json_number(json, "share", event->quality.share);
        if (event->error)
            cli_json_text(json, "error", event->error);
        cli_json_close(json);
    }
    cli_json_close(json);
}

static void put_functions(struct cli_json *json, const struct profile *profile)
{
    cli_json_list(json, "functions");
    for (size_t i = 0; i < profile->function_count; i++) {
        cli_json_list(json, NULL);
        cli_json_number(json, NULL, profile->functions[i].name);
        cli_json_number(json, NULL, profile->functions[i].module);
        cli_json_number(json, NULL, profile->functions[i].file);
        cli_json_close(json);
    }
    cli_json_close(json);
}

static void put_nodes(struct cli_json *json, const struct profile *profile)
{
    cli_json_list(json, "nodes");
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const struct profile_node *node = &profile->nodes[i];
        cli_json_list(json, NULL);
        cli_json_number(json, NULL, i == PROFILE_ROOT ? -1 : (long long)node->parent);
        cli_json_number(json, NULL, node->frame.function);
        cli_json_number(json, NULL, node->frame.file);
        cli_json_number(json, NULL, node->frame.line);
        cli_json_number(json, NULL, node->frame.is_inlined);
        for (size_t event = 0; event < profile->event_count; event++)
            cli_json_number(json, NULL, profile_counts(profile, i)[event]);
        cli_json_close(json);
    }
    cli_json_close(json);
}

void profile_write(FILE *out, const struct profile *profile)
{
    const struct result *run = profile->run;
    struct cli_json json = cli_json_begin(out, true);
    cli_json_text(&json, "profile", profile_method(profile));
    as_json_command(&json, run);
    as_json_job(&json, run, profile->start);
    json.line_depth = 2;
    as_json_texts(&json, "notes", run->notes, run->note_count);
    metrics_put_definitions(&json, run);
    put_events(&json, run);
    as_json_texts(&json, "texts", profile->texts, profile->text_count);
    put_functions(&json, profile);
    put_nodes(&json, profile);
    source_put(&json, profile);
    cli_json_end(&json);
}
