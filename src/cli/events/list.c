#include "cli/groups/catalog.h"
#include "cli/groups/recipe.h"
#include "cli/support/base.h"
#include "cli/support/events.h"
#include "cli/support/json.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"
#include "cli/support/table.h"
#include "cli/support/text.h"

#include <limits.h>
#include <papillon.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: papillon list [OPTION...] [TEXT...]\n"
    "\n"
    "Lists the events that can be counted here and now. With TEXT, only those whose name or\n"
    "description contains every TEXT, in any letter case. Without it, the table has one row\n"
    "for all the tracepoints of a subsystem. The table and JSON end with the groups of\n"
    "metrics for -g.\n"
    "\n"
    "  -a, --all            also list events that cannot be counted\n"
    "      --format FORMAT  table (the default), csv or json\n"
    "      --sde LIBRARY    list the software-defined events of a shared library; this runs\n"
    "                       its code\n";

enum format { TABLE, CSV, JSON };

struct listing {
    char **filters; /* ends in NULL */
    bool all;
    enum format format;
    const char *sde_library;

    struct cli_table *table; /* of the current section */
    struct cli_json json;
    size_t shown, hidden;
    size_t shown_before; /* that section */
};

static bool matches(char **filters, const char *name, const PAPI_event_info_t *info)
{
    for (; *filters; filters++)
        if (!strcasestr(name, *filters) && !strcasestr(info->short_descr, *filters) &&
            !strcasestr(info->long_descr, *filters))
            return false;
    return true;
}

static void add_summary(struct cli_table *table, const PAPI_event_info_t *info)
{
    /* A native event's short description may end in the middle of a word. */
    bool use_short = !IS_NATIVE(info->event_code) && *info->short_descr;
    const char *text = use_short ? info->short_descr : cli_qualifier_meaning(info);
    const char *end = strstr(text, ". ");
    cli_table_cell(table, "%.*s", end ? (int)(end - text) : INT_MAX, text);
}

/* @p error is NULL if the event is available. */
static void show(struct listing *listing, const char *name, const PAPI_event_info_t *info,
                 const char *component, const char *error)
{
    if (error && !listing->all) {
        listing->hidden++;
        return;
    }
    listing->shown++;
    if (listing->format == TABLE) {
        cli_table_cell(listing->table, "%s", name);
        cli_table_cell(listing->table, "%s", listing->all ? (error ? "no" : "yes") : "");
        cli_table_cell(listing->table, "%s", info->units);
        add_summary(listing->table, info);
    } else if (listing->format == CSV) {
        const char *row[] = {name,        component,        error ? "no" : "yes",
                             info->units, info->long_descr, error ? error : ""};
        cli_csv_row(stdout, row, CLI_COUNT_OF(row));
    } else {
        cli_json_object(&listing->json, NULL);
        cli_json_text(&listing->json, "name", name);
        cli_json_text(&listing->json, "component", component);
        cli_json_truth(&listing->json, "available", !error);
        cli_json_text(&listing->json, "unit", info->units);
        cli_json_text(&listing->json, "description", info->long_descr);
        if (error)
            cli_json_text(&listing->json, "error", error);
        cli_json_close(&listing->json);
    }
}

static void consider(struct listing *listing, int code, const char *component)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    const char *name = papillon_event_name(code);
    if (!matches(listing->filters, name, &info))
        return;
    const char *error = PAPI_query_event(code) == PAPI_OK ? NULL : papillon_last_error();
    show(listing, name, &info, component, error);
}

static void begin_section(struct listing *listing, const char *heading)
{
    char *columns = cli_print("<%s|<available|<unit|<description", heading);
    listing->table = cli_table_new(columns);
    listing->shown_before = listing->shown;
    free(columns);
}

static void end_section(struct listing *listing)
{
    if (listing->format == TABLE && listing->shown_before && listing->shown > listing->shown_before)
        putchar('\n');
    cli_table_finish(listing->table, stdout);
}

static void list_section(struct listing *listing, const char *heading, int first,
                         const char *component)
{
    begin_section(listing, heading);
    for (int code = first; code; code = cli_next_event(code)) {
        consider(listing, code, component);
        /* A unit mask makes another event; a qualifier with a value is only a setting. */
        for (int variant = cli_next_qualifier(code); variant; variant = cli_next_qualifier(variant))
            if (!strchr(cli_qualifier_name(variant), '='))
                consider(listing, variant, component);
    }
    end_section(listing);
}

