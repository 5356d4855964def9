#include "cli/support/events.h"

#include "cli/support/base.h"
#include "common/event_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int step(int code, int modifier, int component)
{
    int result = IS_NATIVE(code) ? PAPI_enum_cmp_event(&code, modifier, component)
                                 : PAPI_enum_event(&code, modifier);
    return result == PAPI_OK ? code : 0;
}

int cli_first_preset(void)
{
    return step(PAPI_PRESET_MASK, PAPI_ENUM_FIRST, 0);
}

int cli_first_user_event(void)
{
    return step(PAPI_UE_MASK, PAPI_ENUM_FIRST, 0);
}

int cli_first_native(int component)
{
    return step(PAPI_NATIVE_MASK, PAPI_ENUM_FIRST, component);
}

int cli_next_event(int code)
{
    return step(code, PAPI_ENUM_EVENTS, PAPI_get_event_component(code));
}

int cli_next_qualifier(int code)
{
    return IS_NATIVE(code) ? step(code, PAPI_NTV_ENUM_UMASKS, PAPI_get_event_component(code)) : 0;
}

const char *cli_qualifier_name(int code)
{
    const char *colon = strrchr(papillon_event_name(code), ':');
    return colon && colon[-1] != ':' ? colon : "";
}

const char *cli_qualifier_meaning(const PAPI_event_info_t *info)
{
    static const char mark[] = "masks:";
    const char *found = strstr(info->long_descr, mark);
    return found ? found + strlen(mark) : info->long_descr;
}

const char *cli_cause_of(const char *error, const char *name)
{
    const char *found = strstr(error, name);
    return found && !strncmp(found + strlen(name), ": ", 2) ? found + strlen(name) + 2 : error;
}

void cli_describe_event(int code, PAPI_event_info_t *info)
{
    if (PAPI_get_event_info(code, info) != PAPI_OK)
        exit(cli_fail("%s", papillon_last_error()));
}

bool cli_is_derived(const PAPI_event_info_t *info)
{
    return info->count && strcmp(info->derived, "NOT_DERIVED") != 0 &&
           strcmp(info->derived, "DERIVED_CMPD") != 0;
}

long double cli_amount(long long bits, const papillon_quality_t *quality, bool is_unsigned)
{
    if (quality->status == PAPILLON_ABSENT)
        return NAN;
    if (quality->is_double)
        return ppl_double_from_bits(bits);
    return is_unsigned ? (long double)(unsigned long long)bits : (long double)bits;
}

bool cli_event_fits(int set, int code)
{
    int count = PAPI_num_events(set);
    int *codes = cli_allocate((size_t)count + 1, sizeof *codes);
    bool is_new = PAPI_list_events(set, codes, &count) == PAPI_OK;
    for (int i = 0; i < count; i++)
        is_new &= codes[i] != code;
    free(codes);
    return is_new && papillon_which_fit(set, &code, 1, NULL) == PAPI_OK;
}

/* A set has an event only once, so it takes two sets to find out. */
static bool fit_twice(const int *codes, size_t count)
{
    int sets[] = {PAPI_NULL, PAPI_NULL}, result = PAPI_OK;
    for (size_t i = 0; i < CLI_COUNT_OF(sets); i++) {
        PAPI_create_eventset(&sets[i]);
        for (size_t k = 0; k < count; k++)
            PAPI_add_event(sets[i], codes[k]);
        result = PAPI_start(sets[i]);
    }
    for (size_t i = 0; i < CLI_COUNT_OF(sets); i++) {
        PAPI_stop(sets[i], NULL);
        PAPI_cleanup_eventset(sets[i]);
        PAPI_destroy_eventset(&sets[i]);
    }
    return result != PAPI_ECNFLCT;
}

bool cli_events_fit(const char *list, bool twice)
{
    char *names = cli_copy(list);
    int *codes = NULL;
    size_t count = 0;
    struct ppl_braced_list reader = {.rest = names};
    for (const char *name; (name = ppl_braced_list_next(&reader));) {
        codes = cli_grow(codes, count, sizeof *codes);
        count += PAPI_event_name_to_code(name, &codes[count]) == PAPI_OK;
    }
    bool fit = papillon_which_fit(PAPI_NULL, codes, (int)count, NULL) == PAPI_OK &&
               (!twice || fit_twice(codes, count));
    free(codes);
    free(names);
    return fit;
}
