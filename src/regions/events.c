#include "regions/events.h"

#include "api/calls.h"
#include "common/error.h"
#include "common/event_list.h"
#include "common/quality.h"
#include "hal/environment.h"
#include "hal/memory.h"
#include "regions/arena.h"
#include "regions/notes.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_BRACED = 1024 };

struct ppl_metrics ppl_metrics;

/* Without a usable event from the user, the first row with one is counted. */
static const char *const defaults[][2] = {
    {"PAPI_TOT_CYC", "PAPI_TOT_INS"},
    {"perf::TASK-CLOCK", "perf::PAGE-FAULTS"},
    {"rusage:::cpu_time", "rusage:::page_faults"},
};

static struct {
    struct ppl_hidden_set
        set; /* holds the events so far, so that one that does not fit is refused */
    enum ppl_note_audience audience;
    PAPI_event_info_t info;
} choice;

int ppl_metrics_new_set(struct ppl_hidden_set *set)
{
    int status = ppl_hidden_set_renew(set);
    if (status != PAPI_OK || !ppl_metrics.is_multiplexed)
        return status;
    if (PAPI_assign_eventset_component(set->handle, 0) != PAPI_OK ||
        PAPI_set_multiplex(set->handle) != PAPI_OK)
        ppl_note(PPL_NOTE_BOTH, "PAPI_MULTIPLEX has no effect: %s", papillon_last_error());
    return PAPI_OK;
}

static int check_event(const char *name, const PAPI_event_info_t *info)
{
    if (strcmp(info->units, "address") == 0)
        return ppl_fail(PAPI_EINVAL, "its value is a pointer; read it with PAPI_read");
    bool taken = strcmp(name, "name") == 0 || strcmp(name, "parent_region_id") == 0;
    for (unsigned i = 0; i < ppl_metrics.count; i++) {
        if (ppl_metrics.items[i].code == info->event_code)
            return ppl_fail(PAPI_EINVAL, "it is in the list already, and is counted once");
        taken = taken || strcmp(name, ppl_metrics.items[i].name) == 0;
    }
    return taken ? ppl_fail(PAPI_EINVAL, "the file has another use for that name; rename the event")
                 : PAPI_OK;
}

static enum ppl_reach reach_of(int native)
{
    const struct ppl_component *component = ppl_component_at(PAPI_get_event_component(native));
    papillon_scope_t scope;
    papillon_get_scope(native, &scope);
    if (scope.kind != PAPILLON_THREAD)
        return PPL_SHARED;
    if (!component->info->attach || !component->info->inherit)
        return PPL_CALLER_ONLY;
    return component->ops->inherits_all ? PPL_ALL_AT_ONCE : PPL_EACH_THREAD;
}

/* Of the components, only the kernel's counters take a descriptor for each thread and event. */
static void note_native(int native)
{
    const char *component = ppl_component_at(PAPI_get_event_component(native))->ops->name;
    ppl_metrics.descriptors[reach_of(native)] += strstr(component, "perf_event") == component;
}

/* Lasts as long as the process. */
struct derivation {
    struct ppl_formula formula;
    char names[PAPI_MAX_INFO_TERMS][PAPI_2MAX_STR_LEN + sizeof " N4294967295"];
    char natives[PAPI_MAX_INFO_TERMS][PAPILLON_MAX_NAME_LENGTH + 1];
};

/* Leaves alone an event that is a plain count of one scope, as nearly all presets are. */
static int add_operands(struct ppl_metric *metric, const PAPI_event_info_t *info)
{
    static struct ppl_formula formula;
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    papillon_scope_t scopes[PAPI_MAX_INFO_TERMS];
    ppl_formula_of_event(&formula, info, hardware ? hardware->cpu_max_mhz : 0);
    bool is_count = ppl_formula_shape(&formula) == PPL_WHOLE_MULTIPLES;
    for (unsigned i = 0; i < info->count; i++) {
        papillon_get_scope((int)info->code[i], &scopes[i]);
        is_count = is_count && scopes[i].kind == scopes[0].kind &&
                   reach_of((int)info->code[i]) == reach_of((int)info->code[0]);
    }
    if (is_count)
        return PAPI_OK;
    if (ppl_metrics.count + info->count >= PPL_FIRST_EVENT + PPL_MAX_REGION_EVENTS)
        return ppl_fail(PAPI_ECOUNT, "its operands are past the limit of %d events",
                        PPL_MAX_REGION_EVENTS);
    static struct ppl_arena arena;
    struct derivation *kept = ppl_arena_take(&arena, sizeof *kept);
    if (!kept)
        return ppl_out_of_memory();
    for (unsigned i = 0; i < info->count; i++) {
        snprintf(kept->names[i], sizeof kept->names[i], "%.255s N%u", metric->name, i);
        PPL_SET_TEXT(kept->natives[i], papillon_event_name((int)info->code[i]));
        metric[1 + i] = (struct ppl_metric){kept->names[i],
                                            kept->natives[i],
                                            .scope = scopes[i],
                                            .reach = reach_of((int)info->code[i]),
                                            .instant = metric->instant,
                                            .is_operand = true};
    }
    kept->formula = formula;
    metric->formula = &kept->formula;
    metric->operand_count = info->count;
    metric->counted = NULL;
    return PAPI_OK;
}

