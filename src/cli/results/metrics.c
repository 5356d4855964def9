#include "cli/results/metrics.h"

#include "cli/results/merge.h"

#include <fnmatch.h>
#include <stdlib.h>

static const char files[] =
#include "metrics.inc"
    ;

const json_t *metrics_list(const char *key)
{
    static json_t *lists;
    if (!lists) {
        json_t *all = cli_need(json_loads(files, 0, NULL));
        lists = cli_need(json_pack("{s[] s[]}", "metrics", "usual"));
        const char *name;
        json_t *list;
        for (size_t i = 0; i < json_array_size(all); i++)
            json_object_foreach (lists, name, list)
                json_array_extend(list, json_object_get(json_array_get(all, i), name));
        json_decref(all);
    }
    return json_object_get(lists, key);
}

const char *metrics_text(const json_t *item, const char *key)
{
    const char *text = json_string_value(json_object_get(item, key));
    return text ? text : "";
}

static const char *without_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) ? name : name + strlen(prefix);
}

/* An event with a qualifier matches no pattern: it may count another domain than its partner. */
static const struct quantity *find_operand(const struct result *result, const char *pattern)
{
    if (strcmp(pattern, "busy") == 0)
        return result->busy;
    if (strcmp(pattern, "busy on hosts") == 0)
        return result->busy_on_hosts;
    EACH_QUANTITY (event, result) {
        const char *name = without_prefix(without_prefix(event->name, "perf_event:::"), "perf::");
        if (event->role == ROLE_EVENT && !event->is_level && !event->error &&
            fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return event;
    }
    return NULL;
}

static void derive(struct result *result, const json_t *item)
{
    const json_t *patterns = json_object_get(item, "operands");
    struct quantity *metric =
        result_add(result, ROLE_METRIC, metrics_text(item, "name"), metrics_text(item, "unit"));
    for (size_t i = 0; i < json_array_size(patterns) && i < PAPI_MAX_INFO_TERMS; i++) {
        const struct quantity *operand =
            find_operand(result, json_string_value(json_array_get(patterns, i)));
        if (!operand) {
            result_drop_last(result);
            return;
        }
        metric->operands[metric->operand_count++] = operand;
    }
    metric->label = metrics_text(item, "label");
    metric->least_ns = json_number_value(json_object_get(item, "least_ns"));
    metric->formula = cli_allocate(1, sizeof *metric->formula);
    struct ppl_formula_flaw flaw;
    if (!ppl_formula_compile(metric->formula, PPL_INFIX, metrics_text(item, "formula"),
                             metric->operand_count, &flaw))
        exit(cli_fail("the metric %s is wrong: %s", metric->name, flaw.text));
    merge_apply_formula(result, metric);
    for (size_t i = 0; i < metric->operand_count; i++)
        if (metric->operands[i]->role == ROLE_OPERAND &&
            metric->operands[i]->quality.status == PAPILLON_SCALED)
            result_note(result, cli_copy("rates are estimates, since it is not known how far the "
                                         "visits of different threads overlapped"));
}

void metrics_derive(struct result *result)
{
    size_t i;
    const json_t *item;
    json_array_foreach (metrics_list("metrics"), i, item)
        if (!result_find(result, ROLE_METRIC, metrics_text(item, "name")))
            derive(result, item);
}
