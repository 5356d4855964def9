/* The chart with the tables and notes. It needs no script to be read. */
#include "cli/results/page.h"
#include "cli/roofline/formats.h"
#include "cli/roofline/wording.h"
#include "cli/support/text.h"

#include <stdlib.h>

static const char page[] = {
#include "roofline_page.inc"
};

/* These take over their texts. */

static void put_element(FILE *out, const char *tag, char *text)
{
    char *safe = cli_terminal_text(text);
    fprintf(out, "<%s>", tag);
    cli_put_markup(out, safe);
    fprintf(out, "</%s>\n", tag);
    free(safe);
    free(text);
}

static void put_note(void *out, char *text)
{
    put_element(out, "li", text);
}

/* A column that is empty in the @p first row is so in all, or has nothing to compare. */
static void put_cells(FILE *out, const char *tag, char **cells, size_t count, char *const *first)
{
    for (size_t i = 0; i < count; i++) {
        if (*first[i])
            put_element(out, tag, cells[i]);
        else
            free(cells[i]);
    }
}

static void put_table(FILE *out, const struct roofline *roofline, bool is_of_teams, size_t count)
{
    char *first[TEAM_CELLS + ROW_CELLS], *cells[TEAM_CELLS + ROW_CELLS];
    size_t width = is_of_teams ? TEAM_CELLS : ROW_CELLS;
    if (is_of_teams)
        wording_team(roofline->teams, first);
    else
        wording_row(roofline, roofline->rows, first);
    fputs("<div class=\"scroller\"><table><thead><tr>\n", out);
    for (size_t i = 0; i <= count; i++) {
        if (is_of_teams)
            wording_team(i ? &roofline->teams[i - 1] : NULL, cells);
        else
            wording_row(roofline, i ? &roofline->rows[i - 1] : NULL, cells);
        if (i)
            fprintf(out, is_of_teams ? "<tr data-team=\"%zu\">" : "<tr data-row=\"%zu\">", i - 1);
        put_cells(out, i ? "td" : "th", cells, width, first);
        fputs(i ? "</tr>\n" : "</tr></thead><tbody>\n", out);
    }
    fputs("</tbody></table></div>\n", out);
    for (size_t i = 0; i < width; i++)
        free(first[i]);
}

void roofline_as_page(FILE *out, const struct roofline *roofline, size_t limit)
{
    page_begin(out, page);
    put_element(out, "h1", wording_title(roofline));
    put_element(out, "p", wording_origins(roofline));
    fputs("<div class=\"scroller\">\n", out);
    roofline_as_svg(out, roofline, limit);
    fputs("</div>\n", out);
    /* Beyond the chart's rows, only those with a verdict say anything. */
    size_t rows = roofline->row_count;
    while (rows > roofline_rows_shown(roofline, limit) && roofline->rows[rows - 1].doubt)
        rows--;
    if (rows)
        put_table(out, roofline, false, rows);
    fputs("<ul id=\"notes\">\n", out);
    wording_notes(roofline, roofline->row_count, put_note, out);
    fputs("</ul>\n", out);
    put_element(out, "h2", wording_teams_title(roofline));
    put_table(out, roofline, true, roofline->team_count);
    fputs(page_rest(page), out);
}
