#include "core/events/derived.h"

#include "common/error.h"
#include "common/event_list.h"
#include "core/events/native.h"
#include "core/events/preset_catalog.h"
#include "core/events/warning.h"
#include "core/runtime/machine.h"
#include "hal/memory.h"

#include <stdlib.h>
#include <strings.h>

static struct ppl_definition *presets[PAPI_END_idx], *user_events[PAPI_MAX_USER_EVENTS];
static unsigned user_event_count;
static bool built_in_dropped;

static unsigned index_of(int code)
{
    return (unsigned)code & PAPI_UE_AND_MASK;
}

int ppl_fail_for_shortage(int result)
{
    if (result == PAPI_ENOMEM)
        return ppl_out_of_memory();
    return ppl_fail(PAPI_ECOUNT, "no file descriptors are left; close some, or raise 'ulimit -n'");
}

int ppl_preset_named(const char *name)
{
    if (strncasecmp(name, "PAPI_", strlen("PAPI_")) == 0)
        for (int i = 0; i < PAPI_END_idx; i++)
            if (strcasecmp(name, ppl_preset_catalog[i].name) == 0)
                return PAPI_PRESET_MASK | i;
    return 0;
}

int ppl_user_event_named(const char *name)
{
    for (unsigned i = 0; i < user_event_count; i++)
        if (strcasecmp(name, user_events[i]->name) == 0)
            return PAPI_UE_MASK | (int)i;
    return 0;
}

const char *ppl_derived_name(int code)
{
    if (IS_PRESET(code) && index_of(code) < PAPI_END_idx)
        return ppl_preset_catalog[index_of(code)].name;
    if (IS_USER_DEFINED(code) && index_of(code) < user_event_count)
        return user_events[index_of(code)]->name;
    return NULL;
}

/* Appends the operand's natives. *inner is its own definition, or NULL if it is a native. */
static int add_operand(struct ppl_definition *definition, int code,
                       const struct ppl_definition **inner)
{
    *inner = NULL;
    int result = IS_NATIVE(code) ? PAPI_OK : ppl_derived_find(code, inner);
    if (result != PAPI_OK) {
        ppl_error_prefix("%s", ppl_derived_name(code));
        return result;
    }
    size_t count = *inner ? (*inner)->count : 1;
    if (definition->count + count > PAPI_MAX_INFO_TERMS)
        return ppl_fail(PAPI_EINVAL, "the operands come to more than %d native events; use fewer",
                        PAPI_MAX_INFO_TERMS);
    memcpy(&definition->natives[definition->count], *inner ? (*inner)->natives : &code,
           count * sizeof code);
    definition->count += count;
    if (*inner && (count > 1 || ppl_is_derived(*inner)))
        definition->derivation = PPL_POSTFIX;
    return PAPI_OK;
}

static void append_operand(struct ppl_formula *formula, const struct ppl_definition *inner,
                           size_t first)
{
    for (size_t i = 0; i < (inner ? inner->formula.length : 1); i++) {
        struct ppl_term term =
            inner ? inner->formula.terms[i] : (struct ppl_term){.kind = PPL_TERM_OPERAND};
        term.value += term.kind == PPL_TERM_OPERAND ? first : 0;
        ppl_formula_append(formula, term);
    }
}

static int append_clock_rate(struct ppl_formula *formula)
{
    PAPI_hw_info_t *hardware = NULL;
    int result = ppl_machine_hardware(&hardware);
    if (result != PAPI_OK)
        return result;
    if (hardware->cpu_max_mhz <= 0)
        return ppl_fail(PAPI_ENOEVNT, "this machine does not tell its clock rate; write the rate "
                                      "into the formula");
    uint64_t hertz = (uint64_t)hardware->cpu_max_mhz * 1000000;
    ppl_formula_append(formula, (struct ppl_term){PPL_TERM_CLOCK_RATE, 0, hertz});
    return PAPI_OK;
}

static int expand(struct ppl_definition *definition, const struct ppl_recipe *recipe)
{
    struct ppl_formula written;
    const struct ppl_definition *inner[PPL_MAX_OPERANDS] = {NULL};
    size_t first[PPL_MAX_OPERANDS] = {0};
    struct ppl_formula_flaw flaw;
    if (!ppl_formula_compile(&written, recipe->derivation, recipe->formula, recipe->count, &flaw))
        return ppl_fail(PAPI_EINVAL, "%s", flaw.text);
    int result = PAPI_OK;
    for (size_t i = 0; i < recipe->count && result == PAPI_OK; i++) {
        first[i] = definition->count;
        result = add_operand(definition, recipe->operands[i], &inner[i]);
    }
    for (size_t i = 0; i < written.length && result == PAPI_OK; i++) {
        struct ppl_term term = written.terms[i];
        if (term.kind == PPL_TERM_OPERAND)
            append_operand(&definition->formula, inner[term.value], first[term.value]);
        else if (term.kind == PPL_TERM_CLOCK_RATE)
            result = append_clock_rate(&definition->formula);
        else
            ppl_formula_append(&definition->formula, term);
    }
    if (result == PAPI_OK && definition->formula.is_too_long)
        return ppl_fail(PAPI_EINVAL, PPL_TOO_MANY_TERMS);
    char text[PAPI_2MAX_STR_LEN];
    if (result == PAPI_OK && !ppl_formula_print(&definition->formula, text, sizeof text))
        return ppl_fail(PAPI_EINVAL,
                        "the formula takes over %zu characters in postfix form; "
                        "shorten it",
                        sizeof text - 1);
    return result;
}

