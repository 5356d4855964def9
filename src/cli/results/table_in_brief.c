/* Call paths as one table, with as many columns as the terminal has room for. */
#include "cli/results/tables.h"
#include "cli/support/terminal.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

enum {
    GAP = 2,
    NARROWEST_TITLE = 18,
    WIDEST_HEADING = 24, /* when space is short */
    WIDEST_SITE = 22,
    LEADING_EVENTS = 2,
    MOST_NAMED = 8, /* of the columns that are left out */
};

/* From left to right. */
enum content { SITE, VISITS, COST, SHARE, SELF, INCLUSIVE, IMBALANCE, VALUE };

/* When space is short, columns get it in this order. */
enum need { ESSENTIAL, LEADING, USEFUL, FURTHER, NEEDS };

struct column {
    enum content content;
    enum need need;
    const struct quantity *quantity;
    size_t width; /* with the gap before it; 0 if its cells are all empty */
    bool is_shown, is_rounded;
    unsigned table; /* from 0; metrics that the user asked for go on in further ones */
};

struct layout {
    const struct rows *rows;
    struct column *columns;
    size_t count, title_width;
    unsigned last_table;
    bool is_tight; /* headings are short, and counts rounded where that gains room */
};

static char *heading(const struct layout *layout, const struct column *column)
{
    static const char *const fixed[VALUE + 1] = {[VISITS] = "visits",
                                                 [SHARE] = "share",
                                                 [SELF] = "self",
                                                 [INCLUSIVE] = "inclusive",
                                                 [IMBALANCE] = "imbalance"};
    if (column->content == SITE)
        return cli_copy(layout->rows->result->by == BY_LINE ? "function" : "in");
    if (fixed[column->content])
        return cli_copy(fixed[column->content]);
    const struct quantity *quantity = column->quantity;
    const char *name = layout->is_tight ? format_short_name(quantity) : quantity->label;
    EACH_QUANTITY (other, layout->rows->result)
        if (other != quantity && rows_can_show(other) && !strcmp(format_short_name(other), name))
            name = quantity->label;
    char *whole = cli_print("%s%s", name, quantity->is_level ? " (mean)" : "");
    char *text = cli_cut_text(whole, layout->is_tight ? WIDEST_HEADING : SIZE_MAX);
    free(whole);
    return text;
}

static char *percent_text(const struct layout *layout, const char *sign, double percent)
{
    return isfinite(percent) ? cli_print(layout->is_tight ? "%s%.1f%%" : "%s%.1f %%", sign, percent)
                             : cli_copy("-");
}

/* What the title of a profile's row leaves open. */
static char *site_text(const struct site *site, enum view_by by)
{
    const char *file = format_site_file(site);
    return cli_cut_text(site->line                       ? site->function
                        : by == BY_FILE || by == BY_LINE ? ""
                                                         : file,
                        WIDEST_SITE);
}

static char *cell(const struct layout *layout, const struct column *column,
                  const struct place *place)
{
    const struct rows *rows = layout->rows;
    const struct value *value = place_value(place, column->quantity);
    const struct parts *parts = value_parts(value);
    const struct series *spread = rows->result->processes > 1 ? &parts->processes : &parts->threads;
    const char *sign = format_sign(value->status);
    long double amount = rows_show_self(rows) ? parts->exclusive : value->amount;
    switch (column->content) {
    case SITE:
        return site_text(place->site, rows->result->by);
    case VISITS:
        return format_amount("", place->visits, "", column->is_rounded);
    case SHARE:
        return percent_text(layout, sign, 100 * (double)amount / rows->total);
    case INCLUSIVE:
        return percent_text(layout, sign, 100 * (double)value->amount / rows->total);
    case SELF:
        return percent_text(layout, sign, 100 * parts->exclusive / rows->total);
    case IMBALANCE:
        return spread->count > 1 ? percent_text(layout, sign, series_summary(spread).imbalance)
                                 : cli_copy("");
    default:
        if (column->quantity->is_asked_for && strcmp(column->quantity->unit, "%") == 0)
            return percent_text(layout, sign, (double)amount);
        return format_amount(sign, amount, column->quantity->unit, column->is_rounded);
    }
}

/* ---- Choosing columns ---- */

static void add_column(struct layout *layout, enum content content, enum need need,
                       const struct quantity *quantity)
{
    bool is_share = content == SHARE || content == SELF || content == INCLUSIVE;
    if (is_share && isnan(layout->rows->total))
        return;
    layout->columns = cli_grow(layout->columns, layout->count, sizeof *layout->columns);
    layout->columns[layout->count++] = (struct column){content, need, .quantity = quantity};
}

