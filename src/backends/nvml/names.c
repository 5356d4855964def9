#include "backends/nvml/names.h"

#include "backends/nvml/readings.h"
#include "common/error.h"
#include "hal/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char DEVICE[] = "device_", ALL_ENERGY[] = "energy";
enum { MOST_DIGITS = 4 };

static const struct {
    char other[24], listed[24];
} spellings[] = {{"1l_double_ecc_errors", "l1_double_ecc_errors"}, /* PAPI's */
                 {"total_single_ecc_errors", "total_ecc_errors"}};

struct parsed_name {
    size_t model_length; /* 0 if it is left out */
    unsigned gpu;
    size_t reading;
};

static bool find_reading(const char *name, size_t *index)
{
    for (size_t i = 0; i < PPL_COUNT_OF(spellings); i++)
        if (strcasecmp(name, spellings[i].other) == 0)
            name = spellings[i].listed;
    for (*index = 0; ppl_gpu_reading_at(*index); ++*index)
        if (strcasecmp(name, ppl_gpu_reading_at(*index)->name) == 0)
            return true;
    return false;
}

static bool parse(const char *name, struct parsed_name *parsed)
{
    const char *first = strchr(name, ':'), *last = strrchr(name, ':');
    parsed->model_length = first == last ? 0 : (size_t)(first - name);
    const char *device = parsed->model_length ? first + 1 : name;
    if (!last || strncasecmp(device, DEVICE, strlen(DEVICE)) != 0)
        return false;
    const char *number = device + strlen(DEVICE);
    size_t digits = strspn(number, "0123456789");
    parsed->gpu = (unsigned)strtoul(number, NULL, 10);
    return digits > 0 && digits <= MOST_DIGITS && number + digits == last &&
           find_reading(last + 1, &parsed->reading);
}

/* A GPU has an event if it can be read now. */
static int try_reading(const struct ppl_gpu *gpu, size_t index)
{
    struct ppl_sample sample;
    return ppl_gpu_read(gpu, ppl_gpu_reading_at(index), &sample);
}

static int find_gpu(const char *name, const struct parsed_name *parsed, struct ppl_gpu *gpu)
{
    int count = ppl_gpus_count();
    if (count < 0)
        return count;
    if (parsed->gpu >= (unsigned)count)
        return ppl_fail(PAPI_EATTR, "there is no GPU %u; NVML numbers them from 0 to %d",
                        parsed->gpu, count - 1);
    int result = ppl_gpu_find(parsed->gpu, gpu);
    size_t length = parsed->model_length;
    if (result == PAPI_OK && length &&
        (strlen(gpu->model) != length || strncasecmp(name, gpu->model, length) != 0))
        return ppl_fail(PAPI_EATTR, "the model of GPU %u is %s; write that, or leave the model out",
                        gpu->index, gpu->model);
    return result;
}

static struct ppl_gpu_list *new_list(size_t room)
{
    return ppl_hal_alloc(1, sizeof(struct ppl_gpu_list) + room * sizeof(struct ppl_gpu));
}

/* Of all GPUs but other jobs' and those without a meter. One that is lost would leave it short. */
static int resolve_all_energy(struct ppl_event *event)
{
    int count = ppl_gpus_count(), result = count < 0 ? count : PAPI_OK;
    struct ppl_gpu_list *list = count < 0 ? NULL : new_list((size_t)count);
    if (count >= 0 && !list)
        return ppl_out_of_memory();
    size_t reading;
    find_reading(ALL_ENERGY, &reading);
    bool is_whole = count >= 0;
    for (int i = 0; i < count && is_whole; i++) {
        result = ppl_gpu_find((unsigned)i, &list->gpus[list->count]);
        if (result == PAPI_OK)
            result = try_reading(&list->gpus[list->count], reading);
        list->count += result == PAPI_OK;
        is_whole = result == PAPI_OK || result == PAPI_EPERM || result == PAPI_ENOSUPP;
    }
    if (!is_whole || !list->count) {
        free(list);
        return result == PAPI_ENOSUPP ? PAPI_EATTR : result;
    }
    event->data = list;
    event->id = reading;
    event->scope.kind = PAPILLON_NODE;
    return PAPI_OK;
}

