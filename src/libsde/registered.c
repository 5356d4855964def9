/* Variables and callbacks: the sources whose values live in the library that registered them. */
#include "libsde/source.h"
#include "libsde/stock_tool.h"

struct registered {
    struct sde_source source;
    void *address; /* of the variable, or for the callback */
    papi_sde_fptr_t callback;
};

static bool is_narrow(int type)
{
    return type == PAPI_SDE_int || type == PAPI_SDE_float;
}

/* Makes a long long of an int's bits, and a double of a float's. */
static uint64_t widen(int type, uint64_t bits)
{
    union {
        uint32_t bits;
        int32_t integer;
        float real;
    } narrow = {.bits = (uint32_t)bits};
    if (!is_narrow(type))
        return bits;
    return type == PAPI_SDE_int ? (uint64_t)narrow.integer : sde_bits_of(narrow.real);
}

static uint32_t narrowed(int type, uint64_t value)
{
    union {
        float real;
        uint32_t bits;
    } narrow = {.real = (float)sde_double_of(value)};
    return type == PAPI_SDE_int ? (uint32_t)value : narrow.bits;
}

static uint64_t read_variable(const struct sde_source *source, struct sde_thread *self)
{
    const struct registered *variable = (const struct registered *)source;
    (void)self;
    return widen(source->type, is_narrow(source->type) ? SDE_PEEK(*(uint32_t *)variable->address)
                                                       : SDE_PEEK(*(uint64_t *)variable->address));
}

static void write_variable(struct sde_source *source, uint64_t value)
{
    const struct registered *variable = (const struct registered *)source;
    if (is_narrow(source->type))
        SDE_POKE(*(uint32_t *)variable->address, narrowed(source->type, value));
    else
        SDE_POKE(*(uint64_t *)variable->address, value);
}

static uint64_t call(const struct sde_source *source, struct sde_thread *self)
{
    const struct registered *registered = (const struct registered *)source;
    SDE_STORE(self->callback_is_removed, &source->is_removed);
    long long result = registered->callback(registered->address);
    SDE_STORE(self->callback_is_removed, NULL);
    /* Other events may have been unregistered meanwhile, without waiting for this section. */
    sde_light_fence();
    return widen(source->type, (uint64_t)result);
}

static const void *address_of(const struct sde_source *source)
{
    return ((const struct registered *)source)->address;
}

static const struct sde_kind variable_kind = {
    .name = "variable",
    .address = address_of,
    .number = read_variable,
    .store = write_variable,
    .found_armed = ppl_sde_ask_for_timer,
};

static const struct sde_kind callback_kind = {.name = "callback", .number = call};

static int define(papi_handle_t handle, const char *name, int mode, int type,
                  const struct sde_kind *kind, papi_sde_fptr_t callback, void *address)
{
    int status;
    if (!ppl_sde_admit(handle, name, &status))
        return status;
    status = ppl_sde_check_mode(name, mode);
    if (status != SDE_OK)
        return status;
    /* Listing hooks register a name in this way, in order to describe it. */
    if (kind == &variable_kind ? !address : !callback)
        kind = &ppl_sde_announcement_kind;

    struct registered *made = ppl_sde_new_source(kind, sizeof *made, mode);
    if (!made)
        return sde_out_of_memory();
    made->source.type = (unsigned)type < SDE_UNKNOWN_TYPE ? (uint8_t)type : SDE_UNKNOWN_TYPE;
    made->callback = callback;
    made->address = address;
    return ppl_sde_define(handle, name, &(struct sde_part){&made->source, ""}, 1, NULL);
}

int papi_sde_register_counter(papi_handle_t handle, const char *event_name, int cntr_mode,
                              int cntr_type, void *counter)
{
    return define(handle, event_name, cntr_mode, cntr_type, &variable_kind, NULL, counter);
}

int papi_sde_register_counter_cb(papi_handle_t handle, const char *event_name, int cntr_mode,
                                 int cntr_type, papi_sde_fptr_t callback, void *param)
{
    return define(handle, event_name, cntr_mode, cntr_type, &callback_kind, callback, param);
}