/** Moves *code past its subsystem. Gives the name of that, and describes it in @p info. */
static char *sum_up_subsystem(int *code, PAPI_event_info_t *info)
{
    const char *first = papillon_event_name(*code);
    size_t length = strcspn(first, ":") + 1, count = 0;
    for (; *code && strncmp(papillon_event_name(*code), first, length) == 0; count++)
        *code = cli_next_event(*code);
    snprintf(info->long_descr, sizeof info->long_descr, "%zu, which 'papillon list %.*s' shows",
             count, (int)length, first);
    return cli_print("%.*s...", (int)length, first);
}

/* Trying one takes the kernel tens of milliseconds, so it stands for the next that are like it. */
static void list_tracepoints(struct listing *listing, int first, const char *component)
{
    char *tried = NULL, *error = NULL;
    begin_section(listing, "tracepoints");
    for (int code = first; code;) {
        PAPI_event_info_t info;
        cli_describe_event(code, &info);
        const char *name = papillon_event_name(code);
        bool is_wanted = matches(listing->filters, name, &info);
        if (is_wanted && (!tried || strcmp(tried, info.long_descr) != 0)) {
            free(tried);
            free(error);
            tried = cli_copy(info.long_descr);
            error = PAPI_query_event(code) == PAPI_OK
                        ? NULL
                        : cli_copy(cli_cause_of(papillon_last_error(), name));
        }
        char *subsystem = NULL;
        if (listing->format == TABLE && !*listing->filters)
            subsystem = sum_up_subsystem(&code, &info);
        else
            code = cli_next_event(code);
        if (is_wanted)
            show(listing, subsystem ? subsystem : name, &info, component, error);
        free(subsystem);
    }
    end_section(listing);
    free(tried);
    free(error);
}

static void list_component(struct listing *listing, int index)
{
    const PAPI_component_info_t *component = PAPI_get_component_info(index);
    char heading[sizeof component->name + sizeof " event"];
    snprintf(heading, sizeof heading, "%s event", component->name);
    bool is_named = *listing->filters && strcasecmp(*listing->filters, component->name) == 0;
    if (is_named && component->partially_disabled && !component->disabled)
        cli_warn("component %s lacks some events: %s", component->name,
                 component->partially_disabled_reason);
    if (!component->disabled)
        list_section(listing, heading, cli_first_native(index), component->name);
    else if (listing->all || index == 0 || is_named)
        cli_warn("component %s is disabled: %s", component->name, component->disabled_reason);
}

static bool asks_for_tracepoints(const struct listing *listing)
{
    const char *text = *listing->filters;
    if (!text)
        return listing->all;
    return strcasestr(text, "tracepoint") || (strchr(text, ':') && !listing->shown);
}

static void list_everything(struct listing *listing)
{
    const char *cpu = PAPI_get_component_info(0)->name;
    list_section(listing, "preset event", cli_first_preset(), cpu);
    list_section(listing, "user-defined event", cli_first_user_event(), cpu);
    for (int i = 0; i < PAPI_num_components(); i++)
        list_component(listing, i);

    int head;
    if (PAPI_event_name_to_code("perf_event:::perf::TRACEPOINTS", &head) != PAPI_OK)
        return;
    int first = cli_next_event(head);
    if (first)
        list_tracepoints(listing, first, cpu);
    else if (asks_for_tracepoints(listing) && PAPI_query_event(head) != PAPI_OK)
        cli_warn("%s", cli_cause_of(papillon_last_error(), papillon_event_name(head)));
}

static bool matches_group(char **filters, const struct group *group)
{
    char *text = cli_print("groups %s %s", group->name, group->description);
    for (size_t i = 0; i < group->metric_count; i++)
        if (!group_metric_is_helper(&group->metrics[i]))
            cli_append(&text, " %s", group->metrics[i].name);
    while (*filters && strcasestr(text, *filters))
        filters++;
    free(text);
    return !*filters;
}

