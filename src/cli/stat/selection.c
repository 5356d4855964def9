#include "cli/stat/selection.h"

#include "cli/sensors/manifest.h"
#include "cli/stat/counters.h"
#include "cli/support/events.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_OCCS = 8 };

/* Few enough hardware events to fit the counters of any CPU. */
static const struct usual_event {
    const char *name, *fallback;
    bool needs_kernel; /* it happens in kernel mode, so user mode alone would count 0 */
} usual_events[] = {
    {"perf::TASK-CLOCK", "rusage:::cpu_time", false},
    {"rusage:::user_time", NULL, false},
    {"rusage:::system_time", NULL, false},
    {"perf::PAGE-FAULTS", "rusage:::page_faults", false},
    {"perf::CONTEXT-SWITCHES", "rusage:::context_switches", true},
    {"perf::CPU-MIGRATIONS", NULL, true},
    {"rusage:::peak_memory", NULL, false},
    {"PAPI_TOT_CYC", NULL, false},
    {"PAPI_TOT_INS", NULL, false},
    {"PAPI_BR_INS", NULL, false},
    {"PAPI_BR_MSP", NULL, false},
};

/* The kernel's accounts are not traced. */
static const char usual_traced_events[] =
    "PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_BR_INS,PAPI_BR_MSP,PAPI_L1_DCA,PAPI_L1_DCM";

struct selection {
    struct stat_results *results;
    struct stat_counters *trial; /* attached to this process, and never started */
    char *reason;                /* of the first usual event that failed */
};

static struct stat_row *last_row(const struct selection *selection)
{
    return &selection->results->rows[selection->results->row_count - 1];
}

static bool has_event(const struct stat_results *results, int code)
{
    for (size_t i = 0; i < results->row_count; i++)
        if (results->rows[i].code == code)
            return true;
    return false;
}

/* Appends a row, with an error if it cannot be counted. Returns the result of the name's look-up.
 */
static int append(struct selection *selection, const char *name)
{
    int code, result = PAPI_event_name_to_code(name, &code);
    if (result != PAPI_OK) {
        stat_fail_row(stat_add_row(selection->results, name, ""), papillon_last_error());
    } else if (!has_event(selection->results, code)) {
        PAPI_event_info_t info;
        cli_describe_event(code, &info);
        struct stat_row *row = stat_add_row(selection->results, name, info.units);
        row->code = code;
        row->is_unsigned = info.data_type == PAPI_DATATYPE_UINT64;
        stat_counters_add(selection->trial, selection->results->row_count - 1);
    }
    return result;
}

/* The library's messages read "cannot count EVENT: cause; remedy". */
static const char *cause_of(const char *error, const char *name)
{
    const char *found = strstr(error, name);
    return found && !strncmp(found + strlen(name), ": ", 2) ? found + strlen(name) + 2 : error;
}

/* Appends a row only if it can be counted. */
static bool offer(struct selection *selection, const char *name)
{
    append(selection, name);
    const char *error = last_row(selection)->error;
    if (!error)
        return true;
    if (!selection->reason)
        selection->reason = cli_copy(cause_of(error, name));
    stat_drop_last_row(selection->results);
    return false;
}

static bool offer_node_sensor(struct selection *selection, int occ, const char *qualifier)
{
    char name[PAPI_MAX_STR_LEN];
    snprintf(name, sizeof name, "sensors_ppc:::PWRSYS:occ=%d:%s", occ, qualifier);
    if (!offer(selection, name))
        return false;
    last_row(selection)->why_absent = "this board has no meter for the whole node; "
                                      "sensors_ppc:::PWRPROC:occ=N:energy measures one processor";
    return true;
}

