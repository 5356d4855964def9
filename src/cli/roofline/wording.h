/* What the table, the chart and the page all say of a roofline. Texts are for free(). */
#ifndef CLI_ROOFLINE_WORDING_H
#define CLI_ROOFLINE_WORDING_H

#include "cli/roofline/verdict.h"
#include "cli/support/units.h"

/** Three significant digits, or a whole number; "-" if it is not finite. */
struct cli_number wording_figure(double value);

/** Safe for a terminal, and within @p width. C++ loses its parameters first, then its scopes. */
char *wording_name(const char *name, size_t width);

/** "Roofline of ./app" */
char *wording_title(const struct roofline *roofline);

/** Sentences on where each figure came from. */
char *wording_origins(const struct roofline *roofline);

/** Takes over @p text. */
typedef void wording_sink(void *context, char *text);

/** Gives each note: those of the runs and the ceilings, and how to read the first @p rows. */
void wording_notes(const struct roofline *roofline, size_t rows, wording_sink *sink, void *context);

enum { ROW_CELLS = 8, TEAM_CELLS = 5 + LEVELS };

/** Of a row, or the headings if it is NULL. A cell that says nothing is "". */
void wording_row(const struct roofline *roofline, const struct roofline_row *row,
                 char *cells[ROW_CELLS]);

/** The same for a team. */
void wording_team(const struct ceilings *team, char *cells[TEAM_CELLS]);

/** What stands above the teams. */
char *wording_teams_title(const struct roofline *roofline);

#endif