/* Replaces *place only on success. */
static int define(struct ppl_definition **place, const char *name, const struct ppl_recipe *recipe)
{
    struct ppl_definition *definition = ppl_hal_alloc(1, sizeof *definition);
    if (!definition)
        return ppl_out_of_memory();
    definition->derivation = recipe->derivation == PPL_INFIX ? PPL_POSTFIX : recipe->derivation;
    int result = expand(definition, recipe);
    if (result != PAPI_OK) {
        free(definition);
        return result;
    }
    PPL_SET_TEXT(definition->name, name);
    for (size_t i = 0; i < PPL_TEXT_KINDS; i++)
        PPL_SET_TEXT(definition->texts[i], recipe->texts[i] ? recipe->texts[i] : "");
    free(*place);
    *place = definition;
    return PAPI_OK;
}

/* *lacking becomes the first operand that this CPU turns out to lack. */
static int define_from_row(struct ppl_component *cpu, int code, const struct ppl_preset_row *row,
                           const struct ppl_native **lacking)
{
    struct ppl_recipe recipe = {row->derivation, row->formula, .texts[PPL_NOTE] = row->note};
    char names[PPL_MAX_OPERANDS * PAPI_2MAX_STR_LEN];
    PPL_SET_TEXT(names, row->operands);
    for (char *rest = names; rest && recipe.count < PPL_MAX_OPERANDS;) {
        int *operand = &recipe.operands[recipe.count++];
        int result = ppl_native_find_in(cpu, ppl_event_list_next(&rest), operand);
        if (result != PAPI_OK)
            return result;
        if (ppl_native_at(*operand)->event.why_lacking) {
            *lacking = *lacking ? *lacking : ppl_native_at(*operand);
            return PAPI_ENOEVNT;
        }
    }
    return define(&presets[index_of(code)], "", &recipe);
}

static int define_built_in(int code)
{
    const char *warning = ppl_warning_about(ppl_derived_name(code));
    if (warning) /* the user wanted another definition, so ours would be a wrong value */
        return ppl_fail(PAPI_ENOEVNT, "%s", warning);
    if (built_in_dropped)
        return ppl_fail(PAPI_ENOEVNT, "the file that PAPI_CSV_EVENT_FILE names does not define it "
                                      "for this CPU; add it there, or unset the variable");
    struct ppl_component *cpu = ppl_component_at(0);
    int result = ppl_component_use(cpu);
    if (result != PAPI_OK)
        return result;

    const struct ppl_preset_row *row = NULL;
    const struct ppl_native *lacking = NULL;
    for (size_t choice = 0; (row = cpu->ops->preset(code, choice)); choice++) {
        result = PPL_TRIAL(define_from_row(cpu, code, row, &lacking));
        if (result == PAPI_OK)
            return PAPI_OK;
        if (ppl_is_shortage(result))
            return ppl_fail_for_shortage(result);
    }
    if (lacking)
        return ppl_fail(PAPI_ENOEVNT, "it needs %s: %s", lacking->name, lacking->event.why_lacking);
    if (cpu->ops->explain_missing_preset)
        return cpu->ops->explain_missing_preset(code);
    return ppl_fail(PAPI_ENOEVNT, "this CPU has no events that add up to it; 'papillon list' shows "
                                  "what it can count");
}

int ppl_derived_find(int code, const struct ppl_definition **out)
{
    struct ppl_definition **place = &(IS_PRESET(code) ? presets : user_events)[index_of(code)];
    int result = *place ? PAPI_OK : define_built_in(code);
    *out = *place;
    return result;
}

int ppl_derived_define(const char *name, const struct ppl_recipe *recipe)
{
    int code = ppl_preset_named(name);
    if (code)
        return define(&presets[index_of(code)], "", recipe);
    code = ppl_user_event_named(name);
    if (code)
        return define(&user_events[index_of(code)], name, recipe);

    if (user_event_count == PAPI_MAX_USER_EVENTS)
        return ppl_fail(PAPI_ECOUNT, "there is room for %d user events; remove some",
                        PAPI_MAX_USER_EVENTS);
    int result = define(&user_events[user_event_count], name, recipe);
    user_event_count += result == PAPI_OK;
    return result;
}

void ppl_derived_drop_built_in(void)
{
    built_in_dropped = true;
}

static void forget(struct ppl_definition **definitions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(definitions[i]);
        definitions[i] = NULL;
    }
}

void ppl_derived_forget(void)
{
    forget(presets, PPL_COUNT_OF(presets));
    forget(user_events, user_event_count);
    user_event_count = 0;
    built_in_dropped = false;
}
