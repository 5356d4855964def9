#include "cli/groups/explain.h"

#include "cli/events/facts.h"
#include "cli/groups/recipe.h"
#include "cli/support/machine.h"
#include "common/quality.h"

#include <stdlib.h>

static void print_steps(const struct recipe *recipe)
{
    cli_print_fact("Formula", recipe->steps[0].formula->text);
    for (size_t i = 1; i < recipe->step_count; i++) {
        char *text =
            cli_print("%s = %s", recipe->steps[i].metric->name, recipe->steps[i].formula->text);
        cli_print_fact(i == 1 ? "Where" : "", text);
        free(text);
    }
    for (size_t i = 0; i < recipe->step_count; i++) {
        cli_print_fact("Estimate", recipe->steps[i].formula->estimate);
        cli_print_fact("Note", recipe->steps[i].formula->note);
    }
    papillon_scope_t scope, widest = {.kind = PAPILLON_PROCESS};
    for (size_t i = 0; i < recipe->operand_count; i++)
        if (recipe->operands[i].code != RECIPE_TIME &&
            papillon_get_scope(recipe->operands[i].code, &scope) == PAPI_OK &&
            scope.kind > widest.kind)
            widest = scope;
    if (widest.kind > PAPILLON_PROCESS)
        cli_print_fact("Covers", ppl_scope_names[widest.kind]);
    cli_print_fact("Not used", recipe->passed_over);
}

static void print_metric(const struct group_metric *metric, const struct recipe *recipe)
{
    puts(metric->name);
    cli_print_fact("Meaning", metric->description ? metric->description : metric->label);
    cli_print_fact("Unit", metric->unit);
    if (!recipe->why_missing)
        print_steps(recipe);
    cli_print_fact("Available", recipe->why_missing ? "no" : "yes");
    cli_print_fact("Why", recipe->why_missing);
}

void groups_explain_metric(const struct group_metric *metric)
{
    struct recipe *recipe = recipe_find(metric, &(struct recipe_limits){0});
    print_metric(metric, recipe);
    cli_print_fact("Group", metric->group->name);
    cli_print_fact("Machine", cli_origin_notice());
    recipe_free(recipe);
}

void groups_explain(const struct group *group)
{
    char *cpus = recipe_cpu_names();
    cli_put_line(stdout, cli_print("The group %s", group->name));
    cli_print_fact("Meaning", group->description);
    cli_print_fact("CPU names", cpus);
    cli_print_fact("Machine", cli_origin_notice());
    free(cpus);
    for (size_t i = 0; i < group->metric_count; i++) {
        if (group_metric_is_helper(&group->metrics[i]))
            continue;
        struct recipe *recipe = recipe_find(&group->metrics[i], &(struct recipe_limits){0});
        putchar('\n');
        print_metric(&group->metrics[i], recipe);
        recipe_free(recipe);
    }
}
