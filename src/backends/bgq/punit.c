/*
 * A hardware thread's share of its core's counters.
 *
 * BGPM lets a second set take the counters from the first. So a group that runs alone uses its own
 * set, and groups that run together share one, which is built anew when another joins.
 */
#include "backends/bgq/bgq.h"
#include "hal/cnk/node.h"

#define DEFAULT_SLICE_NS UINT64_C(10000000)

#define EACH_GROUP(group, home)                                                       \
    for (struct bgq_group * (group) = (home)->groups; group; (group) = (group)->next) \
        if ((group)->unit->driver == &ppl_bgq_punit_driver)

#define EACH_MEMBER(group, members) \
    for (struct bgq_group * (group) = (members); group; (group) = (group)->next_member)

#define EACH_COUNTER(counter, members)                          \
    EACH_MEMBER (member, members)                               \
        for (struct bgq_counter * (counter) = member->counters; \
             (counter) < member->counters + member->count; (counter)++)

/* ---- Building a set. Every change of events, thresholds or multiplexing comes this way. ---- */

/** The earlier one of the same event, whose hardware @p counter can use; or NULL. */
static const struct bgq_counter *twin_of(const struct bgq_counter *counter,
                                         struct bgq_group *members)
{
    const struct bgq_counter *first = NULL;
    EACH_COUNTER (other, members)
        if (!first && other->id == counter->id && other->mask == counter->mask && !other->period)
            first = other;
    return counter->period || first == counter ? NULL : first;
}

static Bgpm_Context context_of(const struct bgq_group *group)
{
    if (group->config.domain == BGQ_BOTH_DOMAINS)
        return BGPM_CTX_BOTH;
    return group->config.domain == PAPI_DOM_USER ? BGPM_CTX_USER : BGPM_CTX_KERNEL;
}

/* BGPM_NORMAL scales by the wrong times, so the core gets the raw counts. */
static int set_multiplex(unsigned handle, const struct bgq_group *group)
{
    unsigned mhz = ppl_cnk_mhz();
    uint64_t slice_ns = group->config.slice_ns ? group->config.slice_ns : DEFAULT_SLICE_NS;
    return BGQ_TRY(Bgpm_SetMultiplex, handle, slice_ns * mhz / 1000, BGPM_NOTNORMAL);
}

static int set_attributes(unsigned handle, unsigned index, const struct bgq_counter *counter)
{
    int result = PAPI_OK;
    if (counter->id == PEVT_INST_XU_GRP_MASK)
        result = BGQ_TRY(Bgpm_SetXuGrpMask, handle, index, counter->mask);
    if (counter->id == PEVT_INST_QFPU_GRP_MASK)
        result = BGQ_TRY(Bgpm_SetQfpuGrpMask, handle, index, counter->mask);
    if (!result && counter->period)
        result = BGQ_TRY(Bgpm_SetOverflow, handle, index, BGPM_PERIOD2THRES(counter->period));
    return result;
}

/* Fixing the context comes before the adds: BGPM aborts on multiplexing in another. Masks come
 * after the last add, which in older releases clears them. */
static int fill_set(const struct bgq_live *set, struct bgq_group *members, bool needs_clock)
{
    int result = set->multiplexed ? set_multiplex(set->handle, members) : PAPI_OK;
    EACH_MEMBER (group, members)
        if (!result)
            result = BGQ_TRY(Bgpm_SetContext, set->handle, context_of(group));
    EACH_COUNTER (counter, members)
        if (!result && !twin_of(counter, members))
            result = BGQ_TRY(Bgpm_AddEvent, set->handle, counter->id);
    if (!result && needs_clock)
        result = BGQ_TRY(Bgpm_AddEvent, set->handle, PEVT_CYCLES);
    unsigned index = 0;
    EACH_COUNTER (counter, members)
        if (!result && !twin_of(counter, members))
            result = set_attributes(set->handle, index++, counter);
    return result ? result : BGQ_TRY(Bgpm_SetOverflowHandler, set->handle, ppl_bgq_on_overflow);
}