/* The name's form is checked first, so that a slip in another's name does not load the library. */
int ppl_nvml_resolve(const char *name, struct ppl_event *event)
{
    if (strcasecmp(name, ALL_ENERGY) == 0)
        return resolve_all_energy(event);
    struct parsed_name parsed;
    if (!parse(name, &parsed))
        return ppl_fail(PAPI_ENOEVNT,
                        "nvml has no event '%.200s'; its names are like device_0:power, and "
                        "'papillon list nvml' shows them",
                        name);
    struct ppl_gpu gpu;
    int result = find_gpu(name, &parsed, &gpu);
    if (result == PAPI_OK)
        result = try_reading(&gpu, parsed.reading);
    if (result != PAPI_OK)
        return result == PAPI_ENOSUPP ? PAPI_EATTR : result;
    struct ppl_gpu_list *list = event->data = new_list(1);
    if (!list)
        return ppl_out_of_memory();
    list->gpus[list->count++] = gpu;
    event->id = parsed.reading;
    event->is_gauge = ppl_gpu_reading_at(parsed.reading)->query != PPL_GPU_ENERGY;
    event->scope = (papillon_scope_t){PAPILLON_DEVICE, (int)gpu.index};
    return PAPI_OK;
}

int ppl_nvml_describe(const struct ppl_event *event, PAPI_event_info_t *info)
{
    const struct ppl_gpu_reading *reading = ppl_gpu_reading_at(event->id);
    stpcpy(stpcpy(info->long_descr, reading->description),
           event->scope.kind == PAPILLON_NODE ? ", added up over all that this process may read"
                                              : "");
    stpcpy(info->units, reading->units);
    info->value_type = event->is_gauge ? PAPI_VALUETYPE_ABSOLUTE : PAPI_VALUETYPE_RUNNING_SUM;
    info->timescope = event->is_gauge ? PAPI_TIMESCOPE_POINT : PAPI_TIMESCOPE_SINCE_START;
    info->update_type = PAPI_UPDATETYPE_PULL;
    return PAPI_OK;
}

/** Moves *index on to the first reading from there that the GPU has. False if there is none. */
static bool seek_reading(const struct ppl_gpu *gpu, size_t *index)
{
    while (ppl_gpu_reading_at(*index) && PPL_TRIAL(try_reading(gpu, *index)) != PAPI_OK)
        ++*index;
    return ppl_gpu_reading_at(*index) != NULL;
}

bool ppl_nvml_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                   enum ppl_listing step, char *name, size_t size)
{
    (void)self;
    int count = step == PPL_NEXT_EVENT ? PPL_TRIAL(ppl_gpus_count()) : 0;
    size_t index = after ? after->id + 1 : 0;
    for (int i = after ? after->scope.instance : 0; i < count; i++, index = 0) {
        struct ppl_gpu gpu;
        if (PPL_TRIAL(ppl_gpu_find((unsigned)i, &gpu)) == PAPI_OK && seek_reading(&gpu, &index))
            return snprintf(name, size, "%s:%s%d:%s", gpu.model, DEVICE, i,
                            ppl_gpu_reading_at(index)->name) > 0;
    }
    return false;
}

/* One GPU that is lost, or another job's, leaves the others in use. */
int ppl_nvml_inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    int count = ppl_gpus_count(), events = 0, failure = count < 0 ? count : PAPI_OK;
    for (int i = 0; i < count; i++) {
        struct ppl_gpu gpu;
        int result = ppl_gpu_find((unsigned)i, &gpu);
        for (size_t index = 0; result == PAPI_OK && seek_reading(&gpu, &index); index++)
            events++;
        if (result != PAPI_OK) {
            failure = result;
            PPL_SET_TEXT(info->partially_disabled_reason, ppl_error_message());
        }
    }
    info->num_native_events = info->num_cntrs = events;
    info->partially_disabled = events && failure != PAPI_OK;
    if (!info->partially_disabled)
        info->partially_disabled_reason[0] = '\0';
    return events ? PAPI_OK : failure;
}
