/* A group's life, as far as it is the same for every unit. */
#include "backends/bgq/bgq.h"
#include "hal/memory.h"
#include "hal/task.h"

#include <stdlib.h>

/** What every operation holds. */
struct visit {
    struct bgq_switches switches;
    ppl_spin *lock;
};

static struct visit enter(struct bgq_home *home)
{
    struct bgq_switches switches = ppl_bgq_hush();
    return (struct visit){switches, ppl_bgq_lock(&home->lock)};
}

static int leave(struct visit visit, int result)
{
    ppl_bgq_unlock(visit.lock);
    ppl_bgq_restore(visit.switches);
    return result;
}

static int refuse_other_thread(void)
{
    return ppl_fail(PAPI_ECMP, "BGPM lets only the counted thread change or start a set; make "
                               "this call on the thread that added the set's first event");
}

static int check_request(const struct bgq_unit *unit, const struct ppl_group_config *config)
{
    if (config->task != ppl_hal_task_id())
        return refuse_other_thread();
    if (config->domain != BGQ_BOTH_DOMAINS && (!unit->multiplexes || config->multiplex))
        return ppl_fail(PAPI_ENOSUPP,
                        "only plain sets of CPU events can leave out a domain; set the domain "
                        "to PAPI_DOM_USER | PAPI_DOM_KERNEL");
    return ppl_bgq_check_outside_handler();
}

static struct bgq_group *new_group(const struct bgq_unit *unit,
                                   const struct ppl_group_config *config,
                                   const struct ppl_counter *counters, size_t count)
{
    struct bgq_group *group = ppl_hal_alloc(1, sizeof *group);
    if (!group)
        return NULL;
    group->unit = unit;
    group->config = *config;
    group->handle = group->counted_by = BGQ_NO_SET;
    group->count = (unsigned)count;
    for (size_t i = 0; i < count; i++) {
        const struct ppl_event *event = counters[i].event;
        group->counters[i] = (struct bgq_counter){
            .id = BGQ_EVENT_ID(event), .mask = BGQ_EVENT_MASK(event), .period = counters[i].period};
        group->is_armed |= counters[i].period != 0;
    }
    return group;
}

/* The old set goes first, since it may hold the very mode or domain that is to change. */
static int replace(struct bgq_group *old, struct bgq_group *group)
{
    struct bgq_home *home = group->home = ppl_bgq_self.home;
    struct visit visit = enter(home);
    ppl_spin *core = ppl_bgq_lock(home->core_lock);
    if (old && !ppl_bgq_is_owner(old))
        old = NULL;
    if (old) {
        bool held_excess = home->holds_excess;
        old->is_giving_way = true;
        ppl_bgq_release_set(old);
        /* With one more event it needs all that it had, and the other sets can stay. */
        if (group->count > old->count)
            home->holds_excess = held_excess;
    }
    ppl_bgq_settle_punit(home);
    int result = group->unit->driver->build(group);
    if (!result) {
        group->next = home->groups;
        __atomic_store_n(&home->groups, group, __ATOMIC_RELEASE);
    } else if (old) {
        old->is_giving_way = false;
        ppl_bgq_rebuild(old);
    }
    ppl_bgq_tidy(home);
    ppl_bgq_unlock(core);
    return leave(visit, result);
}

int ppl_bgq_configure(void **handle, const struct ppl_group_config *config,
                      const struct ppl_counter *counters, size_t count)
{
    const struct bgq_unit *unit = counters->event->backend->variant;
    int result = check_request(unit, config);
    if (result)
        return result;
    struct bgq_group *group = new_group(unit, config, counters, count);
    if (!group)
        return ppl_out_of_memory();
    struct bgq_switches switches = ppl_bgq_hush();
    result = ppl_bgq_join();
    ppl_bgq_restore(switches);
    if (!result)
        result = ppl_bgq_claim_home();
    if (!result)
        result = replace(*handle, group);
    if (result) {
        free(group);
        return result;
    }
    if (*handle)
        ppl_bgq_close(*handle);
    *handle = group;
    return PAPI_OK;
}

/* A caller who may not delete the group's set leaves that to the owner's next change or exit. */
void ppl_bgq_close(void *handle)
{
    struct bgq_group *group = handle;
    struct visit visit = enter(group->home);
    ppl_bgq_abandon_run(group); /* a forked child closes groups that run */
    group->closed = true;
    if (group->orphaned)
        free(group);
    else if (ppl_bgq_is_owner(group) && !ppl_bgq_self.in_handler)
        ppl_bgq_tidy(group->home);
    leave(visit, PAPI_OK);
}

static int hand_over(const struct bgq_group *group, struct ppl_sample *samples, int result)
{
    for (unsigned i = 0; i < group->count && !result; i++)
        samples[i] = group->totals[i];
    return result;
}

static int begin_run(struct bgq_group *group)
{
    if (!ppl_bgq_is_owner(group))
        return refuse_other_thread();
    memset(group->totals, 0, group->count * sizeof group->totals[0]);
    memset(group->carried, 0, group->count * sizeof group->carried[0]);
    memset(group->reported, 0, group->count * sizeof group->reported[0]);
    group->interrupted = false;
    /* An overflow may come before the driver returns. */
    group->running = true;
    int result = group->unit->driver->start(group);
    group->running = !result;
    return result;
}

int ppl_bgq_start(void *handle, struct ppl_sample *samples)
{
    struct bgq_group *group = handle;
    struct visit visit = enter(group->home);
    return leave(visit, hand_over(group, samples, begin_run(group)));
}

static int check_readable(const struct bgq_group *group)
{
    if (group->orphaned)
        return ppl_fail(PAPI_ECMP, "the thread that this set counted has ended, and its counters "
                                   "with it; stop the set before the thread ends");
    if (group->interrupted)
        return ppl_fail(PAPI_ECMP, "BGPM failed while another set joined or left this one's "
                                   "counters, and counts were lost; start the set again");
    return ppl_bgq_is_owner(group) ? PAPI_OK : ppl_bgq_join();
}

int ppl_bgq_read(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    struct bgq_group *group = handle;
    struct visit visit = enter(group->home);
    int result = check_readable(group);
    return leave(visit,
                 hand_over(group, samples, result ? result : group->unit->driver->read(group)));
}

int ppl_bgq_stop(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    struct bgq_group *group = handle;
    struct visit visit = enter(group->home);
    int result = check_readable(group);
    if (result)
        ppl_bgq_abandon_run(group);
    else
        result = group->unit->driver->stop(group);
    group->running = false;
    return leave(visit, hand_over(group, samples, result));
}
