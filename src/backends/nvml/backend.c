/* The nvml component: the energy, power and state of NVIDIA's GPUs. */
#include "backends/nvml/names.h"
#include "backends/nvml/readings.h"
#include "common/error.h"
#include "hal/memory.h"

#include <stdlib.h>

struct group {
    size_t count;
    /* One GPU's part of one counter. */
    struct member {
        const struct ppl_gpu *gpu;
        const struct ppl_gpu_reading *reading;
        size_t counter;
        uint64_t last;
        bool has_restarted; /* its energy counter, since the start */
        bool has_moved;     /* the same, since the start or reset */
    } members[];
};

/* The library is left to the first name or question that needs it: it can take seconds to start. */
static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    ppl_covers_whole_system(info);
    return PAPI_OK;
}

static int configure(void **handle, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count)
{
    (void)config;
    size_t room = 0;
    for (size_t i = 0; i < count; i++)
        room += ((const struct ppl_gpu_list *)counters[i].event->data)->count;
    struct group *group = ppl_hal_alloc(1, sizeof *group + room * sizeof *group->members);
    if (!group)
        return ppl_out_of_memory();
    for (size_t i = 0; i < count; i++) {
        const struct ppl_gpu_list *list = counters[i].event->data;
        for (size_t k = 0; k < list->count; k++)
            group->members[group->count++] =
                (struct member){.gpu = &list->gpus[k],
                                .reading = ppl_gpu_reading_at(counters[i].event->id),
                                .counter = i};
    }
    free(*handle);
    *handle = group;
    return PAPI_OK;
}

static int read_member(struct member *member, struct ppl_sample *sample)
{
    struct ppl_sample own;
    int result = ppl_gpu_read(member->gpu, member->reading, &own);
    if (result != PAPI_OK)
        return result;
    member->has_restarted |= member->reading->query == PPL_GPU_ENERGY && own.value < member->last;
    if (member->has_restarted)
        return ppl_fail(PAPI_ESYS,
                        "the energy counter of GPU %u began again, as after a reset of the GPU; "
                        "stop the set and start it again",
                        member->gpu->index);
    sample->value += own.value - member->last;
    member->has_moved |= own.value != member->last;
    if (member->reading->query != PPL_GPU_ENERGY)
        sample->status = own.status;
    else if (!member->has_moved)
        sample->status = PAPILLON_STALE;
    member->last = own.value;
    return PAPI_OK;
}

static void begin_interval(struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        group->members[i].has_moved = false;
}

static int start(void *handle, struct ppl_sample *samples)
{
    struct group *group = handle;
    int result = PAPI_OK;
    for (struct member *member = group->members; member < group->members + group->count; member++) {
        member->has_restarted = false;
        member->last = samples[member->counter].value = 0;
    }
    for (size_t i = 0; i < group->count && result == PAPI_OK; i++)
        if (group->members[i].reading->query == PPL_GPU_ENERGY)
            result = read_member(&group->members[i], &samples[group->members[i].counter]);
    begin_interval(group);
    return result;
}

static int read_group(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    struct group *group = handle;
    int result = PAPI_OK;
    for (size_t i = 0; i < group->count; i++)
        samples[group->members[i].counter].status = PAPILLON_EXACT;
    for (size_t i = 0; i < group->count && result == PAPI_OK; i++)
        result = read_member(&group->members[i], &samples[group->members[i].counter]);
    if (result == PAPI_OK && reasons & PPL_READ_REBASE)
        begin_interval(group);
    return result;
}

static int check_limit(const struct ppl_gpu *gpu, long long milliwatts)
{
    unsigned lowest = 0, highest = 0;
    int result = ppl_gpu_check(PPL_NVML_CALL(&ppl_nvml, DeviceGetPowerManagementLimitConstraints,
                                             gpu->device, &lowest, &highest),
                               gpu, "read", "the range of power limits");
    if (result == PAPI_OK && (milliwatts < lowest || milliwatts > highest))
        return ppl_fail(PAPI_EINVAL,
                        "a limit of %lld mW is out of range for GPU %u; write %u to %u", milliwatts,
                        gpu->index, lowest, highest);
    return result;
}

static int set_limit(const struct ppl_gpu *gpu, long long milliwatts)
{
    return ppl_gpu_check(
        PPL_NVML_CALL(&ppl_nvml, DeviceSetPowerManagementLimit, gpu->device, (unsigned)milliwatts),
        gpu, "set", "the power limit");
}

/** @return how many limits the group has, or the first failure of @p action. */
static int for_each_limit(const struct group *group, const long long *values,
                          int (*action)(const struct ppl_gpu *, long long))
{
    int limits = 0;
    for (size_t i = 0; i < group->count; i++) {
        if (group->members[i].reading->query != PPL_GPU_LIMIT)
            continue;
        int result = action(group->members[i].gpu, values[group->members[i].counter]);
        if (result != PAPI_OK)
            return result;
        limits++;
    }
    return limits;
}

/* A write gives a value for every event of the set, so those that are no limits are ignored. */
static int write_group(void *handle, const long long *values)
{
    int limits = for_each_limit(handle, values, check_limit);
    if (limits > 0)
        limits = for_each_limit(handle, values, set_limit);
    if (limits == 0)
        return ppl_fail(PAPI_ENOSUPP, "of a GPU's events, only power_management_limit can be "
                                      "written; add that, or use PAPI_reset");
    return limits < 0 ? limits : PAPI_OK;
}

const struct ppl_backend_ops ppl_nvml_backend = {
    .name = "nvml",
    .short_name = "nvml",
    .description = "Energy, power and state of NVIDIA GPUs, through NVML",
    .needs_prefix = true,
    .bare_names = "device_[0-9]*:* *:device_[0-9]*:*",
    .is_signal_unsafe = true,
    .probe = probe,
    .inspect = ppl_nvml_inspect,
    .shutdown = ppl_gpus_forget,
    .resolve = ppl_nvml_resolve,
    .describe = ppl_nvml_describe,
    .next = ppl_nvml_next,
    .configure = configure,
    .close = free,
    .start = start,
    .read = read_group,
    .stop = read_group,
    .write = write_group,
};
