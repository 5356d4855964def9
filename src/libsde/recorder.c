/* Recorders, with the events for their length and their order statistics. */
#include "libsde/quantiles.h"
#include "libsde/source.h"

static const char *const suffixes[] = {":CNT", ":MIN", ":Q1", ":MED", ":Q3", ":MAX"};

struct recorder {
    struct sde_source source;
    struct sde_ordering ordering;
    struct sde_log *log; /* NULL until something is recorded */
    size_t part_count;
    struct sde_dependent parts[]; /* in the order of the suffixes */
};

static int copy_series(struct sde_source *source, void **block, size_t *length)
{
    const struct sde_log *log = SDE_LOAD(((struct recorder *)source)->log);
    /* Even an empty series has an address. */
    *block = log ? ppl_sde_log_copy(log, length) : malloc(1);
    return *block ? SDE_OK : SDE_ENOMEM;
}

static struct recorder *recorder_of(const struct sde_source *part)
{
    return (struct recorder *)((const struct sde_dependent *)part)->whole;
}

static uint64_t read_length(const struct sde_source *source, struct sde_thread *self)
{
    const struct sde_log *log = SDE_LOAD(recorder_of(source)->log);
    (void)self;
    return log ? ppl_sde_log_length(log) : 0;
}

static int copy_statistic(struct sde_source *source, void **block, size_t *length)
{
    const struct recorder *recorder = recorder_of(source);
    struct sde_log *log = SDE_LOAD(recorder->log);
    unsigned quarter = (unsigned)((struct sde_dependent *)source - &recorder->parts[1]);
    int status = log ? ppl_sde_quantile(log, &recorder->ordering, quarter, block) : SDE_OK;
    *length = *block != NULL;
    return status;
}

static void destroy_log(struct sde_garbage *garbage)
{
    struct sde_log *log = SDE_CONTAINER(garbage, struct sde_log, garbage);
    free(log->quantiles);
    ppl_sde_log_free(log);
}

static void remove_parts(struct sde_source *source)
{
    struct recorder *recorder = (struct recorder *)source;
    for (size_t i = 0; i < recorder->part_count; i++)
        if (!recorder->parts[i].source.is_removed)
            ppl_sde_remove(&recorder->parts[i].source);
}

static void destroy_recorder(struct sde_source *source)
{
    struct sde_log *log = SDE_LOAD(((struct recorder *)source)->log);
    if (log)
        destroy_log(&log->garbage);
}

static const struct sde_kind recorder_kind = {
    .name = "recorder",
    .copy = copy_series,
    .free_copy = free,
    .detached = remove_parts,
    .destroy = destroy_recorder,
};

static const struct sde_kind length_kind = {
    .name = "recorder's length", .is_dependent = true, .is_length = true, .number = read_length};

static const struct sde_kind statistic_kind = {
    .name = "recorder's order statistic",
    .is_dependent = true,
    .copy = copy_statistic,
    .free_copy = free,
};

int papi_sde_create_recorder(papi_handle_t handle, const char *event_name, size_t typesize,
                             int (*cmpr_func_ptr)(const void *, const void *), void **record_handle)
{
    int status;
    sde_give_handle(record_handle, NULL);
    if (!ppl_sde_admit(handle, event_name, &status))
        return status;
    if (typesize == 0 || typesize > INT32_MAX)
        return sde_fail(SDE_EINVAL, "%s: an element has 1 to %d bytes, not %zu", event_name,
                        INT32_MAX, typesize);
    struct sde_ordering ordering;
    if (!ppl_sde_choose_ordering(&ordering, typesize, cmpr_func_ptr))
        return sde_fail(SDE_EINVAL,
                        "%s: the comparator reads more than the %zu bytes of an element",
                        event_name, typesize);

    size_t count = cmpr_func_ptr ? PPL_COUNT_OF(suffixes) : 1;
    struct recorder *recorder = ppl_sde_new_source(
        &recorder_kind, sizeof *recorder + count * sizeof recorder->parts[0], PAPI_SDE_INSTANT);
    if (!recorder)
        return sde_out_of_memory();
    recorder->ordering = ordering;
    recorder->part_count = count;
    struct sde_part parts[1 + PPL_COUNT_OF(suffixes)] = {{&recorder->source, ""}};
    for (size_t i = 0; i < count; i++) {
        recorder->parts[i].source.kind = i == 0 ? &length_kind : &statistic_kind;
        recorder->parts[i].whole = &recorder->source;
        parts[1 + i] = (struct sde_part){&recorder->parts[i].source, suffixes[i]};
    }
    return ppl_sde_define(handle, event_name, parts, 1 + count, record_handle);
}

int papi_sde_record(void *record_handle, size_t typesize, const void *value)
{
    struct recorder *recorder = record_handle;
    if (!sde_is_usable(recorder, &recorder_kind))
        return ppl_sde_turn_down(recorder, &recorder_kind);
    if (PPL_UNLIKELY(typesize != recorder->ordering.size || !value))
        return sde_fail(SDE_EINVAL, "%s takes elements of %zu bytes, not %zu at %p",
                        recorder->source.event->name, recorder->ordering.size, typesize, value);
    if (PPL_LIKELY(typesize == sizeof(uint64_t) &&
                   sde_log_try_append(&recorder->log, sizeof(uint64_t), value)))
        return SDE_OK;
    return ppl_sde_log_append(&recorder->log, typesize, value);
}

int papi_sde_reset_recorder(void *record_handle)
{
    struct recorder *recorder = record_handle;
    if (!sde_is_usable(recorder, &recorder_kind))
        return ppl_sde_turn_down(recorder, &recorder_kind);
    ppl_sde_lock();
    struct sde_log *log = SDE_SWAP(recorder->log, NULL);
    if (log)
        ppl_sde_retire(&log->garbage, destroy_log);
    ppl_sde_unlock();
    return SDE_OK;
}
