/* The meters of any node, component by component. */
#include "cli/results/tables.h"
#include "cli/results/trend.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BRIEF_ROWS = 16 };

static const struct value *latest(const struct result *result, const struct quantity *quantity)
{
    return place_value(format_latest(result), quantity);
}

/* Bytes that have never flowed, or errors and their like that have not happened lately. */
static bool is_idle(const struct result *result, const struct quantity *sensor)
{
    if (!sensor->total || sensor->energy || latest(result, sensor)->status >= PAPILLON_STALE)
        return false;
    if (*sensor->total->unit)
        return latest(result, sensor->total)->amount == 0;
    for (size_t i = 0; i < result->place_count; i++)
        if (place_value(result->places[i], sensor)->amount > 0)
            return false;
    return true;
}

struct row {
    const struct quantity *sensor;
    double rate, total; /* of traffic; infinite for the others */
};

static int by_position(const void *one, const void *other)
{
    return CLI_ORDER(((const struct row *)one)->sensor->index,
                     ((const struct row *)other)->sensor->index);
}

static int busiest_first(const void *one, const void *other)
{
    const struct row *a = one, *b = other;
    int order = CLI_ORDER(b->rate, a->rate);
    order = order ? order : CLI_ORDER(b->total, a->total);
    return order ? order : by_position(a, b);
}

static struct row row_of(const struct result *result, const struct quantity *sensor)
{
    if (!sensor->total || sensor->energy)
        return (struct row){sensor, INFINITY, strcmp(sensor->unit, "W") == 0};
    /* One without a value is news. */
    return (struct row){sensor, fmin((double)latest(result, sensor)->amount, INFINITY),
                        fmin((double)latest(result, sensor->total)->amount, INFINITY)};
}

static void add_total(struct cli_table *table, const struct result *result,
                      const struct quantity *total)
{
    const struct value *value = total ? latest(result, total) : NULL;
    if (value && !isnan(value->amount))
        cli_table_take(
            table, format_amount(format_sign(value->status), value->amount, total->unit, false));
    else
        cli_table_cell(table, "%s", "");
}

static void add_row(struct cli_table *table, const struct printer *printer,
                    const struct result *result, const struct quantity *sensor)
{
    const struct value *now = latest(result, sensor);
    bool is_rate = sensor->total && !sensor->energy;
    struct cli_number number =
        cli_quantity(now->amount, is_rate ? sensor->total->unit : sensor->unit);
    cli_table_cell(table, "%s", sensor->name);
    cli_table_cell(table, "%s%s", now->status == PAPILLON_SCALED ? "~" : "", number.text);
    cli_table_cell(table, "%s%s", number.unit, is_rate ? "/s" : "");
    cli_table_cell(table, "%s", quality_word(now, sensor));
    table_add_trend(table, printer, result, sensor);
    add_total(table, result, printer->is_series ? sensor->energy : NULL);
    add_total(table, result, is_rate ? sensor->total : NULL);
    cli_table_cell(table, "%s", sensor->part_of ? sensor->part_of : "");
    cli_table_cell(table, "%s", sensor->description);
}

struct page {
    FILE *out;
    bool has_text;
    size_t hidden;
    const char *powered; /* the latest component that showed watts */
    bool may_overlap;
};

static void look_for_overlap(struct page *page, const struct quantity *sensor)
{
    if (strcmp(sensor->unit, "W") != 0 || sensor->is_setting)
        return;
    page->may_overlap |= sensor->part_of || (page->powered && page->powered != sensor->component);
    page->powered = sensor->component;
}

/* Of the component of quantity @p next. Gives the first quantity of the one after it. */
static size_t print_component(const struct printer *printer, const struct result *result,
                              size_t next, struct page *page)
{
    const char *component = result->quantities[next]->component;
    struct row *rows = cli_allocate(result->quantity_count, sizeof *rows);
    size_t count = 0;
    for (; next < result->quantity_count; next++) {
        const struct quantity *sensor = result->quantities[next];
        if (sensor->role != ROLE_EVENT)
            continue;
        if (sensor->component != component)
            break;
        page->hidden++;
        if (!printer->is_brief || (!sensor->is_detail && !is_idle(result, sensor)))
            rows[count++] = row_of(result, sensor);
    }
    if (printer->is_brief && count > MOST_BRIEF_ROWS) {
        qsort(rows, count, sizeof *rows, busiest_first);
        qsort(rows, count = MOST_BRIEF_ROWS, sizeof *rows, by_position);
    }
    page->hidden -= count;
    if (count > 0) {
        struct cli_table *table = cli_table_new(
            "<Sensor|>Value|<Unit|<Quality|<Trend|>Energy|>Total|<Part of|<Description");
        for (size_t i = 0; i < count; i++) {
            add_row(table, printer, result, rows[i].sensor);
            look_for_overlap(page, rows[i].sensor);
        }
        fprintf(page->out, "%s%s\n", page->has_text ? "\n" : "", component);
        cli_table_finish(table, page->out);
        page->has_text = true;
    }
    free(rows);
    return next;
}

void table_of_meters(const struct printer *printer, const struct result *result, FILE *out)
{
    struct page page = {out, .has_text = result->notice != NULL};
    if (result->notice)
        cli_put_line(out, cli_copy(result->notice));
    for (size_t next = 0; next < result->quantity_count;)
        next = print_component(printer, result, next, &page);
    if (page.has_text && (page.may_overlap || page.hidden || result->note_count))
        fputc('\n', out);
    if (page.may_overlap)
        fputs("Do not add up the watts: one meter may include another.\n", out);
    if (page.hidden)
        fprintf(out, "%zu more, idle or in finer detail, which --all or a PATTERN shows.\n",
                page.hidden);
    for (size_t i = 0; i < result->note_count; i++)
        cli_put_line(out, cli_copy(result->notes[i]));
}
