#include "core/sets/catalog.h"

#include "common/error.h"
#include "core/events/derived.h"
#include "core/events/names.h"
#include "core/events/native.h"
#include "core/events/preset_catalog.h"
#include "core/runtime/state.h"
#include "core/sets/members.h"

int ppl_event_query(int code)
{
    int result = ppl_code_check(code);
    return result == PAPI_OK ? ppl_set_try(code) : result;
}

/* 1 or 0; or a shortage. */
static int availability(int code)
{
    int result = PPL_TRIAL(ppl_set_try(code));
    return ppl_is_shortage(result) ? ppl_fail_for_shortage(result) : result == PAPI_OK;
}

static void describe_meaning(int code, PAPI_event_info_t *info)
{
    const struct ppl_preset_meaning *meaning = &ppl_preset_catalog[code & PAPI_PRESET_AND_MASK];
    PPL_SET_TEXT(info->short_descr, meaning->summary);
    PPL_SET_TEXT(info->long_descr, meaning->description);
    PPL_SET_TEXT(info->units, meaning->unit);
    info->event_type = meaning->classes;
}

static void describe_definition(const struct ppl_definition *definition, PAPI_event_info_t *info)
{
    if (definition->texts[PPL_SUMMARY][0])
        PPL_SET_TEXT(info->short_descr, definition->texts[PPL_SUMMARY]);
    if (definition->texts[PPL_DESCRIPTION][0])
        PPL_SET_TEXT(info->long_descr, definition->texts[PPL_DESCRIPTION]);
    PPL_SET_TEXT(info->note, definition->texts[PPL_NOTE]);
    PPL_SET_TEXT(info->derived, ppl_derivation_names[definition->derivation]);
    if (definition->derivation == PPL_POSTFIX)
        ppl_formula_print(&definition->formula, info->postfix, sizeof info->postfix);
    info->count = (unsigned)definition->count;
    for (size_t i = 0; i < definition->count; i++) {
        info->code[i] = (unsigned)definition->natives[i];
        PPL_SET_TEXT(info->name[i], ppl_code_to_name(definition->natives[i]));
    }
}

int ppl_event_describe(int code, PAPI_event_info_t *info)
{
    int result = ppl_code_check(code);
    if (result != PAPI_OK)
        return result;
    memset(info, 0, sizeof *info);
    info->event_code = (unsigned)code;
    PPL_SET_TEXT(info->symbol, ppl_code_to_name(code));

    const struct ppl_native *native = ppl_native_at(code);
    if (native) {
        info->component_index = native->component->index;
        return native->component->ops->describe(&native->event, info);
    }
    PPL_SET_TEXT(info->derived, ppl_derivation_names[PPL_SINGLE]);
    if (IS_PRESET(code))
        describe_meaning(code, info);

    const struct ppl_definition *definition = NULL;
    result = PPL_TRIAL(ppl_derived_find(code, &definition));
    if (result != PAPI_OK)
        return ppl_is_shortage(result) ? ppl_fail_for_shortage(result) : PAPI_OK;
    describe_definition(definition, info);

    /* Programs take a preset's count of 0 to mean that it is unavailable. Its natives stay. */
    int available = IS_PRESET(code) ? availability(code) : 1;
    if (!available)
        info->count = 0;
    return available < 0 ? available : PAPI_OK;
}

int ppl_event_component(int code)
{
    const struct ppl_native *native = ppl_native_at(code);
    if (native)
        return native->component->index;
    return ppl_code_check(code) == PAPI_OK ? 0 : PAPI_ENOEVNT;
}

int ppl_event_scope(int code, papillon_scope_t *scope)
{
    const struct ppl_definition *definition = NULL;
    int result = ppl_code_check(code);
    if (result == PAPI_OK && !IS_NATIVE(code))
        result = ppl_derived_find(code, &definition);
    for (size_t i = 0; result == PAPI_OK && i < (definition ? definition->count : 1); i++) {
        const struct ppl_native *native = ppl_native_at(definition ? definition->natives[i] : code);
        papillon_scope_t own = native->event.scope;
        if (own.kind == PAPILLON_CORE)
            own.instance = native->component->ops->own_core();
        if (i == 0 || own.kind > scope->kind)
            *scope = own;
        else if (own.kind == scope->kind && own.instance != scope->instance)
            *scope = (papillon_scope_t){PAPILLON_NODE, 0};
    }
    return result;
}

int ppl_event_perf_attr(int code, int domain, int cpu, struct perf_event_attr *attr)
{
    const struct ppl_definition *definition = NULL;
    int result = ppl_code_check(code);
    if (result == PAPI_OK && !IS_NATIVE(code))
        result = ppl_derived_find(code, &definition);
    if (result != PAPI_OK)
        return result;
    if (cpu < 0)
        return ppl_fail(PAPI_EINVAL, "CPU %d does not exist; choose one that lscpu shows", cpu);
    if (ppl_is_derived(definition))
        return ppl_fail(PAPI_ENOSUPP,
                        "it is computed from native events; choose among those, which 'papillon "
                        "explain %s' shows",
                        ppl_derived_name(code));
    const struct ppl_native *native = ppl_native_at(definition ? definition->natives[0] : code);
    if (!native->component->ops->perf_attr)
        return ppl_fail(PAPI_ENOSUPP, "it is no event of the kernel's perf_event; choose one that "
                                      "is, or count it with 'papillon stat'");
    return native->component->ops->perf_attr(&native->event, domain, cpu, attr);
}

