#include "cli/profile/profile.h"
#include "cli/profile/source.h"

static char *event_names(const struct result *run)
{
    char *names = cli_copy("");
    EACH_QUANTITY (event, run)
        cli_append(&names, "%s%s", *names ? "," : "", event->name);
    return names;
}

static char *why_unlike(const struct profile *one, const struct profile *two)
{
    const struct result *first = one->run, *second = two->run;
    char *names[] = {event_names(first), event_names(second)}, *reason = NULL;
    const char *const rows[][3] = {
        {"method", profile_method(one), profile_method(two)},
        {"origin", ppl_origin_names[first->origin], ppl_origin_names[second->origin]},
        {"events", names[0], names[1]},
        {"machine", first->conditions.machine, second->conditions.machine},
        {"models", first->conditions.models, second->conditions.models},
        {"modes counted", first->conditions.domain, second->conditions.domain},
    };
    for (size_t i = 0; !reason && i < CLI_COUNT_OF(rows); i++)
        if (strcmp(rows[i][1], rows[i][2]) != 0)
            reason =
                cli_print("they differ in the %s: %s, then %s", rows[i][0], rows[i][1], rows[i][2]);
    free(names[0]);
    free(names[1]);
    if (!reason && one->event_count != two->event_count)
        reason = cli_copy("they differ in the number of events");
    for (size_t i = 0; !reason && i < one->event_count; i++)
        if (profile_total(one, i) + profile_total(two, i) > INT64_MAX)
            reason = cli_copy("their counts add up to more than 63 bits hold");
    return reason;
}

static void merge_runs(struct result *all, const struct result *own)
{
    EACH_QUANTITY (event, all) {
        const struct quantity *part = own->quantities[event->index];
        ppl_quality_worsen(&event->quality, &part->quality);
        if (part->error && !event->error)
            event->error = cli_copy(part->error);
        event->sampling.samples += part->sampling.samples;
        event->sampling.lost += part->sampling.lost;
        event->sampling.throttled += part->sampling.throttled;
    }
    /* The run is whole only if each rank is. */
    if (all->conditions.exit_status <= 0)
        all->conditions.exit_status = own->conditions.exit_status;
    if (*own->conditions.ended && strcmp(own->conditions.ended, "exit") != 0)
        PPL_SET_TEXT(all->conditions.ended, own->conditions.ended);
    if (*own->conditions.uncounted)
        PPL_SET_TEXT(all->conditions.uncounted, own->conditions.uncounted);
}

static void merge_trees(struct profile *all, const struct profile *own)
{
    uint32_t *texts = cli_allocate(own->text_count, sizeof *texts);
    uint32_t *functions = cli_allocate(own->function_count, sizeof *functions);
    uint32_t *nodes = cli_allocate(own->node_count, sizeof *nodes);
    for (size_t i = 0; i < own->text_count; i++)
        texts[i] = profile_text(all, own->texts[i]);
    for (size_t i = 0; i < own->function_count; i++) {
        const struct profile_function *from = &own->functions[i];
        functions[i] =
            profile_function(all, (struct profile_function){texts[from->name], texts[from->module],
                                                            texts[from->file]});
    }
    for (uint32_t i = 0; i < own->node_count; i++) {
        struct profile_frame frame = own->nodes[i].frame;
        frame.function = functions[frame.function];
        frame.file = texts[frame.file];
        if (i != PROFILE_ROOT)
            nodes[i] = profile_node(all, nodes[own->nodes[i].parent], frame);
        for (size_t event = 0; event < own->event_count; event++)
            profile_counts(all, nodes[i])[event] += profile_counts(own, i)[event];
    }
    for (size_t i = 0; i < own->line_count; i++)
        source_add(all, texts[own->lines[i].file], own->lines[i].line, texts[own->lines[i].text]);
    source_settle(all);
    free(texts);
    free(functions);
    free(nodes);
}

char *profile_merge(struct profile *all, const struct profile *own)
{
    char *reason = why_unlike(all, own);
    if (!reason) {
        merge_runs(all->run, own->run);
        merge_trees(all, own);
    }
    return reason;
}
