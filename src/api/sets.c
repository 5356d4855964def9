/* Making event sets and filling them. */
#include "api/entry.h"

#include "core/events/names.h"
#include "core/sets/fitting.h"
#include "core/sets/lifetime.h"
#include "core/sets/members.h"
#include "core/sets/options.h"

static int create(int *set)
{
    int result = ppl_library_require();
    if (result == PAPI_OK && *set != PAPI_NULL)
        return ppl_fail(PAPI_EINVAL, "the handle holds %d; set it to PAPI_NULL first", *set);
    return result == PAPI_OK ? ppl_set_create(set) : result;
}

int PAPI_create_eventset(int *set)
{
    return PPL_CALL(PPL_GIVEN(set, create(set)), "");
}

int PAPI_cleanup_eventset(int set)
{
    return PPL_CALL(PPL_SET_CHANGE(set, ppl_set_cleanup), "set %d", set);
}

int PAPI_destroy_eventset(int *set)
{
    int result = PPL_CALL(PPL_GIVEN(set, PPL_SET_CHANGE(*set, ppl_set_destroy)), "set %d",
                          set ? *set : PAPI_NULL);
    if (set && result == PAPI_OK)
        *set = PAPI_NULL;
    return result;
}

int PAPI_assign_eventset_component(int set, int component)
{
    return PPL_CALL(PPL_LOCKED(PPL_SET_ACT(set, PPL_TO_CHANGE, ppl_options_assign, component)),
                    "set %d, component %d", set, component);
}

static int component_of(const struct ppl_set *set)
{
    return set->options.bound ? set->options.bound->index : ppl_set_require_bound(set);
}

int PAPI_get_eventset_component(int set)
{
    return PPL_QUESTION(PPL_SET_ACT(set, PPL_TO_LOOK, component_of), "set %d", set);
}

int PAPI_add_event(int set, int code)
{
    return PPL_CALL(ppl_set_add(set, code), "set %d, code %#x", set, (unsigned)code);
}

int PAPI_remove_event(int set, int code)
{
    return PPL_CALL(ppl_set_remove(set, code), "set %d, code %#x", set, (unsigned)code);
}

typedef int (*edit_fn)(int set, int code);

static int edit_by_name(edit_fn edit, int set, const char *name)
{
    int code = 0;
    int result = PPL_LOCKED(ppl_name_to_code(name, &code));
    return result == PAPI_OK ? edit(set, code) : result;
}

int PAPI_add_named_event(int set, const char *name)
{
    return PPL_CALL(PPL_GIVEN(name, edit_by_name(ppl_set_add, set, name)), "set %d, %.200s", set,
                    PPL_NAME(name));
}

int PAPI_remove_named_event(int set, const char *name)
{
    return PPL_CALL(PPL_GIVEN(name, edit_by_name(ppl_set_remove, set, name)), "set %d, %.200s", set,
                    PPL_NAME(name));
}

static int refuse_count(int count)
{
    return ppl_fail(PAPI_EINVAL, "the number of events is %d; pass at least one", count);
}

/* After a failure but the first, PAPI's answer is the number done. */
static int edit_each(edit_fn edit, int set, const int *codes, int count)
{
    if (count <= 0)
        return refuse_count(count);
    for (int i = 0; i < count; i++) {
        int result = edit(set, codes[i]);
        if (result != PAPI_OK)
            return i == 0 ? result : i;
    }
    return PAPI_OK;
}

int PAPI_add_events(int set, int *codes, int count)
{
    return PPL_CALL(PPL_GIVEN(codes, edit_each(ppl_set_add, set, codes, count)),
                    "set %d, %d events", set, count);
}

int PAPI_remove_events(int set, int *codes, int count)
{
    return PPL_CALL(PPL_GIVEN(codes, edit_each(ppl_set_remove, set, codes, count)),
                    "set %d, %d events", set, count);
}

static int which_fit(int set, const int *codes, int count, int *verdicts)
{
    if (count < 0)
        return refuse_count(count);
    return count ? PPL_GIVEN(codes, ppl_set_which_fit(set, codes, count, verdicts))
                 : ppl_set_which_fit(set, NULL, 0, NULL);
}

int papillon_which_fit(int set, const int *codes, int count, int *verdicts)
{
    return PPL_QUESTION(which_fit(set, codes, count, verdicts), "set %d, %d events", set, count);
}

static int keep_together(int set, const int *codes, int count)
{
    return count > 0 ? PPL_GIVEN(codes, ppl_set_keep_together(set, codes, count))
                     : refuse_count(count);
}

int papillon_keep_together(int set, const int *codes, int count)
{
    return PPL_CALL(keep_together(set, codes, count), "set %d, %d events", set, count);
}

int PAPI_num_events(int set)
{
    return PPL_CALL(PPL_SET_ACT(set, PPL_TO_LOOK, ppl_set_list, NULL, 0), "set %d", set);
}

static int list(int set, int *codes, int *count)
{
    if (*count < 0)
        return ppl_fail(PAPI_EINVAL,
                        "the capacity is %d; pass the array's length, or 0 to learn the "
                        "number of events",
                        *count);
    int total = *count == 0
                    ? PPL_SET_ACT(set, PPL_TO_LOOK, ppl_set_list, NULL, 0)
                    : PPL_GIVEN(codes, PPL_SET_ACT(set, PPL_TO_LOOK, ppl_set_list, codes, *count));
    if (total < 0)
        return total;
    if (*count == 0 || total < *count)
        *count = total;
    return PAPI_OK;
}

int PAPI_list_events(int set, int *codes, int *count)
{
    return PPL_CALL(PPL_GIVEN(count, list(set, codes, count)), "set %d", set);
}

int PAPI_state(int set, int *status)
{
    return PPL_CALL(PPL_GIVEN(status, PPL_SET_ACT(set, PPL_TO_LOOK, ppl_set_state, status)),
                    "set %d", set);
}
