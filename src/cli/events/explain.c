#include "cli/groups/explain.h"
#include "cli/events/facts.h"
#include "cli/events/formula.h"
#include "cli/groups/catalog.h"
#include "cli/support/base.h"
#include "cli/support/events.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"
#include "cli/support/text.h"
#include "cli/support/tracing.h"
#include "common/quality.h"

#include <papillon.h>
#include <papillon_sim.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: papillon explain EVENT|METRIC|GROUP...\n"
    "\n"
    "Says what an event means and how this machine counts it, or why it cannot and what to do.\n"
    "Of a metric, or of each in a group or a group's file, it gives the formula on this machine,\n"
    "or why it is missing.\n";

static void print_part(const char *label, const char *name, const char *meaning)
{
    char *text = cli_print("%s  %s", name, meaning);
    cli_print_fact(label, text);
    free(text);
}

static void print_formula(const PAPI_event_info_t *info)
{
    char *formula = cli_formula_text(info);
    cli_print_fact("Formula", formula);
    free(formula);
    for (unsigned i = 0; i < info->count; i++) {
        PAPI_event_info_t operand;
        cli_describe_event((int)info->code[i], &operand);
        print_part(i ? "" : "Where", info->name[i], operand.long_descr);
    }
}

static void print_qualifiers(int code)
{
    const char *label = "Qualifiers";
    for (code = cli_next_qualifier(code); code; code = cli_next_qualifier(code), label = "") {
        PAPI_event_info_t info;
        cli_describe_event(code, &info);
        print_part(label, cli_qualifier_name(code), cli_qualifier_meaning(&info));
    }
}

static const char *traced_basis(unsigned needs)
{
    if (needs & PAPILLON_SIM_COST_MODEL)
        return "modelled, by a fixed cost for each instruction, miss and misprediction";
    if (needs & PAPILLON_SIM_CACHE_MODEL)
        return "modelled, by running the program's addresses through this machine's caches";
    if (needs & PAPILLON_SIM_BRANCH_MODEL)
        return "modelled, by running the program's branches through a predictor";
    return needs ? "counted, from the program's own instructions" : "neither counted nor modelled";
}

static void print_availability(int code)
{
    if (PAPI_query_event(code) == PAPI_OK) {
        cli_print_fact("Available", "yes");
    } else {
        cli_print_fact("Available", "no");
        cli_print_fact("Why", papillon_last_error());
    }
    if (cli_simulated_machine())
        cli_print_fact("Machine", cli_origin_notice());
    if (papillon_origin() == PAPILLON_TRACED)
        cli_print_fact("Traced", traced_basis(cli_tracing_needs(code)));
}

static void print_scope(int code)
{
    papillon_scope_t scope;
    if (papillon_get_scope(code, &scope) != PAPI_OK || scope.kind == PAPILLON_THREAD)
        return;
    const char *kind = ppl_scope_names[scope.kind];
    char *text = ppl_scope_states_instance(scope) && scope.instance >= 0
                     ? cli_print("%s %d", kind, scope.instance)
                     : cli_copy(kind);
    cli_print_fact("Covers", text);
    free(text);
}

static void explain_event(int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    cli_put_text(stdout, papillon_event_name(code));
    putchar('\n');
    cli_print_fact("Meaning", *info.long_descr ? info.long_descr : info.short_descr);
    cli_print_fact("Kind", IS_NATIVE(code)   ? "native"
                           : IS_PRESET(code) ? "preset"
                                             : "user-defined");
    cli_print_fact("Component", PAPI_get_component_info(info.component_index)->name);
    cli_print_fact("Unit", info.units);
    print_scope(code);
    if (info.value_type == PAPI_VALUETYPE_ABSOLUTE)
        cli_print_fact("Value", "a level at the time of reading, not a count");
    if (!IS_NATIVE(code) && info.count)
        print_formula(&info);
    cli_print_fact("Note", info.note);
    print_availability(code);
    if (!*cli_qualifier_name(code))
        print_qualifiers(code);
}

static bool explain_name(const char *name)
{
    int code;
    const struct group *group = catalog_group(name);
    const struct group_metric *metric = catalog_metric(name, NULL);
    if (PAPI_event_name_to_code(name, &code) == PAPI_OK) {
        explain_event(code);
    } else if (metric && !group) {
        groups_explain_metric(metric);
    } else if (!group && access(name, F_OK) != 0) {
        cli_warn("%s", papillon_last_error());
        return false;
    } else if ((group = catalog_open(name))) {
        groups_explain(group);
    } else {
        return false;
    }
    return true;
}

static int explain(int argc, char **argv)
{
    if (cli_next_option(argc, argv, "", NULL) != -1)
        return CLI_USAGE;
    if (optind == argc)
        return cli_usage_error("name an event, such as PAPI_TOT_INS; 'papillon list' has them all");
    if (!cli_start_library())
        return CLI_FAILURE;
    int status = CLI_OK;
    for (int i = optind; i < argc; i++) {
        if (i > optind)
            putchar('\n');
        if (!explain_name(argv[i]))
            status = CLI_FAILURE;
    }
    return status;
}

const struct cli_command cli_explain_command = {
    .name = "explain",
    .summary = "say what an event or a metric means, or why it is missing",
    .help = help,
    .run = explain,
};
