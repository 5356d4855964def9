/* The components of the production libraries. The build says which list is theirs. */
#include "backends/all.h"

static struct ppl_component components[] = {PPL_BACKENDS(PPL_COMPONENT){.ops = NULL}};

struct ppl_component *ppl_linked_components(void)
{
    return components;
}
