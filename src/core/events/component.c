#include "core/events/component.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/runtime/state.h"

#include <stdio.h>

static struct ppl_component *components PPL_USED_AT_START;
static int component_count;

int ppl_component_count(void)
{
    if (component_count == 0)
        for (components = ppl_linked_components(); components[component_count].ops;
             component_count++)
            components[component_count].index = component_count;
    return component_count;
}

struct ppl_component *ppl_component_at(int index)
{
    return index >= 0 && index < ppl_component_count() ? &components[index] : NULL;
}

struct ppl_component *ppl_component_find(int index, int code)
{
    struct ppl_component *component = ppl_component_at(index);
    if (!component)
        ppl_record_failure(code, "there is no component %d; they are numbered 0 to %d", index,
                           ppl_component_count() - 1);
    return component;
}

static int refuse_name(int code, const char *name, size_t length)
{
    char names[PAPI_HUGE_STR_LEN] = "";
    for (int i = 0; i < ppl_component_count(); i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", components[i].ops->name);
    }
    return ppl_fail(code, "there is no component \"%.*s\" in this library; it has %s",
                    (int)(length < PAPI_MAX_STR_LEN ? length : PAPI_MAX_STR_LEN), name, names);
}

int ppl_component_index(const char *name)
{
    for (int i = 0; i < ppl_component_count(); i++)
        if (strcmp(components[i].ops->name, name) == 0)
            return i;
    return refuse_name(PAPI_ENOCMP, name, strlen(name));
}

static bool is_named(const char *name, const char *prefix, size_t length)
{
    return strncmp(name, prefix, length) == 0 && name[length] == '\0';
}

struct ppl_component *ppl_component_by_prefix(const char *prefix, size_t length)
{
    /* Listings put the short name in front of all events but the CPU's. */
    for (int i = 0; i < ppl_component_count(); i++)
        if (is_named(components[i].ops->name, prefix, length) ||
            (i > 0 && is_named(components[i].ops->short_name, prefix, length)))
            return &components[i];
    refuse_name(PAPI_ENOEVNT, prefix, length);
    return NULL;
}

static void describe(struct ppl_component *component)
{
    PAPI_component_info_t *info = component->info;
    memset(info, 0, sizeof *info);
    PPL_SET_TEXT(info->name, component->ops->name);
    PPL_SET_TEXT(info->short_name, component->ops->short_name);
    PPL_SET_TEXT(info->description, component->ops->description);
    PPL_SET_TEXT(info->version, PPL_VERSION);
    info->CmpIdx = component->index;
    info->default_domain = info->available_domains = PAPI_DOM_USER;
    info->default_granularity = info->available_granularities = PAPI_GRN_THR;
}

/* A step that fails is no error of the caller's: its message becomes the disabled reason. */
static int attempt(struct ppl_component *component,
                   int (*step)(const struct ppl_backend_ops *, PAPI_component_info_t *))
{
    PAPI_component_info_t *info = component->info;
    ppl_trial_begin();
    int result = step ? step(component->ops, info) : PAPI_OK;
    info->disabled = result;
    PPL_SET_TEXT(info->disabled_reason, result == PAPI_OK ? "" : ppl_error_message());
    ppl_trial_end();
    PPL_TRACE("%s: %s", info->name, result == PAPI_OK ? "ready" : info->disabled_reason);
    return result;
}

static void probe(struct ppl_component *component)
{
    describe(component);
    if (component->is_disabled) {
        component->info->disabled = 1;
        PPL_SET_TEXT(component->info->disabled_reason,
                     "the program disabled it; leave out the call to PAPI_disable_component");
        return;
    }
    component->is_probed = attempt(component, component->ops->probe) == PAPI_OK;
    component->info->initialized = component->is_probed;
}

int ppl_component_use(struct ppl_component *component)
{
    if (!component->is_probed)
        probe(component);
    if (component->is_probed)
        return PAPI_OK;
    if (component->info->disabled == PAPI_ENOMEM)
        return ppl_out_of_memory();
    return ppl_fail(PAPI_ECMP_DISABLED, "the %s component is disabled: %s", component->ops->name,
                    component->info->disabled_reason);
}

int ppl_component_inspect(struct ppl_component *component)
{
    if (!component->is_probed)
        probe(component);
    if (component->is_probed && !component->is_inspected)
        component->is_inspected = attempt(component, component->ops->inspect) == PAPI_OK;
    return component->info->disabled == PAPI_ENOMEM ? ppl_out_of_memory() : PAPI_OK;
}

int ppl_component_domain(struct ppl_component *component, int domain)
{
    const PAPI_component_info_t *info = component->info;
    if (domain == info->default_domain)
        return domain;
    ppl_component_inspect(component);
    if (!component->is_inspected)
        return ppl_fail(info->disabled, "%s", info->disabled_reason);
    if (domain == PAPI_DOM_ALL)
        return info->available_domains;
    return domain & ~info->available_domains ? 0 : domain;
}

int ppl_component_disable(int index)
{
    if (ppl_library_is_up())
        return ppl_fail(PAPI_ENOINIT, "too late to disable a component; do it before "
                                      "PAPI_library_init");
    ppl_components_reset();
    struct ppl_component *component = ppl_component_find(index, PAPI_ENOCMP);
    if (!component)
        return PAPI_ENOCMP;
    component->is_disabled = true;
    probe(component);
    return PAPI_OK;
}

void ppl_components_reset(void)
{
    while (component_count > 0) {
        struct ppl_component *component = &components[--component_count];
        if (component->is_probed && component->ops->shutdown)
            component->ops->shutdown();
        component->is_probed = component->is_inspected = component->has_counted_presets = false;
    }
}
