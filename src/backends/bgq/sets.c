/* Steps on a BGPM set that the drivers have in common. */
#include "backends/bgq/bgq.h"

int ppl_bgq_create_set(int *handle)
{
    int result = ppl_bgq_check_outside_handler();
    if (result)
        return result;
    int created = Bgpm_CreateEventSet();
    if (created >= 0)
        *handle = created;
    return ppl_bgq_check(created, "Bgpm_CreateEventSet");
}

void ppl_bgq_delete_set(int *handle)
{
    int deleted = *handle;
    *handle = BGQ_NO_SET;
    if (deleted != BGQ_NO_SET)
        Bgpm_DeleteEventSet((unsigned)deleted);
}

int ppl_bgq_build_plain(struct bgq_group *group, unsigned leader)
{
    int result = ppl_bgq_create_set(&group->handle);
    if (!result && leader)
        result = BGQ_TRY(Bgpm_AddEvent, (unsigned)group->handle, leader);
    for (unsigned i = 0; i < group->count && !result; i++) {
        group->counters[i].index = leader ? i + 1 : i;
        result = BGQ_TRY(Bgpm_AddEvent, (unsigned)group->handle, group->counters[i].id);
    }
    if (result)
        ppl_bgq_delete_set(&group->handle);
    return result;
}

void ppl_bgq_rebuild(struct bgq_group *group)
{
    PPL_TRIAL(group->unit->driver->build(group));
}

void ppl_bgq_abandon_run(struct bgq_group *group)
{
    if (!group->running)
        return;
    PPL_TRIAL(group->unit->driver->stop(group));
    group->running = false;
}

int ppl_bgq_read_growing(int handle, unsigned index, uint64_t *value)
{
    uint64_t before = *value, now = 0;
    int result = BGQ_TRY(Bgpm_ReadEvent, (unsigned)handle, index, &now);
    if (result)
        return result;
    if (now < before)
        return ppl_fail(PAPI_ECNFLCT, "another user of BGPM has cleared the node's counters; "
                                      "keep it from doing so, and start the set again");
    *value = now;
    return PAPI_OK;
}

/** @return the counter's bit. */
static uint64_t note_overflow(struct bgq_group *group, unsigned counter)
{
    group->reported[counter] += group->counters[counter].period;
    return UINT64_C(1) << counter;
}

/* One call at most: any more that are missing were lost to late interrupts, all over the program.
 */
void ppl_bgq_make_up_overflow(struct bgq_group *group)
{
    uint64_t vector = 0;
    for (unsigned i = 0; i < group->count && group->is_armed; i++) {
        uint64_t period = group->counters[i].period;
        if (period && group->carried[i].value &&
            group->totals[i].value >= group->reported[i] + period)
            vector |= note_overflow(group, i);
    }
    if (vector)
        group->config.overflowed(group->config.cookie, vector, __builtin_return_address(0), NULL);
}

/** Which of the group's counters are among BGPM's @p indices into the set @p handle. */
static uint64_t overflowed_in(struct bgq_group *group, int handle, const unsigned *indices,
                              unsigned count)
{
    ppl_spin *lock = ppl_bgq_lock(&group->home->lock);
    uint64_t vector = 0;
    for (unsigned i = 0; i < count && group->running && group->counted_by == handle; i++) {
        for (unsigned k = 0; k < group->count; k++)
            if (group->counters[k].index == indices[i] && group->counters[k].period)
                vector |= note_overflow(group, k);
    }
    ppl_bgq_unlock(lock);
    return vector;
}

/* This runs inside BGPM's signal handler, and may find that the set has been stopped meanwhile. */
void ppl_bgq_on_overflow(int handle, uint64_t address, uint64_t counters, const ucontext_t *context)
{
    unsigned indices[BGQ_MOST_EVENTS], count = BGQ_MOST_EVENTS;
    struct bgq_switches switches = ppl_bgq_hush();
    int result = Bgpm_GetOverflowEventIndices((unsigned)handle, counters, indices, &count);
    ppl_bgq_restore(switches);
    if (result < 0 || !ppl_bgq_self.home)
        return;

    ppl_bgq_self.in_handler = true;
    for (struct bgq_group *group = ppl_bgq_self.home->groups; group; group = group->next) {
        uint64_t vector = overflowed_in(group, handle, indices, count);
        if (vector)
            group->config.overflowed(group->config.cookie, vector, (void *)(uintptr_t)address,
                                     (void *)context);
    }
    ppl_bgq_self.in_handler = false;
}
