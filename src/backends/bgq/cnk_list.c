/* The components of a real compute node. */
#include "backends/all.h"

static struct ppl_component components[] = {PPL_BGQ_BACKENDS(PPL_COMPONENT){.ops = NULL}};

struct ppl_component *ppl_linked_components(void)
{
    return components;
}
