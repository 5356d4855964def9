#include "cli/roofline/formats.h"
#include "cli/roofline/wording.h"
#include "cli/support/table.h"
#include "cli/support/terminal.h"

#include <stdlib.h>

enum { NARROWEST_NAME = 16 };

static struct cli_table *table_with(char **headings, size_t count)
{
    char *first = cli_print("<%s", headings[0]);
    struct cli_table *table = cli_table_new(first);
    free(first);
    for (size_t i = 1; i < count; i++)
        cli_table_column(table, headings[i], CLI_RIGHT);
    for (size_t i = 0; i < count; i++)
        free(headings[i]);
    return table;
}

static struct cli_table *table_of_rows(const struct roofline *roofline, size_t rows,
                                       size_t name_width)
{
    char *cells[ROW_CELLS];
    wording_row(roofline, NULL, cells);
    struct cli_table *table = table_with(cells, ROW_CELLS);
    for (size_t i = 0; i < rows; i++) {
        wording_row(roofline, &roofline->rows[i], cells);
        cli_table_take(table, wording_name(cells[0], name_width));
        free(cells[0]);
        for (size_t k = 1; k < ROW_CELLS; k++)
            cli_table_take(table, cells[k]);
    }
    return table;
}

static void put_rows(FILE *out, const struct roofline *roofline, size_t rows, size_t width)
{
    struct cli_table *table;
    for (size_t name_width = width;; name_width--) {
        table = table_of_rows(roofline, rows, name_width);
        if (cli_table_width(table) <= width || name_width <= NARROWEST_NAME)
            break;
        cli_table_free(table);
    }
    fputc('\n', out);
    cli_table_finish(table, out);
    if (rows < roofline->row_count)
        fprintf(out, "(%zu more; --limit 0 shows all)\n", roofline->row_count - rows);
}

static void put_teams(FILE *out, const struct roofline *roofline, size_t width)
{
    char *cells[TEAM_CELLS];
    fputc('\n', out);
    cli_put_paragraph(out, wording_teams_title(roofline), width);
    wording_team(NULL, cells);
    struct cli_table *table = table_with(cells, TEAM_CELLS);
    for (size_t i = 0; i < roofline->team_count; i++) {
        wording_team(&roofline->teams[i], cells);
        for (size_t k = 0; k < TEAM_CELLS; k++)
            cli_table_take(table, cells[k]);
    }
    cli_table_finish(table, out);
}

struct notes {
    FILE *out;
    size_t width, count;
};

static void put_note(void *context, char *text)
{
    struct notes *notes = context;
    if (!notes->count++)
        fputc('\n', notes->out);
    cli_put_paragraph(notes->out, cli_print("Note: %s", text), notes->width);
    free(text);
}

void roofline_as_table(FILE *out, const struct roofline *roofline, size_t limit)
{
    size_t width = cli_screen_of(out).columns, rows = roofline_rows_shown(roofline, limit);
    char *title = wording_title(roofline);
    cli_put_paragraph(out, cli_cut_text(title, width), width);
    free(title);
    cli_put_paragraph(out, wording_origins(roofline), width);
    if (rows)
        put_rows(out, roofline, rows, width);
    put_teams(out, roofline, width);
    wording_notes(roofline, rows, put_note, &(struct notes){out, width, 0});
}
