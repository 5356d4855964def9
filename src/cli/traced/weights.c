#include "cli/traced/weights.h"

#include "cli/support/events.h"
#include "common/event_list.h"

#include <stdlib.h>

/* Only a simulated library that was built with Valgrind has it. */
#pragma weak papillon_sim_take_weights

static const char *const usual_events[] = {"PAPI_TOT_CYC", "PAPI_TOT_INS", "PAPI_L1_DCM",
                                           "PAPI_BR_MSP"};

/* These give why the event cannot be profiled, or NULL. */

static const char *weigh_native(int code, double *weights)
{
    /* The first query may open other events, to learn about the machine. */
    PAPI_query_event(code);
    papillon_sim_take_weights(weights);
    if (PAPI_query_event(code) != PAPI_OK)
        return papillon_last_error();
    papillon_sim_take_weights(weights);
    /* One of the processor's may never happen on a simulated machine, and is then rightly 0. */
    bool is_traced = PAPI_get_event_component(code) == 0;
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        is_traced |= weights[i] != 0;
    return is_traced ? NULL
                     : "it is not made from the program's instructions; count it in regions, with "
                       "'papillon run'";
}

static const char *weigh(const PAPI_event_info_t *info, double *weights)
{
    int code = (int)info->event_code;
    if (IS_NATIVE(code) || !info->count)
        return weigh_native(code, weights);
    struct ppl_formula formula;
    ppl_formula_of_event(&formula, info, PAPI_get_hardware_info()->cpu_max_mhz);
    if (ppl_formula_shape(&formula) == PPL_NOT_ADDITIVE)
        return "its values for several lines do not add up; profile the events that 'papillon "
               "explain' gives for its formula";
    double operands[PAPILLON_SIM_TOTALS][PAPI_MAX_INFO_TERMS];
    for (size_t operand = 0; operand < info->count; operand++) {
        const char *error = weigh_native((int)info->code[operand], weights);
        if (error)
            return error;
        for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
            operands[i][operand] = weights[i];
    }
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        weights[i] = ppl_formula_value(&formula, operands[i]);
    return NULL;
}

char *traced_refusal(const char *name, int code)
{
    PAPI_event_info_t info;
    double weights[PAPILLON_SIM_ACTIVITIES];
    cli_describe_event(code, &info);
    const char *error = weigh(&info, weights);
    return error ? cli_print("cannot profile %s: %s", name, cli_cause_of(error, name)) : NULL;
}

static const char *add_event(struct weighted_event **events, struct result *run, const char *name)
{
    struct weighted_event event;
    if (PAPI_event_name_to_code(name, &event.code) != PAPI_OK)
        return papillon_last_error();
    char own_label[PPL_LABEL_SIZE];
    const char *label = ppl_event_label(name, own_label);
    *events = cli_grow(*events, run->quantity_count, sizeof event);
    const struct quantity *namesake = result_find(run, ROLE_EVENT, label);
    if (namesake)
        return (*events)[namesake->index].code == event.code
                   ? NULL
                   : "another event has that name; give each its own 'name='";
    PAPI_event_info_t info;
    cli_describe_event(event.code, &info);
    const char *error = weigh(&info, event.weights);
    if (error)
        return error;
    (*events)[run->quantity_count] = event;
    result_add(run, ROLE_EVENT, label, info.units)->quality =
        (papillon_quality_t){.origin = PAPILLON_TRACED, .share = 1};
    return NULL;
}

static bool add_listed(struct weighted_event **events, struct result *run, const char *list)
{
    bool all_added = true;
    char *names = cli_copy(list);
    struct ppl_braced_list reader = {.rest = names};
    for (const char *name; (name = ppl_braced_list_next(&reader));) {
        const char *error = add_event(events, run, name);
        if (error)
            cli_warn("cannot profile %s: %s", name, cli_cause_of(error, name));
        all_added &= !error;
    }
    free(names);
    return all_added;
}

struct weighted_event *weigh_events(const char *list, struct result *run)
{
    struct weighted_event *events = NULL;
    /* A machine may lack some of these, and so may the models that the user has left on. */
    for (size_t i = 0; !list && i < CLI_COUNT_OF(usual_events); i++)
        add_event(&events, run, usual_events[i]);
    if (!list || add_listed(&events, run, list))
        return events;
    free(events);
    return NULL;
}
