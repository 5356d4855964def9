#include "cli/report/derived.h"

#include "cli/support/base.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* It comes with the node's power, from the same event, which is in microjoules. */
static const struct cli_metric energy = {.name = "energy", .label = "energy", .unit = "J"};

struct derived *derived_list(const struct tree *tree)
{
    const char **names = cli_allocate(tree->metric_count + 1, sizeof *names);
    /* The clock "cycles" is not the event of that name, and a level is not a count. */
    for (size_t i = 0; i < tree->metric_count; i++)
        names[i] =
            i < PROFILE_FIRST_EVENT || tree->metrics[i].is.instant ? "" : tree->metrics[i].is.name;
    size_t known = 0;
    while (cli_metrics[known].name)
        known++;
    struct derived *list = cli_allocate(2 * known + 1, sizeof *list), *next = list;
    for (const struct cli_metric *metric = cli_metrics; metric->name; metric++) {
        struct cli_operands operands;
        if (!cli_metric_operands(metric, names, tree->metric_count, &operands))
            continue;
        const struct profile_metric *dividend = &tree->metrics[operands.dividend].is;
        size_t divisor = operands.divisor == CLI_ELAPSED ? PROFILE_TIME : operands.divisor;
        if (strcmp(metric->name, "node_power") == 0)
            *next++ = (struct derived){&energy, operands, dividend->quality};
        *next++ = (struct derived){
            metric, operands, worse_quality(dividend->quality, tree->metrics[divisor].is.quality)};
    }
    free(names);
    return list;
}

double derived_value(const struct tree *tree, const struct derived *derived,
                     const struct path *path)
{
    struct cli_operands operands = derived->operands;
    double dividend = tree_total(tree, path, operands.dividend).inclusive;
    if (derived->metric == &energy)
        return dividend / 1e6;
    if (operands.divisor != CLI_ELAPSED)
        return cli_metric_value(derived->metric, dividend,
                                tree_total(tree, path, operands.divisor).inclusive);
    if (tree->metrics[operands.dividend].scope == SCOPE_HOST)
        dividend /= (double)path->hosts;
    return cli_metric_value(derived->metric, dividend, tree_cell(path, PROFILE_TIME)->threads.most);
}
