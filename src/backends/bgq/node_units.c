/*
 * L2 and I/O, where any thread's start, stop or reset acts for the whole node. A unit runs while
 * any group needs it, and groups read it against their baselines. The kernel's counts, which are
 * private to each set, are read the same way.
 */
#include "backends/bgq/bgq.h"

static struct node_unit {
    ppl_spin lock;
    unsigned users;
    bool is_armed; /* by its one user, or by the last, whose thresholds are still in the counters */
} l2, io;

static bool is_l2(const struct bgq_group *group)
{
    return group->unit->first_id == PEVT_L2_HITS;
}

static bool has_other_processes(void)
{
    return Kernel_ProcessCount() > 1;
}

/* Two spellings of a name are two events on one counter. */
static bool repeats_event(const struct bgq_group *group)
{
    for (unsigned i = 0; i < group->count; i++)
        for (unsigned j = 0; j < i; j++)
            if (group->counters[i].id == group->counters[j].id)
                return true;
    return false;
}

static int build(struct bgq_group *group)
{
    bool by_slice = is_l2(group) && group->counters[0].id >= PEVT_L2_HITS_SLICE;
    if (group->is_armed && by_slice)
        return ppl_fail(PAPI_ENOSUPP, "L2's by-slice counters cannot interrupt; use the summed "
                                      "event, or PAPI_OVERFLOW_FORCE_SW");
    if (group->is_armed && has_other_processes())
        return ppl_fail(PAPI_ENOSUPP,
                        "a threshold on a node-wide counter would spoil the counts of the node's "
                        "other processes; use PAPI_OVERFLOW_FORCE_SW");
    if (group->is_armed && repeats_event(group))
        return ppl_fail(PAPI_ECNFLCT, "a set with a threshold cannot read one node-wide counter "
                                      "under two names; remove one of them");
    /* BGPM takes ten of the summed events for by-slice ones if they come first. */
    return ppl_bgq_build_plain(group, is_l2(group) && !by_slice ? PEVT_L2_HITS : 0);
}

static int read_group(struct bgq_group *group)
{
    int result = PAPI_OK;
    for (unsigned i = 0; i < group->count && !result; i++)
        result =
            ppl_bgq_read_growing(group->handle, group->counters[i].index, &group->totals[i].value);
    return result;
}

/* A counter keeps an earlier set's threshold, and then reads right only in a set that arms it. */
static int arm_counter(const struct bgq_group *group, unsigned i)
{
    unsigned handle = (unsigned)group->handle;
    uint64_t period = group->counters[i].period;
    Bgpm_OverflowHandler_t handler;
    int result = PAPI_OK;
    if (!period)
        result = BGQ_TRY(Bgpm_GetOverflow, handle, group->counters[i].index, &period, &handler);
    if (!result && period)
        result =
            BGQ_TRY(Bgpm_SetOverflow, handle, group->counters[i].index, BGPM_PERIOD2THRES(period));
    return result;
}

/* Only Bgpm_Apply() tells BGPM whose handler to call. It also clears the unit. */
static int arm(struct bgq_group *group)
{
    unsigned handle = (unsigned)group->handle;
    int result = BGQ_TRY(Bgpm_SetOverflowHandler, handle, ppl_bgq_on_overflow);
    for (unsigned i = 0; i < group->count && !result; i++)
        result = arm_counter(group, i);
    group->counted_by = group->handle;
    return result ? result : BGQ_TRY(Bgpm_Apply, handle);
}

static int join_unit(struct bgq_group *group, struct node_unit *unit)
{
    if (unit->users && (unit->is_armed || group->is_armed))
        return ppl_fail(PAPI_ECNFLCT,
                        "a set with a threshold needs the node's %s counters to itself; stop the "
                        "other set, or use PAPI_OVERFLOW_FORCE_SW",
                        is_l2(group) ? "L2" : "I/O");
    int result = PAPI_OK;
    unit->is_armed |= group->is_armed;
    if (group->is_armed)
        result = arm(group);
    else if (unit->is_armed)
        result = BGQ_TRY(Bgpm_Reset, (unsigned)group->handle);
    if (result)
        return result;
    unit->is_armed = group->is_armed;
    result = read_group(group);
    if (!result)
        result = BGQ_TRY(Bgpm_Start, (unsigned)group->handle);
    unit->users += !result;
    return result;
}

static int ensure_set(struct bgq_group *group)
{
    return group->handle == BGQ_NO_SET ? group->unit->driver->build(group) : PAPI_OK;
}

static int start(struct bgq_group *group)
{
    struct node_unit *unit = is_l2(group) ? &l2 : &io;
    ppl_spin *lock = ppl_bgq_lock(&unit->lock);
    int result = ensure_set(group);
    if (!result)
        result = join_unit(group, unit);
    ppl_bgq_unlock(lock);
    return result;
}

/* Other processes' users cannot be counted, so with any on the node the unit stays on. */
static int stop(struct bgq_group *group)
{
    struct node_unit *unit = is_l2(group) ? &l2 : &io;
    ppl_spin *lock = ppl_bgq_lock(&unit->lock);
    if (--unit->users == 0 && ppl_bgq_is_owner(group) && !has_other_processes())
        Bgpm_Stop((unsigned)group->handle);
    int result = read_group(group);
    ppl_bgq_unlock(lock);
    return result;
}

const struct bgq_driver ppl_bgq_node_driver = {
    .build = build, .start = start, .read = read_group, .stop = stop};

static int build_kernel_set(struct bgq_group *group)
{
    return ppl_bgq_build_plain(group, 0);
}

/* Bgpm_Apply() clears nothing here. */
static int start_kernel_set(struct bgq_group *group)
{
    int result = ensure_set(group);
    return result ? result : BGQ_TRY(Bgpm_ResetStart, (unsigned)group->handle);
}

static int read_kernel_set(struct bgq_group *group)
{
    if (ppl_bgq_is_owner(group))
        return read_group(group);
    return ppl_fail(PAPI_ECMP, "the kernel tells each thread only its own counts; read this set "
                               "on the thread that it counts");
}

static int stop_kernel_set(struct bgq_group *group)
{
    if (ppl_bgq_is_owner(group))
        Bgpm_Stop((unsigned)group->handle);
    return read_kernel_set(group);
}

const struct bgq_driver ppl_bgq_kernel_driver = {.build = build_kernel_set,
                                                 .start = start_kernel_set,
                                                 .read = read_kernel_set,
                                                 .stop = stop_kernel_set};
