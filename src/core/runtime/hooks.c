#include "core/runtime/hooks.h"

static struct ppl_hook *hooks;

void ppl_hook_add(struct ppl_hook *hook)
{
    struct ppl_hook **link = &hooks;
    while (*link && *link != hook)
        link = &(*link)->next;
    *link = hook;
}

void ppl_hooks_run(enum ppl_occasion occasion)
{
    for (const struct ppl_hook *hook = hooks; hook; hook = hook->next)
        if (hook->occasion == occasion)
            hook->run();
}
