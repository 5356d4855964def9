#include "corrections.h"

#include <fnmatch.h>
#include <stddef.h>

/*
 * The first row whose four patterns match applies. A value is spelt as in CSV: "" is also JSON's
 * null, and "(none)" says that the row or member is gone.
 */
static const struct correction {
    struct place where;
    const char *now;
} corrections[] = {
    /* Threads that ran one after the other were taken to have run at once. */
    {{"regions/threads", "work", "cpus_used", "@(inclusive|old|new)"}, "1"},
    {{"regions/threads", "work", "flop_rate", "@(inclusive|old|new)"}, "500"},
    {{"regions/double-threads", "a", "sde:*", "@(??clusive|old|new|rank_m*)"}, "3.25"},
    /* A run that a signal ended passed for a whole one. */
    {{"regions/terminated", "*", "*", "verdict"}, "not comparable"},
    {{NULL}, NULL},
};

static int matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

const char *corrected(struct place place, const char *stored)
{
    for (const struct correction *row = corrections; row->now; row++)
        if (matches(row->where.fixture, place.fixture) &&
            matches(row->where.region, place.region) && matches(row->where.metric, place.metric) &&
            matches(row->where.column, place.column))
            return row->now;
    return stored;
}
