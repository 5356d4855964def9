#include "cli/sensors/choice.h"

#include "cli/sensors/overlaps.h"
#include "cli/support/events.h"
#include "cli/support/manifest.h"

#include <fnmatch.h>
#include <stdlib.h>

#define PREFIX_END ":::"

bool sensor_matches(const char *const *patterns, const char *text)
{
    for (const char *const *pattern = patterns; *pattern; pattern++) {
        if (strpbrk(*pattern, "*?[") ? fnmatch(*pattern, text, FNM_CASEFOLD) == 0
                                     : strcasestr(text, *pattern) != NULL)
            return true;
    }
    return !*patterns;
}

static bool is_among(const char *const *names, const char *name)
{
    while (*names && strcasecmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static bool is_wider_than(int code, papillon_scope_kind_t kind)
{
    papillon_scope_t scope;
    return papillon_get_scope(code, &scope) == PAPI_OK && scope.kind > kind;
}

/* Unless the filter passes it by. */
static void add(struct choices *choices, int code, const char *const *patterns)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    const char *whole = papillon_event_name(code), *end = strstr(whole, PREFIX_END);
    struct choice choice = {code, .name = end ? end + strlen(PREFIX_END) : whole,
                            .component = PAPI_get_component_info(info.component_index)->name};
    if (!sensor_matches(patterns, whole) && !sensor_matches(patterns, choice.name) &&
        !sensor_matches(patterns, info.long_descr))
        return;
    choice.text =
        cli_print("%s" PREFIX_END "%s %s", choice.component, choice.name, info.long_descr);
    choices->each = cli_grow(choices->each, choices->count, sizeof choice);
    choices->each[choices->count++] = choice;
}

static struct choice *find(const struct choices *choices, int code)
{
    for (size_t i = 0; i < choices->count; i++)
        if (choices->each[i].code == code)
            return &choices->each[i];
    return NULL;
}

/* A meter is a level or is polled, so it takes nobody's counter; and all processes share it. */
static bool has_meters(int component)
{
    int first = cli_first_native(component);
    if (!first || !is_wider_than(first, PAPILLON_PROCESS))
        return false;
    PAPI_event_info_t info;
    cli_describe_event(first, &info);
    return info.update_type == PAPI_UPDATETYPE_PULL || info.value_type == PAPI_VALUETYPE_ABSOLUTE;
}

/* The GPUs behind NVIDIA's library are this machine's, whatever is replayed. */
static bool is_out_of_place(const char *component)
{
    return manifest_replayed_folder() && strcmp(component, "nvml") == 0;
}

static void add_component(struct choices *choices, int index, const struct sensor_filter *filter,
                          struct result *result)
{
    /* What powercap lacks, rapl has or explains; and the others are no meters. */
    static const char *const never_missed[] = {"powercap", "perf_event_uncore", "topdown", "io",
                                               NULL};
    const PAPI_component_info_t *info = PAPI_get_component_info(index);
    const char *lack = info->disabled             ? info->disabled_reason
                       : info->partially_disabled ? info->partially_disabled_reason
                                                  : NULL;
    bool is_named = is_among(filter->components, info->name);
    if (!info->disabled && !is_out_of_place(info->name) && has_meters(index)) {
        for (int code = cli_first_native(index); code; code = cli_next_event(code))
            add(choices, code, filter->patterns);
        if (lack && (is_named || !is_among(never_missed, info->name)))
            result_note(result, cli_print("%s: %s", info->name, lack));
    } else if (is_named) {
        cli_warn("%s: %s", info->name,
                 info->disabled ? lack
                 : is_out_of_place(info->name)
                     ? "a capture cannot hold it; unset PAPILLON_SYSROOT"
                     : "it has no meters of the node; count its events with 'papillon stat'");
        choices->lacks_component = true;
    } else if (info->disabled == PAPI_EPERM && !is_among(never_missed, info->name)) {
        result_note(result, cli_print("%s: %s", info->name, lack));
    }
}

static bool has_match(const struct choices *choices, const char *pattern)
{
    for (size_t i = 0; i < choices->count; i++)
        if (sensor_matches((const char *[]){pattern, NULL},
                           papillon_event_name(choices->each[i].code)))
            return true;
    return false;
}

/* A pattern that finds no meter may be another event's name. Otherwise that could be their sum. */
static void add_named_events(struct choices *choices, const char *const *patterns)
{
    for (int code; *patterns; patterns++)
        if ((strstr(*patterns, "::") || strchr(*patterns, '/')) && !has_match(choices, *patterns) &&
            PAPI_event_name_to_code(*patterns, &code) == PAPI_OK && !find(choices, code) &&
            is_wider_than(code, PAPILLON_CORE))
            add(choices, code, (const char *[]){NULL});
}

/* A meter of power takes in its counter of energy, whose code becomes 0. */
static void pair_up(struct choices *choices)
{
    for (struct choice *each = choices->each; each < choices->each + choices->count; each++) {
        char *name = each->code ? meter_energy_name(papillon_event_name(each->code)) : NULL;
        if (name && PAPI_event_name_to_code(name, &each->energy_code) != PAPI_OK)
            each->energy_code = 0;
        struct choice *energy = each->energy_code ? find(choices, each->energy_code) : NULL;
        if (energy)
            energy->code = 0;
        free(name);
    }
}

static void drop_repeats(struct choices *choices)
{
    struct meter_texts all = {cli_allocate(choices->count + 1, sizeof(char *)), choices->count};
    for (size_t i = 0; i < all.count; i++)
        all.each[i] = choices->each[i].text;
    for (struct choice *each = choices->each; each < choices->each + all.count; each++) {
        if (meter_is_repeat(each->text, all))
            each->code = 0;
        PAPI_event_info_t info;
        if (each->code && PAPI_get_event_info(each->code, &info) == PAPI_OK &&
            strpbrk(info.units, "WJ"))
            each->part_of = meter_part_of(each->text, all);
    }
    choices->count = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (choices->each[i].code)
            choices->each[choices->count++] = choices->each[i];
        else
            free(all.each[i]);
    }
    free(all.each);
}

