/* Finding libsde, and naming and describing its events. */
#include "backends/sde/component.h"
#include "common/error.h"
#include "common/trace.h"
#include "hal/symbols.h"

enum { MOST_EVENTS_IN_SET = 65536 };

/* Set in a static link with libsde, and wherever it was loaded before or with this library. */
extern const struct ppl_sde_tool PPL_SDE_TOOL __attribute__((weak));

const struct ppl_sde_tool *ppl_sde_tool;

/* Not finding one is no failure: a library that brings it along may be loaded later. */
static int find_libsde(void)
{
    if (!ppl_sde_tool)
        ppl_sde_tool = &PPL_SDE_TOOL ? &PPL_SDE_TOOL : ppl_hal_find_symbol(PPL_SDE_TOOL_NAME);
    if (!ppl_sde_tool && ppl_hal_find_symbol("sde_ti_read_counter"))
        return ppl_fail(PAPI_ECMP,
                        "this process has loaded a libsde that is not Papillon's; name Papillon's "
                        "libsde.so.1 in LD_PRELOAD, or its folder in LD_LIBRARY_PATH");
    return PAPI_OK;
}

/* A placeholder has to wait in the libsde that its library will get. */
static int require_libsde(void)
{
    int status = find_libsde();
    if (status != PAPI_OK || ppl_sde_tool)
        return status;
    PPL_TRACE("loading libsde, ahead of any library that uses it");
    ppl_sde_tool = ppl_hal_load_symbol("libsde.so.1", PPL_SDE_TOOL_NAME);
    return ppl_sde_tool ? PAPI_OK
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

static int inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    int status = find_libsde();
    char name[1];
    info->num_native_events = 0;
    for (uint32_t id = 0; ppl_sde_tool && ppl_sde_tool->name_from(&id, name, sizeof name); id++)
        info->num_native_events++;
    return status;
}

static void shutdown(void)
{
    if (ppl_sde_tool)
        ppl_sde_tool->release();
    ppl_sde_tool = NULL;
}

static int resolve(const char *name, struct ppl_event *event)
{
    int status = require_libsde();
    if (status != PAPI_OK)
        return status;
    uint32_t id;
    status = ppl_sde_tool->resolve(name, &id);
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
        ppl_sde_tool->describe((uint32_t)event->id, info->long_descr, sizeof info->long_descr);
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
    return step == PPL_NEXT_EVENT && find_libsde() == PAPI_OK && ppl_sde_tool &&
           ppl_sde_tool->name_from(&id, name, size);
}

const struct ppl_backend_ops ppl_sde_backend = {
    .name = "sde",
    .short_name = "sde",
    .description = "Software-defined events, which libraries export through libsde",
    .needs_prefix = true,
    .probe = probe,
    .inspect = inspect,
    .shutdown = shutdown,
    .resolve = resolve,
    .describe = describe,
    .next = next,
    .configure = ppl_sde_group_configure,
    .close = ppl_sde_group_close,
    .start = ppl_sde_group_start,
    .read = ppl_sde_group_read,
    .stop = ppl_sde_group_stop,
    .reread = ppl_sde_group_reread,
    .write = ppl_sde_group_write,
    .poll = ppl_sde_group_poll,
};