static void put_metric(struct cli_json *json, const struct group_metric *metric, const char *error)
{
    cli_json_object(json, NULL);
    cli_json_text(json, "name", metric->name);
    cli_json_truth(json, "available", !error);
    cli_json_text(json, "unit", metric->unit ? metric->unit : "");
    if (error)
        cli_json_text(json, "error", error);
    cli_json_close(json);
}

static void show_group(struct listing *listing, const struct group *group)
{
    struct cli_json *json = listing->format == JSON ? &listing->json : NULL;
    size_t wanted = 0, available = 0;
    if (json) {
        cli_json_object(json, NULL);
        cli_json_text(json, "name", group->name);
        cli_json_text(json, "description", group->description);
        cli_json_list(json, "metrics");
    }
    for (size_t i = 0; i < group->metric_count; i++) {
        const struct group_metric *metric = &group->metrics[i];
        if (group_metric_is_helper(metric))
            continue;
        struct recipe *recipe = recipe_find(metric, &(struct recipe_limits){0});
        wanted += !recipe->why_missing || !metric->is_optional;
        available += !recipe->why_missing;
        if (json)
            put_metric(json, metric, recipe->why_missing);
        recipe_free(recipe);
    }
    listing->shown++;
    if (json) {
        cli_json_close(json);
        cli_json_close(json);
        return;
    }
    cli_table_cell(listing->table, "%s", group->name);
    cli_table_cell(listing->table, "%zu of %zu metrics", available, wanted);
    cli_table_cell(listing->table, "%s", "");
    cli_table_cell(listing->table, "%s", group->description);
}

/* Not among the events, whose names scripts pass to -e. */
static void list_groups(struct listing *listing)
{
    if (listing->format == JSON) {
        cli_json_close(&listing->json);
        cli_json_list(&listing->json, "groups");
    }
    begin_section(listing, "group for -g");
    for (size_t i = 0; catalog_at(i); i++)
        if (matches_group(listing->filters, catalog_at(i)))
            show_group(listing, catalog_at(i));
    end_section(listing);
}

static void print_listing(struct listing *listing)
{
    if (cli_simulated_machine())
        cli_warn("these are the events of the simulated %s machine", cli_simulated_machine());
    if (listing->format == CSV)
        puts("name,component,available,unit,description,error");
    if (listing->format == JSON) {
        listing->json = cli_json_begin(stdout, false);
        cli_json_text(&listing->json, "machine", cli_machine_model());
        cli_json_list(&listing->json, "events");
    }
    if (listing->sde_library)
        list_component(listing, PAPI_get_component_index("sde"));
    else if (!*listing->filters || strcasecmp(*listing->filters, "groups") != 0 ||
             listing->format != TABLE)
        list_everything(listing);
    if (!listing->sde_library && listing->format != CSV)
        list_groups(listing);
    if (listing->format == JSON)
        cli_json_end(&listing->json);

    fflush(stdout);
    if (listing->hidden)
        cli_warn("left out %zu that cannot be counted here; --all shows them, and 'papillon "
                 "explain EVENT' says why",
                 listing->hidden);
    else if (!listing->shown)
        cli_warn("no event matches");
}

static int list(int argc, char **argv)
{
    static const char *const formats[] = {"table", "csv", "json", NULL};
    static const struct option options[] = {
        {"all", no_argument, NULL, 'a'},
        {"format", required_argument, NULL, 'f'},
        {"sde", required_argument, NULL, 's'},
        {0},
    };
    struct listing listing = {0};
    for (int option, format; (option = cli_next_option(argc, argv, "a", options)) != -1;) {
        switch (option) {
        case 'a':
            listing.all = true;
            break;
        case 's':
            listing.sde_library = optarg;
            break;
        case 'f':
            format = cli_parse_choice("--format", optarg, formats);
            if (format < 0)
                return CLI_USAGE;
            listing.format = (enum format)format;
            break;
        default:
            return CLI_USAGE;
        }
    }
    listing.filters = argv + optind;
    if (!cli_start_library() || (listing.sde_library && !cli_load_sde_library(listing.sde_library)))
        return CLI_FAILURE;
    print_listing(&listing);
    return CLI_OK;
}

const struct cli_command cli_list_command = {
    .name = "list", .summary = "list the events that can be counted", .help = help, .run = list};
