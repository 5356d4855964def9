#include "backends/meters/component.h"

#include "common/error.h"
#include "hal/files.h"

#include <stdio.h>
#include <strings.h>

static const char TOTAL[] = ":total";

static struct ppl_catalog *filled;

static const struct ppl_meters *meters_of(const struct ppl_backend_ops *self)
{
    return self->variant;
}

static int explain_lack(const struct ppl_meters *meters)
{
    return ppl_fail(PAPI_ENOSUPP, "%s%s", meters->if_none,
                    ppl_hal_file_is_replayed("/proc/stat")
                        ? "; or unset PAPILLON_SYSROOT, whose folder stands in for this machine"
                        : "");
}

int ppl_meters_probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    const struct ppl_meters *meters = meters_of(self);
    struct ppl_catalog *catalog = meters->catalog;
    meters->find(catalog);
    int status = catalog->status;
    if (status != PAPI_OK || !catalog->first) {
        if (status == PAPI_OK)
            status = catalog->refused[0]
                         ? ppl_source_fail(catalog->refused, -EACCES, meters->if_refused)
                         : explain_lack(meters);
        ppl_catalog_clear(catalog);
        return status;
    }
    catalog->next = filled;
    filled = catalog;

    /* A meter of the node is the same whichever task or CPU the rest of its set follows. */
    bool is_own = catalog->first->scope.kind == PAPILLON_PROCESS;
    info->attach = info->inherit = 1;
    info->cpu = !is_own;
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->available_granularities = PAPI_GRN_THR | (is_own ? 0 : PAPI_GRN_SYS);
    return PAPI_OK;
}

void ppl_meters_shut_down(void)
{
    for (struct ppl_catalog *catalog; (catalog = filled); ppl_catalog_clear(catalog))
        filled = catalog->next;
}

/* @return 0, or the error of the source in *failed. A perf event was opened when it was found. */
static int try_reading(struct ppl_meter *meter, const struct ppl_source **failed)
{
    for (*failed = meter->sources; *failed && !meter->was_read; *failed = (*failed)->next) {
        int result = (*failed)->pmu_type ? 0 : ppl_source_read(*failed, &meter->first_value);
        if (result)
            return result;
    }
    meter->was_read = true;
    return 0;
}

int ppl_meter_check(const struct ppl_backend_ops *self, struct ppl_meter *meter)
{
    const struct ppl_source *failed;
    int result = try_reading(meter, &failed);
    return result ? ppl_source_fail(failed->path, result, meters_of(self)->if_refused) : PAPI_OK;
}

int ppl_meters_inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    int count = 0;
    const struct ppl_source *failed = NULL, *refused = NULL;
    for (struct ppl_meter *meter = meters_of(self)->catalog->first; meter; meter = meter->next) {
        int result = meter->is_unlisted ? -ENOENT : try_reading(meter, &failed);
        count += result == 0;
        if (!refused && (result == -EACCES || result == -EPERM))
            refused = failed;
    }
    info->num_native_events = info->num_cntrs = count;
    int status = refused  ? ppl_source_fail(refused->path, -EACCES, meters_of(self)->if_refused)
                 : !count ? explain_lack(meters_of(self))
                          : PAPI_OK;
    info->partially_disabled = count && refused;
    if (info->partially_disabled)
        PPL_SET_TEXT(info->partially_disabled_reason, ppl_error_message());
    return count ? PAPI_OK : status;
}

static bool has_total(const struct ppl_meter *meter)
{
    return meter->row->kind >= PPL_COUNTER && !meter->sources->range && !meter->sources->pmu_type;
}

static struct ppl_meter *find(struct ppl_catalog *catalog, const char *name)
{
    struct ppl_meter *found = ppl_catalog_find(catalog, name);
    for (struct ppl_meter *meter = catalog->first; meter && !found && *name; meter = meter->next)
        found = strcmp(meter->alias, name) == 0 ? meter : NULL;
    /* As in PAPI; but last, since two interfaces may differ only in case. */
    for (struct ppl_meter *meter = catalog->first; meter && !found && *name; meter = meter->next)
        found = !strcasecmp(meter->name, name) || !strcasecmp(meter->alias, name) ? meter : NULL;
    return found;
}

static struct ppl_meter *find_total(struct ppl_catalog *catalog, const char *name)
{
    size_t length = strlen(name) - strlen(TOTAL);
    if (length >= PPL_METER_NAME || strcasecmp(name + length, TOTAL) != 0)
        return NULL;
    char bare[PPL_METER_NAME];
    ppl_copy_text(bare, length + 1, name);
    struct ppl_meter *meter = find(catalog, bare);
    return meter && has_total(meter) ? meter : NULL;
}

int ppl_meters_resolve(const char *name, struct ppl_event *event)
{
    const struct ppl_backend_ops *self = event->backend;
    struct ppl_meter *plain = find(meters_of(self)->catalog, name);
    struct ppl_meter *meter = plain ? plain : find_total(meters_of(self)->catalog, name);
    if (!meter)
        return ppl_fail(PAPI_ENOEVNT, "%s has no event '%.200s' here; see 'papillon list %s'",
                        self->name, name, self->name);
    /* One that is only closed to this user keeps its name, so that adding it tells the remedy. */
    int status = ppl_meter_check(self, meter);
    if (status == PAPI_ENOMEM)
        return status;
    if (status == PAPI_ESYS)
        return PAPI_EATTR;
    event->id = (uintptr_t)meter;
    event->is_gauge = !plain || meter->row->kind < PPL_COUNTER;
    event->scope = meter->scope;
    return PAPI_OK;
}

int ppl_meters_describe(const struct ppl_event *event, PAPI_event_info_t *info)
{
    const struct ppl_meter *meter = ppl_meter_of(event);
    const struct ppl_meter_row *row = meter->row;
    PPL_SET_TEXT(info->short_descr, row->summary);
    snprintf(info->long_descr, sizeof info->long_descr, "%s%s%s%s", row->summary,
             meter->device[0] ? ": " : "", meter->device,
             row->kind == PPL_LIMIT
                 ? ". PAPI_write() sets it for all users, beyond the end of the process"
             : row->kind >= PPL_COUNTER && event->is_gauge ? ". The device's own running total"
                                                           : "");
    PPL_SET_TEXT(info->units, row->units);
    info->data_type = row->kind == PPL_REAL_LEVEL ? PAPI_DATATYPE_FP64
                      : row->kind == PPL_ENERGY   ? PAPI_DATATYPE_UINT64
                                                  : PAPI_DATATYPE_INT64;
    info->value_type = event->is_gauge ? PAPI_VALUETYPE_ABSOLUTE : PAPI_VALUETYPE_RUNNING_SUM;
    info->timescope = event->is_gauge ? PAPI_TIMESCOPE_POINT : PAPI_TIMESCOPE_SINCE_START;
    info->update_type = PAPI_UPDATETYPE_PULL;
    return PAPI_OK;
}

bool ppl_meters_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                     enum ppl_listing step, char *name, size_t size)
{
    if (step != PPL_NEXT_EVENT)
        return false;
    const struct ppl_source *failed;
    struct ppl_meter *meter = after ? ppl_meter_of(after)->next : meters_of(self)->catalog->first;
    while (meter && (meter->is_unlisted || try_reading(meter, &failed) != 0))
        meter = meter->next;
    if (meter)
        ppl_copy_text(name, size, meter->name);
    return meter != NULL;
}
