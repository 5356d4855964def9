/* The options with which report and run choose what a table shows. */
#ifndef CLI_REPORT_VIEW_H
#define CLI_REPORT_VIEW_H

#include "cli/results/formats.h"
#include "cli/support/options.h"

enum { VIEW_FLAT = 256, VIEW_FULL, VIEW_SORT };

#define VIEW_LETTERS "n:"

/* clang-format off */
#define VIEW_WORDS                                                                 \
    {"limit", required_argument, NULL, 'n'}, {"flat", no_argument, NULL, VIEW_FLAT}, \
    {"full", no_argument, NULL, VIEW_FULL}, {"sort", required_argument, NULL, VIEW_SORT}
/* clang-format on */

#define VIEW_HELP                                                                             \
    "  -n, --limit N        show the N costliest rows; 0 for all\n"                           \
    "      --sort COST      time (default), self (time outside inner regions), or an event\n" \
    "      --flat           sum each name over its call paths\n"                              \
    "      --full           print every table: inclusive, exclusive, derived and spreads\n"

/** False if @p option is none of these, or after a usage error. */
bool view_read_option(struct view *view, int option);

#endif
