#include "cli/stat/events.h"

#include "cli/support/child.h"

#include <stdlib.h>

void stat_bundle_add(struct stat_bundle *bundle, size_t item)
{
    bundle->items = cli_grow(bundle->items, bundle->count, sizeof *bundle->items);
    bundle->items[bundle->count++] = item;
}

char *stat_bundle_names(const struct stat_events *events, const struct stat_bundle *bundle,
                        bool with_operands)
{
    char *names = cli_copy("");
    for (size_t i = 0; i < bundle->count; i++) {
        const struct quantity *event = events->items[bundle->items[i]].quantity;
        if (with_operands || event->role != ROLE_OPERAND)
            cli_append(&names, "%s%s", *names ? ", " : "", event->label);
    }
    return names;
}

void stat_events_begin_bundle(struct stat_events *events, bool is_braced)
{
    events->bundles = cli_grow(events->bundles, events->bundle_count, sizeof *events->bundles);
    events->bundles[events->bundle_count++] = (struct stat_bundle){.is_braced = is_braced};
}

void stat_events_extend_bundle(struct stat_events *events, size_t item)
{
    for (size_t i = 0; i <= events->items[item].quantity->operand_count; i++)
        stat_bundle_add(&events->bundles[events->bundle_count - 1], item + i);
}

void stat_events_end_run(struct stat_events *events, int status)
{
    struct conditions *conditions = &events->result->conditions;
    if (conditions->exit_status <= 0)
        conditions->exit_status = status;
    int signal = cli_ending_signal(status);
    if (signal || !*conditions->ended)
        snprintf(conditions->ended, sizeof conditions->ended, signal ? "signal %d" : "exit",
                 signal);
}

void stat_events_add_notes(struct stat_events *events)
{
    struct result *result = events->result;
    char *names =
        events->split_bundle ? stat_bundle_names(events, events->split_bundle, false) : NULL;
    if (names)
        result_note(result, cli_print("the parts of {%s} took separate turns on the counters, so "
                                      "their ratios are rough; %s",
                                      names,
                                      stat_target_is_watched(events->target)
                                          ? "count fewer events"
                                          : "--passes gives exact values"));
    free(names);
    if (result->conditions.exit_status > 0)
        result_note(result, cli_print("the command ended with status %lld",
                                      result->conditions.exit_status));
}

void stat_events_free(struct stat_events *events)
{
    for (size_t i = 0; i < events->bundle_count; i++)
        free(events->bundles[i].items);
    free(events->bundles);
    free(events->items);
    free(events->by_pass.cells);
    result_free(events->result);
}