static void list_columns(struct layout *layout)
{
    const struct rows *rows = layout->rows;
    bool is_nested = rows->result->is_flat || rows->by_self;
    for (size_t i = 0; i < rows->result->place_count; i++)
        is_nested = is_nested || rows->result->places[i]->parent;
    if (rows->result->by)
        add_column(layout, SITE, rows->result->by == BY_LINE ? LEADING : USEFUL, rows->cost);
    else
        add_column(layout, VISITS, USEFUL, rows->cost);
    add_column(layout, COST, ESSENTIAL, rows->cost);
    add_column(layout, SHARE, ESSENTIAL, rows->cost);
    if (rows_show_self(rows) && rows->result->by != BY_LINE)
        add_column(layout, INCLUSIVE, LEADING, rows->cost);
    else if (is_nested && !rows_show_self(rows))
        add_column(layout, SELF, rows->by_self ? ESSENTIAL : USEFUL, rows->cost);
    add_column(layout, IMBALANCE, USEFUL, rows->cost);
    size_t listed = 0;
    EACH_QUANTITY (metric, rows->result) {
        if (metric->is_asked_for && !quantity_repeats_event(metric)) {
            add_column(layout, VALUE, LEADING, metric);
            listed = LEADING_EVENTS;
        }
    }
    EACH_QUANTITY (quantity, rows->result)
        if (quantity != rows->cost && !quantity->is_asked_for &&
            !rows_pass_over(rows->result, quantity) &&
            (rows_can_show(quantity) || quantity->role == ROLE_METRIC))
            add_column(layout, VALUE,
                       quantity->role != ROLE_METRIC && listed++ < LEADING_EVENTS ? LEADING
                                                                                  : FURTHER,
                       quantity);
}

/* Takes over @p text. */
static size_t widen(size_t width, char *text)
{
    size_t own = cli_text_width(text);
    free(text);
    return own > width ? own : width;
}

static size_t width_of(const struct layout *layout, const struct column *column)
{
    size_t width = 0;
    for (size_t i = 0; i < layout->rows->count; i++)
        width = widen(width, cell(layout, column, layout->rows->places[i]));
    return width ? GAP + widen(width, heading(layout, column)) : 0;
}

static void measure(const struct layout *layout, struct column *column)
{
    column->is_rounded = false;
    size_t whole = width_of(layout, column);
    column->is_rounded = layout->is_tight;
    column->width = column->is_rounded ? width_of(layout, column) : whole;
    column->is_rounded = column->width < whole;
}

/* False if it has to leave out any column. The titles get what remains, and at least @p titles. */
static bool fit(struct layout *layout, size_t width, size_t titles)
{
    bool has_all = true, is_full = false;
    for (enum need need = ESSENTIAL; need < NEEDS; need++) {
        for (struct column *column = layout->columns; column < layout->columns + layout->count;
             column++) {
            if (column->need != need)
                continue;
            measure(layout, column);
            column->is_shown =
                column->width + (need == ESSENTIAL ? NARROWEST_TITLE : titles) <= width;
            /* The metrics of groups keep their order, and leave no room for lesser columns. */
            column->is_shown &= !is_full;
            is_full |= !column->is_shown && need == LEADING && column->quantity->is_asked_for;
            width -= column->is_shown ? column->width : 0;
            has_all = has_all && (column->is_shown || !column->width);
        }
    }
    layout->title_width = width;
    return has_all;
}

static void continue_below(struct layout *layout, size_t width, size_t titles)
{
    size_t room = 0;
    for (size_t k = 0; k < layout->count; k++) {
        struct column *column = &layout->columns[k];
        if (column->is_shown || column->need != LEADING || !column->quantity->is_asked_for)
            continue;
        if (!layout->last_table || column->width + titles > room) {
            layout->last_table++;
            room = width;
        }
        room -= column->width < room ? column->width : room;
        column->is_shown = true;
        column->table = layout->last_table;
    }
}

static void lay_out(struct layout *layout, size_t width)
{
    size_t titles = strlen(rows_heading(layout->rows->result));
    for (size_t i = 0; i < layout->rows->count; i++)
        titles = widen(titles, rows_title(layout->rows->places[i], width));
    list_columns(layout);
    size_t share = width / 2, whole = titles;
    titles = titles < share ? titles : share;
    layout->is_tight = !fit(layout, width, titles);
    if (layout->is_tight)
        fit(layout, width, titles);
    continue_below(layout, width, whole < layout->title_width ? whole : layout->title_width);
    /* Less room would also mean less indentation. */
    if (whole <= layout->title_width)
        layout->title_width = width;
}

