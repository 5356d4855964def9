#include "cli/stat/meters.h"

#include "cli/support/events.h"

#include <string.h>

static bool is_meter(const struct stat_event *event, PAPI_event_info_t *info)
{
    if (!stat_event_is_counted(event) || event->quantity->is_level ||
        event->quantity->scope.kind <= PAPILLON_PROCESS)
        return false;
    cli_describe_event(event->code, info);
    return info->update_type == PAPI_UPDATETYPE_PULL;
}

void stat_explain_meters(struct stat_events *events)
{
    PAPI_event_info_t info;
    for (struct stat_event *event = events->items; event < events->items + events->count; event++)
        if (is_meter(event, &info))
            event->why_absent =
                "its counter went backwards or may have, as when it is cleared, its "
                "device is made anew or the machine is suspended; count again";
}

void stat_note_stale_meters(struct stat_events *events)
{
    PAPI_event_info_t info;
    for (struct stat_event *event = events->items; event < events->items + events->count; event++)
        if (event->quantity->quality.status == PAPILLON_STALE && is_meter(event, &info))
            result_note(events->result,
                        cli_print("%s: %s", event->quantity->label,
                                  strchr(info.units, 'J')
                                      ? "a meter stood still; the run was too short for it, or "
                                        "this machine does not drive it"
                                      : "the counter is stuck at its ceiling, so the value is too "
                                        "low; ask the administrator to clear it"));
}