static void explain_lack(const struct sensor_filter *filter, const struct result *result)
{
    for (size_t i = 0; i < result->note_count; i++)
        cli_warn("%s", result->notes[i]);
    if (*filter->patterns)
        cli_warn("no sensor matches '%s'; 'papillon sensors --all' lists them",
                 filter->patterns[0]);
    else if (manifest_replayed_folder())
        cli_warn("%s holds no sensors; point PAPILLON_SYSROOT at a capture, or unset that to read "
                 "this machine",
                 manifest_replayed_folder());
    else
        cli_warn("this machine has no sensors; try 'papillon --sim power9 sensors'");
}

struct choices choose_meters(const struct sensor_filter *filter, struct result *result)
{
    struct choices choices = {0};
    /* The first component is the CPU's, whose listing is costly and has no meters. */
    for (int index = 1; !*filter->components && index < PAPI_num_components(); index++)
        add_component(&choices, index, filter, result);
    for (size_t i = 0; filter->components[i]; i++) {
        int index = PAPI_get_component_index(filter->components[i]);
        if (index < 0)
            cli_warn("there is no component '%s'; papi_component_avail lists them",
                     filter->components[i]);
        else if (!is_among(filter->components + i + 1, filter->components[i]))
            add_component(&choices, index, filter, result);
        choices.lacks_component |= index < 0;
    }
    add_named_events(&choices, filter->patterns);
    pair_up(&choices);
    drop_repeats(&choices);
    if (choices.count == 0 && !choices.lacks_component)
        explain_lack(filter, result);
    return choices;
}

void choices_free(struct choices *choices)
{
    for (size_t i = 0; i < choices->count; i++)
        free(choices->each[i].text);
    free(choices->each);
}
