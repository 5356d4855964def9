#include "core/sets/options.h"

#include "common/error.h"
#include "core/sets/members.h"
#include "core/sets/planner.h"
#include "hal/task.h"

#include <limits.h>

int ppl_options_assign(struct ppl_set *set, int index)
{
    struct ppl_component *component = ppl_component_find(index, PAPI_ENOCMP);
    if (!component)
        return PAPI_ENOCMP;
    if (set->options.bound)
        return ppl_fail(PAPI_EINVAL,
                        "event set %d belongs to %s already; PAPI_cleanup_eventset "
                        "undoes that",
                        set->owner.handle, set->options.bound->ops->name);
    int result = ppl_component_use(component);
    if (result == PAPI_OK)
        ppl_options_bind(&set->options, component);
    return result;
}

static int choose_domain(struct ppl_component *component, int domain, int out_of_range,
                         int unavailable, int *chosen)
{
    if (domain < PAPI_DOM_MIN || domain > PAPI_DOM_MAX)
        return ppl_fail(out_of_range, "%d is no domain; combine PAPI_DOM_ values", domain);
    int bits = ppl_component_domain(component, domain);
    if (bits < 0)
        return bits;
    if (!bits)
        return ppl_fail(unavailable,
                        "%s cannot count domain %d for this user, only the bits of %d; "
                        "PAPI_DOM_ALL asks for all that it can",
                        component->ops->name, domain, component->info->available_domains);
    *chosen = bits;
    return PAPI_OK;
}

static int choose_granularity(const struct ppl_component *component, int granularity, int *chosen)
{
    int available = component->info->available_granularities;
    if (granularity <= 0 || granularity & (granularity - 1) || !(granularity & available))
        return ppl_fail(PAPI_EINVAL, "%s has no granularity %d; choose one bit of %d",
                        component->ops->name, granularity, available);
    *chosen = granularity;
    return PAPI_OK;
}

int ppl_options_set_default(int index, int option, int value)
{
    struct ppl_component *component = ppl_component_find(index, PAPI_ENOCMP);
    int result = component ? ppl_component_use(component) : PAPI_ENOCMP;
    if (result != PAPI_OK)
        return result;
    PAPI_component_info_t *info = component->info;
    return option == PAPI_DEFDOM
               ? choose_domain(component, value, PAPI_EINVAL, PAPI_ENOSUPP, &info->default_domain)
               : choose_granularity(component, value, &info->default_granularity);
}

static int apply_multiplex(struct ppl_options *options, struct ppl_option_change change)
{
    if (options->multiplex)
        return ppl_fail(PAPI_EINVAL, "the set is multiplexed already; ask for it once");
    options->multiplex = true;
    options->force_software = change.force_software;
    options->slice_ns = (uint64_t)change.value;
    return PAPI_OK;
}

static int refuse_on_cpu(void)
{
    return ppl_fail(PAPI_ECMP,
                    "a set that is attached to a CPU cannot follow a task; use another set");
}

static int attach(struct ppl_options *options, long long task)
{
    if (options->task)
        return ppl_fail(PAPI_EINVAL, "the set is attached already; call PAPI_detach first");
    options->task = task ? (long)task : ppl_hal_task_id();
    if (options->bound->info->attach &&
        (options->task < 0 || options->task > INT_MAX || ppl_hal_task_check(options->task) < 0))
        return ppl_fail(PAPI_ESYS,
                        "there is no task %lu; pass a process id, or a kernel thread id "
                        "from gettid()",
                        (unsigned long)options->task);
    return PAPI_OK;
}

static int detach(struct ppl_options *options)
{
    if (!options->task)
        return ppl_fail(PAPI_EINVAL, "the set is not attached, so there is nothing to undo");
    options->task = 0;
    return PAPI_OK;
}

static int attach_to_cpu(struct ppl_options *options, long long cpu)
{
    if (options->task)
        return ppl_fail(PAPI_EINVAL, "the set is attached to a task; call PAPI_detach first");
    if (cpu > INT_MAX)
        return ppl_fail(PAPI_EINVAL, "there is no CPU %lld; they are numbered from 0", cpu);
    options->has_cpu = true;
    options->cpu = (int)cpu;
    return PAPI_OK;
}

static int apply(struct ppl_options *options, struct ppl_option_change change)
{
    switch (change.option) {
    case PAPI_DOMAIN:
        options->chosen_domain = (int)change.value;
        return choose_domain(options->bound, options->chosen_domain, PAPI_EINVAL_DOM,
                             PAPI_EINVAL_DOM, &options->domain);
    case PAPI_GRANUL:
        return choose_granularity(options->bound, (int)change.value, &options->granularity);
    case PAPI_MULTIPLEX:
        return apply_multiplex(options, change);
    case PAPI_ATTACH:
        return options->has_cpu ? refuse_on_cpu() : attach(options, change.value);
    case PAPI_DETACH:
        return options->has_cpu ? refuse_on_cpu() : detach(options);
    case PAPI_CPU_ATTACH:
        return attach_to_cpu(options, change.value);
    default:
        options->inherit = change.value != 0;
        return options->has_cpu ? refuse_on_cpu() : PAPI_OK;
    }
}

/* Changes a copy of the options, which takes effect only if the set's groups accept it. */
int ppl_options_change(struct ppl_set *set, struct ppl_option_change change)
{
    struct ppl_options options = set->options;
    int result = change.option == PAPI_MULTIPLEX ? PAPI_OK : ppl_set_require_bound(set);
    if (result == PAPI_OK)
        result = apply(&options, change);
    if (result == PAPI_OK && options.bound)
        result = ppl_plan_check_options(options.bound, &options);
    return result == PAPI_OK ? ppl_set_replan(set, NULL, &options) : result;
}