/** It is time-shared only if every member asked for that. */
static int build_set(struct bgq_group *members, struct bgq_live *set)
{
    bool any_multiplexed = false;
    *set = (struct bgq_live){.multiplexed = true};
    EACH_MEMBER (group, members) {
        any_multiplexed |= group->config.multiplex;
        set->multiplexed &= group->config.multiplex;
    }
    EACH_COUNTER (counter, members)
        set->clock += !twin_of(counter, members);
    bool needs_clock = any_multiplexed && !set->multiplexed;
    /* BGPM would print its refusal of a 25th event. */
    if (!set->multiplexed && set->clock + needs_clock > UPC_P_NUM_COUNTERS)
        return ppl_bgq_check(BGPM_ECTRRESERVED, "Bgpm_AddEvent");

    ppl_spin *core = ppl_bgq_lock(members->home->core_lock);
    int handle = BGQ_NO_SET;
    int result = ppl_bgq_create_set(&handle);
    set->handle = (unsigned)handle;
    if (!result)
        result = fill_set(set, members, needs_clock);
    if (result) {
        ppl_bgq_delete_set(&handle);
        members->home->holds_excess = true; /* a failed add keeps the banks that it tried */
    }
    ppl_bgq_unlock(core);
    return result;
}

static int build(struct bgq_group *group)
{
    struct bgq_live set;
    group->next_member = NULL;
    int result = build_set(group, &set);
    if (!result)
        group->handle = (int)set.handle;
    return result;
}

/* ---- The set on the counters ---- */

static bool others_run(const struct bgq_home *home, const struct bgq_group *except)
{
    EACH_GROUP (group, home)
        if (group->running && group != except)
            return true;
    return false;
}

static void unload(struct bgq_home *home)
{
    if (!home->live.counting)
        return;
    Bgpm_Stop(home->live.handle);
    home->live.counting = false;
    EACH_GROUP (group, home)
        group->counted_by = BGQ_NO_SET;
    if (home->live.shared) {
        Bgpm_DeleteEventSet(home->live.handle);
        home->holds_excess = true;
    }
}

/* Bgpm_Apply() alone would leave the counts of an event that has overflowed. */
static int load(struct bgq_group *members, struct bgq_live set)
{
    struct bgq_home *home = members->home;
    home->live = set;
    home->live.counting = true;
    EACH_MEMBER (group, members)
        group->counted_by = (int)set.handle;
    unsigned index = 0;
    EACH_COUNTER (counter, members) {
        const struct bgq_counter *twin = twin_of(counter, members);
        counter->index = twin ? twin->index : index++;
    }
    int result = BGQ_TRY(Bgpm_Apply, set.handle);
    if (!result)
        result = BGQ_TRY(Bgpm_ResetStart, set.handle);
    if (result)
        unload(home);
    return result;
}

void ppl_bgq_release_set(struct bgq_group *group)
{
    if (group->unit->driver == &ppl_bgq_punit_driver && group->handle != BGQ_NO_SET) {
        if (group->counted_by == group->handle)
            unload(group->home);
        group->home->holds_excess = true;
    }
    ppl_bgq_delete_set(&group->handle);
}

/* BGPM frees a thread's banks only with its last set, so all of them go and come back. One that
 * cannot come back is built again by its next start. */
void ppl_bgq_settle_punit(struct bgq_home *home)
{
    if (others_run(home, NULL))
        return;
    unload(home);
    if (!home->holds_excess)
        return;
    ppl_spin *core = ppl_bgq_lock(home->core_lock);
    home->holds_excess = false;
    EACH_GROUP (group, home)
        ppl_bgq_delete_set(&group->handle);
    EACH_GROUP (group, home)
        if (!group->closed && !group->is_giving_way)
            ppl_bgq_rebuild(group);
    ppl_bgq_unlock(core);
}

static int read_times(struct bgq_group *group)
{
    const struct bgq_live *live = &group->home->live;
    Bgpm_MuxStats_t stats = {.numGrps = 1};
    int result = live->multiplexed
                     ? BGQ_TRY(Bgpm_GetMultiplex, live->handle, &stats)
                     : BGQ_TRY(Bgpm_ReadEvent, live->handle, live->clock, &stats.elapsedCycles);
    for (unsigned i = 0; i < group->count && !result; i++) {
        uint64_t cycles =
            stats.numGrps == 1
                ? stats.elapsedCycles
                : Bgpm_GetMuxEventElapsedCycles(live->handle, group->counters[i].index);
        if ((int64_t)cycles < 0)
            return ppl_bgq_check((int)cycles, "Bgpm_GetMuxEventElapsedCycles");
        group->totals[i].enabled = group->carried[i].enabled + stats.elapsedCycles;
        group->totals[i].running = group->carried[i].running + cycles;
    }
    return result;
}

