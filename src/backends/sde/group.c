/* Counting a set's events, through a reader of its own in libsde. */
#include "backends/sde/component.h"
#include "common/error.h"
#include "hal/memory.h"

#include <stdlib.h>

_Static_assert((int)PPL_READ_REPORT == (int)PPL_SDE_REPORT &&
                   (int)PPL_READ_REBASE == (int)PPL_SDE_REBASE &&
                   (int)PPL_READ_DISCARD == (int)PPL_SDE_DISCARD,
               "the reasons for a read are passed on as they are");

struct group {
    struct ppl_sde_reader *reader;
    struct ppl_sde_armed *armed;
    size_t count;
    const struct ppl_event *events[];
};

static int explain(const struct group *group, int status)
{
    if (status == PAPI_ENOMEM)
        return ppl_out_of_memory();
    return ppl_fail(status, "sde:::%s: %s", group->events[group->reader->culprit]->name,
                    group->reader->problem);
}

static int finish_read(struct ppl_sde_reader *reader, uint64_t *values, int status)
{
    const struct group *group = reader->owner;
    struct ppl_sample *samples = (void *)((char *)values - offsetof(struct ppl_sample, value));
    if (status != PAPI_OK)
        return explain(group, status);
    for (size_t i = 0; i < group->count; i++) {
        samples[i].status = reader->traits[i].is_absent ? PAPILLON_ABSENT : PAPILLON_EXACT;
        samples[i].is_double = reader->traits[i].is_double;
    }
    return PAPI_OK;
}

void ppl_sde_group_close(void *opaque)
{
    struct group *group = opaque;
    if (!group)
        return;
    ppl_sde_armed_close(group->armed);
    if (group->reader)
        ppl_sde_tool->close(group->reader);
    free(group);
}

static struct ppl_sde_reader *open_reader(const struct ppl_counter *counters, size_t count)
{
    uint32_t *ids = ppl_hal_alloc(count, sizeof *ids);
    if (!ids)
        return NULL;
    for (size_t i = 0; i < count; i++)
        ids[i] = (uint32_t)counters[i].event->id;
    struct ppl_sde_reader *reader = ppl_sde_tool->open(ids, count);
    free(ids);
    return reader;
}

int ppl_sde_group_configure(void **opaque, const struct ppl_group_config *config,
                            const struct ppl_counter *counters, size_t count)
{
    struct group *group = ppl_hal_alloc(1, sizeof *group + count * sizeof(struct ppl_event *));
    if (!group)
        return ppl_out_of_memory();
    group->count = count;
    for (size_t i = 0; i < count; i++)
        group->events[i] = counters[i].event;
    group->reader = open_reader(counters, count);
    int status = group->reader ? ppl_sde_armed_open(config, counters, count, &group->armed)
                               : ppl_out_of_memory();
    if (status != PAPI_OK) {
        ppl_sde_group_close(group);
        return status;
    }
    group->reader->finish = finish_read;
    group->reader->owner = group;
    ppl_sde_group_close(*opaque);
    *opaque = group;
    return PAPI_OK;
}

int ppl_sde_group_read(void *opaque, struct ppl_sample *samples, unsigned reasons)
{
    return ppl_sde_tool->read(((struct group *)opaque)->reader, &samples->value, sizeof *samples,
                              reasons);
}

int ppl_sde_group_start(void *opaque, struct ppl_sample *samples)
{
    struct group *group = opaque;
    int status = ppl_sde_armed_start(group->armed);
    if (status == PAPI_OK)
        status = ppl_sde_group_read(group, samples, PPL_SDE_REBASE);
    if (status != PAPI_OK)
        ppl_sde_armed_stop(group->armed);
    return status;
}

int ppl_sde_group_stop(void *opaque, struct ppl_sample *samples, unsigned reasons)
{
    struct group *group = opaque;
    ppl_sde_armed_stop(group->armed);
    return ppl_sde_group_read(group, samples, reasons);
}

int ppl_sde_group_reread(void *opaque, struct ppl_sample *samples)
{
    return ppl_sde_group_read(opaque, samples, PPL_SDE_REPORT | PPL_SDE_BLOCKS_ONLY);
}

int ppl_sde_group_write(void *opaque, const long long *values)
{
    const struct group *group = opaque;
    int status = ppl_sde_tool->write(group->reader, values);
    return status == PAPI_OK ? PAPI_OK : explain(group, status);
}

uint64_t ppl_sde_group_poll(void *opaque, uint64_t *period_ns)
{
    return ppl_sde_armed_poll(((struct group *)opaque)->armed, period_ns);
}
