/*
 * Which of a core's 24 counters each Punit event gets.
 *
 * Counter c is in bank c mod 4. Hardware thread t starts with bank t, and takes more as it needs
 * them, if no other thread of the core has them. It keeps them even if the add then fails.
 */
#include "mock.h"

#include <unistd.h>

enum { ALL_BANKS = (1 << BGPM_BANKS) - 1, CLASSES = 5 };

static unsigned thread_of(const struct bgpm_set *set)
{
    return set->cpu % BGPM_BANKS;
}

bool ppl_mock_claim_bank(const struct bgpm_set *set, unsigned bank)
{
    unsigned *banks = ppl_mock_core(set)->banks;
    for (unsigned thread = 0; thread < BGPM_BANKS; thread++)
        if (thread != thread_of(set) && banks[thread] & 1U << bank)
            return false;
    banks[thread_of(set)] |= 1U << bank;
    return true;
}

static bool claim_all_banks(const struct bgpm_set *set)
{
    for (unsigned bank = 0; bank < BGPM_BANKS; bank++)
        if (!ppl_mock_claim_bank(set, bank))
            return false;
    return true;
}

bool ppl_mock_fix_context(struct bgpm_core *core, Bgpm_Context context)
{
    if (core->settings.context == BGPM_CTX_DEFAULT)
        core->settings.context = context;
    return context == BGPM_CTX_DEFAULT || core->settings.context == context;
}

/* Events with the least choice of counters are placed first. */
static unsigned class_of(unsigned id)
{
    const struct bgpm_event *event = &ppl_mock_events[id];
    if (event->source >= UPC_ES_OP_XU)
        return 4;
    if (event->source >= UPC_ES_L1P_BASE)
        return event->scope == UPC_SCOPE_THREAD ? 0 : 1;
    return event->source == UPC_ES_A2_XU ? 2 : 3;
}

/** What one group has taken so far. */
struct usage {
    unsigned events;
    uint32_t counters;
    uint8_t lines[UPC_ES_A2_XU + 1]; /* by source */
};

/* A slot that has yet to be placed is in this group. */
#define NO_GROUP (~0U)

static struct usage usage_of(const struct bgpm_layout *layout, unsigned group)
{
    struct usage usage = {0};
    for (const struct bgpm_slot *slot = layout->slots; slot < layout->slots + layout->count;
         slot++) {
        if (slot->group != group)
            continue;
        usage.events++;
        usage.counters |= 1U << slot->counter;
        if (ppl_mock_is_a2(slot->id))
            usage.lines[ppl_mock_events[slot->id].source] |=
                (uint8_t)(1U << slot->counter % UPC_P_NUM_A2_UNIT_SIGS);
    }
    return usage;
}

static int fix_core_settings(struct bgpm_core *core, unsigned id)
{
    UPC_EventSources_t source = ppl_mock_events[id].source;
    int refusal = 0;
    if (source >= UPC_ES_L1P_SWITCH && source <= UPC_ES_L1P_LIST) {
        if (!core->settings.l1p_mode)
            core->settings.l1p_mode = source;
        if (core->settings.l1p_mode != source)
            refusal = BGPM_EL1PMODERESERVED;
    }
    if (!ppl_mock_is_a2(id) && !ppl_mock_fix_context(core, BGPM_CTX_BOTH) &&
        !core->settings.mixed_context)
        refusal = BGPM_EEVT_CTX_MISMATCH;
    return refusal;
}

/** The banks that a thread's event is wired to. */
static unsigned reachable_banks(unsigned id, unsigned thread)
{
    if (class_of(id) == 0)
        return 1U << thread;
    if (ppl_mock_is_a2(id) && ppl_mock_events[id].scope == UPC_SCOPE_THREAD)
        return 1U << thread | 1U << (thread ^ 1);
    return ALL_BANKS;
}

static int choose_counter(const struct bgpm_set *set, const struct usage *usage,
                          struct bgpm_slot *slot)
{
    const struct bgpm_event *event = &ppl_mock_events[slot->id];
    unsigned thread = thread_of(set);
    unsigned banks = ppl_mock_core(set)->banks[thread] & reachable_banks(slot->id, thread);
    const unsigned preferred[] = {1U << thread, 1U << (thread ^ 1), ALL_BANKS};
    int refusal = BGPM_ECTRRESERVED;
    for (size_t i = 0; i < PPL_COUNT_OF(preferred); i++) {
        for (unsigned counter = 0; counter < UPC_P_NUM_COUNTERS; counter++) {
            if (!(banks & preferred[i] & 1U << counter % BGPM_BANKS) ||
                !(event->counters & 0x800000U >> counter) || usage->counters & 1U << counter)
                continue;
            refusal = BGPM_ESIGRESERVED;
            if (ppl_mock_is_a2(slot->id) &&
                usage->lines[event->source] & 1U << counter % UPC_P_NUM_A2_UNIT_SIGS)
                continue;
            slot->counter = counter;
            return 0;
        }
    }
    return refusal;
}

