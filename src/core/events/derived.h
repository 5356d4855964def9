/* Presets and user-defined events: formulas over native events. All need the library's lock. */
#ifndef PPL_CORE_EVENTS_DERIVED_H
#define PPL_CORE_EVENTS_DERIVED_H

#include "backends/backend.h"

enum ppl_text_kind { PPL_SUMMARY, PPL_DESCRIPTION, PPL_NOTE, PPL_TEXT_KINDS };

/** A definition as it is written. */
struct ppl_recipe {
    enum ppl_derivation derivation;
    const char *formula;
    size_t count;
    int operands[PPL_MAX_OPERANDS];    /* codes of any kind */
    const char *texts[PPL_TEXT_KINDS]; /* each may be NULL */
};

/** The same with every operand expanded into natives. It does not change while the library is up.
 */
struct ppl_definition {
    enum ppl_derivation derivation;
    size_t count;
    int natives[PAPI_MAX_INFO_TERMS];
    char texts[PPL_TEXT_KINDS][PAPI_HUGE_STR_LEN];
    struct ppl_formula formula;
    char name[PAPI_MAX_STR_LEN]; /* of a user-defined event */
};

/** Whether its value is anything but that of one native. */
static inline bool ppl_is_derived(const struct ppl_definition *definition)
{
    return definition && (definition->formula.length > 1 ||
                          definition->formula.terms[0].kind != PPL_TERM_OPERAND);
}

/** A lack of memory or descriptors says nothing about an event, so it is never taken as an answer.
 */
static inline bool ppl_is_shortage(int result)
{
    return result == PAPI_ENOMEM || result == PAPI_ECOUNT;
}

/** Records one that a trial met. */
int ppl_fail_for_shortage(int result);

/** The code of the preset with this name, in any case; or 0. */
int ppl_preset_named(const char *name);
int ppl_user_event_named(const char *name);

/** The name of a preset or a user-defined event, or NULL. Needs no lock. */
const char *ppl_derived_name(int code);

/**
 * The definition of a code that has a name. For a preset that this machine has no way to count,
 * PAPI_ENOEVNT and the reason.
 */
int ppl_derived_find(int code, const struct ppl_definition **out);

/** Defines the preset of this name, or else a user event, in place of any earlier one. */
int ppl_derived_define(const char *name, const struct ppl_recipe *recipe);

/** From now on, only presets that a file defines exist. */
void ppl_derived_drop_built_in(void);

void ppl_derived_forget(void);

#endif