static int read_group(struct bgq_group *group)
{
    for (unsigned i = 0; i < group->count; i++) {
        uint64_t value = 0;
        int result =
            BGQ_TRY(Bgpm_ReadEvent, (unsigned)group->counted_by, group->counters[i].index, &value);
        if (result)
            return result;
        group->totals[i].value = group->carried[i].value + value;
    }
    return group->config.multiplex ? read_times(group) : PAPI_OK;
}

/** Stops the counters and moves their counts into the running groups; or leaves them counting. */
static int carry_totals(struct bgq_home *home)
{
    if (!home->live.counting)
        return PAPI_OK;
    Bgpm_Stop(home->live.handle);
    int result = PAPI_OK;
    EACH_GROUP (group, home)
        if (!result && group->running && group->counted_by != BGQ_NO_SET)
            result = read_group(group);
    if (result && Bgpm_Start(home->live.handle) >= 0)
        return result;
    EACH_GROUP (group, home) {
        memcpy(group->carried, group->totals, group->count * sizeof group->totals[0]);
        group->interrupted |= result != PAPI_OK;
        if (group->running)
            ppl_bgq_make_up_overflow(group);
    }
    unload(home);
    return result;
}

/** Moves all running groups into a new set. If that does not fit, they go on undisturbed. */
static int share(struct bgq_home *home)
{
    struct bgq_group *members = NULL;
    EACH_GROUP (group, home) {
        if (group->running) {
            group->next_member = members;
            members = group;
        }
    }
    struct bgq_live set;
    int result = members ? build_set(members, &set) : PAPI_OK;
    if (result || !members)
        return result;
    set.shared = true;
    result = carry_totals(home);
    if (result)
        Bgpm_DeleteEventSet(set.handle);
    return result ? result : load(members, set);
}

/** After a share() that failed half-way, gets the running groups their counters back. */
static void recover(struct bgq_home *home)
{
    if (home->live.counting)
        return;
    ppl_trial_begin();
    if (share(home))
        EACH_GROUP (group, home)
            group->interrupted = true;
    ppl_trial_end();
}

static int start_alone(struct bgq_group *group)
{
    int result = ppl_bgq_check_outside_handler();
    if (result)
        return result;
    unload(group->home);
    if (group->handle == BGQ_NO_SET)
        result = build(group);
    group->next_member = NULL;
    struct bgq_live set = {.handle = (unsigned)group->handle,
                           .multiplexed = group->config.multiplex};
    return result ? result : load(group, set);
}

/* A group whose events are still on the counters only needs a baseline, unless its thresholds
 * must begin afresh. */
static int start(struct bgq_group *group)
{
    struct bgq_home *home = group->home;
    bool has_company = others_run(home, group);
    if (group->counted_by != BGQ_NO_SET &&
        (ppl_bgq_self.in_handler || (has_company && !group->is_armed)))
        return read_group(group);
    if (!has_company)
        return start_alone(group);

    group->counted_by = BGQ_NO_SET;
    int result = share(home);
    if (result) {
        group->running = false;
        recover(home);
        ppl_error_prefix("with the sets that run on this thread");
    }
    return result;
}

/* Another thread cannot stop the counters, and BGPM restarts them after an overflow handler. They
 * then go on unread until the owner's next call. */
static int stop(struct bgq_group *group)
{
    struct bgq_home *home = group->home;
    bool has_control = ppl_bgq_is_owner(group) && !ppl_bgq_self.in_handler;
    bool has_company = others_run(home, group);
    if (has_control && !has_company && home->live.counting)
        Bgpm_Stop(home->live.handle);
    int result = read_group(group);
    group->running = false;
    if (has_control)
        ppl_bgq_make_up_overflow(group);
    if (has_control && has_company && group->is_armed) { /* its interrupts must end */
        ppl_trial_begin();
        share(home);
        ppl_trial_end();
        recover(home);
    }
    if (has_control)
        ppl_bgq_settle_punit(home);
    return result;
}

const struct bgq_driver ppl_bgq_punit_driver = {
    .build = build, .start = start, .read = read_group, .stop = stop};