/* ---- Printing ---- */

static void print_table(const struct layout *layout, unsigned number, FILE *out)
{
    struct cli_table *table = cli_table_new("");
    cli_table_column(table, rows_heading(layout->rows->result), CLI_LEFT);
    for (size_t k = 0; k < layout->count; k++) {
        char *text = heading(layout, &layout->columns[k]);
        if (layout->columns[k].is_shown && layout->columns[k].table == number)
            cli_table_column(table, text,
                             layout->columns[k].content == SITE ? CLI_LEFT : CLI_RIGHT);
        free(text);
    }
    for (size_t i = 0; i < layout->rows->count; i++) {
        cli_table_take(table, rows_title(layout->rows->places[i], layout->title_width));
        for (size_t k = 0; k < layout->count; k++)
            if (layout->columns[k].is_shown && layout->columns[k].table == number)
                cli_table_take(table, cell(layout, &layout->columns[k], layout->rows->places[i]));
    }
    cli_table_finish(table, out);
}

static unsigned shown_statuses(const struct layout *layout)
{
    unsigned statuses = 0;
    for (size_t k = 0; k < layout->count; k++)
        for (size_t i = 0; layout->columns[k].is_shown && i < layout->rows->count; i++)
            statuses |=
                1U << place_value(layout->rows->places[i], layout->columns[k].quantity)->status;
    return statuses;
}

static bool shows_star(const struct layout *layout)
{
    bool found = false;
    for (size_t i = 0; i < layout->rows->count; i++) {
        char *title = rows_title(layout->rows->places[i], layout->title_width);
        found |= layout->rows->places[i]->unfinished > 0 && title[strlen(title) - 1] == '*';
        free(title);
    }
    return found;
}

static char *legend_of_code(const struct layout *layout)
{
    const struct rows *rows = layout->rows;
    char *text = cli_print("Values %s what a row calls%s. Shares are of %s.",
                           rows_show_self(rows) ? "leave out" : "include",
                           rows->result->by == BY_SYMBOL ? "" : " or inlines", rows->cost->label);
    format_explain_signs(&text, shown_statuses(layout));
    return text;
}

static char *legend(const struct layout *layout)
{
    const struct rows *rows = layout->rows;
    if (rows->result->by)
        return legend_of_code(layout);
    char *total = format_amount("", rows->total, rows->cost->unit, false);
    char *text = isnan(rows->total)
                     ? cli_print("There are no shares: the total %s is unknown.", rows->cost->label)
                     : cli_print("Shares are of the total %s, %s.", rows->cost->label, total);
    free(total);
    if (rows->cost->role == ROLE_CLOCK && *rows->result->conditions.threads_counted &&
        rows->result->threads > rows->result->processes && !rows->result->is_flat)
        cli_append(&text, " The summed time of a parallel block's threads can exceed it.");
    for (size_t k = 0; k < layout->count; k++)
        if (layout->columns[k].is_shown && layout->columns[k].content == SELF)
            cli_append(&text, " Self leaves out the inner regions.");
    format_explain_signs(&text, shown_statuses(layout));
    if (shows_star(layout))
        cli_append(&text, " * is unfinished.");
    return text;
}

static char *omissions(const struct layout *layout)
{
    char *text = cli_copy("");
    size_t count = 0;
    bool is_rounded = false;
    for (size_t k = 0; k < layout->count; k++) {
        const struct column *column = &layout->columns[k];
        char *name = heading(&(struct layout){.rows = layout->rows}, column);
        if (!column->is_shown && column->width && column->content != SITE && count++ < MOST_NAMED)
            cli_append(&text, "%s%s", *text ? ", " : "No room for ", name);
        free(name);
        is_rounded |= column->is_shown && column->is_rounded;
    }
    if (count > MOST_NAMED)
        cli_append(&text, " and %zu more", count - MOST_NAMED);
    if (count || is_rounded)
        cli_append(&text, "%s--full has %s.", count ? "; " : "",
                   count ? "all" : "the whole counts");
    return text;
}

void table_in_brief(FILE *out, const struct rows *rows, size_t width)
{
    struct layout layout = {.rows = rows};
    lay_out(&layout, width);
    for (unsigned number = 0; number <= layout.last_table; number++) {
        fputc('\n', out);
        print_table(&layout, number, out);
    }
    fputc('\n', out);
    cli_put_paragraph(out, legend(&layout), width);
    cli_put_paragraph(out, omissions(&layout), width);
    free(layout.columns);
}
