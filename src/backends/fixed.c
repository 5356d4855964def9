#include "backends/fixed.h"

#include "common/error.h"

#include <strings.h>

int ppl_fixed_resolve(const char *name, struct ppl_event *event)
{
    const struct ppl_fixed_table *table = event->backend->variant;
    for (size_t i = 0; i < table->count; i++) {
        if (strcasecmp(name, table->events[i].name) == 0) {
            event->id = i;
            event->is_gauge = table->events[i].is_gauge;
            event->scope.kind = table->events[i].scope;
            return PAPI_OK;
        }
    }
    return ppl_fail(PAPI_ENOEVNT, "%s has no event '%s'; %s", event->backend->name, name,
                    table->advice);
}

int ppl_fixed_describe(const struct ppl_event *event, PAPI_event_info_t *info)
{
    const struct ppl_fixed_table *table = event->backend->variant;
    const struct ppl_fixed_event *row = &table->events[event->id];
    PPL_SET_TEXT(info->short_descr, row->summary);
    PPL_SET_TEXT(info->long_descr, row->detail);
    PPL_SET_TEXT(info->units, row->units);
    info->value_type = row->is_gauge ? PAPI_VALUETYPE_ABSOLUTE : PAPI_VALUETYPE_RUNNING_SUM;
    info->timescope = row->is_gauge ? PAPI_TIMESCOPE_POINT : PAPI_TIMESCOPE_SINCE_START;
    info->update_type = table->update_type;
    info->data_type = table->data_type;
    return PAPI_OK;
}

bool ppl_fixed_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                    enum ppl_listing step, char *name, size_t size)
{
    const struct ppl_fixed_table *table = self->variant;
    uint64_t index = after ? after->id + 1 : 0;
    if (step != PPL_NEXT_EVENT || index == table->count)
        return false;
    ppl_copy_text(name, size, table->events[index].name);
    return true;
}
