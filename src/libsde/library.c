/* Libraries, forks, and the calls that suit an event of any kind. */
#include "libsde/source.h"
#include "libsde/stock_tool.h"
#include "libsde/tool.h"

int papi_sde_version = PAPI_SDE_VERSION;

/* A static link takes only the files that something refers to, and tools find these two by name. */
__attribute__((used)) static const void *const for_tools[] = {&PPL_SDE_TOOL, sde_ti_read_counter};

static struct sde_library *libraries;
static bool all_are_disabled;

/* Other threads read the flags without the lock, so they are written only when they change. */
static void read_environment(void)
{
    const char *debug = getenv("PAPI_DEBUG");
    if (!_sde_be_verbose && getenv("PAPI_VERBOSE"))
        _sde_be_verbose = 1;
    if (!_sde_debug && debug && (strstr(debug, "SUBSTRATE") || strstr(debug, "ALL")))
        _sde_debug = 1;
}

static struct sde_library *library_named(const char *name)
{
    if (!name) {
        SDE_ERROR("the library's name is NULL");
        return NULL;
    }
    for (struct sde_library *library = libraries; library; library = library->next)
        if (strcmp(library->name, name) == 0)
            return library;

    size_t size = strlen(name) + 1;
    struct sde_library *library = malloc(sizeof *library + size);
    if (!library) {
        SDE_ERROR("out of memory");
        return NULL;
    }
    *library = (struct sde_library){.kind = &ppl_sde_library_kind, .next = libraries};
    memcpy(library->name, name, size);
    libraries = library;
    return library;
}

papi_handle_t papi_sde_init(const char *name_of_library)
{
    ppl_sde_lock();
    read_environment();
    struct sde_library *library = all_are_disabled ? NULL : library_named(name_of_library);
    ppl_sde_unlock();
    return library;
}

static void destroy_library(struct sde_garbage *garbage)
{
    free(SDE_CONTAINER(garbage, struct sde_library, garbage));
}

int papi_sde_shutdown(papi_handle_t handle)
{
    struct sde_library *library = handle;
    if (!sde_is_library(library))
        return ppl_sde_turn_down(handle, &ppl_sde_library_kind);
    ppl_sde_lock();
    while (library->sources)
        ppl_sde_remove(library->sources);
    struct sde_library **link = &libraries;
    while (*link != library)
        link = &(*link)->next;
    *link = library->next;
    ppl_sde_retire(&library->garbage, destroy_library);
    ppl_sde_unlock_and_wait();
    return SDE_OK;
}

static int set_disabled(struct sde_library *chosen, bool is_disabled)
{
    if (chosen && !sde_is_library(chosen))
        return ppl_sde_turn_down(chosen, &ppl_sde_library_kind);
    ppl_sde_lock();
    *(chosen ? &chosen->is_disabled : &all_are_disabled) = is_disabled;
    for (struct sde_library *library = libraries; library; library = library->next)
        SDE_POKE(library->is_muted, library->is_disabled || all_are_disabled);
    ppl_sde_unlock();
    return SDE_OK;
}

int papi_sde_disable(papi_handle_t handle)
{
    return set_disabled(handle, true);
}

int papi_sde_enable(papi_handle_t handle)
{
    return set_disabled(handle, false);
}

static int no_such_event(const struct sde_library *library, const char *name)
{
    return sde_fail(SDE_EINVAL, "%s::%s is not registered", library->name, name);
}

int papi_sde_unregister_counter(void *handle, const char *event_name)
{
    int status;
    if (!ppl_sde_admit(handle, event_name, &status))
        return status;
    ppl_sde_lock();
    const struct sde_event *event = ppl_sde_event_of(handle, event_name);
    struct sde_source *source = !event ? NULL : event->source ? event->source : event->announcement;
    if (!source) {
        ppl_sde_unlock();
        return no_such_event(handle, event_name);
    }
    ppl_sde_remove(source);
    ppl_sde_unlock_and_wait();
    return SDE_OK;
}

int papi_sde_describe_counter(papi_handle_t handle, const char *event_name,
                              const char *event_description)
{
    int status;
    if (!ppl_sde_admit(handle, event_name, &status))
        return status;
    if (!event_description)
        return sde_fail(SDE_EINVAL, "%s: the description is NULL", event_name);
    char *text = strdup(event_description);
    if (!text)
        return sde_out_of_memory();
    ppl_sde_lock();
    struct sde_event *event = ppl_sde_event_of(handle, event_name);
    free(event ? SDE_SWAP(event->description, text) : text);
    ppl_sde_unlock();
    return event ? SDE_OK : no_such_event(handle, event_name);
}

void *papi_sde_get_counter_handle(papi_handle_t handle, const char *event_name)
{
    int status;
    if (!ppl_sde_admit(handle, event_name, &status))
        return NULL;
    ppl_sde_lock();
    const struct sde_event *event = ppl_sde_event_of(handle, event_name);
    struct sde_source *source = event ? event->source : NULL;
    ppl_sde_unlock();
    return source;
}

static void set_sources_locked(bool is_locked)
{
    for (const struct sde_library *library = libraries; library; library = library->next)
        for (struct sde_source *source = library->sources; source; source = source->next)
            if (source->kind->set_locked)
                source->kind->set_locked(source, is_locked);
}

static void before_fork(void)
{
    pthread_mutex_lock(&ppl_sde_fork_gate);
    set_sources_locked(true);
}

static void after_fork(void)
{
    set_sources_locked(false);
    pthread_mutex_unlock(&ppl_sde_fork_gate);
}

static void after_fork_in_child(void)
{
    ppl_sde_threads_forked();
    after_fork();
}

/* Before any user registers fork handlers, so that those may call libsde. */
__attribute__((constructor(101))) static void start(void)
{
    ppl_sde_threads_start();
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}
