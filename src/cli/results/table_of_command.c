#include "cli/results/intervals.h"
#include "cli/results/tables.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

char *table_quality(const struct place *place, const struct quantity *quantity)
{
    const struct value *value = place_value(place, quantity);
    const char *word = quality_word(value, quantity);
    bool says_origin = strcmp(word, "scaled") != 0;
    if (value->status != PAPILLON_SCALED)
        return cli_copy(word);
    if (quantity->is_estimate || quantity->quality.share == 1)
        return cli_print("%s%sestimate", says_origin ? word : "", says_origin ? ", " : "");
    char *text = cli_print("%s%s", word, says_origin ? ", scaled" : "");
    if (!place->parent)
        cli_append(&text, " from %.1f%% of the time", 100 * quantity->quality.share);
    return text;
}

static void add_row(struct cli_table *table, const struct result *result, const struct place *place,
                    const struct quantity *quantity)
{
    const struct value *value = place_value(place, quantity);
    cli_table_cell(table, "%s", place->parent ? place->name : result->place_count > 1 ? "all" : "");
    struct cli_number number = cli_quantity(value->amount, quantity->unit);
    cli_table_cell(table, "%s", quantity->label);
    cli_table_cell(table, "%s", number.text);
    cli_table_cell(table, "%s", quantity->error || isnan(value->amount) ? "" : number.unit);

    double deviation = series_summary(&value_parts(value)->visits).deviation;
    double percent = deviation > 0 ? 100 * deviation / fabs((double)value->amount) : deviation;
    if (isfinite(percent))
        cli_table_cell(table, "+-%.2f%%", percent);
    else
        cli_table_cell(table, "%s", "");
    cli_table_take(table, table_quality(place, quantity));
}

void table_of_command(struct printer *printer, const struct result *result)
{
    FILE *out = printer->out;
    const struct place *whole = result->places[0];
    char *command = format_subject(result);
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

    struct cli_table *table = cli_table_new("<thread|<event|>value|<unit|>spread|<quality");
    for (size_t i = 0; i < result->place_count * result->quantity_count; i++) {
        const struct place *place = format_place_in_turn(result, i / result->quantity_count);
        const struct quantity *quantity = format_in_turn(result, i);
        if (intervals_have_row(place, quantity))
            add_row(table, result, place, quantity);
    }
    cli_table_finish(table, out);
    fputc('\n', out);
    EACH_QUANTITY (quantity, result)
        if (quantity->error && quantity->role != ROLE_OPERAND)
            cli_put_line(out, format_error(quantity));
    for (size_t i = 0; i < result->note_count; i++)
        cli_put_line(out, cli_copy(result->notes[i]));
}
