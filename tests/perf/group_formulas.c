/* The built-in groups on each model of CPU, most of which no simulated node has. */
#include "pretend.h"

#include "cli/groups/catalog.h"
#include "cli/groups/expression.h"

#include <fnmatch.h>

struct check {
    const struct group_metric *metric;
    const char *cpu;
    int lacking; /* names without a meaning on this CPU */
};

static bool names_cpu(const struct group_formula *formula, const char *cpu)
{
    char patterns[256];
    snprintf(patterns, sizeof patterns, "%s", formula->cpus ? formula->cpus : "");
    for (char *rest = patterns; rest;) {
        char *pattern = strsep(&rest, ", ");
        if (fnmatch(strsep(&pattern, "@"), cpu, 0) == 0)
            return true;
    }
    return false;
}

static bool has_formula(const struct group_metric *metric, const char *cpu)
{
    for (size_t i = 0; i < metric->formula_count; i++)
        if (!metric->formulas[i].cpus || names_cpu(&metric->formulas[i], cpu))
            return true;
    return false;
}

/* Names in braces are the kernel's, which a pretended CPU lacks. */
static void check_name(void *context, const char *name, bool is_in_braces,
                       struct ppl_formula *formula)
{
    struct check *check = context;
    const struct group_metric *used = catalog_metric(name, check->metric);
    bool is_fine = used ? has_formula(used, check->cpu)
                        : is_in_braces || !strcmp(name, "line_size") || resolve(name) == PAPI_OK;
    if (!is_fine)
        print_error("%s on %s lacks %s\n", check->metric->name, check->cpu, name);
    check->lacking += !is_fine;
    ppl_formula_append(formula, (struct ppl_term){.kind = PPL_TERM_OPERAND});
}

static int check_group(const struct group *group, const char *cpu, int *formulas)
{
    struct check check = {.cpu = cpu};
    struct ppl_formula formula;
    struct ppl_formula_flaw flaw;
    for (size_t i = 0; i < group->metric_count; i++) {
        check.metric = &group->metrics[i];
        for (size_t k = 0; k < check.metric->formula_count; k++) {
            const struct group_formula *own = &check.metric->formulas[k];
            if (!names_cpu(own, cpu))
                continue;
            assert_true(expression_compile(&formula, own->text, check_name, &check, &flaw));
            ++*formulas;
        }
    }
    return check.lacking;
}

static void a_formula_for_a_cpu_names_only_what_it_has(void **state)
{
    const struct ppl_perf_model *model;
    int lacking = 0, formulas = 0;
    for (size_t m = 0; (model = ppl_perf_model_at(m))->family != PPL_PERF_SIM; m++) {
        pretend_model(model->pmu);
        pretence.files[0] = model->family == PPL_PERF_ARM ? "armv8_pmuv3/type=8" : NULL;
        pretence.files[1] = "armv8_pmuv3/cpus=0";
        for (size_t g = 0; catalog_at(g); g++)
            lacking += check_group(catalog_at(g), model->pmu, &formulas);
    }
    assert_int_equal(lacking, 0);
    assert_true(formulas > 200);
}

int test_group_formulas(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_formula_for_a_cpu_names_only_what_it_has)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
