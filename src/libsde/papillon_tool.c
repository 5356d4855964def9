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

static struct ppl_sde_reader *open_reader(const uint32_t *ids, size_t count)
{
    /* The entries and the traits follow it in one block. */
    struct sde_reader *reader = calloc(
        1, sizeof *reader + count * (sizeof *reader->entries + sizeof *reader->shown.traits));
    if (!reader)
        return NULL;
    reader->count = count;
    reader->entries = (struct sde_reader_entry *)(reader + 1);
    reader->shown.traits = (struct ppl_sde_traits *)(reader->entries + count);
    ppl_sde_lock_for_tool();
    for (size_t i = 0; i < count; i++)
        reader->entries[i].event = ppl_sde_event_with_id(ids[i]);
    ppl_sde_unlock_for_tool();
    return &reader->shown;
}

static void close_reader(struct ppl_sde_reader *shown)
{
    ppl_sde_baselines_free(&((struct sde_reader *)shown)->baselines);
    free(shown);
}

static int write_reader(struct ppl_sde_reader *shown, const long long *values)
{
    struct sde_thread *self = sde_enter();
    if (!self)
        return SDE_ENOMEM;
    int status = ppl_sde_reader_write_in((struct sde_reader *)shown, values);
    sde_leave(self);
    return status;
}

const struct ppl_sde_tool PPL_SDE_TOOL = {
    .resolve = resolve,
    .release = release,
    .name_from = name_from,
    .describe = describe,
    .listen = listen_to,
    .open = open_reader,
    .close = close_reader,
    .read = ppl_sde_reader_read,
    .write = write_reader,
};
