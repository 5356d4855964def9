/*
 * Reading a group one kernel event at a time: adding up those of each counter, and finding out
 * whether they counted all the time.
 */
#include "backends/perf/counting/group.h"
#include "common/error.h"

#include <errno.h>

/* Times that are stamped or read moments apart differ by that much; that is not lost time. */
enum { SKEW_NS = 10000, SKEW_SHARE = 1024 };

int ppl_perf_check_idle(const struct ppl_perf_counter *leader, uint64_t enabled, uint64_t running)
{
    uint64_t ran = running - leader->at_start.running;
    uint64_t idle = enabled - leader->at_start.enabled - ran;
    if ((int64_t)idle <= (int64_t)(ran ? SKEW_NS + ran / SKEW_SHARE : 0))
        return PAPI_OK;
    return ppl_fail(PAPI_ECNFLCT,
                    "the set was not counted all the time, as happens on a hybrid CPU whose kinds "
                    "of core the kernel does not name; bind the thread to one kind with taskset");
}

static int read_one(const struct ppl_perf_counter *counter, struct ppl_perf_reading *reading)
{
    long result = ppl_hal_perf_read(counter->fd, reading, sizeof *reading);
    if (result != sizeof *reading)
        return ppl_perf_explain_counting(result);
    return reading->id == counter->id ? PAPI_OK : ppl_perf_explain_counting(-EBADF);
}

/* A read does not show the error state of a child's event, nor of any once its task has ended. */
static int check_witness(const struct ppl_perf_group *group, const struct ppl_perf_counter *leader,
                         const struct ppl_perf_reading *witness)
{
    bool is_behind =
        leader->request.task != -1 && leader->latest.enabled - leader->at_start.enabled <
                                          witness->enabled - group->witness->at_start.enabled;
    return is_behind ? ppl_perf_explain_counting(0) : PAPI_OK;
}

/* The witness is read last at a start and first otherwise, so that its time is the shortest. */
static int read_all(struct ppl_perf_group *group, bool starting)
{
    struct ppl_perf_reading witness = {0};
    int status = group->witness && !starting ? read_one(group->witness, &witness) : PAPI_OK;
    /* Leaders come before their members, so this order finds a loss during the read too. */
    for (unsigned i = group->count; status == PAPI_OK && i-- > 0;) {
        struct ppl_perf_counter *counter = &group->counters[i];
        if (counter->role != PPL_PERF_COUNTS && counter->role != PPL_PERF_LEADS_SLOTS)
            continue;
        status = read_one(counter, &counter->latest);
        if (status == PAPI_OK)
            ppl_perf_ring_settle(&counter->ring, counter->latest.running);
        if (starting)
            counter->at_start = counter->latest;
        if (status == PAPI_OK && counter->must_run)
            status = ppl_perf_check_idle(counter, counter->latest.enabled, counter->latest.running);
        if (status == PAPI_OK && counter->holds_pinned && group->witness && !starting)
            status = check_witness(group, counter, &witness);
    }
    if (status == PAPI_OK && group->witness && starting)
        status = read_one(group->witness, &group->witness->at_start);
    return status;
}

static uint64_t time_enabled(const struct ppl_perf_counter *counter)
{
    return counter->latest.enabled - counter->at_start.enabled;
}

static uint64_t time_running(const struct ppl_perf_counter *counter)
{
    return counter->latest.running - counter->at_start.running;
}

/** The task spent at least this long on that kind of core; or with @p others, on the others. */
static uint64_t longest_run(const struct ppl_perf_group *group, uint32_t kind, bool others)
{
    uint64_t longest = 0;
    for (const struct ppl_perf_counter *counter = group->counters;
         counter < group->counters + group->count; counter++)
        if (counter->core_kind && (counter->core_kind != kind) == others &&
            time_running(counter) > longest)
            longest = time_running(counter);
    return longest;
}

static bool watches_other_kind(const struct ppl_perf_group *group, uint32_t kind)
{
    for (unsigned i = 0; i < group->count; i++)
        if (group->counters[i].core_kind && group->counters[i].core_kind != kind)
            return true;
    return false;
}

