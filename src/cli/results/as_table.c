/* Results for people. */
#include "cli/results/tables.h"

#include <math.h>
#include <stdlib.h>

static void print_changes(FILE *out, const struct comparison *comparison)
{
    struct cli_table *table = cli_table_new("<path|<metric|>old|>new|>change|<quality|<verdict");
    const struct place *latest = NULL;
    for (struct change change = {0}; comparison_next(comparison, &change); latest = change.place) {
        char *path = change.place != latest ? place_path(change.place) : NULL;
        cli_table_cell(table, "%s", path ? path : "");
        free(path);
        cli_table_cell(table, "%s", comparison_title(change.quantity));
        format_quantity_cell(table, change.amounts[OLD], change.quantity->unit);
        format_quantity_cell(table, change.amounts[NEW], change.quantity->unit);
        if (isfinite(change.percent))
            cli_table_cell(table, change.percent == 0 ? "%.0f %%" : "%+.2f %%", change.percent);
        else
            cli_table_cell(table, isnan(change.percent) ? "-" : "from 0");
        cli_table_cell(table, "%s", change.quality);
        cli_table_cell(table, "%s", change.verdict);
    }
    cli_table_finish(table, out);
}

const struct format table_format = {
    .print = {table_of_command, table_of_paths, table_of_sensors, table_of_code},
    .print_changes = print_changes};
