/*
 * The network's links. Making any BGPM network set stops and clears all link counters, so the
 * process has one such set, and only while a group runs. Groups read it against their baselines.
 */
#include "backends/bgq/bgq.h"

enum { FIRST_ID = PEVT_IOUNIT_LAST_EVENT + 1, EVENTS = PEVT_NWUNIT_LAST_EVENT - FIRST_ID + 1 };

static struct {
    ppl_spin lock;
    int handle;
    const struct bgq_home *controller;
    uint32_t counted; /* a bit for each event of the set, which holds them in order of id */
    bool interrupted; /* counts were lost under running groups */
    unsigned users[EVENTS];
    uint64_t carried[EVENTS], latest[EVENTS];
} links = {.handle = BGQ_NO_SET};

#define BIT(id) (UINT32_C(1) << ((id)-FIRST_ID))
#define BITS(first, last) (2 * BIT(last) - BIT(first))

static int check_fit(uint32_t events)
{
    static const struct {
        uint32_t events;
        int counters;
        const char *name;
    } kinds[] = {
        {BITS(PEVT_NW_USER_PP_SENT, PEVT_NW_COMMWORLD_COL_SENT) | BIT(PEVT_NW_SENT), 4, "_SENT"},
        {BITS(PEVT_NW_USER_PP_RECV, PEVT_NW_COMMWORLD_COL_RECV) | BIT(PEVT_NW_RECV), 1, "_RECV"},
        {BITS(PEVT_NW_USER_PP_RECV_FIFO, PEVT_NW_COMMWORLD_COL_RECV_FIFO) | BIT(PEVT_NW_RECV_FIFO),
         1, "_RECV_FIFO"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(kinds); i++)
        if (__builtin_popcount(events & kinds[i].events) > kinds[i].counters)
            return ppl_fail(PAPI_ECNFLCT,
                            "a network link has counters for only %d of the %s events; count "
                            "fewer of them at once",
                            kinds[i].counters, kinds[i].name);
    return PAPI_OK;
}

static uint32_t events_of(const struct bgq_group *group)
{
    uint32_t events = 0;
    for (unsigned i = 0; i < group->count; i++)
        events |= BIT(group->counters[i].id);
    return events;
}

static uint32_t events_in_use(void)
{
    uint32_t events = 0;
    for (unsigned id = FIRST_ID; id < FIRST_ID + EVENTS; id++)
        events |= links.users[id - FIRST_ID] ? BIT(id) : 0;
    return events;
}

static unsigned index_of(unsigned id)
{
    return (unsigned)__builtin_popcount(links.counted & (BIT(id) - 1));
}

static int refresh(uint32_t events)
{
    int result = PAPI_OK;
    for (unsigned id = FIRST_ID; id < FIRST_ID + EVENTS && !result; id++)
        if (events & BIT(id))
            result = ppl_bgq_read_growing(links.handle, index_of(id), &links.latest[id - FIRST_ID]);
    return result;
}

static void disconnect_links(void)
{
    links.counted = 0;
    ppl_bgq_delete_set(&links.handle);
    for (size_t i = 0; i < EVENTS; i++) {
        links.carried[i] += links.latest[i];
        links.latest[i] = 0;
    }
}

/* The three events without channels of their own count all of them. */
static int add_event(unsigned handle, unsigned id)
{
    int result = BGQ_TRY(Bgpm_AddEvent, handle, id);
    if (!result && id >= PEVT_NW_SENT && id <= PEVT_NW_RECV_FIFO)
        result = BGQ_TRY(Bgpm_SetEventVirtChannels, handle, index_of(id), UPC_NW_VC_ALL);
    return result;
}

static int connect_links(uint32_t events)
{
    int result = ppl_bgq_create_set(&links.handle);
    unsigned handle = (unsigned)links.handle;
    links.counted = events;
    links.controller = ppl_bgq_self.home;
    for (unsigned id = FIRST_ID; id < FIRST_ID + EVENTS && !result; id++)
        if (events & BIT(id))
            result = add_event(handle, id);
    if (!result)
        result = BGQ_TRY(Bgpm_Attach, handle, UPC_NW_ALL_LINKS, 0);
    if (!result) {
        /* Links that another set controls would stay stopped. */
        int started = Bgpm_ResetStart(handle);
        result = ppl_bgq_check(started == BGPM_WNOT_LINK_CTL ? BGPM_ELINK_CTRS_INCOMPAT : started,
                               "Bgpm_ResetStart");
    }
    if (result)
        disconnect_links();
    return result;
}

static int extend(uint32_t wanted)
{
    if (links.counted && links.controller != ppl_bgq_self.home)
        return ppl_fail(PAPI_ECNFLCT, "another thread controls the network's link counters, with "
                                      "other events; count the same ones, or stop its set first");
    uint32_t in_use = events_in_use();
    int result = check_fit(in_use | wanted);
    if (!result)
        result = ppl_bgq_check_outside_handler();
    if (!result)
        result = refresh(in_use & links.counted);
    if (result)
        return result;
    disconnect_links();
    result = connect_links(in_use | wanted);
    if (result && in_use) {
        ppl_trial_begin();
        links.interrupted |= connect_links(in_use) != PAPI_OK;
        ppl_trial_end();
    }
    return result;
}

static int read_locked(struct bgq_group *group)
{
    if (links.interrupted)
        return ppl_fail(PAPI_ECMP, "BGPM failed while a set joined the network's counters, and "
                                   "counts were lost; stop all network sets and start them again");
    int result = refresh(events_of(group));
    for (unsigned i = 0; i < group->count; i++) {
        unsigned event = group->counters[i].id - FIRST_ID;
        group->totals[i].value = links.carried[event] + links.latest[event];
    }
    return result;
}

static void count_users(const struct bgq_group *group, int change)
{
    for (unsigned i = 0; i < group->count; i++)
        links.users[group->counters[i].id - FIRST_ID] += (unsigned)change;
    if (!events_in_use())
        links.interrupted = false;
}

bool ppl_bgq_release_links(const struct bgq_home *home)
{
    ppl_spin *lock = ppl_bgq_lock(&links.lock);
    if (links.controller == home && !events_in_use() && !ppl_bgq_self.in_handler)
        disconnect_links();
    bool released = links.controller != home || !links.counted;
    ppl_bgq_unlock(lock);
    return released;
}

static int build(struct bgq_group *group)
{
    return check_fit(events_of(group));
}

static int start(struct bgq_group *group)
{
    ppl_spin *lock = ppl_bgq_lock(&links.lock);
    uint32_t wanted = events_of(group);
    int result = wanted & ~links.counted ? extend(wanted) : PAPI_OK;
    if (!result)
        result = read_locked(group);
    if (!result)
        count_users(group, 1);
    ppl_bgq_release_links(ppl_bgq_self.home);
    ppl_bgq_unlock(lock);
    return result;
}

static int read_group(struct bgq_group *group)
{
    ppl_spin *lock = ppl_bgq_lock(&links.lock);
    int result = read_locked(group);
    ppl_bgq_unlock(lock);
    return result;
}

static int stop(struct bgq_group *group)
{
    ppl_spin *lock = ppl_bgq_lock(&links.lock);
    int result = read_locked(group);
    count_users(group, -1);
    ppl_bgq_release_links(ppl_bgq_self.home);
    ppl_bgq_unlock(lock);
    return result;
}

const struct bgq_driver ppl_bgq_network_driver = {
    .build = build, .start = start, .read = read_group, .stop = stop};