static int place(const struct bgpm_set *set, const struct bgpm_layout *layout,
                 struct bgpm_slot *slot, unsigned group)
{
    struct bgpm_core *core = ppl_mock_core(set);
    int refusal = fix_core_settings(core, slot->id);
    if (refusal)
        return refusal;
    struct usage usage = usage_of(layout, group);
    if (usage.events == UPC_P_NUM_COUNTERS) {
        /* IBM's library prints here, whatever Bgpm_PrintOnError() says. */
        static const char line[] = "simulated BGPM: a set cannot have more than 24 events\n";
        (void)!write(STDOUT_FILENO, line, sizeof line - 1);
        return BGPM_ECTRRESERVED;
    }
    if (ppl_mock_events[slot->id].scope == UPC_SCOPE_CORESHARED &&
        core->banks[thread_of(set)] != ALL_BANKS)
        return BGPM_ECSEVT_REQALLTHDS;
    refusal = choose_counter(set, &usage, slot);
    if (!refusal)
        slot->group = group;
    return refusal;
}

static bool is_full(int refusal)
{
    return refusal == BGPM_ECTRRESERVED || refusal == BGPM_ESIGRESERVED;
}

/** The first growth takes the sibling's bank, and the second the other two. */
static bool grow(const struct bgpm_set *set, unsigned *growths)
{
    unsigned thread = thread_of(set);
    switch ((*growths)++) {
    case 0:
        return ppl_mock_claim_bank(set, thread ^ 1);
    case 1:
        return ppl_mock_claim_bank(set, thread ^ 2) && ppl_mock_claim_bank(set, thread ^ 3);
    default:
        return false;
    }
}

static int place_plain(const struct bgpm_set *set, struct bgpm_layout *layout,
                       struct bgpm_slot *slot, unsigned *growths)
{
    int refusal;
    do
        refusal = place(set, layout, slot, 0);
    while ((is_full(refusal) || refusal == BGPM_ECSEVT_REQALLTHDS) && class_of(slot->id) != 0 &&
           grow(set, growths));
    return refusal;
}

static int place_multiplexed(const struct bgpm_set *set, struct bgpm_layout *layout,
                             struct bgpm_slot *slot)
{
    for (unsigned group = 0;;) {
        if (group == layout->groups)
            layout->groups++;
        unsigned events = usage_of(layout, group).events;
        int refusal =
            events < layout->group_size ? place(set, layout, slot, group) : BGPM_ECTRRESERVED;
        if (refusal == BGPM_ECSEVT_REQALLTHDS && claim_all_banks(set))
            layout->group_size = BGPMMuxMaxEvts;
        else if (is_full(refusal) && events > 0)
            group++;
        else
            return refusal;
    }
}

static void add_hidden_counters(const struct bgpm_set *set, struct bgpm_layout *layout)
{
    for (unsigned group = 0; group < layout->groups; group++) {
        struct bgpm_slot *slot = &layout->slots[layout->count + group];
        *slot = (struct bgpm_slot){
            .id = PEVT_CYCLES, .selector = UPC_P_XU_OGRP_CYCLES, .period = set->multiplex.period};
        if (place(set, layout, slot, group) != 0)
            ppl_mock_crash("multiplexing on a core whose context is user or kernel alone");
    }
}

int ppl_mock_lay_out(const struct bgpm_set *set, struct bgpm_layout *layout)
{
    if ((layout->group_size >= BGPMMuxMedEvts && !ppl_mock_claim_bank(set, thread_of(set) ^ 1)) ||
        (layout->group_size == BGPMMuxMaxEvts && !claim_all_banks(set)))
        return BGPM_ETHD_CTRS_RSV;

    layout->groups = 1;
    for (unsigned i = 0; i < layout->count; i++)
        layout->slots[i].group = NO_GROUP;
    unsigned growths = 0;
    for (unsigned turn = 0; turn < CLASSES; turn++) {
        for (struct bgpm_slot *slot = layout->slots; slot < layout->slots + layout->count; slot++) {
            if (class_of(slot->id) != turn)
                continue;
            int refusal = layout->group_size ? place_multiplexed(set, layout, slot)
                                             : place_plain(set, layout, slot, &growths);
            if (refusal)
                return refusal;
        }
    }
    if (layout->group_size)
        add_hidden_counters(set, layout);
    return 0;
}
