/* The merged results of stat: a row for each event, with its spread over the ranks. */
#include "cli/results/tables.h"
#include "cli/support/terminal.h"

#include <stdlib.h>

/* Each is narrower than the one before. */
enum shape { WHOLE, ROUNDED, WITHOUT_MEAN, BARE };

/* What the columns beside the names take at most in the last shape. */
enum { BARE_NUMBERS = 18 };

static void put_spread(struct cli_table *table, const struct result *result,
                       const struct series *ranks, const char *unit, enum shape shape)
{
    struct summary spread = series_summary(ranks);
    const double amounts[] = {spread.least, spread.mean, spread.most};
    bool is_shown = result->processes > 1 && ranks->count && shape < BARE;
    for (size_t i = 0; i < CLI_COUNT_OF(amounts); i++) {
        if (is_shown && (i != 1 || shape < WITHOUT_MEAN))
            cli_table_take(table, format_amount("", amounts[i], unit, shape > WHOLE));
        else
            cli_table_cell(table, "%s", "");
    }
    cli_table_cell(table, "%s",
                   is_shown && spread.least < spread.most ? result->workers[ranks->highest].process
                                                          : "");
}

static void put_row(struct cli_table *table, const struct result *result,
                    const struct quantity *quantity, enum shape shape, size_t width)
{
    bool is_time = quantity->role == ROLE_CLOCK;
    const struct value *own = place_value(result->places[0], quantity);
    const struct value *total = is_time ? place_value(result->places[0], result->busy) : own;
    char *name = cli_print("%s%s", is_time ? "elapsed time" : quantity->label,
                           quantity->is_level && result->processes > 1 ? " (mean)" : "");
    cli_table_take(table, cli_cut_text(name, shape == BARE ? width - BARE_NUMBERS : SIZE_MAX));
    free(name);
    cli_table_take(table, format_amount(format_sign(total->status), total->amount, quantity->unit,
                                        shape == BARE));
    put_spread(table, result, &value_parts(own)->processes, quantity->unit, shape);
}

static struct cli_table *fill(const struct result *result, enum shape shape, size_t width)
{
    static const enum role order[] = {ROLE_EVENT, ROLE_METRIC, ROLE_CLOCK};
    struct cli_table *table = cli_table_new("<event|>total|>minimum|>mean|>maximum|<highest");
    for (size_t i = 0; i < CLI_COUNT_OF(order); i++)
        EACH_QUANTITY (quantity, result)
            if (quantity->role == order[i])
                put_row(table, result, quantity, shape, width);
    return table;
}

void table_of_ranks(FILE *out, const struct result *result, size_t width)
{
    enum shape shape = WHOLE;
    struct cli_table *table = fill(result, shape, width);
    while (cli_table_width(table) > width && shape < BARE) {
        cli_table_free(table);
        table = fill(result, ++shape, width);
    }
    fputc('\n', out);
    cli_table_finish(table, out);

    unsigned statuses = 0;
    EACH_QUANTITY (quantity, result)
        if (quantity->role != ROLE_OPERAND || quantity == result->busy)
            statuses |= 1U << place_value(result->places[0], quantity)->status;
    char *legend = cli_copy(shape > WHOLE ? "--full has all columns, with whole counts." : "");
    format_explain_signs(&legend, statuses);
    fputs(*legend ? "\n" : "", out);
    cli_put_paragraph(out, legend, width);
}
