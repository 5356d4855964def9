#include "core/sets/options.h"

#include "common/error.h"
#include "core/sets/members.h"
#include "core/sets/planner.h"
#include "hal/task.h"

#include <limits.h>

int ppl_options_get(int handle, bool even_unbound, struct ppl_options *options)
{
    struct ppl_claim claim;
    int result = ppl_set_claim(handle, PPL_TO_LOOK, &claim);
    if (result != PAPI_OK)
        return result;
    *options = claim.set->options;
    return ppl_set_release(claim, even_unbound ? PAPI_OK : ppl_set_require_bound(claim.set));
}

static int assign(struct ppl_set *set, void *index)
{
    struct ppl_component *component = NULL;
    int result = ppl_component_find(*(const int *)index, PAPI_ENOCMP, &component);
    if (result == PAPI_OK && set->options.bound)
        return ppl_fail(PAPI_EINVAL,
                        "event set %d belongs to %s already; PAPI_cleanup_eventset "
                        "undoes that",
                        set->owner.handle, set->options.bound->ops->name);
    if (result == PAPI_OK)
        result = ppl_component_use(component);
    if (result == PAPI_OK)
        ppl_options_bind(&set->options, component);
    return result;
}

int ppl_options_assign(int handle, int component)
{
    return ppl_set_modify(handle, assign, &component);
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

static int apply_domain(struct ppl_options *options, struct ppl_option_change change)
{
    options->chosen_domain = (int)change.value;
    return choose_domain(options->bound, options->chosen_domain, PAPI_EINVAL_DOM, PAPI_EINVAL_DOM,
                         &options->domain);
}

int ppl_options_default_domain(struct ppl_component *component, int domain)
{
    return choose_domain(component, domain, PAPI_EINVAL, PAPI_ENOSUPP,
                         &component->info->default_domain);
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

static int apply_granularity(struct ppl_options *options, struct ppl_option_change change)
{
    return choose_granularity(options->bound, (int)change.value, &options->granularity);
}

int ppl_options_default_granularity(struct ppl_component *component, int granularity)
{
    return choose_granularity(component, granularity, &component->info->default_granularity);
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

static int apply_attach(struct ppl_options *options, struct ppl_option_change change)
{
    if (options->has_cpu)
        return refuse_on_cpu();
    if (options->task)
        return ppl_fail(PAPI_EINVAL, "the set is attached already; call PAPI_detach first");
    options->task = change.value ? (long)change.value : ppl_hal_task_id();
    if (options->bound->info->attach &&
        (options->task < 0 || options->task > INT_MAX || ppl_hal_task_check(options->task) < 0))
        return ppl_fail(PAPI_ESYS,
                        "there is no task %lu; pass a process id, or a kernel thread id "
                        "from gettid()",
                        (unsigned long)options->task);
    return PAPI_OK;
}

static int apply_detach(struct ppl_options *options, struct ppl_option_change change)
{
    (void)change;
    if (options->has_cpu)
        return refuse_on_cpu();
    if (!options->task)
        return ppl_fail(PAPI_EINVAL, "the set is not attached, so there is nothing to undo");
    options->task = 0;
    return PAPI_OK;
}

static int apply_cpu(struct ppl_options *options, struct ppl_option_change change)
{
    if (options->task)
        return ppl_fail(PAPI_EINVAL, "the set is attached to a task; call PAPI_detach first");
    if (change.value > INT_MAX)
        return ppl_fail(PAPI_EINVAL, "there is no CPU %lld; they are numbered from 0",
                        change.value);
    options->has_cpu = true;
    options->cpu = (int)change.value;
    return PAPI_OK;
}

static int apply_inherit(struct ppl_options *options, struct ppl_option_change change)
{
    options->inherit = change.value != 0;
    return options->has_cpu ? refuse_on_cpu() : PAPI_OK;
}

/* Each changes a copy of the options, which takes effect only if the set's groups accept it. */
static int (*const appliers[])(struct ppl_options *options, struct ppl_option_change change) = {
    [PAPI_DOMAIN] = apply_domain,       [PAPI_GRANUL] = apply_granularity,
    [PAPI_MULTIPLEX] = apply_multiplex, [PAPI_ATTACH] = apply_attach,
    [PAPI_DETACH] = apply_detach,       [PAPI_CPU_ATTACH] = apply_cpu,
    [PAPI_INHERIT] = apply_inherit,
};

static int run_change(struct ppl_set *set, void *argument)
{
    const struct ppl_option_change *change = argument;
    struct ppl_options options = set->options;
    int result = change->option == PAPI_MULTIPLEX ? PAPI_OK : ppl_set_require_bound(set);
    if (result == PAPI_OK)
        result = ppl_set_require_stopped(set);
    if (result == PAPI_OK)
        result = appliers[change->option](&options, *change);
    if (result == PAPI_OK && options.bound)
        result = ppl_plan_check_options(options.bound, &options);
    return result == PAPI_OK ? ppl_set_replan(set, NULL, &options) : result;
}

int ppl_options_change(int handle, struct ppl_option_change change)
{
    return ppl_set_modify(handle, run_change, &change);
}
