#include "cli/results/tables.h"
#include "cli/results/trend.h"
#include "cli/support/terminal.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

static void add_row(struct cli_table *table, const struct printer *printer,
                    const struct result *result, const struct quantity *sensor)
{
    const struct value *now = place_value(format_latest(result), sensor);
    cli_table_cell(table, "%s", sensor->name);
    cli_table_cell(table, "%s", cli_grouped(now->amount).text);
    cli_table_cell(table, "%s", sensor->unit);
    cli_table_cell(table, "%s", quality_word(now, sensor));
    table_add_trend(table, printer, result, sensor);
    long double joules = format_energy(result, sensor);
    struct cli_number energy = cli_quantity(roundl(joules * 1e6L), "uJ");
    const char *mark = strcmp(format_energy_quality(result, sensor), "scaled") != 0 ? "" : "~";
    if (isnan(joules))
        cli_table_cell(table, "%s", "");
    else
        cli_table_cell(table, "%s%s %s", mark, energy.text, energy.unit);
    cli_table_cell(table, "%s", sensor->description);
}

/* Of the OCC of quantity @p next. Gives the first quantity of the one after it. */
static size_t print_socket(const struct printer *printer, const struct result *result, size_t next,
                           FILE *out)
{
    const struct quantity *first = result->quantities[next];
    struct cli_table *table =
        cli_table_new("<Sensor|>Value|<Unit|<Quality|<Trend|>Energy|<Description");
    size_t hidden = 0;
    for (; next < result->quantity_count && result->quantities[next]->occ == first->occ; next++) {
        const struct quantity *sensor = result->quantities[next];
        if (format_shows_sensor(printer, result, sensor))
            add_row(table, printer, result, sensor);
        else
            hidden += sensor->role == ROLE_EVENT;
    }
    fprintf(out, "Socket %d (occ=%d)\n", first->occ, first->occ);
    cli_table_finish(table, out);
    if (first->error)
        fputs("could not be read\n", out);
    else if (hidden > 0)
        fprintf(out, "%zu never sampled, which --all shows\n", hidden);
    return next;
}

static void print_node(const struct printer *printer, const struct result *result, FILE *out)
{
    if (format_has_meters(result)) {
        table_of_meters(printer, result, out);
        return;
    }
    if (result->notice)
        cli_put_line(out, cli_copy(result->notice));
    for (size_t next = 0; next < result->quantity_count;) {
        if (next || result->notice)
            fputc('\n', out);
        next = print_socket(printer, result, next, out);
    }
}

/* Draws over the last report, without wrapping lines or scrolling. */
static void redraw(const struct printer *printer, const struct result *result, unsigned rows)
{
    char *text;
    size_t size;
    FILE *frame = cli_need(open_memstream(&text, &size));
    print_node(printer, result, frame);
    fclose(frame);

    fputs("\033[H\033[?7l", printer->out);
    const char *line = text;
    for (unsigned row = 2; row < rows && *line; row++) {
        int length = (int)strcspn(line, "\n");
        fprintf(printer->out, "\033[K%.*s\n", length, line);
        line += length + 1;
    }
    fprintf(printer->out, "\033[J%s\033[?7h", *line ? "More than fits; narrow the PATTERN.\n" : "");
    free(text);
}

void table_of_sensors(struct printer *printer, const struct result *result)
{
    size_t rows = printer->is_series ? cli_screen_of(printer->out).rows : 0;
    if (rows) {
        redraw(printer, result, (unsigned)rows);
        return;
    }
    if (printer->printed)
        fputc('\n', printer->out);
    print_node(printer, result, printer->out);
}
