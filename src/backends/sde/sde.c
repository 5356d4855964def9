/* The sde component: the events that libraries export through libsde. */
#include "backends/sde/overflow.h"
#include "common/error.h"
#include "common/trace.h"
#include "hal/errand.h"
#include "hal/memory.h"
#include "hal/symbols.h"

#include <stdlib.h>

enum { MOST_EVENTS_IN_SET = 65536 };

/* Set in a static link with libsde, and wherever it was loaded before or with this library. */
extern const struct ppl_sde_tool PPL_SDE_TOOL __attribute__((weak));

/* From the first event that was resolved until shutdown. */
static const struct ppl_sde_tool *libsde;

/* What the latest errands have found. */
static const struct ppl_sde_tool *found;
static bool found_another;

static void look_for_libsde(void)
{
    const struct ppl_sde_tool *tool = ppl_hal_find_symbol(PPL_SDE_TOOL_NAME);
    if (tool)
        __atomic_store_n(&found, tool, __ATOMIC_RELEASE);
    __atomic_store_n(&found_another, !tool && ppl_hal_find_symbol("sde_ti_read_counter"),
                     __ATOMIC_RELAXED);
}

static void load_libsde(void)
{
    PPL_TRACE("loading libsde, ahead of any library that uses it");
    const struct ppl_sde_tool *tool = ppl_hal_load_symbol("libsde.so.1", PPL_SDE_TOOL_NAME);
    if (tool)
        __atomic_store_n(&found, tool, __ATOMIC_RELEASE);
}

/* Not finding one is no failure: a library that brings it along may be loaded later. */
static int find_libsde(void)
{
    if (!libsde && !&PPL_SDE_TOOL && !ppl_errand_require(look_for_libsde))
        return PAPI_ENOMEM;
    if (!libsde)
        libsde = &PPL_SDE_TOOL ? &PPL_SDE_TOOL : __atomic_load_n(&found, __ATOMIC_ACQUIRE);
    if (!libsde && __atomic_load_n(&found_another, __ATOMIC_RELAXED))
        return ppl_fail(PAPI_ECMP,
                        "this process has loaded a libsde that is not Papillon's; name Papillon's "
                        "libsde.so.1 in LD_PRELOAD, or its folder in LD_LIBRARY_PATH");
    return PAPI_OK;
}

/* A placeholder has to wait in the libsde that its library will get. */
static int require_libsde(void)
{
    int status = find_libsde();
    if (status != PAPI_OK || libsde)
        return status;
    if (!ppl_errand_require(load_libsde))
        return PAPI_ENOMEM;
    libsde = __atomic_load_n(&found, __ATOMIC_ACQUIRE);
    return libsde ? PAPI_OK
                  : ppl_fail(PAPI_ECMP, "Papillon's libsde is not in this process and cannot "
                                        "be loaded; link with -lsde");
}

static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    info->num_cntrs = info->num_mpx_cntrs = MOST_EVENTS_IN_SET;
    info->hardware_intr = 1;
    info->fast_counter_read = 1;
    return PAPI_OK;
}

static int count_events(const struct ppl_backend_ops *self)
{
    (void)self;
    int status = find_libsde(), count = 0;
    char name[1];
    for (uint32_t id = 0; libsde && libsde->name_from(&id, name, sizeof name); id++)
        count++;
    return status == PAPI_OK ? count : status;
}

static int inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self, (void)info;
    return find_libsde();
}

static void shutdown(void)
{
    if (libsde)
        libsde->release();
    libsde = NULL;
}

static int resolve(const char *name, struct ppl_event *event)
{
    int status = require_libsde();
    if (status != PAPI_OK)
        return status;
    uint32_t id;
    status = libsde->resolve(name, &id);
    if (status == PAPI_ENOMEM)
        return ppl_out_of_memory();
    if (status != PAPI_OK)
        return ppl_fail(PAPI_EATTR,
                        "sde:::%s does not name a library and an event; write sde:::LIBRARY::EVENT",
                        name);
    event->id = id;
    event->is_gauge = true;
    event->scope.kind = PAPILLON_PROCESS;
    return PAPI_OK;
}

static int describe(const struct ppl_event *event, PAPI_event_info_t *info)
{
    struct ppl_sde_traits traits =
        libsde->describe((uint32_t)event->id, info->long_descr, sizeof info->long_descr);
    PPL_SET_TEXT(info->short_descr, info->long_descr);
    if (traits.is_double)
        info->data_type = PAPI_DATATYPE_FP64;
    if (traits.is_block)
        PPL_SET_TEXT(info->units, "address");
    return PAPI_OK;
}

static bool next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                 enum ppl_listing step, char *name, size_t size)
{
    (void)self;
    uint32_t id = after ? (uint32_t)after->id + 1 : 0;
    return step == PPL_NEXT_EVENT && find_libsde() == PAPI_OK && libsde &&
           libsde->name_from(&id, name, size);
}

