/* The components of the production library on Linux. */
#include "backends/all.h"

static struct ppl_component components[] = {PPL_LINUX_BACKENDS(PPL_COMPONENT){.ops = NULL}};

struct ppl_component *ppl_linked_components(void)
{
    return components;
}
