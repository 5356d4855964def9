#include "core/events/names.h"

#include "common/error.h"
#include "core/events/derived.h"
#include "core/events/native.h"
#include "core/events/suggest.h"
#include "core/events/warning.h"

/* A failure that a later component makes up for must not reach the user, hence the trial. */
static int find_native(const char *name, int *code)
{
    struct ppl_component *asked = NULL;
    char why[PAPI_HUGE_STR_LEN];
    ppl_trial_begin();
    int result = ppl_native_find(name, code, &asked);
    if (result != PAPI_OK)
        PPL_SET_TEXT(why, ppl_error_message());
    ppl_trial_end();
    if (result == PAPI_OK)
        return PAPI_OK;
    if (result != PAPI_ENOEVNT)
        return ppl_fail(result == PAPI_EATTR ? PAPI_ENOEVNT : result, "%s", why);

    const char *warning = ppl_warning_about(name);
    if (warning)
        return ppl_fail(PAPI_ENOEVNT, "%s", warning);
    char nearest[PAPI_2MAX_STR_LEN];
    if (ppl_suggest(name, asked, nearest, sizeof nearest))
        return ppl_fail(PAPI_ENOEVNT, "no event is named \"%.200s\"; did you mean %s?", name,
                        nearest);
    return ppl_fail(PAPI_ENOEVNT, "%s", why);
}

int ppl_name_to_code(const char *name, int *code)
{
    size_t length = strnlen(name, PAPILLON_MAX_NAME_LENGTH + 1);
    if (length > PAPILLON_MAX_NAME_LENGTH)
        return ppl_fail(PAPI_EINVAL, "the event name \"%.32s...\" is over the limit of %d bytes",
                        name, PAPILLON_MAX_NAME_LENGTH);
    if (*name == '\0')
        return ppl_fail(PAPI_ENOEVNT, "the event name is empty; 'papillon list' shows the names");

    bool may_be_preset = length > strlen("PAPI_") && memcmp(name, "PAPI_", strlen("PAPI_")) == 0;
    int found = may_be_preset ? ppl_preset_named(name) : 0;
    if (!found)
        found = ppl_user_event_named(name);
    if (!found)
        found = ppl_native_listed(name);
    if (!found)
        return find_native(name, code);
    *code = found;
    return PAPI_OK;
}

const char *ppl_code_to_name(int code)
{
    const struct ppl_native *native = ppl_native_at(code);
    return native ? native->name : ppl_derived_name(code);
}

int ppl_code_check(int code)
{
    if (ppl_code_to_name(code))
        return PAPI_OK;
    bool is_spare_preset = IS_PRESET(code) && (code & PAPI_UE_AND_MASK) < PAPI_MAX_PRESET_EVENTS;
    bool is_in_a_range = is_spare_preset || IS_NATIVE(code) || IS_USER_DEFINED(code);
    return ppl_fail(is_in_a_range ? PAPI_ENOEVNT : PAPI_ENOTPRESET,
                    "no event has the code %#x; get codes from PAPI_event_name_to_code, anew after "
                    "each init",
                    (unsigned)code);
}