static int add_event(const char *name, bool instant)
{
    /* The kernel's event would share its key with the clock. */
    if (strcmp(name, "cycles") == 0)
        name = "perf::cycles";
    struct ppl_metric *metric = &ppl_metrics.items[ppl_metrics.count];
    static char labels[PPL_FIRST_EVENT + PPL_MAX_REGION_EVENTS][PPL_LABEL_SIZE];
    *metric = (struct ppl_metric){.name = ppl_event_label(name, labels[ppl_metrics.count]),
                                  .counted = name,
                                  .instant = instant};
    int code, status = PAPI_event_name_to_code(name, &code);
    if (status == PAPI_OK)
        status = ppl_api_get_event_info(code, &choice.info);
    if (status == PAPI_OK)
        status = check_event(metric->name, &choice.info);
    if (status == PAPI_OK)
        status = PAPI_add_event(choice.set.handle, code);
    if (status == PAPI_OK && !IS_NATIVE(code) && (status = add_operands(metric, &choice.info)))
        PAPI_remove_event(choice.set.handle, code);
    if (status != PAPI_OK)
        return status;

    ppl_metrics.count += 1 + metric->operand_count;
    papillon_get_scope(code, &metric->scope);
    metric->reach = reach_of(IS_NATIVE(code) ? code : (int)choice.info.code[0]);
    for (unsigned i = 0; i < (IS_NATIVE(code) ? 1 : choice.info.count); i++)
        note_native(IS_NATIVE(code) ? code : (int)choice.info.code[i]);
    ppl_metrics.has_meters |=
        metric->reach == PPL_SHARED && choice.info.update_type == PAPI_UPDATETYPE_PULL;
    metric->code = choice.info.event_code;
    /* Not from PAPI_get_component_info(), which would list every event of the CPU. */
    metric->component = ppl_component_at(choice.info.component_index)->ops->name;
    PPL_SET_TEXT(metric->unit, choice.info.units);
    if (choice.info.component_index == 0)
        ppl_metrics.domain = ppl_domain_name(ppl_api_get_option(PAPI_DEFDOM, NULL, 0));
    return PAPI_OK;
}

static bool cut_suffix(char *item, const char *suffix)
{
    char *found = strrchr(item, '=');
    if (!found || strcasecmp(found, suffix) != 0)
        return false;
    *found = '\0';
    return true;
}

static struct ppl_metric *find_event(const char *name, bool instant)
{
    int code;
    bool is_known = PAPI_event_name_to_code(name, &code) == PAPI_OK;
    for (unsigned i = PPL_FIRST_EVENT; is_known && i < ppl_metrics.count; i++)
        if (ppl_metrics.items[i].code == (unsigned)code && ppl_metrics.items[i].instant == instant)
            return &ppl_metrics.items[i];
    return NULL;
}

static void add_braced(unsigned pair, const struct ppl_metric *metric)
{
    if (ppl_metrics.braced_count < MOST_BRACED)
        ppl_metrics.braced[ppl_metrics.braced_count++] =
            (struct ppl_braced){pair, (unsigned)(metric - ppl_metrics.items)};
    else
        ppl_note(choice.audience,
                 "PAPI_EVENTS: only the first %d names in braces are kept together", MOST_BRACED);
}

