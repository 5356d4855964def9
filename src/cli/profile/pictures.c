#include "cli/profile/pictures.h"

#include "cli/profile/views.h"
#include "cli/results/metrics.h"
#include "cli/results/tables.h"

#include <limits.h>

/* In unbroken lines, for free(). */
static char *heading_of(const struct profile *profile)
{
    struct result *totals = profile_view_begin(profile, BY_FUNCTION);
    metrics_derive(totals);
    char *text = NULL;
    size_t size;
    FILE *out = cli_need(open_memstream(&text, &size));
    table_heading_of_code(out, totals, INT_MAX);
    fclose(out);
    result_free(totals);
    return cli_need(text);
}

static const struct quantity *find_event(const struct result *run, const char *name)
{
    if (name)
        return rows_find_cost(run, name);
    EACH_QUANTITY (event, run)
        if (picture_shows(event))
            return event;
    return run->quantities[0];
}

bool picture_print(picture_writer *writer, FILE *out, const struct profile *profile,
                   const struct view *view)
{
    const struct quantity *event = find_event(profile->run, view->sort);
    if (!event || !picture_shows(event)) {
        char *error = event ? format_error(event)
                            : cli_print("'%s' is not an event of this profile", view->sort);
        cli_warn("%s", error);
        free(error);
        return false;
    }
    char *heading = heading_of(profile);
    writer(&(struct picture){out, profile, event->index, view->limit, heading});
    free(heading);
    return true;
}
