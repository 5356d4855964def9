#include "cli/stat/selection.h"

#include "cli/results/formats.h"
#include "cli/results/metrics.h"
#include "cli/stat/counters.h"
#include "cli/support/events.h"
#include "cli/support/manifest.h"
#include "cli/support/text.h"
#include "common/event_list.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* The kernel's accounts are not traced. */
static const char usual_traced_events[] =
    "PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_BR_INS,PAPI_BR_MSP,PAPI_L1_DCA,PAPI_L1_DCM";

struct selection {
    struct stat_events *events;
    struct stat_counters *trial; /* attached to this process, and never started */
    char *reason;                /* of the first usual event that failed */
};

/* The number of items, if it is not there. */
static size_t find_event(const struct stat_events *events, int code)
{
    size_t i = 0;
    while (i < events->count &&
           (events->items[i].code != code || events->items[i].quantity->role == ROLE_OPERAND))
        i++;
    return i;
}

static struct quantity *add_item(struct stat_events *events, enum role role, const char *name,
                                 const PAPI_event_info_t *info)
{
    struct quantity *quantity = result_add(events->result, role, name, info->units);
    events->items = cli_grow(events->items, events->count, sizeof *events->items);
    events->items[events->count++] = (struct stat_event){
        quantity, (int)info->event_code, info->data_type == PAPI_DATATYPE_UINT64, .latest = NAN};
    return quantity;
}

/* The event gets an error if it cannot be counted. */
static struct quantity *add_event(struct selection *selection, enum role role, const char *name,
                                  int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    /* A preset that is too large for the counters has a count of 0, but its natives are there. */
    bool is_too_large = !IS_NATIVE(code) && info.code[1] &&
                        (!info.count || selection->events->in_passes) &&
                        papillon_which_fit(PAPI_NULL, &code, 1, NULL) == PAPI_ECNFLCT;
    while (is_too_large && info.count < PAPI_MAX_INFO_TERMS && info.code[info.count])
        info.count++;
    size_t index = selection->events->count;
    struct quantity *event = add_item(selection->events, role, name, &info);
    papillon_get_scope(code, &event->scope);
    event->is_level = IS_NATIVE(code) && info.value_type == PAPI_VALUETYPE_ABSOLUTE;
    if (event->scope.kind > PAPILLON_PROCESS && manifest_replayed_folder())
        event->quality.origin = manifest_origin();

    /* The library would round a ratio, and cannot attach just a part of an event. */
    struct ppl_formula formula;
    const PAPI_hw_info_t *hardware = info.count ? PAPI_get_hardware_info() : NULL;
    if (hardware)
        ppl_formula_of_event(&formula, &info, hardware->cpu_max_mhz);
    bool is_derived = hardware && !IS_NATIVE(code);
    bool is_computed = is_derived && (ppl_formula_shape(&formula) != PPL_WHOLE_MULTIPLES ||
                                      event->scope.kind > PAPILLON_PROCESS);
    /* On a hybrid CPU each kind of core may have only its own parts of a preset. */
    bool is_split = is_derived && !is_computed &&
                    ((is_too_large && selection->events->in_passes) ||
                     stat_cpus_lacking(selection->events->target, code));
    selection->events->items[index].is_split = is_split;
    if (is_computed || is_split) {
        event->formula = memcpy(cli_allocate(1, sizeof formula), &formula, sizeof formula);
        for (event->operand_count = 0; event->operand_count < info.count; event->operand_count++) {
            size_t i = event->operand_count;
            event->operands[i] =
                add_event(selection, ROLE_OPERAND, info.name[i], (int)info.code[i]);
            if (event->operands[i]->error)
                stat_fail(event, event->operands[i]->error);
        }
    }
    stat_counters_add(selection->trial, index);
    return event;
}

/* Adds the event only if it can be counted. */
static struct stat_event *offer(struct selection *selection, const char *name)
{
    struct stat_events *events = selection->events;
    size_t index = events->count;
    int code;
    const char *error = PAPI_event_name_to_code(name, &code) == PAPI_OK
                            ? add_event(selection, ROLE_EVENT, name, code)->error
                            : papillon_last_error();
    if (!error)
        return &events->items[index];
    if (!selection->reason)
        selection->reason = cli_copy(cli_cause_of(error, name));
    for (; events->count > index; events->count--)
        result_drop_last(events->result);
    return NULL;
}

/* The first of a usual item's events that can be counted. A # in a name stands for each instance.
 */
static struct stat_event *offer_any(struct selection *selection, const json_t *item, size_t first)
{
    const json_t *names = json_object_get(item, "events");
    json_int_t instances = json_integer_value(json_object_get(item, "instances"));
    struct stat_event *event = NULL;
    for (size_t i = first; !event && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i)), *mark = strchr(name, '#');
        event = mark ? NULL : offer(selection, name);
        for (int instance = 0; mark && !event && instance < instances; instance++) {
            char *own = cli_print("%.*s%d%s", (int)(mark - name), name, instance, mark + 1);
            event = offer(selection, own);
            free(own);
        }
    }
    return event;
}

static void show_as_metric(struct quantity *event, const char *name)
{
    size_t i;
    const json_t *metric;
    json_array_foreach (metrics_list("metrics"), i, metric)
        if (strcmp(metrics_text(metric, "name"), name) == 0)
            event->label = metrics_text(metric, "label");
    free(event->name);
    event->name = cli_copy(name);
    event->role = ROLE_METRIC;
}

