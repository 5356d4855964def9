#include "libsde/source.h"

int _sde_be_verbose;
int _sde_debug;

const struct sde_kind ppl_sde_library_kind = {.name = "library"};
const struct sde_kind ppl_sde_announcement_kind = {.name = "placeholder"};

/* False if it is too long. */
static bool join_name(char full[SDE_LONGEST_NAME + 1], const struct sde_library *library,
                      const char *name, const char *suffix)
{
    if (strlen(library->name) + strlen("::") + strlen(name) + strlen(suffix) > SDE_LONGEST_NAME)
        return false;
    stpcpy(stpcpy(stpcpy(stpcpy(full, library->name), "::"), name), suffix);
    return true;
}

struct sde_event *ppl_sde_event_of(const struct sde_library *library, const char *name)
{
    char full[SDE_LONGEST_NAME + 1];
    struct sde_event *event = join_name(full, library, name, "") ? ppl_sde_find_event(full) : NULL;
    return sde_is_listed(event) ? event : NULL;
}

int ppl_sde_turn_down(const void *handle, const struct sde_kind *kind)
{
    const struct sde_source *source = handle;
    if (source && source->kind != kind)
        return sde_fail(SDE_EINVAL, "the handle is not that of a %s", kind->name);
    return SDE_OK;
}

bool ppl_sde_admit(papi_handle_t handle, const char *name, int *status)
{
    const struct sde_library *library = handle;
    if (!sde_is_library(library) || SDE_PEEK(library->is_muted)) {
        *status = ppl_sde_turn_down(handle, &ppl_sde_library_kind);
        return false;
    }
    *status = name ? SDE_OK : sde_fail(SDE_EINVAL, "%s: an event's name is NULL", library->name);
    return *status == SDE_OK;
}

int ppl_sde_check_mode(const char *name, int mode)
{
    if ((mode & 0xf0) > PAPI_SDE_INSTANT)
        return sde_fail(SDE_ECMP, "%s: mode %#x is neither PAPI_SDE_DELTA nor PAPI_SDE_INSTANT",
                        name, (unsigned)mode);
    return SDE_OK;
}

void *ppl_sde_new_source(const struct sde_kind *kind, size_t size, int mode)
{
    struct sde_source *source = calloc(1, size);
    if (source) {
        source->kind = kind;
        source->is_delta = !(mode & PAPI_SDE_INSTANT);
        source->is_writable = (mode & PAPI_SDE_RW) && kind->store;
    }
    return source;
}

static int hold_event(struct sde_library *library, const char *name, const struct sde_part *part)
{
    char full[SDE_LONGEST_NAME + 1];
    if (!join_name(full, library, name, part->suffix))
        return sde_fail(SDE_EINVAL,
                        "%.40s...: with the library's, the name is longer than %d bytes", name,
                        SDE_LONGEST_NAME);
    part->source->event = ppl_sde_hold_event(full);
    return part->source->event ? SDE_OK : sde_out_of_memory();
}

static void unlink_source(struct sde_source *source)
{
    *source->link = source->next;
    if (source->next)
        source->next->link = source->link;
}

static void publish(struct sde_library *library, struct sde_source *source)
{
    source->removals = source->event->removals;
    source->library = library;
    source->link = &library->sources;
    source->next = library->sources;
    if (source->next)
        source->next->link = &source->next;
    library->sources = source;
    bool announces = source->kind == &ppl_sde_announcement_kind;
    if (!announces)
        SDE_STORE(source->event->source, source);
    struct sde_source *earlier = SDE_SWAP(source->event->announcement, announces ? source : NULL);
    if (earlier) {
        unlink_source(earlier);
        ppl_sde_drop_event(earlier->event);
        free(earlier);
    }
    SDEDBG("%s is now a %s, with id %u\n", source->event->name, source->kind->name,
           source->event->id);
}

static int abandon(const struct sde_part *parts, size_t held, int status)
{
    while (held-- > 0)
        ppl_sde_drop_event(parts[held].source->event);
    return status;
}

int ppl_sde_attach(struct sde_library *library, const char *name, const struct sde_part *parts,
                   size_t count, struct sde_source **first)
{
    *first = NULL;
    for (size_t i = 0; i < count; i++) {
        int status = hold_event(library, name, &parts[i]);
        if (status != SDE_OK)
            return abandon(parts, i, status);
        const struct sde_event *event = parts[i].source->event;
        if (event->source && i > 0)
            return abandon(parts, i + 1,
                           sde_fail(SDE_EINVAL, "%s is registered already", event->name));
        if (event->source) {
            *first = event->source;
            return abandon(parts, 1, SDE_OK);
        }
    }
    for (size_t i = 0; i < count; i++)
        publish(library, parts[i].source);
    *first = parts[0].source;
    return SDE_OK;
}

int ppl_sde_define(struct sde_library *library, const char *name, const struct sde_part *parts,
                   size_t count, void **out)
{
    struct sde_source *fresh = parts[0].source, *source;
    ppl_sde_lock();
    int status = ppl_sde_attach(library, name, parts, count, &source);
    void (*found_armed)(void) =
        source == fresh && source->event->armed_when_empty ? source->kind->found_armed : NULL;
    ppl_sde_unlock();
    if (source != fresh)
        free(fresh);
    sde_give_handle(out, source);
    if (found_armed)
        found_armed();
    return status;
}

int ppl_sde_create(papi_handle_t handle, const char *name, const struct sde_kind *kind, size_t size,
                   int mode, void **out)
{
    int status;
    sde_give_handle(out, NULL);
    if (!ppl_sde_admit(handle, name, &status))
        return status;
    status = ppl_sde_check_mode(name, mode);
    if (status != SDE_OK)
        return status;
    struct sde_part part = {ppl_sde_new_source(kind, size, mode), ""};
    return part.source ? ppl_sde_define(handle, name, &part, 1, out) : sde_out_of_memory();
}

static void destroy(struct sde_garbage *garbage)
{
    struct sde_source *source = SDE_CONTAINER(garbage, struct sde_source, garbage);
    if (source->kind->destroy)
        source->kind->destroy(source);
    free(source);
}

void ppl_sde_remove(struct sde_source *source)
{
    struct sde_event *event = source->event;
    SDEDBG("%s is removed\n", event->name);
    unlink_source(source);
    source->is_removed = true;

    SDE_STORE(event->was_block, source->kind->copy != NULL);
    SDE_STORE(event->removals, event->removals + 1);
    SDE_STORE(event->source, NULL);
    SDE_STORE(event->announcement, NULL);
    free(SDE_SWAP(event->description, NULL));
    if (source->kind->detached)
        source->kind->detached(source);
    ppl_sde_drop_event(event);
    if (!source->kind->is_dependent)
        ppl_sde_retire(&source->garbage, destroy);
}
