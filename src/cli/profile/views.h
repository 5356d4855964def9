/* A profile as a result, which every format prints. */
#ifndef CLI_PROFILE_VIEWS_H
#define CLI_PROFILE_VIEWS_H

#include "cli/profile/profile.h"
#include "cli/results/formats.h"

/**
 * Has the costliest rows only, if all would take too much memory. It uses the profile's texts, so
 * call result_free() before profile_free().
 */
struct result *profile_view(const struct profile *profile, enum view_by by);

/** Prints the view that the printer asks for; in a table, by default, functions and then lines. */
void profile_print(const struct format *format, struct printer *printer,
                   const struct profile *profile);

/* ---- Making one ---- */

/** With the profile's events and conditions, and the place of the totals. */
struct result *profile_view_begin(const struct profile *profile, enum view_by by);

/** What a row is called in this view. For free(). */
char *profile_view_title(const struct site *site, enum view_by by);

#endif
