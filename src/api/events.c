/* Names, codes, descriptions and listings of events. */
#include "api/entry.h"

#include "api/calls.h"
#include "core/events/names.h"
#include "core/sets/catalog.h"

int PAPI_event_name_to_code(const char *name, int *code)
{
    return PPL_QUESTION(PPL_GIVEN(name, PPL_GIVEN(code, PPL_LOCKED(ppl_name_to_code(name, code)))),
                        "%.200s", PPL_NAME(name));
}

/* Overflow handlers ask for names, so this does without the lock. */
static int find_name(int code, const char **whole, char *copy)
{
    bool is_fixed = IS_PRESET(code) && ppl_code_to_name(code); /* and so needs no init */
    int result = is_fixed ? PAPI_OK : ppl_library_pin();
    if (result != PAPI_OK)
        return result;
    *whole = ppl_code_to_name(code);
    if (!*whole)
        result = ppl_code_check(code);
    else if (copy)
        ppl_copy_text(copy, PAPI_MAX_STR_LEN, *whole);
    if (!is_fixed)
        ppl_library_unpin();
    return result;
}

int PAPI_event_code_to_name(int code, char *name)
{
    const char *whole = NULL;
    return PPL_QUESTION(PPL_GIVEN(name, find_name(code, &whole, name)), "code %#x", (unsigned)code);
}

const char *papillon_event_name(int code)
{
    const char *whole = NULL;
    find_name(code, &whole, NULL);
    return whole;
}

int ppl_api_get_event_info(int code, PAPI_event_info_t *info)
{
    return PPL_GIVEN(info, PPL_LOCKED(ppl_event_describe(code, info)));
}

int PAPI_get_event_component(int code)
{
    return PPL_CALL(PPL_LOCKED(ppl_event_component(code)), "code %#x", (unsigned)code);
}

int papillon_get_scope(int code, papillon_scope_t *scope)
{
    return PPL_CALL(PPL_GIVEN(scope, PPL_LOCKED(ppl_event_scope(code, scope))), "code %#x",
                    (unsigned)code);
}

int papillon_get_perf_attr(int code, int domain, int cpu, struct perf_event_attr *attr)
{
    return PPL_CALL(PPL_GIVEN(attr, PPL_LOCKED(ppl_event_perf_attr(code, domain, cpu, attr))),
                    "code %#x, domain %#x, cpu %d", (unsigned)code, (unsigned)domain, cpu);
}

int PAPI_query_event(int code)
{
    return PPL_QUESTION(PPL_LOCKED(ppl_event_query(code)), "code %#x", (unsigned)code);
}

int PAPI_query_named_event(const char *name)
{
    int code = 0;
    int result = PAPI_event_name_to_code(name, &code);
    return result == PAPI_OK ? PAPI_query_event(code) : result;
}

/* A listing passes over what it cannot load, and the next attempt must start from the same code. */
static int next_event(int *code, int modifier, int component)
{
    int next = *code, result = ppl_event_next(&next, modifier, component);
    if (!ppl_errand_is_wanted())
        *code = next;
    return result;
}

int ppl_api_enum_event(int *code, int modifier, int component)
{
    return PPL_GIVEN(code, PPL_LOCKED(next_event(code, modifier, component)));
}