static void add_item(char *item, const struct ppl_braced_list *list)
{
    bool instant = cut_suffix(item, "=instant"), is_stated = instant || cut_suffix(item, "=delta");
    /* With braces, names recur on purpose. */
    const struct ppl_metric *known = list->pairs ? find_event(item, instant) : NULL;
    const struct ppl_metric *metric = known ? known : &ppl_metrics.items[ppl_metrics.count];
    int status = known ? PAPI_OK : add_event(item, instant);
    if (status == PAPI_OK && list->pair)
        add_braced(list->pair, metric);
    if (status != PAPI_OK)
        ppl_note(choice.audience, "PAPI_EVENTS: '%.100s' is not counted: %s%s", item,
                 papillon_last_error(),
                 status == PAPI_ECNFLCT ? " (PAPI_MULTIPLEX=1 shares the counters)" : "");
    else if (!known && !is_stated && choice.info.value_type == PAPI_VALUETYPE_ABSOLUTE)
        ppl_note(choice.audience,
                 "PAPI_EVENTS: '%.100s' is a level, and regions record its change; append "
                 "=instant for the level, or =delta to confirm",
                 item);
}

static void add_list(char *list)
{
    char *kept = list;
    for (const char *at = list; *at; at++)
        if (!strchr(" \t\r\n\"'", *at))
            *kept++ = *at;
    *kept = '\0';

    struct ppl_braced_list reader = {.rest = list};
    for (char *item; (item = ppl_braced_list_next(&reader));) {
        if (ppl_metrics.count == PPL_FIRST_EVENT + PPL_MAX_REGION_EVENTS) {
            ppl_note(choice.audience, "PAPI_EVENTS: only the first %d events are counted",
                     PPL_MAX_REGION_EVENTS);
            return;
        }
        add_item(item, &reader);
    }
    if (reader.fault)
        ppl_note(choice.audience, "PAPI_EVENTS: %s", reader.fault);
}

static void add_defaults(bool was_asked)
{
    for (size_t row = 0; row < PPL_COUNT_OF(defaults); row++) {
        for (size_t i = 0; i < PPL_COUNT_OF(defaults[row]); i++)
            add_event(defaults[row][i], false);
        if (ppl_metrics.count > PPL_FIRST_EVENT)
            break;
    }
    const struct ppl_metric *events = &ppl_metrics.items[PPL_FIRST_EVENT];
    unsigned count = ppl_metrics.count - PPL_FIRST_EVENT;
    if (!was_asked)
        return;
    ppl_note(choice.audience & PPL_NOTE_STDERR,
             "PAPI_EVENTS names no usable event, so regions count %s%s%s; 'papillon list' shows "
             "the choices",
             count > 0 ? events[0].name : "time alone", count > 1 ? " and " : "",
             count > 1 ? events[1].name : "");
}

int ppl_metrics_choose(bool quiet)
{
    static struct ppl_metric items[PPL_FIRST_EVENT + PPL_MAX_REGION_EVENTS];
    static struct ppl_braced braced[MOST_BRACED];
    static char *list; /* the names point into it */

    const char *wanted = ppl_hal_env("PAPI_EVENTS");
    ppl_metrics.is_multiplexed = ppl_hal_env("PAPI_MULTIPLEX") != NULL;
    const char *definitions = ppl_hal_env("PAPILLON_METRIC_DEFINITIONS");
    free(ppl_metrics.definitions);
    ppl_metrics.definitions = definitions ? ppl_hal_copy_text(definitions) : NULL;
    free(list);
    list = ppl_hal_copy_text(wanted ? wanted : "");
    int status = list ? ppl_metrics_new_set(&choice.set) : ppl_out_of_memory();
    if (status != PAPI_OK)
        return status;
    choice.audience = quiet ? PPL_NOTE_REPORT : PPL_NOTE_BOTH;
    ppl_metrics.items = items;
    ppl_metrics.items[PPL_CYCLES].name = "cycles";
    ppl_metrics.items[PPL_REAL_TIME].name = "real_time_nsec";
    ppl_metrics.count = PPL_FIRST_EVENT;
    ppl_metrics.domain = "";
    ppl_metrics.braced = braced;
    ppl_metrics.braced_count = 0;
    ppl_metrics.has_meters = false;
    memset(ppl_metrics.descriptors, 0, sizeof ppl_metrics.descriptors);

    ppl_trial_begin();
    add_list(list);
    if (ppl_metrics.count == PPL_FIRST_EVENT)
        add_defaults(*list);
    ppl_hidden_set_discard(&choice.set);
    ppl_trial_end();

    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++)
        if (ppl_metrics.items[i].counted)
            ppl_note_verbose("counting", ppl_metrics.items[i].counted);
    return PAPI_OK;
}
