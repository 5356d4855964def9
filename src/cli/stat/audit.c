#include "cli/stat/audit.h"

#include <math.h>
#include <stdlib.h>

enum { CPU_COMPONENT = 0, NS_PER_MS = 1000000 };
enum { CLOCK, USER_TIME, WAITS, FIGURES };

static const char *const figures[FIGURES] = {"perf::TASK-CLOCK", "rusage:::user_time",
                                             "rusage:::voluntary_switches"};

static bool is_needed(const struct stat_events *events)
{
    for (size_t i = 0; i < events->count; i++)
        if (stat_event_is_counted_by(&events->items[i], CPU_COMPONENT))
            return papillon_origin() == PAPILLON_MEASURED;
    return false;
}

void stat_audit_free(int audit)
{
    if (audit == PAPI_NULL)
        return;
    PAPI_stop(audit, NULL);
    PAPI_cleanup_eventset(audit);
    PAPI_destroy_eventset(&audit);
}

int stat_audit_start(const struct stat_events *events, pid_t process)
{
    int set = PAPI_NULL;
    bool is_ready =
        is_needed(events) && PAPI_create_eventset(&set) == PAPI_OK &&
        PAPI_assign_eventset_component(set, CPU_COMPONENT) == PAPI_OK &&
        PAPI_attach(set, (unsigned long)process) == PAPI_OK &&
        PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}) == PAPI_OK;
    for (size_t i = 0; is_ready && i < FIGURES; i++)
        is_ready = PAPI_add_named_event(set, figures[i]) == PAPI_OK;
    if (is_ready && papillon_start_on_exec(set) == PAPI_OK)
        return set;
    stat_audit_free(set);
    return PAPI_NULL;
}

/*
 * The clock covers both modes, so user time exceeds it only by chance. The accounts go on through
 * the end of each exit, and call all of a task's time user time if no tick found it in the kernel.
 * An exit counts as a wait, and takes less time than the life before it.
 */
static double allowance(const long long values[FIGURES])
{
    double clock = (double)values[CLOCK];
    return 20 * NS_PER_MS + 0.02 * clock + fmin(clock, (double)values[WAITS] * NS_PER_MS);
}

void stat_audit_check(int audit, struct stat_events *events)
{
    long long values[FIGURES];
    if (audit == PAPI_NULL || PAPI_read(audit, values) != PAPI_OK ||
        (double)(values[USER_TIME] - values[CLOCK]) <= allowance(values))
        return;
    char *error =
        cli_print("the counters saw %lld ms of at least %lld, as the kernel takes them off a "
                  "set-uid, set-gid or unreadable program; count a plain copy of it, or rusage "
                  "events",
                  values[CLOCK] / NS_PER_MS, values[USER_TIME] / NS_PER_MS);
    for (size_t i = 0; i < events->count; i++)
        if (stat_event_is_counted_by(&events->items[i], CPU_COMPONENT))
            stat_fail(events->items[i].quantity, error);
    free(error);
}
