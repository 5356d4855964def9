/* Reading options. Some answer in the return value, and the rest in the union. */
#include "api/entry.h"

#include "core/library.h"
#include "core/runtime/machine.h"
#include "core/sets/catalog.h"
#include "core/sets/options.h"
#include "core/signals/ticker.h"

struct question {
    int option;
    PAPI_option_t *value;
    int component;
};

/* ---- The library and the machine ---- */

static int get_version(const struct question *question)
{
    (void)question;
    return PAPI_VERSION;
}

static int get_debug(const struct question *question)
{
    ppl_library_get_debug(&question->value->debug);
    return PAPI_OK;
}

static int get_timer(const struct question *question)
{
    if (question->option == PAPI_DEF_MPX_NS)
        question->value->multiplex.ns = ppl_interval_timer.ns;
    else if (question->option == PAPI_DEF_ITIMER_NS)
        question->value->itimer.ns = ppl_interval_timer.ns;
    else
        question->value->itimer = ppl_interval_timer;
    return PAPI_OK;
}

static int get_preload(const struct question *question)
{
    question->value->preload = (PAPI_preload_info_t){"LD_PRELOAD", ' ', "LD_LIBRARY_PATH", ':'};
    return PAPI_OK;
}

static int get_hardware(const struct question *question)
{
    PAPI_hw_info_t *info = NULL;
    int result = ppl_machine_hardware(&info);
    if (result != PAPI_OK)
        return result;
    if (question->option != PAPI_HWINFO)
        return question->option == PAPI_CLOCKRATE ? info->cpu_max_mhz : info->ncpu;
    question->value->hw_info = info;
    return PAPI_OK;
}

static int get_executable(const struct question *question)
{
    return ppl_machine_executable(&question->value->exe_info);
}

static int get_libraries(const struct question *question)
{
    return ppl_machine_libraries(&question->value->shlib_info);
}

static int get_address_range(const struct question *question)
{
    (void)question;
    return ppl_fail(PAPI_ENOSUPP, "no component can limit counting to a range of addresses");
}

/* ---- Components ---- */

static int get_of_component(const struct question *question)
{
    struct ppl_component *component = NULL;
    int result = ppl_component_find(question->component, PAPI_ECMP, &component);
    if (result != PAPI_OK)
        return result;
    if (question->option == PAPI_COMPONENTINFO)
        return ppl_component_describe(component, &question->value->cmp_info);
    result = ppl_component_inspect(component);
    if (result != PAPI_OK)
        return result;
    switch (question->option) {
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

/* ---- Sets ---- */

/* In their structs, the handle follows the component if there is one, and otherwise comes first. */
static int get_of_set(const struct question *question)
{
    PAPI_option_t *value = question->value;
    struct ppl_options options;
    bool needs_component = question->option == PAPI_DOMAIN || question->option == PAPI_GRANUL;
    int result = ppl_options_get(needs_component ? value->domain.eventset : value->attach.eventset,
                                 !needs_component, &options);
    if (result != PAPI_OK)
        return result;
    switch (question->option) {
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
        return (options.task != 0) == (question->option == PAPI_ATTACH);
    }
}

enum { NEEDS_VALUE = 1, BEFORE_INIT = 2 };

static const struct getter {
    int (*get)(const struct question *question);
    unsigned flags;
} getters[] = {
    [PAPI_LIB_VERSION] = {get_version, BEFORE_INIT},
    [PAPI_DEBUG] = {get_debug, BEFORE_INIT | NEEDS_VALUE},
    [PAPI_DEF_MPX_NS] = {get_timer, NEEDS_VALUE},
    [PAPI_DEF_ITIMER] = {get_timer, NEEDS_VALUE},
    [PAPI_DEF_ITIMER_NS] = {get_timer, NEEDS_VALUE},
    [PAPI_PRELOAD] = {get_preload, NEEDS_VALUE},
    [PAPI_CLOCKRATE] = {get_hardware, 0},
    [PAPI_MAX_CPUS] = {get_hardware, 0},
    [PAPI_HWINFO] = {get_hardware, NEEDS_VALUE},
    [PAPI_EXEINFO] = {get_executable, NEEDS_VALUE},
    [PAPI_SHLIBINFO] = {get_libraries, NEEDS_VALUE},
    [PAPI_DATA_ADDRESS] = {get_address_range, 0},
    [PAPI_INSTR_ADDRESS] = {get_address_range, 0},
    [PAPI_COMPONENTINFO] = {get_of_component, NEEDS_VALUE},
    [PAPI_MAX_HWCTRS] = {get_of_component, 0},
    [PAPI_MAX_MPX_CTRS] = {get_of_component, 0},
    [PAPI_DEFDOM] = {get_of_component, 0},
    [PAPI_DEFGRN] = {get_of_component, 0},
    [PAPI_DOMAIN] = {get_of_set, NEEDS_VALUE},
    [PAPI_GRANUL] = {get_of_set, NEEDS_VALUE},
    [PAPI_MULTIPLEX] = {get_of_set, NEEDS_VALUE},
    [PAPI_INHERIT] = {get_of_set, NEEDS_VALUE},
    [PAPI_CPU_ATTACH] = {get_of_set, NEEDS_VALUE},
    [PAPI_ATTACH] = {get_of_set, NEEDS_VALUE},
    [PAPI_DETACH] = {get_of_set, NEEDS_VALUE},
};

static int get(int option, PAPI_option_t *value, int component)
{
    const struct getter *getter = (size_t)option < PPL_COUNT_OF(getters) ? &getters[option] : NULL;
    int result = getter && getter->flags & BEFORE_INIT ? PAPI_OK : ppl_library_require();
    if (result != PAPI_OK)
        return result;
    if (!getter || !getter->get)
        return ppl_fail(PAPI_EINVAL, "%d is no option that can be read; see papi.h", option);
    struct question question = {option, value, component};
    return getter->flags & NEEDS_VALUE ? PPL_GIVEN(value, getter->get(&question))
                                       : getter->get(&question);
}

int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component)
{
    return PPL_CALL(PPL_LOCKED_ANY_TIME(get(option, value, component)), "option %d, component %d",
                    option, component);
}

int PAPI_get_opt(int option, PAPI_option_t *value)
{
    return PAPI_get_cmp_opt(option, value, 0);
}

int PAPI_get_multiplex(int set)
{
    struct ppl_options options = {.multiplex = false};
    return PPL_QUESTION(ppl_options_get(set, true, &options), "set %d", set) == PAPI_OK &&
           options.multiplex;
}
