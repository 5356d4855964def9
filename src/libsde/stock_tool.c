/* The calls through which PAPI's own sde component reads this library. */
#include "libsde/stock_tool.h"

#include "libsde/reader.h"

#include <dlfcn.h>

/* In a static link PAPI finds each call through a pointer that both sides define, one as common. */
#define POINTER_TO(function) __typeof__(&(function)) function##_ptr
#define OFFER(function) POINTER_TO(function) = (function)
#define ACCEPT(function) __attribute__((common)) POINTER_TO(function)

OFFER(sde_ti_read_counter);
OFFER(sde_ti_write_counter);
OFFER(sde_ti_reset_counter);
OFFER(sde_ti_name_to_code);
OFFER(sde_ti_is_simple_counter);
OFFER(sde_ti_is_counter_set_to_overflow);
OFFER(sde_ti_set_counter_overflow);
OFFER(sde_ti_get_event_name);
OFFER(sde_ti_get_event_description);
OFFER(sde_ti_get_num_reg_events);
OFFER(sde_ti_shutdown);
ACCEPT(papi_sde_check_overflow_status);
ACCEPT(papi_sde_set_timer_for_overflow);

/* At each use, so that the order in which the libraries were loaded does not matter. */
#define FIND_IN_PAPI(function) \
    (function##_ptr ? function##_ptr : (__typeof__(function) *)dlsym(RTLD_DEFAULT, #function))

void ppl_sde_ask_for_timer(void)
{
    int (*set_timer)(void) = FIND_IN_PAPI(papi_sde_set_timer_for_overflow);
    if (set_timer)
        set_timer();
}

/* Writes *value if @p reasons is 0. PAPI calls from signal handlers, so this takes no lock. */
static int access_event(uint32_t id, long long *value, unsigned reasons)
{
    struct sde_thread *self = sde_enter();
    if (!self)
        return SDE_ENOMEM;
    struct ppl_sde_traits traits;
    struct sde_reader_entry entry = {.event = ppl_sde_event_with_id(id)};
    struct sde_reader reader = {
        .shown.traits = &traits, .entries = &entry, .count = 1, .baselines.are_shared = true};
    uint64_t bits = (uint64_t)*value;
    int result;
    if (!entry.event)
        result = reasons == PPL_SDE_REBASE && id < ppl_sde_id_limit() ? SDE_OK : SDE_EINVAL;
    else if (reasons)
        result = ppl_sde_reader_read_in(&reader, self, &bits, 0, reasons);
    else
        result = ppl_sde_reader_write_in(&reader, value);
    sde_leave(self);
    *value = (long long)bits;
    return result;
}

int sde_ti_read_counter(uint32_t id, long long *value)
{
    *value = -1;
    return access_event(id, value, PPL_SDE_REPORT);
}

int sde_ti_write_counter(uint32_t id, long long value)
{
    return access_event(id, &value, 0);
}

int sde_ti_reset_counter(uint32_t id)
{
    return access_event(id, &(long long){0}, PPL_SDE_REBASE);
}

int sde_ti_name_to_code(const char *name, uint32_t *id)
{
    ppl_sde_lock();
    int status = name ? ppl_sde_hold_for_tool(name, id) : SDE_EINVAL;
    ppl_sde_unlock();
    return status;
}

struct facts {
    char *name, *description;
    bool is_variable, waits_for_timer;
};

static struct facts facts_of(uint32_t id)
{
    struct facts facts = {.name = NULL};
    struct sde_thread *self = sde_enter();
    if (!self)
        return facts;
    struct sde_event *event = ppl_sde_event_with_id(id);
    if (sde_is_listed(event)) {
        const struct sde_source *source = SDE_LOAD(event->source);
        char *description = SDE_LOAD(event->description);
        facts = (struct facts){
            .name = event->name,
            .description = description ? description : event->name,
            .is_variable = source && source->kind->address,
            .waits_for_timer =
                SDE_LOAD(event->armed_when_empty) && !(source && source->kind->is_created),
        };
    }
    sde_leave(self);
    return facts;
}

int sde_ti_is_simple_counter(uint32_t id)
{
    return facts_of(id).is_variable;
}

int sde_ti_is_counter_set_to_overflow(uint32_t id)
{
    return facts_of(id).waits_for_timer;
}

char *sde_ti_get_event_name(int id)
{
    return facts_of((uint32_t)id).name;
}

char *sde_ti_get_event_description(int id)
{
    return facts_of((uint32_t)id).description;
}

static int arm(struct sde_event *event, int threshold, void (*hook)(uint32_t id, long long value))
{
    struct ppl_sde_traits traits = ppl_sde_traits_of(event, event->source);
    if (traits.is_block)
        return SDE_EINVAL;
    SDE_STORE(event->armed_when_empty, traits.is_absent && threshold > 0);
    /* It stays until PAPI shuts down: a threshold of 0 may speak for only one of several sets. */
    if (hook) {
        SDE_STORE(ppl_sde_overflow_hook, hook);
        SDE_STORE(event->listeners, 1);
    }
    return traits.is_absent || traits.is_created ? SDE_OK : SDE_TI_NEEDS_TIMER;
}

int sde_ti_set_counter_overflow(uint32_t id, int threshold)
{
    void (*hook)(uint32_t, long long) = FIND_IN_PAPI(papi_sde_check_overflow_status);
    ppl_sde_lock();
    struct sde_event *event = ppl_sde_event_with_id(id);
    int result = event ? arm(event, threshold, hook) : SDE_EINVAL;
    ppl_sde_unlock();
    return result;
}

int sde_ti_get_num_reg_events(void)
{
    return (int)ppl_sde_id_limit();
}

int sde_ti_shutdown(void)
{
    ppl_sde_lock();
    ppl_sde_drop_tool_holds();
    ppl_sde_unlock();
    return SDE_OK;
}
