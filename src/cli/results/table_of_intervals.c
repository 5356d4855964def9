/* Rows are printed as they come, so the columns have fixed widths. */
#include "cli/results/intervals.h"
#include "cli/results/tables.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <stdlib.h>

enum { TIME_WIDTH = 10, VALUE_WIDTH = 15, UNIT_WIDTH = 7, LEAST_WIDTH = 6 };

struct widths {
    size_t thread, name; /* the first is 0 without threads */
};

static size_t widen(size_t width, const char *text)
{
    char *safe = cli_terminal_text(text);
    size_t own = cli_text_width(safe);
    free(safe);
    return own > width ? own : width;
}

static struct widths widths_of(const struct result *result)
{
    struct widths widths = {result->place_count > 1 ? LEAST_WIDTH : 0, LEAST_WIDTH};
    for (size_t i = 1; i < result->place_count; i++)
        widths.thread = widen(widths.thread, result->places[i]->name);
    EACH_QUANTITY (quantity, result)
        if (quantity->role != ROLE_OPERAND)
            widths.name = widen(widths.name, quantity->label);
    return widths;
}

static void append_padded(char **line, const char *text, size_t width)
{
    cli_append(line, "  %s%*s", text, (int)(widen(width, text) - widen(0, text)), "");
}

static void print_row(FILE *out, struct widths widths, const char *const cells[6])
{
    char *line = cli_print("%*s", TIME_WIDTH, cells[0]);
    if (widths.thread)
        append_padded(&line, cells[1], widths.thread);
    append_padded(&line, cells[2], widths.name);
    cli_append(&line, "  %*s", VALUE_WIDTH, cells[3]);
    append_padded(&line, cells[4], UNIT_WIDTH);
    cli_append(&line, "  %s", cells[5]);
    cli_put_line(out, line);
}

void table_begin_intervals(struct printer *printer, const struct result *result)
{
    char *subject = format_subject(result);
    cli_put_line(printer->out,
                 cli_print("Every %lld ms of: %s", result->interval_ns / 1000000, subject));
    free(subject);
    if (result->notice)
        cli_put_line(printer->out, cli_print("On the %s", result->notice));
    fputc('\n', printer->out);
    print_row(printer->out, widths_of(result),
              (const char *[]){"seconds", "thread", "event", "value", "unit", "quality"});
}

void table_of_interval(struct printer *printer, const struct result *result)
{
    struct widths widths = widths_of(result);
    char time[32];
    snprintf(time, sizeof time, "%.3f", (double)result->interval_end_ns / 1e9);
    for (size_t i = 0; i < result->place_count; i++) {
        const struct place *place = format_place_in_turn(result, i);
        EACH_QUANTITY (quantity, result) {
            if (!intervals_have_row(place, quantity) || quantity->role == ROLE_CLOCK)
                continue;
            const struct value *value = place_value(place, quantity);
            struct cli_number number = cli_quantity(value->amount, quantity->unit);
            char *quality = table_quality(place, quantity);
            print_row(printer->out, widths,
                      (const char *[]){
                          time, place->parent ? place->name : "all", quantity->label, number.text,
                          value->status == PAPILLON_ABSENT ? "" : number.unit, quality});
            free(quality);
        }
    }
}