static int end_listing(int code)
{
    return ppl_fail(code, "the listing has no more events");
}

static int refuse_modifier(int modifier)
{
    return ppl_fail(PAPI_EINVAL,
                    "modifier %d does not apply to this kind of event; use "
                    "PAPI_ENUM_FIRST, then PAPI_ENUM_EVENTS",
                    modifier);
}

static int next_derived(int *code, int modifier)
{
    static const struct walk {
        int kind, modifier;
        bool only_available;
        int at_end;
    } walks[] = {
        {PAPI_PRESET_MASK, PAPI_ENUM_FIRST, false, PAPI_ENOEVNT},
        {PAPI_PRESET_MASK, PAPI_ENUM_EVENTS, false, PAPI_EINVAL},
        {PAPI_PRESET_MASK, PAPI_PRESET_ENUM_AVAIL, true, PAPI_EINVAL},
        {PAPI_PRESET_MASK, PAPI_PRESET_ENUM_CPU, false, PAPI_ENOEVNT},
        {PAPI_PRESET_MASK, PAPI_PRESET_ENUM_CPU_AVAIL, true, PAPI_ENOEVNT},
        {PAPI_UE_MASK, PAPI_ENUM_FIRST, false, PAPI_ENOEVNT},
        {PAPI_UE_MASK, PAPI_ENUM_EVENTS, false, PAPI_ENOEVNT},
        {PAPI_UE_MASK, PAPI_PRESET_ENUM_AVAIL, true, PAPI_ENOEVNT},
    };
    int kind = *code & PAPI_UE_MASK;
    if (modifier == PAPI_PRESET_ENUM_FIRST_COMP) /* only the CPU has presets */
        return end_listing(PAPI_ENOEVNT);
    for (const struct walk *walk = walks; walk < walks + PPL_COUNT_OF(walks); walk++) {
        if (walk->kind != kind || walk->modifier != modifier)
            continue;
        unsigned index = modifier == PAPI_ENUM_FIRST ? 0 : (unsigned)(*code & PAPI_UE_AND_MASK) + 1;
        for (; index < PAPI_MAX_PRESET_EVENTS && ppl_derived_name(kind | (int)index); index++) {
            int wanted = walk->only_available ? availability(kind | (int)index) : 1;
            if (wanted > 0)
                *code = kind | (int)index;
            if (wanted)
                return wanted > 0 ? PAPI_OK : wanted;
        }
        return end_listing(walk->at_end);
    }
    return refuse_modifier(modifier);
}

static int next_native(int *code, int modifier, struct ppl_component *component)
{
    /* Programs from before PAPI_ENUM_FIRST begin with the bare mask. */
    bool is_bare =
        *code == PAPI_NATIVE_MASK && modifier == PAPI_ENUM_EVENTS && !ppl_native_at(*code);
    if (modifier == PAPI_ENUM_FIRST || is_bare) {
        int result = ppl_component_inspect(component);
        if (result == PAPI_OK && component->info->disabled)
            return ppl_fail(PAPI_ENOCMP, "the %s component is disabled: %s", component->ops->name,
                            component->info->disabled_reason);
        return result == PAPI_OK ? ppl_native_next(component, NULL, PPL_NEXT_EVENT, code) : result;
    }
    if (modifier != PAPI_ENUM_EVENTS && modifier != PAPI_NTV_ENUM_UMASKS)
        return refuse_modifier(modifier);
    const struct ppl_native *native = ppl_native_at(*code);
    if (!native)
        return ppl_code_check(*code);
    return ppl_native_next(native->component, native,
                           modifier == PAPI_ENUM_EVENTS ? PPL_NEXT_EVENT : PPL_NEXT_QUALIFIER,
                           code);
}

int ppl_event_next(int *code, int modifier, int index)
{
    struct ppl_component *component = ppl_component_find(index, PAPI_ENOCMP);
    if (!component)
        return PAPI_ENOCMP;
    if (IS_NATIVE(*code))
        return next_native(code, modifier, component);
    if (!IS_PRESET(*code) && !IS_USER_DEFINED(*code))
        return ppl_fail(PAPI_EINVAL,
                        "%#x is no event code; begin with PAPI_PRESET_MASK, "
                        "PAPI_NATIVE_MASK or PAPI_UE_MASK",
                        (unsigned)*code);
    return index == 0 ? next_derived(code, modifier) : end_listing(PAPI_ENOEVNT);
}

int ppl_component_describe(int index, int if_unknown, PAPI_component_info_t **info)
{
    struct ppl_component *component = ppl_component_find(index, if_unknown);
    if (!component)
        return if_unknown;
    int result = ppl_component_inspect(component);
    *info = component->info;
    int natives = component->is_inspected && component->ops->count_events
                      ? PPL_TRIAL(component->ops->count_events(component->ops))
                      : component->info->num_native_events;
    if (natives == PAPI_ENOMEM)
        return ppl_out_of_memory();
    /* Other threads may be reading it. */
    if (natives >= 0 && natives != component->info->num_native_events)
        component->info->num_native_events = natives;
    if (component->index == 0 && !component->has_counted_presets && ppl_library_is_up()) {
        int count = 0;
        for (int i = 0; i < PAPI_END_idx; i++) {
            int available = availability(PAPI_PRESET_MASK | i);
            if (available < 0) /* the next call counts again */
                return available == PAPI_ENOMEM ? available : result;
            count += available;
        }
        component->info->num_preset_events = count;
        component->has_counted_presets = true;
    }
    return result;
}
