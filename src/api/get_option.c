/* Reading options. Some answer in the return value, and the rest in the union. */
#include "api/entry.h"

#include "api/calls.h"
#include "core/library.h"
#include "core/runtime/machine.h"
#include "core/sets/catalog.h"
#include "core/sets/set.h"
#include "core/signals/ticker.h"

static int get_of_process(int option, PAPI_option_t *value)
{
    switch (option) {
    case PAPI_HWINFO:
        return ppl_machine_hardware(&value->hw_info);
    case PAPI_EXEINFO:
        return ppl_machine_executable(&value->exe_info);
    case PAPI_SHLIBINFO:
        return ppl_machine_libraries(&value->shlib_info);
    case PAPI_DEBUG:
        value->debug = ppl_debug_option;
        return PAPI_OK;
    case PAPI_DEF_MPX_NS:
        value->multiplex.ns = ppl_interval_timer.ns;
        return PAPI_OK;
    case PAPI_DEF_ITIMER_NS:
        value->itimer.ns = ppl_interval_timer.ns;
        return PAPI_OK;
    case PAPI_DEF_ITIMER:
        value->itimer = ppl_interval_timer;
        return PAPI_OK;
    default:
        value->preload = (PAPI_preload_info_t){"LD_PRELOAD", ' ', "LD_LIBRARY_PATH", ':'};
        return PAPI_OK;
    }
}

static int get_of_hardware(int option)
{
    PAPI_hw_info_t *info = NULL;
    int result = ppl_machine_hardware(&info);
    if (result != PAPI_OK)
        return result;
    return option == PAPI_CLOCKRATE ? info->cpu_max_mhz : info->ncpu;
}

static int get_of_component(int option, int index)
{
    struct ppl_component *component = ppl_component_find(index, PAPI_ECMP);
    int result = component ? ppl_component_inspect(component) : PAPI_ECMP;
    if (result != PAPI_OK)
        return result;
    switch (option) {
    case PAPI_MAX_HWCTRS:
        return component->info->num_cntrs;
    case PAPI_MAX_MPX_CTRS:
        return component->info->num_mpx_cntrs;
    case PAPI_DEFDOM:
        return component->info->default_domain;
    default:
        return component->info->default_granularity;
    }
}

static int get_of_set(const struct ppl_set *set, int option, PAPI_option_t *value)
{
    struct ppl_options options = set->options;
    if (!options.bound && (option == PAPI_DOMAIN || option == PAPI_GRANUL)) {
        /* What its first event of the CPU would give it. */
        int setting = get_of_component(option == PAPI_DOMAIN ? PAPI_DEFDOM : PAPI_DEFGRN, 0);
        if (setting < 0)
            return setting;
        options.domain = options.granularity = setting;
    }
    switch (option) {
    case PAPI_DOMAIN:
        value->domain.domain = options.domain;
        return PAPI_OK;
    case PAPI_GRANUL:
        value->granularity.granularity = options.granularity;
        return PAPI_OK;
    case PAPI_MULTIPLEX:
        value->multiplex.ns = options.slice_ns ? (int)options.slice_ns : ppl_interval_timer.ns;
        value->multiplex.flags =
            options.force_software ? PAPI_MULTIPLEX_FORCE_SW : PAPI_MULTIPLEX_DEFAULT;
        return options.multiplex;
    case PAPI_INHERIT:
        value->inherit.inherit = options.inherit ? PAPI_INHERIT_ALL : PAPI_INHERIT_NONE;
        return PAPI_OK;
    case PAPI_CPU_ATTACH:
        value->cpu.cpu_num = (unsigned)options.cpu;
        return options.has_cpu;
    default:
        value->attach.tid = (unsigned long)options.task;
        return (options.task != 0) == (option == PAPI_ATTACH);
    }
}

static int get(int option, PAPI_option_t *value, int component)
{
    if (option != PAPI_DEBUG && option != PAPI_MAX_HWCTRS && ppl_library_require() != PAPI_OK)
        return PAPI_ENOINIT;
    switch (option) {
    case PAPI_HWINFO:
    case PAPI_EXEINFO:
    case PAPI_SHLIBINFO:
    case PAPI_DEBUG:
    case PAPI_DEF_MPX_NS:
    case PAPI_DEF_ITIMER_NS:
    case PAPI_DEF_ITIMER:
    case PAPI_PRELOAD:
        return PPL_GIVEN(value, get_of_process(option, value));
    case PAPI_CLOCKRATE:
    case PAPI_MAX_CPUS:
        return get_of_hardware(option);
    case PAPI_COMPONENTINFO:
        return PPL_GIVEN(value, ppl_component_describe(component, PAPI_ECMP, &value->cmp_info));
    case PAPI_MAX_HWCTRS:
    case PAPI_MAX_MPX_CTRS:
    case PAPI_DEFDOM:
    case PAPI_DEFGRN:
        return get_of_component(option, component);
    case PAPI_DOMAIN: /* in these two structs, the handle follows the component */
    case PAPI_GRANUL:
        return PPL_GIVEN(
            value, PPL_SET_ACT(value->domain.eventset, PPL_TO_LOOK, get_of_set, option, value));
    case PAPI_MULTIPLEX: /* and in the rest it comes first */
    case PAPI_INHERIT:
    case PAPI_CPU_ATTACH:
    case PAPI_ATTACH:
    case PAPI_DETACH:
        return PPL_GIVEN(
            value, PPL_SET_ACT(value->attach.eventset, PPL_TO_LOOK, get_of_set, option, value));
    case PAPI_DATA_ADDRESS:
    case PAPI_INSTR_ADDRESS:
        return ppl_fail(PAPI_ENOSUPP, "no component can limit counting to a range of addresses");
    default:
        return ppl_fail(PAPI_EINVAL, "%d is no option that can be read; see papi.h", option);
    }
}

int ppl_api_get_option(int option, PAPI_option_t *value, int component)
{
    return PPL_LOCKED_ANY_TIME(get(option, value, component));
}

int PAPI_get_multiplex(int set)
{
    int state = 0;
    PPL_QUESTION(PPL_SET_ACT(set, PPL_TO_LOOK, ppl_set_state, &state), "set %d", set);
    return (state & PAPI_MULTIPLEXING) != 0;
}
