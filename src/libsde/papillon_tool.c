/* The calls for Papillon's sde component. */
#include "libsde/reader.h"

static int resolve(const char *name, uint32_t *id)
{
    ppl_sde_lock_for_tool();
    int status = ppl_sde_hold_for_tool(name, id);
    ppl_sde_unlock_for_tool();
    return status;
}

static void release(void)
{
    ppl_sde_lock_for_tool();
    ppl_sde_drop_tool_holds();
    ppl_sde_unlock_for_tool();
}

static bool name_from(uint32_t *id, char *name, size_t size)
{
    ppl_sde_lock_for_tool();
    while (*id < ppl_sde_id_limit() && !sde_is_listed(ppl_sde_event_with_id(*id)))
        ++*id;
    const struct sde_event *event = ppl_sde_event_with_id(*id);
    if (event)
        ppl_copy_text(name, size, event->name);
    ppl_sde_unlock_for_tool();
    return event != NULL;
}

static struct ppl_sde_traits describe(uint32_t id, char *text, size_t size)
{
    ppl_sde_lock_for_tool();
    const struct sde_event *event = ppl_sde_event_with_id(id);
    struct ppl_sde_traits traits = ppl_sde_traits_of(event, event->source);
    ppl_copy_text(text, size, event->description ? event->description : event->name);
    ppl_sde_unlock_for_tool();
    return traits;
}

static void listen_to(uint32_t id, int change, void (*hook)(uint32_t id, long long value))
{
    ppl_sde_lock_for_tool();
    struct sde_event *event = ppl_sde_event_with_id(id);
    SDE_STORE(ppl_sde_overflow_hook, hook);
    SDE_STORE(event->listeners, event->listeners + change);
    ppl_sde_unlock_for_tool();
}

const struct ppl_sde_tool PPL_SDE_TOOL = {
    .resolve = resolve,
    .release = release,
    .name_from = name_from,
    .describe = describe,
    .listen = listen_to,
    .open = ppl_sde_reader_open,
    .close = ppl_sde_reader_close,
    .read = ppl_sde_reader_read,
    .write = ppl_sde_reader_write,
};
