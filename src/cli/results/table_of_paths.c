/* What stands above and below the tables of a run. */
#include "cli/results/tables.h"
#include "cli/support/terminal.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_ROWS = 50, FEWEST_ROWS = 20, LINES_AROUND_ROWS = 12 };

static bool is_alike(const struct quantity *one, const struct quantity *two)
{
    return rows_can_show(one) && one->quality.status == two->quality.status &&
           strcmp(quality_word(NULL, one), quality_word(NULL, two)) == 0;
}

/* Of this event and the later ones that are like it. */
static void add_quality(char **text, const struct result *result, const struct quantity *event)
{
    size_t alike = 0, events = 0;
    double share = 1;
    EACH_QUANTITY (other, result) {
        events += other->role == ROLE_EVENT;
        alike += is_alike(other, event);
        share = is_alike(other, event) ? fmin(share, other->quality.share) : share;
    }
    bool all = alike > 1 && alike == events;
    cli_append(text, all ? "; the events" : ";");
    EACH_QUANTITY (other, result)
        if (!all && is_alike(other, event))
            cli_append(text, "%s %s", other == event ? "" : ",", other->name);
    cli_append(text, " %s %s", alike > 1 ? "are" : "is", quality_word(NULL, event));
    if (event->quality.status == PAPILLON_SCALED)
        cli_append(text,
                   share < 1 ? ", estimated from %.0f %% of the time or more" : ", an estimate",
                   floor(100 * share));
}

/* That of the time, and then the events that differ from it. */
static char *qualities(const struct result *result)
{
    char *text = cli_copy("Quality: ");
    EACH_QUANTITY (quantity, result) {
        size_t first = 0;
        while (rows_can_show(quantity) && !is_alike(result->quantities[first], quantity))
            first++;
        if (rows_can_show(quantity) && quantity->role == ROLE_CLOCK)
            cli_append(&text, "%s", quality_word(NULL, quantity));
        else if (rows_can_show(quantity) && first == quantity->index)
            add_quality(&text, result, quantity);
    }
    return text;
}

static char *title(const struct result *result, size_t width)
{
    if (!*result->command)
        return cli_print("%s in %s", result->is_of_commands ? "Counts" : "Regions", result->run);
    char *command =
        cli_cut_text(result->command, width - strlen("Regions of  (run 20300131-235959)"));
    char *text = result->is_of_commands
                     ? cli_print("Counts for: %s", command)
                     : cli_print("Regions of %s (run %.15s)", command, result->run);
    free(command);
    return text;
}

static void print_heading(FILE *out, const struct result *result, size_t width)
{
    const char *machine = result->conditions.machine;
    cli_put_paragraph(out, title(result, width), width);
    char *extent = format_extent(result);
    cli_append(&extent, "%s%s%s", *machine ? ", " : "", machine,
               result->threads > 1 ? "; totals are summed over threads" : "");
    cli_put_paragraph(out, extent, width);
    cli_put_paragraph(out, qualities(result), width);
    for (size_t i = 0; i < result->note_count; i++)
        cli_put_paragraph(out, cli_print("Note: %s", result->notes[i]), width);
}

static size_t row_limit(const struct view *view, struct cli_screen screen)
{
    if (view->limit || view->is_full)
        return view->limit ? view->limit : SIZE_MAX;
    if (!screen.rows)
        return USUAL_ROWS;
    return screen.rows > FEWEST_ROWS + LINES_AROUND_ROWS ? screen.rows - LINES_AROUND_ROWS
                                                         : FEWEST_ROWS;
}

static char *hidden_rows(const struct rows *rows)
{
    const char *noun = !rows->result->is_flat ? "call path"
                       : rows->result->by     ? rows_heading(rows->result)
                                              : "name";
    char *text =
        cli_print("%zu more %s%s", rows->hidden_count, noun, rows->hidden_count > 1 ? "s" : "");
    if (isfinite(rows->hidden / rows->total))
        cli_append(&text, ", with %.1f %% of the total", 100 * rows->hidden / rows->total);
    cli_append(&text, rows->result->omitted_places ? "." : "; --limit 0 shows all.");
    return text;
}

void table_of_rows(struct printer *printer, const struct result *result, struct cli_screen screen)
{
    const struct view *view = &printer->view;
    struct rows rows;
    if (view->is_full && !view->sort && !view->limit && !result->by) {
        rows_take_all(&rows, result);
    } else if (!rows_choose(&rows, result, view->sort, row_limit(view, screen))) {
        cli_warn("cannot sort by '%s': it is not %s, or an event of this run that adds up",
                 view->sort, result->by ? "self, inclusive" : "time, self");
        printer->failed = true;
    }
    (view->is_full ? table_in_full : table_in_brief)(printer->out, &rows, screen.columns);
    if (rows.hidden_count) {
        fputs(view->is_full ? "\n" : "", printer->out);
        cli_put_paragraph(printer->out, hidden_rows(&rows), screen.columns);
    }
    rows_free(&rows);
}

void table_of_paths(struct printer *printer, const struct result *result)
{
    struct cli_screen screen = cli_screen_of(printer->out);
    if (printer->printed)
        fputs("\n\n", printer->out);
    print_heading(printer->out, result, screen.columns);
    if (result->is_of_commands)
        table_of_ranks(printer->out, result, printer->view.is_full ? SIZE_MAX : screen.columns);
    else if (result->place_count)
        table_of_rows(printer, result, screen);
}
