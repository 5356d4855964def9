/* What stands above and below the tables of a profile. */
#include "cli/results/tables.h"
#include "cli/support/terminal.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS_IN_OVERVIEW = 10 };

static char *total_text(const struct result *result, const struct quantity *quantity)
{
    const struct value *value = place_value(result->places[0], quantity);
    const struct sampling *sampling = &quantity->sampling;
    char *amount = format_amount(format_sign(value->status), value->amount, quantity->unit, false);
    char *text = cli_print("%s %s", quantity->label, amount);
    free(amount);
    if (result->is_sampled && quantity->role == ROLE_EVENT)
        cli_append(&text, " from %s sample%s", cli_grouped(sampling->samples).text,
                   sampling->samples == 1 ? "" : "s");
    if (sampling->lost || sampling->throttled)
        cli_append(&text, " (%s lost, throttled %s times)", cli_grouped(sampling->lost).text,
                   cli_grouped(sampling->throttled).text);
    return text;
}

static char *totals(const struct result *result)
{
    char *text = cli_copy("");
    EACH_QUANTITY (quantity, result) {
        if (isnan(place_value(result->places[0], quantity)->amount) ||
            quantity_repeats_event(quantity))
            continue;
        char *own = total_text(result, quantity);
        cli_append(&text, "%s%s", *text ? "; " : "Total: ", own);
        free(own);
    }
    return text;
}

void table_heading_of_code(FILE *out, const struct result *result, size_t width)
{
    char *command = cli_cut_text(result->command, width - strlen("Profile of "));
    cli_put_paragraph(out, cli_print("Profile of %s", command), width);
    free(command);
    char *how = cli_copy(result->is_sampled ? "Sampled" : "Traced");
    if (*result->conditions.machine)
        cli_append(&how, " on %s", result->conditions.machine);
    if (result->origin == PAPILLON_SIMULATED)
        cli_append(&how, "; the values are simulated");
    if (result->ranks > 1)
        cli_append(&how, "; summed over %zu ranks", result->ranks);
    cli_put_paragraph(out, how, width);
    cli_put_paragraph(out, totals(result), width);
    EACH_QUANTITY (event, result)
        if (event->error)
            cli_put_paragraph(out, format_error(event), width);
    for (size_t i = 0; i < result->note_count; i++)
        cli_put_paragraph(out, cli_print("Note: %s", result->notes[i]), width);
}

void table_of_code(struct printer *printer, const struct result *result)
{
    struct cli_screen screen = cli_screen_of(printer->out);
    if (!printer->printed)
        table_heading_of_code(printer->out, result, screen.columns);
    if (printer->is_overview && !printer->view.limit)
        printer->view.limit = ROWS_IN_OVERVIEW;
    if (result->place_count > 1)
        table_of_rows(printer, result, screen);
}
