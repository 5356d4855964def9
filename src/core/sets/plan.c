#include "core/sets/plan.h"

#include "common/error.h"
#include "hal/memory.h"

static uint64_t latest_serial;

static struct ppl_native *native_of(const struct ppl_member *member, size_t operand)
{
    return ppl_native_at(member->definition ? member->definition->natives[operand] : member->code);
}

static void *carve(char **room, size_t count, size_t size)
{
    void *array = *room;
    *room += count * size;
    return array;
}

/* One block, with what a read touches at its front. */
static struct ppl_plan *allocate(size_t members, size_t slots, size_t groups)
{
    struct ppl_plan *plan = NULL;
    size_t for_slot = 2 * sizeof *plan->samples + sizeof *plan->counts + sizeof *plan->slots +
                      sizeof *plan->counters;
    plan = ppl_hal_alloc(1, sizeof *plan + groups * sizeof *plan->groups + slots * for_slot +
                                members * sizeof *plan->members);
    if (!plan)
        return NULL;
    char *room = (char *)(plan->groups + groups);
    plan->samples = carve(&room, slots, sizeof *plan->samples);
    plan->baselines = carve(&room, slots, sizeof *plan->baselines);
    plan->counts = carve(&room, slots, sizeof *plan->counts);
    plan->slots = carve(&room, slots, sizeof *plan->slots);
    plan->counters = carve(&room, slots, sizeof *plan->counters);
    plan->members = carve(&room, members, sizeof *plan->members);
    plan->serial = ++latest_serial;
    return plan;
}

static void copy_members(struct ppl_plan *plan, const struct ppl_plan *old,
                         const struct ppl_edit *edit)
{
    for (size_t i = 0; i <= old->member_count; i++) {
        const struct ppl_member *member = i < old->member_count ? &old->members[i] : NULL;
        if (edit && edit->at == i)
            member = edit->member;
        if (member)
            plan->members[plan->member_count++] = *member;
    }
}

static struct ppl_group *group_for(struct ppl_plan *plan, struct ppl_component *component)
{
    struct ppl_group *group = plan->groups;
    while (group->component && group->component != component)
        group++;
    plan->group_count += !group->component;
    group->component = component;
    return group;
}

/* Numbers the distinct natives within their groups. */
static void count_natives(struct ppl_plan *plan)
{
    for (size_t i = 0; i < plan->member_count; i++) {
        for (size_t j = 0; j < ppl_member_natives(&plan->members[i]); j++) {
            struct ppl_native *native = native_of(&plan->members[i], j);
            if (native->plan_serial != plan->serial)
                native->plan_slot = (uint32_t)group_for(plan, native->component)->count++;
            native->plan_serial = plan->serial;
        }
    }
    for (size_t i = 0; i < plan->group_count; i++) {
        plan->groups[i].first = plan->slot_count;
        plan->slot_count += plan->groups[i].count;
    }
}

static void assign_slots(struct ppl_plan *plan)
{
    uint32_t next_bit = 0;
    for (size_t i = 0; i < plan->member_count; i++) {
        struct ppl_member *member = &plan->members[i];
        for (size_t j = 0; j < ppl_member_natives(member); j++) {
            const struct ppl_native *native = native_of(member, j);
            uint32_t slot = (uint32_t)group_for(plan, native->component)->first + native->plan_slot;
            member->slots[j] = slot;
            if (member->bundle)
                plan->counters[slot].bundle = member->bundle;
            if (plan->slots[slot].native)
                continue;
            plan->slots[slot] = (struct ppl_slot){.native = native, .bit = next_bit++, .share = 1};
            plan->counters[slot].event = &native->event;
        }
    }
}

int ppl_plan_lay_out(const struct ppl_plan *old, const struct ppl_edit *edit, struct ppl_plan **out)
{
    static const struct ppl_plan empty;
    old = old ? old : &empty;
    size_t more = edit && edit->member ? ppl_member_natives(edit->member) : 0;
    for (size_t i = 0; i < more; i++)
        if (native_of(edit->member, i)->event.why_lacking)
            return ppl_fail(PAPI_ENOEVNT, "%s", native_of(edit->member, i)->event.why_lacking);
    struct ppl_plan *plan =
        allocate(old->member_count + 1, old->slot_count + more, old->group_count + more);
    if (!plan)
        return ppl_out_of_memory();
    copy_members(plan, old, edit);
    count_natives(plan);
    assign_slots(plan);
    *out = plan;
    return PAPI_OK;
}
