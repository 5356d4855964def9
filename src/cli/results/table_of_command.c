#include "cli/results/tables.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

static void add_row(struct cli_table *table, const struct quantity *quantity,
                    const struct value *value)
{
    struct cli_number number = cli_quantity(value->amount, quantity->unit);
    cli_table_cell(table, "%s", quantity->label);
    cli_table_cell(table, "%s", number.text);
    cli_table_cell(table, "%s", quantity->error ? "" : number.unit);

    double deviation = series_summary(&value_parts(value)->visits).deviation;
    double percent = deviation > 0 ? 100 * deviation / fabs((double)value->amount) : deviation;
    if (isfinite(percent))
        cli_table_cell(table, "+-%.2f%%", percent);
    else
        cli_table_cell(table, "%s", "");

    const char *word = quality_word(value, quantity);
    bool says_origin = strcmp(word, "scaled") != 0;
    if (value->status == PAPILLON_SCALED && quantity->is_estimate)
        cli_table_cell(table, "%s%sestimate", says_origin ? word : "", says_origin ? ", " : "");
    else if (value->status == PAPILLON_SCALED)
        cli_table_cell(table, "%s%s from %.1f%% of the time", word, says_origin ? ", scaled" : "",
                       100 * quantity->quality.share);
    else
        cli_table_cell(table, "%s", word);
}

void table_of_command(struct printer *printer, const struct result *result)
{
    FILE *out = printer->out;
    const struct place *whole = result->places[0];
    char *command = cli_shell_text(result->words);
    fputc('\n', out);
    cli_put_line(out, whole->visits > 1
                          ? cli_print("Mean of %.0f runs of: %s", whole->visits, command)
                          : cli_print("Counts for: %s", command));
    free(command);
    if (result->passes > 1)
        fprintf(out, "In %zu passes%s; the times are those of the first\n", result->passes,
                whole->visits > 1 ? " each" : "");
    if (result->notice)
        fprintf(out, "On the %s\n", result->notice);
    fputc('\n', out);

    struct cli_table *table = cli_table_new("<event|>value|<unit|>spread|<quality");
    for (size_t i = 0; i < result->quantity_count; i++) {
        const struct quantity *quantity = format_in_turn(result, i);
        if (quantity->role != ROLE_OPERAND)
            add_row(table, quantity, place_value(whole, quantity));
    }
    cli_table_finish(table, out);
    fputc('\n', out);
    EACH_QUANTITY (quantity, result)
        if (quantity->error && quantity->role != ROLE_OPERAND)
            cli_put_line(out, format_error(quantity));
    for (size_t i = 0; i < result->note_count; i++)
        cli_put_line(out, cli_copy(result->notes[i]));
}