/** The kernel does not say how a multiplexed event's time divides between the kinds of core. */
static uint64_t time_on_own_cores(const struct ppl_perf_group *group,
                                  const struct ppl_perf_counter *counter, bool *is_unsure)
{
    uint64_t own = longest_run(group, counter->core_kind, false);
    uint64_t other = longest_run(group, counter->core_kind, true), all = time_enabled(counter);
    *is_unsure |= own + other + SKEW_NS < all;
    if (!*is_unsure || !own || !watches_other_kind(group, counter->core_kind))
        return own;
    return (uint64_t)((unsigned __int128)own * all / (own + other));
}

/** For how long the counter of @p count kernel events should have run, given that it ran so long.
 */
static uint64_t time_wanted(const struct ppl_perf_group *group,
                            const struct ppl_perf_counter *first, unsigned count, uint64_t running,
                            bool *is_unsure)
{
    bool own_cores = ppl_perf_qualifier_or(&first->event->qualifiers, PPL_PERF_OWN_CORES, false);
    bool is_partial = first->event->lacks_core_kind && !own_cores;
    if (ppl_perf_is_filtered(&first->request) || (!group->multiplex && !is_partial))
        return running;

    /* Kinds of core share the task's time, whereas each unit of a socket has all of it. */
    uint64_t sum = 0, least = UINT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        sum += time_enabled(&first[i]);
        least = time_enabled(&first[i]) < least ? time_enabled(&first[i]) : least;
    }
    if (!first->core_kind)
        return sum;
    /* An event of a whole CPU never leaves its kind of core. */
    bool stays_home = first->event->lacks_core_kind && own_cores && first->request.task != -1;
    uint64_t wanted = stays_home ? time_on_own_cores(group, first, is_unsure) : least;
    if ((count > 1 || stays_home) && wanted <= running + (running ? SKEW_NS : 0))
        return running;
    /* For software multiplexing, which heeds no times but its own. */
    *is_unsure |= !group->multiplex && wanted > running;
    return wanted;
}

static void add_up(const struct ppl_perf_group *group, const struct ppl_perf_counter *first,
                   unsigned count, struct ppl_sample *sample)
{
    uint64_t value = 0, running = 0, throttled = 0;
    bool is_unsure = group->exec_watch && !group->exec_watch->ring.map.page, is_absent = false;
    for (const struct ppl_perf_counter *part = first; part < first + count; part++) {
        value += ppl_perf_is_sampled_clock(part) ? part->latest.running : part->latest.value;
        running += time_running(part);
        throttled += part->ring.throttled_ns;
        is_unsure |= part->ring.may_be_short;
        is_absent |= part->absent;
    }
    double scale = first->event->scale;
    sample->value = scale > 0 ? (uint64_t)(unsigned __int128)((long double)value * scale) : value;
    sample->enabled = time_wanted(group, first, count, running, &is_unsure);
    sample->running = throttled < running ? running - throttled : running;
    sample->status = is_absent ? PAPILLON_ABSENT : is_unsure ? PAPILLON_SCALED : PAPILLON_EXACT;
}

int ppl_perf_read_sums(struct ppl_perf_group *group, struct ppl_sample *samples, bool starting)
{
    int status = ppl_perf_remember_loss(group, read_all(group, starting), starting);
    if (status != PAPI_OK)
        return status;
    if (group->exec_watch && ppl_perf_ring_ends_at_exec(&group->exec_watch->ring))
        return ppl_fail(PAPI_EPERM,
                        "the kernel took the counters off the program as it started, because it is "
                        "set-uid, set-gid, execute-only or has capabilities; count a plain copy "
                        "of it, or run it as its owner");
    for (unsigned i = 0, count; i < group->count; i += count) {
        const struct ppl_perf_counter *first = &group->counters[i];
        for (count = 1; i + count < group->count && first[count].role == first->role &&
                        first[count].slot == first->slot;)
            count++;
        if (first->role == PPL_PERF_COUNTS)
            add_up(group, first, count, &samples[first->slot]);
    }
    return PAPI_OK;
}

void ppl_perf_after_overflow(void *handle)
{
    struct ppl_perf_group *group = handle;
    for (struct ppl_perf_counter *counter = group->counters;
         counter < group->counters + group->count; counter++) {
        struct ppl_perf_reading reading;
        if (counter->routed)
            ppl_perf_ring_scan(&counter->ring);
        if (counter->ring.is_unsettled && read_one(counter, &reading) == PAPI_OK)
            ppl_perf_ring_settle(&counter->ring, reading.running);
    }
}
