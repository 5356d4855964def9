#include "core/sets/values.h"

#include "common/quality.h"
#include "core/sets/rotation.h"

#include <limits.h>

/* Estimates the whole interval from the part in which the event was counted. */
static long long scale(struct ppl_slot *slot, uint64_t count, uint64_t enabled, uint64_t running)
{
    if (running >= enabled) {
        slot->status = PAPILLON_EXACT;
        slot->share = 1;
        return (long long)count;
    }
    slot->share = (double)running / (double)enabled;
    slot->status = running ? PAPILLON_SCALED : PAPILLON_ABSENT;
    if (running == 0)
        return (long long)count;
    unsigned __int128 estimate = ((unsigned __int128)count * enabled + running / 2) / running;
    return estimate > LLONG_MAX ? LLONG_MAX : (long long)estimate;
}

static void count_group(struct ppl_plan *plan, const struct ppl_group *group)
{
    for (size_t i = group->first; i < group->first + group->count; i++) {
        const struct ppl_sample *sample = &plan->samples[i], *baseline = &plan->baselines[i];
        struct ppl_slot *slot = &plan->slots[i];
        uint64_t count = sample->value - baseline->value;
        plan->counts[i] = (long long)count;
        if (!group->is_scaled || slot->native->event.is_gauge)
            continue;
        plan->counts[i] = scale(slot, count, sample->enabled - baseline->enabled,
                                sample->running - baseline->running);
        /* PAPI promises that software estimates never fall from one read to the next. */
        if (group->ops == &ppl_rotation_ops && plan->counts[i] < slot->floor)
            plan->counts[i] = slot->floor;
        slot->floor = plan->counts[i];
    }
}

/* PAPI's values are whole numbers, and 0 after a division by 0. */
static long long truncate_to_range(double number)
{
    const double limit = 0x1p63;
    if (number > -limit && number < limit)
        return (long long)number;
    return number > 0 ? LLONG_MAX : number < 0 ? LLONG_MIN : 0;
}

static long long derive(const struct ppl_plan *plan, const struct ppl_member *member)
{
    const struct ppl_formula *formula = &member->definition->formula;
    long long wholes[PAPI_MAX_INFO_TERMS];
    double reals[PAPI_MAX_INFO_TERMS];
    bool has_estimate = false, has_double = false;
    for (size_t i = 0; i < member->definition->count; i++) {
        uint32_t slot = member->slots[i];
        bool is_double = plan->samples[slot].is_double;
        wholes[i] = plan->counts[slot];
        reals[i] = is_double ? ppl_double_from_bits(wholes[i]) : (double)wholes[i];
        has_double |= is_double;
        has_estimate |= plan->slots[slot].status != PAPILLON_EXACT;
    }
    long long value = formula->is_sum && !has_double
                          ? ppl_formula_sum(formula, wholes)
                          : truncate_to_range(ppl_formula_value(formula, reals));
    /* A preset counts things, and only the error of an estimate can take it below 0. */
    return value < 0 && has_estimate && IS_PRESET(member->code) ? 0 : value;
}

void ppl_values_compute(struct ppl_plan *plan)
{
    for (size_t i = 0; i < plan->group_count; i++)
        count_group(plan, &plan->groups[i]);
    for (size_t i = 0; i < plan->member_count; i++) {
        struct ppl_member *member = &plan->members[i];
        member->value = ppl_is_derived(member->definition) ? derive(plan, member)
                                                           : plan->counts[ppl_member_slot(member)];
    }
}

void ppl_values_rebase(struct ppl_plan *plan)
{
    for (size_t i = 0; i < plan->slot_count; i++) {
        if (!plan->counters[i].event->is_gauge)
            plan->baselines[i] = plan->samples[i];
        plan->slots[i].floor = 0;
    }
}

papillon_quality_t ppl_values_quality(const struct ppl_plan *plan, const struct ppl_member *member)
{
    papillon_quality_t quality = {.share = 1, .is_double = ppl_values_is_double(plan, member)};
    for (size_t i = 0; i < ppl_member_natives(member); i++) {
        const struct ppl_slot *slot = &plan->slots[member->slots[i]];
        const struct ppl_sample *sample = &plan->samples[member->slots[i]];
        if (PPL_LIKELY(sample->status == PAPILLON_EXACT && slot->status == PAPILLON_EXACT))
            continue;
        papillon_quality_t own = {.status = sample->status, .share = slot->share};
        if (sample->status == PAPILLON_SCALED && sample->enabled)
            own.share = (double)sample->running / (double)sample->enabled;
        else if (sample->status == PAPILLON_ABSENT)
            own.share = 0;
        ppl_quality_worsen(&own, &(papillon_quality_t){.status = slot->status, .share = 1});
        ppl_quality_worsen(&quality, &own);
    }
    return quality;
}