/* A machine without the component needs no note. One whose component cannot be read does. */
static void offer_optional(struct selection *selection, const json_t *item)
{
    int component = PAPI_get_component_index(metrics_text(item, "component"));
    const PAPI_component_info_t *info = component < 0 ? NULL : PAPI_get_component_info(component);
    if (!info || info->disabled == PAPI_ENOSUPP)
        return;
    struct stat_event *event = offer_any(selection, item, 0);
    const char *why = info->disabled ? info->disabled_reason : info->partially_disabled_reason;
    if (!event && *why)
        result_note(selection->events->result,
                    cli_print("cannot count %s: %s", metrics_text(item, "meaning"), why));
    if (event && *metrics_text(item, "if_absent"))
        event->why_absent = metrics_text(item, "if_absent");
    if (event && *metrics_text(item, "metric"))
        show_as_metric(event->quantity, metrics_text(item, "metric"));
}

static void select_usual(struct selection *selection)
{
    char *missing = NULL;
    size_t i;
    const json_t *item;
    json_array_foreach (metrics_list("usual"), i, item) {
        /* What happens in kernel mode would read 0 in user mode alone. */
        bool hidden = json_is_true(json_object_get(item, "needs_kernel")) &&
                      stat_counters_miss_kernel(selection->trial);
        if (json_is_true(json_object_get(item, "needs_exit")) &&
            stat_target_is_watched(selection->events->target))
            continue;
        /* The kernel adds up its accounts of that only for a child that has ended. */
        if (hidden && selection->events->target->kind == STAT_OF_PROCESSES)
            continue;
        if (json_object_get(item, "component")) {
            offer_optional(selection, item);
        } else if (!offer_any(selection, item, hidden) && !hidden) {
            char *earlier = missing;
            missing =
                cli_print("%s%s%s", earlier ? earlier : "", earlier ? ", " : "",
                          json_string_value(json_array_get(json_object_get(item, "events"), 0)));
            free(earlier);
        }
    }
    if (missing)
        result_note(selection->events->result,
                    cli_print("cannot count %s: %s", missing, selection->reason));
    free(missing);
}

static bool add_listed(struct selection *selection, const char *name, int code)
{
    char label[PPL_LABEL_SIZE];
    name = ppl_event_label(name, label);
    if (result_find(selection->events->result, ROLE_EVENT, name)) {
        cli_warn("two events are named '%s'; give each its own 'name='", name);
        return false;
    }
    add_event(selection, ROLE_EVENT, name, code);
    return true;
}

/* A misspelt name stops the run, which would be wasted. An event that is only lacking does not. */
static bool select_listed(struct selection *selection, const char *list)
{
    bool all_known = true;
    char *names = cli_copy(list);
    struct ppl_braced_list reader = {.rest = names};
    unsigned latest_pair = 0;
    for (const char *name; (name = ppl_braced_list_next(&reader));) {
        int code = 0, result = PAPI_event_name_to_code(name, &code);
        if (result == PAPI_ENOEVNT || result == PAPI_EINVAL) {
            cli_warn("%s", papillon_last_error());
            all_known = false;
        } else if (result != PAPI_OK) {
            if (!result_find(selection->events->result, ROLE_EVENT, name))
                stat_fail(add_item(selection->events, ROLE_EVENT, name, &(PAPI_event_info_t){0}),
                          papillon_last_error());
        } else {
            size_t item = find_event(selection->events, code);
            all_known &= item < selection->events->count || add_listed(selection, name, code);
            if (!all_known || !reader.pair)
                continue;
            if (reader.pair != latest_pair)
                stat_events_begin_bundle(selection->events, true);
            latest_pair = reader.pair;
            stat_events_extend_bundle(selection->events, item);
        }
    }
    free(names);
    return all_known;
}

static void bundle_operands(struct stat_events *events)
{
    for (size_t i = 0; i < events->count; i++) {
        if (events->items[i].quantity->operand_count > 1) {
            stat_events_begin_bundle(events, false);
            stat_events_extend_bundle(events, i);
        }
    }
}

static bool can_count(const struct selection *selection)
{
    const struct result *result = selection->events->result;
    if (!stat_counters_can_attach(selection->trial)) {
        cli_warn("this machine's counters cannot follow another process, so it cannot count a "
                 "command; mark regions in the program and use 'papillon run'");
        return false;
    }
    EACH_QUANTITY (quantity, result)
        if (quantity->role == ROLE_EVENT && !quantity->error)
            return true;
    format_warn(result);
    cli_warn("nothing can be counted%s", *result->words ? ", so the command was not run" : "");
    return false;
}

bool stat_select_events(struct stat_events *events, const char *list)
{
    struct result *result = events->result;
    struct selection selection = {events, stat_counters_new(events, getpid()), NULL};
    if (!list && papillon_origin() == PAPILLON_TRACED)
        list = usual_traced_events;
    if (!list)
        select_usual(&selection);
    bool usable = (!list || select_listed(&selection, list)) && can_count(&selection);
    bundle_operands(events);
    if (stat_counters_domain(selection.trial))
        PPL_SET_TEXT(result->conditions.domain,
                     ppl_domain_name(stat_counters_domain(selection.trial)));
    if (stat_counters_miss_kernel(selection.trial))
        result_note(result, cli_copy("perf events count user mode only; kernel mode needs "
                                     "kernel.perf_event_paranoid at 1 or less, or CAP_PERFMON"));
    char *replay = manifest_replay_notice();
    EACH_QUANTITY (quantity, result)
        if (replay && quantity->scope.kind > PAPILLON_PROCESS && !quantity->error)
            result_note(result, cli_print("the node's sensors are a %s", replay));
    free(replay);
    stat_counters_free(selection.trial);
    free(selection.reason);
    return usable;
}