/* ---- Counting, through a reader in libsde for each group ---- */

_Static_assert((int)PPL_READ_REPORT == (int)PPL_SDE_REPORT &&
                   (int)PPL_READ_REBASE == (int)PPL_SDE_REBASE &&
                   (int)PPL_READ_DISCARD == (int)PPL_SDE_DISCARD,
               "the reasons for a read are passed on as they are");

struct group {
    struct ppl_sde_reader *reader;
    struct ppl_sde_armed *armed;
    size_t count;
    const struct ppl_event *events[];
};

static int explain(const struct group *group, int status)
{
    if (status == PAPI_ENOMEM)
        return ppl_out_of_memory();
    return ppl_fail(status, "sde:::%s: %s", group->events[group->reader->culprit]->name,
                    group->reader->problem);
}

static int finish_read(struct ppl_sde_reader *reader, uint64_t *values, int status)
{
    const struct group *group = reader->owner;
    struct ppl_sample *samples = (void *)((char *)values - offsetof(struct ppl_sample, value));
    if (status != PAPI_OK)
        return explain(group, status);
    for (size_t i = 0; i < group->count; i++) {
        samples[i].status = reader->traits[i].is_absent ? PAPILLON_ABSENT : PAPILLON_EXACT;
        samples[i].is_double = reader->traits[i].is_double;
    }
    return PAPI_OK;
}

static void close_group(void *opaque)
{
    struct group *group = opaque;
    if (!group)
        return;
    ppl_sde_armed_close(group->armed);
    if (group->reader)
        libsde->close(group->reader);
    free(group);
}

static struct ppl_sde_reader *open_reader(const struct ppl_counter *counters, size_t count)
{
    uint32_t *ids = ppl_hal_alloc(count, sizeof *ids);
    if (!ids)
        return NULL;
    for (size_t i = 0; i < count; i++)
        ids[i] = (uint32_t)counters[i].event->id;
    struct ppl_sde_reader *reader = libsde->open(ids, count);
    free(ids);
    return reader;
}

static int configure(void **opaque, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count)
{
    struct group *group = ppl_hal_alloc(1, sizeof *group + count * sizeof(struct ppl_event *));
    if (!group)
        return ppl_out_of_memory();
    group->count = count;
    for (size_t i = 0; i < count; i++)
        group->events[i] = counters[i].event;
    group->reader = open_reader(counters, count);
    int status = group->reader ? ppl_sde_armed_open(libsde, config, counters, count, &group->armed)
                               : ppl_out_of_memory();
    if (status != PAPI_OK) {
        close_group(group);
        return status;
    }
    group->reader->finish = finish_read;
    group->reader->owner = group;
    close_group(*opaque);
    *opaque = group;
    return PAPI_OK;
}

static int read_group(void *opaque, struct ppl_sample *samples, unsigned reasons)
{
    return libsde->read(((struct group *)opaque)->reader, &samples->value, sizeof *samples,
                        reasons);
}

static int start(void *opaque, struct ppl_sample *samples)
{
    struct group *group = opaque;
    int status = ppl_sde_armed_start(group->armed);
    if (status == PAPI_OK)
        status = read_group(group, samples, PPL_SDE_REBASE);
    if (status != PAPI_OK)
        ppl_sde_armed_stop(group->armed);
    return status;
}

static int stop(void *opaque, struct ppl_sample *samples, unsigned reasons)
{
    struct group *group = opaque;
    ppl_sde_armed_stop(group->armed);
    return read_group(group, samples, reasons);
}

static int reread(void *opaque, struct ppl_sample *samples)
{
    return read_group(opaque, samples, PPL_SDE_REPORT | PPL_SDE_BLOCKS_ONLY);
}

static int write_group(void *opaque, const long long *values)
{
    const struct group *group = opaque;
    int status = libsde->write(group->reader, values);
    return status == PAPI_OK ? PAPI_OK : explain(group, status);
}

static uint64_t poll_group(void *opaque, uint64_t *period_ns)
{
    return ppl_sde_armed_poll(((struct group *)opaque)->armed, period_ns);
}

const struct ppl_backend_ops ppl_sde_backend = {
    .name = "sde",
    .short_name = "sde",
    .description = "Software-defined events, which libraries export through libsde",
    .needs_prefix = true,
    .probe = probe,
    .inspect = inspect,
    .count_events = count_events,
    .shutdown = shutdown,
    .resolve = resolve,
    .describe = describe,
    .next = next,
    .configure = configure,
    .close = close_group,
    .start = start,
    .read = read_group,
    .stop = stop,
    .reread = reread,
    .write = write_group,
    .poll = poll_group,
};
