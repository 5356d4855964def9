/* Setting options, by PAPI_set_opt() and by the calls that stand for one. */
#include "api/entry.h"

#include "core/library.h"
#include "core/sets/options.h"
#include "core/signals/ticker.h"

#include <sys/time.h>

static int set_debug(int level, PAPI_debug_handler_t handler)
{
    if (level < PAPI_QUIET || level > PAPI_VERB_ESTOP)
        return ppl_fail(PAPI_EINVAL,
                        "%d is no debug level; use PAPI_QUIET, PAPI_VERB_ECONT or "
                        "PAPI_VERB_ESTOP",
                        level);
    ppl_debug_option = (PAPI_debug_option_t){level, handler};
    ppl_library_read_debug_variables();
    return PAPI_OK;
}

/* Lengthens a period that would leave the program no time between two signals. */
static int check_period(int *ns)
{
    enum { SHORTEST_NS = 100000 };
    if (*ns < 0)
        return ppl_fail(PAPI_EINVAL, "the period is %d ns; pass a positive one, or 0 for no change",
                        *ns);
    if (*ns > 0 && *ns < SHORTEST_NS)
        *ns = SHORTEST_NS;
    return PAPI_OK;
}

/* Tells the caller the period that it got. */
static int set_period(int *ns)
{
    int result = check_period(ns);
    if (*ns > 0)
        ppl_interval_timer.ns = *ns;
    else if (*ns == 0)
        *ns = ppl_interval_timer.ns;
    return result;
}

static int set_timer(PAPI_itimer_option_t *timer)
{
    int signal = timer->itimer_sig ? timer->itimer_sig : ppl_interval_timer.itimer_sig;
    if (timer->itimer_num < ITIMER_REAL || timer->itimer_num > ITIMER_PROF || signal <= 0 ||
        signal >= NSIG || signal == SIGKILL || signal == SIGSTOP)
        return ppl_fail(PAPI_EINVAL,
                        "timer %d with signal %d cannot be used; pass an ITIMER_ value "
                        "and a signal that can be caught",
                        timer->itimer_num, signal);
    timer->itimer_sig = signal;
    int result = set_period(&timer->ns);
    if (result == PAPI_OK)
        ppl_interval_timer = *timer;
    return result;
}

static int set_multiplex(PAPI_multiplex_option_t multiplex)
{
    int result = check_period(&multiplex.ns);
    struct ppl_option_change wanted = {PAPI_MULTIPLEX, multiplex.ns,
                                       multiplex.flags & PAPI_MULTIPLEX_FORCE_SW};
    return result == PAPI_OK ? PPL_SET_CHANGE(multiplex.eventset, ppl_options_change, wanted)
                             : result;
}

static int change(int set, int option, long long value)
{
    struct ppl_option_change wanted = {option, .value = value};
    return PPL_SET_CHANGE(set, ppl_options_change, wanted);
}

static int set_option(int option, PAPI_option_t *value)
{
    switch (option) {
    case PAPI_DEFDOM:
        return ppl_options_set_default(value->defdomain.def_cidx, option, value->defdomain.domain);
    case PAPI_DEFGRN:
        return ppl_options_set_default(value->defgranularity.def_cidx, option,
                                       value->defgranularity.granularity);
    case PAPI_DEF_ITIMER:
        return set_timer(&value->itimer);
    case PAPI_DEF_ITIMER_NS:
        return set_period(&value->itimer.ns);
    case PAPI_DEF_MPX_NS:
        return set_period(&value->multiplex.ns);
    case PAPI_DOMAIN:
        return change(value->domain.eventset, option, value->domain.domain);
    case PAPI_GRANUL:
        return change(value->granularity.eventset, option, value->granularity.granularity);
    case PAPI_MULTIPLEX:
        return set_multiplex(value->multiplex);
    case PAPI_ATTACH:
        return change(value->attach.eventset, option, (long long)value->attach.tid);
    case PAPI_DETACH:
        return change(value->attach.eventset, option, 0);
    case PAPI_CPU_ATTACH:
        return change(value->cpu.eventset, option, value->cpu.cpu_num);
    case PAPI_INHERIT:
        return change(value->inherit.eventset, option, value->inherit.inherit != PAPI_INHERIT_NONE);
    case PAPI_USER_EVENTS_FILE: /* as in PAPI, only the variable of that name has an effect */
        return PAPI_OK;
    case PAPI_DATA_ADDRESS:
    case PAPI_INSTR_ADDRESS:
        return ppl_fail(PAPI_ENOSUPP, "no component can limit counting to a range of addresses");
    default:
        return ppl_fail(PAPI_EINVAL, "%d is no option that can be set; see papi.h", option);
    }
}

int PAPI_set_opt(int option, PAPI_option_t *value)
{
    return PPL_CALL(option == PAPI_DEBUG
                        ? PPL_GIVEN(value, PPL_LOCKED_ANY_TIME(
                                               set_debug(value->debug.level, value->debug.handler)))
                        : PPL_LOCKED(PPL_GIVEN(value, set_option(option, value))),
                    "option %d", option);
}

int PAPI_set_debug(int level)
{
    return PPL_CALL(PPL_LOCKED_ANY_TIME(set_debug(level, ppl_debug_option.handler)), "level %d",
                    level);
}

int PAPI_set_cmp_domain(int domain, int component)
{
    return PAPI_set_opt(PAPI_DEFDOM, &(PAPI_option_t){.defdomain = {component, PAPI_NULL, domain}});
}

int PAPI_set_domain(int domain)
{
    return PAPI_set_cmp_domain(domain, 0);
}

int PAPI_set_cmp_granularity(int granularity, int component)
{
    return PAPI_set_opt(PAPI_DEFGRN,
                        &(PAPI_option_t){.defgranularity = {component, PAPI_NULL, granularity}});
}

int PAPI_set_granularity(int granularity)
{
    return PAPI_set_cmp_granularity(granularity, 0);
}

int PAPI_multiplex_init(void)
{
    return PPL_CALL(PAPI_OK, "");
}

int PAPI_set_multiplex(int set)
{
    return PPL_CALL(change(set, PAPI_MULTIPLEX, 0), "set %d", set);
}

int PAPI_attach(int set, unsigned long tid)
{
    return PPL_CALL(change(set, PAPI_ATTACH, (long long)tid), "set %d, task %lu", set, tid);
}

int PAPI_detach(int set)
{
    return PPL_CALL(change(set, PAPI_DETACH, 0), "set %d", set);
}