static void offer_node_energy(struct selection *selection)
{
    int component = PAPI_get_component_index("sensors_ppc");
    const PAPI_component_info_t *info = component < 0 ? NULL : PAPI_get_component_info(component);
    /* A node without sensors needs no note. One whose sensors cannot be read does. */
    if (!info || info->disabled == PAPI_ENOSUPP)
        return;
    /* Only the master OCC has the sensor, and any may be the master. */
    int occ = 0;
    while (occ < MOST_OCCS && !offer_node_sensor(selection, occ, "energy"))
        occ++;
    const char *why = info->disabled ? info->disabled_reason : info->partially_disabled_reason;
    if (occ == MOST_OCCS && *why)
        stat_add_note(selection->results, cli_print("cannot count the node's energy: %s", why));
    /* The sensor's own mean is right for short runs too, unlike energy over elapsed time. */
    if (occ < MOST_OCCS && offer_node_sensor(selection, occ, "mean")) {
        struct stat_row *row = last_row(selection);
        free(row->name);
        row->name = cli_copy("node_power");
        row->label = "mean node power";
    }
}

static void select_usual(struct selection *selection)
{
    char missing[CLI_COUNT_OF(usual_events) * 32] = "", *end = missing;
    for (size_t i = 0; i < CLI_COUNT_OF(usual_events); i++) {
        const struct usual_event *event = &usual_events[i];
        bool hidden = event->needs_kernel && stat_counters_miss_kernel(selection->trial);
        bool counted = (!hidden && offer(selection, event->name)) ||
                       (event->fallback && offer(selection, event->fallback));
        if (!counted && !hidden)
            end += sprintf(end, "%s%s", end == missing ? "" : ", ", event->name);
    }
    if (*missing)
        stat_add_note(selection->results,
                      cli_print("cannot count %s: %s", missing, selection->reason));
    offer_node_energy(selection);
}

static char *trim(char *text)
{
    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* A misspelt name stops the run, which would be wasted. An event that is only lacking does not. */
static bool select_listed(struct selection *selection, const char *list)
{
    bool all_known = true;
    char *names = cli_copy(list);
    for (char *rest = names; rest;) {
        const char *name = trim(strsep(&rest, ","));
        int result = *name ? append(selection, name) : PAPI_OK;
        if (result == PAPI_ENOEVNT || result == PAPI_EINVAL) {
            cli_warn("%s", last_row(selection)->error);
            all_known = false;
        }
    }
    free(names);
    return all_known;
}

static bool can_count(const struct selection *selection)
{
    const struct stat_results *results = selection->results;
    if (!stat_counters_can_attach(selection->trial)) {
        cli_warn("this machine's counters cannot follow another process, so it cannot count a "
                 "command; mark regions in the program and use 'papillon run'");
        return false;
    }
    for (size_t i = 0; i < results->row_count; i++)
        if (!results->rows[i].error)
            return true;
    for (size_t i = 0; i < results->row_count; i++)
        cli_warn("%s", results->rows[i].error);
    for (size_t i = 0; i < results->note_count; i++)
        cli_warn("%s", results->notes[i]);
    cli_warn("nothing can be counted, so the command was not run");
    return false;
}

bool stat_select_events(struct stat_results *results, const char *list)
{
    struct selection selection = {results, stat_counters_new(results, getpid()), NULL};
    if (!list && papillon_origin() == PAPILLON_TRACED)
        list = usual_traced_events;
    if (!list)
        select_usual(&selection);
    bool usable = (!list || select_listed(&selection, list)) && can_count(&selection);
    if (stat_counters_miss_kernel(selection.trial))
        stat_add_note(results, cli_copy("perf events count user mode only; kernel mode needs "
                                        "kernel.perf_event_paranoid at 1 or less, or CAP_PERFMON"));
    char *replay = stat_counters_measure_node(selection.trial) ? manifest_replay_notice() : NULL;
    if (replay)
        stat_add_note(results, cli_print("the node's sensors are a %s", replay));
    free(replay);
    stat_counters_free(selection.trial);
    free(selection.reason);
    return usable;
}
