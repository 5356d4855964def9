#include "subject.h"

#include "loop.h"
#include "tap.h"

#include <math.h>

bool succeeded(int status)
{
    if (status != PAPI_OK)
        tap_result(false, "error %d: %s", status, papillon_last_error());
    return status == PAPI_OK;
}

bool granted(int status)
{
    static const int lacks[] = {PAPI_ENOEVNT, PAPI_ENOCMP,  PAPI_ECMP_DISABLED, PAPI_ECMP,
                                PAPI_EPERM,   PAPI_ENOSUPP, PAPI_ECNFLCT};
    for (size_t i = 0; i < CLI_COUNT_OF(lacks); i++) {
        if (status == lacks[i]) {
            tap_skip("%s", papillon_last_error());
            return false;
        }
    }
    return succeeded(status);
}

bool keeps_time(void)
{
    bool is_traced = papillon_origin() == PAPILLON_TRACED;
    if (is_traced)
        tap_skip("a traced machine's time is modelled from its instructions");
    return !is_traced;
}

int subject_add(int *set, const char *event)
{
    int status = *set == PAPI_NULL ? PAPI_create_eventset(set) : PAPI_OK;
    return status == PAPI_OK ? PAPI_add_named_event(*set, event) : status;
}

bool subject_open(int *set, const char *event, workload *work)
{
    if (work == work_loop && !loop_exists && !work_is_declared()) {
        tap_skip("the loop is not written for this architecture");
        return false;
    }
    return (work != work_spin || keeps_time()) && granted(subject_add(set, event));
}

bool subject_count(int set, workload *work, uint64_t amount, long long *values)
{
    if (!succeeded(PAPI_start(set)))
        return false;
    work(amount);
    return succeeded(PAPI_stop(set, values));
}

void subject_close(int *set)
{
    int state;
    if (*set == PAPI_NULL)
        return;
    if (PAPI_state(*set, &state) == PAPI_OK && state & PAPI_RUNNING)
        PAPI_stop(*set, NULL);
    PAPI_cleanup_eventset(*set);
    PAPI_destroy_eventset(set);
    *set = PAPI_NULL;
}

struct bounds bounds_around(double expected, double below, double above)
{
    if (work_is_declared())
        return (struct bounds){expected, expected};
    return (struct bounds){round(expected * (1 - below)), round(expected * (1 + above))};
}

bool within(double value, struct bounds bounds)
{
    return value >= bounds.least && value <= bounds.most;
}

const PAPI_component_info_t *usable(const char *component, const char *claim)
{
    if (!tap_check("%s %s", component, claim))
        return NULL;
    int index = PAPI_get_component_index(component);
    const PAPI_component_info_t *info = index < 0 ? NULL : PAPI_get_component_info(index);
    if (!info)
        tap_skip("this machine has no such component");
    else if (info->disabled == PAPI_ENOSUPP || info->disabled == PAPI_EPERM)
        tap_skip("%s", info->disabled_reason);
    else if (info->disabled)
        tap_result(false, "%s", info->disabled_reason);
    return info && !info->disabled ? info : NULL;
}
