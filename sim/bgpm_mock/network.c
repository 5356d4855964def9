/* The network's links: the first set to attach to one controls it, and others may read it. */
#include "mock.h"

enum { ANY_SEND_COUNTER = 1, SEND_COUNTERS = 4, CLOCK = UPC_NW_NUM_CTRS, NETWORK_MHZ = 500 };

#define EACH_LINK(link, mask)                                        \
    for (struct bgpm_link * (link) = ppl_mock_node->links;           \
         (link) < ppl_mock_node->links + UPC_NW_NUM_LINKS; (link)++) \
        if ((mask)&bit_of(link))

static unsigned bit_of(const struct bgpm_link *link)
{
    return UPC_NW_LINK_A_MINUS >> (link - ppl_mock_node->links);
}

static void enable_counters(struct bgpm_link *link, bool on)
{
    for (size_t i = 0; i < UPC_NW_NUM_CTRS; i++)
        if (link->counters[i].reach == BGPM_LINK)
            ppl_mock_counter_enable(&link->counters[i], on);
}

static void clear_counters(struct bgpm_link *link)
{
    for (size_t i = 0; i < UPC_NW_NUM_CTRS; i++)
        ppl_mock_counter_write(&link->counters[i], 0);
}

/* This hits links that other sets control, and those sets still seem to run. */
static int open_set(struct bgpm_set *set, unsigned first_id)
{
    (void)set, (void)first_id;
    EACH_LINK (link, UPC_NW_ALL_LINKS) {
        enable_counters(link, false);
        clear_counters(link);
    }
    return 0;
}

static int add(struct bgpm_set *set, const unsigned *ids, unsigned count)
{
    struct bgpm_layout *layout = &set->layout;
    for (unsigned i = 0; i < count; i++) {
        unsigned taken = 0;
        for (unsigned index = 0; index < layout->count; index++)
            taken |= 1U << SLOT->counter;
        unsigned kind = ppl_mock_events[ids[i]].counters;
        unsigned usable =
            (kind == ANY_SEND_COUNTER ? (1U << SEND_COUNTERS) - 1 : 1U << kind) & ~taken;
        int refusal = usable ? ppl_mock_append(layout, &ids[i], 1) : BGPM_ECTRRESERVED;
        if (refusal)
            return refusal;
        layout->slots[layout->count - 1].counter = (unsigned)__builtin_ctz(usable);
    }
    return 0;
}

/* It goes by the catalogue's channels, not by those that the user chose. */
static bool can_share(const struct bgpm_set *set, const struct bgpm_link *link)
{
    for (unsigned index = 0; index < set->layout.count; index++)
        if (SLOT->counter != CLOCK &&
            link->channels[SLOT->counter] != ppl_mock_events[SLOT->id].selector)
            return false;
    return true;
}

static void program(const struct bgpm_set *set, struct bgpm_link *link)
{
    enable_counters(link, false);
    clear_counters(link);
    for (unsigned index = 0; index < set->layout.count; index++) {
        if (SLOT->counter == CLOCK)
            continue;
        struct bgpm_counter *counter = &link->counters[SLOT->counter];
        ppl_mock_meter(SLOT, 0, &counter->meter);
        counter->reach = BGPM_LINK;
        counter->place = link - ppl_mock_node->links;
        link->channels[SLOT->counter] = SLOT->selector;
    }
}

static int attach(struct bgpm_set *set, uint64_t targets)
{
    if (targets & ~(uint64_t)UPC_NW_ALL_LINKS)
        return BGPM_EINV_PARM;
    EACH_LINK (link, targets & ~set->attached_links) {
        if (link->sets == 0) {
            set->controlled_links |= bit_of(link);
            link->running = false;
            link->elapsed = 0;
        } else if (!can_share(set, link)) {
            return BGPM_ELINK_CTRS_INCOMPAT;
        }
        link->sets++;
        set->attached_links |= bit_of(link);
    }
    EACH_LINK (link, targets & set->controlled_links)
        program(set, link);
    return 0;
}

static int run(struct bgpm_set *set, bool on)
{
    int result = on ? BGPM_WALREADY_STARTED : BGPM_WALREADY_STOPPED;
    EACH_LINK (link, set->controlled_links) {
        enable_counters(link, on);
        if (link->running == on)
            continue;
        result = 0;
        link->running = on;
        if (on)
            link->started_at = GetTimeBase();
        else /* the time of earlier runs is lost */
            link->elapsed = GetTimeBase() - link->started_at;
    }
    return set->controlled_links ? result : BGPM_WNOT_LINK_CTL;
}

static int start(struct bgpm_set *set)
{
    return run(set, true);
}

static int stop(struct bgpm_set *set)
{
    return run(set, false);
}

static int reset(struct bgpm_set *set)
{
    EACH_LINK (link, set->controlled_links) {
        clear_counters(link);
        link->elapsed = 0;
        link->started_at = GetTimeBase();
    }
    return set->controlled_links ? 0 : BGPM_WNOT_LINK_CTL;
}

static void release_links(struct bgpm_set *set)
{
    stop(set);
    EACH_LINK (link, set->attached_links)
        link->sets--;
    set->attached_links = set->controlled_links = 0;
}

static int detach(struct bgpm_set *set)
{
    int result = set->attached_links ? 0 : BGPM_WNOT_LINK_CTL;
    release_links(set);
    return result;
}

static int read_event(struct bgpm_set *set, unsigned index, uint64_t *value)
{
    *value = 0;
    if (!set->attached_links)
        return BGPM_WNOT_ATTACHED;
    if (index >= set->layout.count)
        ppl_mock_crash("a read past the last event of a network set");
    EACH_LINK (link, set->attached_links) {
        if (SLOT->counter != CLOCK) {
            *value += ppl_mock_counter_read(&link->counters[SLOT->counter]);
            continue;
        }
        uint64_t ticks = link->elapsed + (link->running ? GetTimeBase() - link->started_at : 0);
        uint64_t clocks = ticks * NETWORK_MHZ / ppl_sim_machine()->mhz;
        *value = clocks > *value ? clocks : *value;
    }
    return 0;
}

const struct bgpm_unit ppl_mock_network = {
    .type = BGPMUnitType_NW,
    .open = open_set,
    .close = release_links,
    .add = add,
    .start = start,
    .stop = stop,
    .reset = reset,
    .read = read_event,
};

#define NETWORK_CALL(handle, needs, body)                   \
    BGPM_CALL(handle, BGPM_OWNER | BGPM_ASSIGNED | (needs), \
              set->unit == &ppl_mock_network ? (body) : BGPM_EINV_OP)

int Bgpm_Attach(unsigned handle, uint64_t targets, uint64_t agents)
{
    (void)agents;
    return NETWORK_CALL(handle, 0, attach(set, targets));
}

int Bgpm_Detach(unsigned handle)
{
    return NETWORK_CALL(handle, BGPM_NO_FAULT, detach(set));
}
