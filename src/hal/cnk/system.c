/* A real compute node, whose programs are linked statically. */
#include "hal/system.h"

#include "hal/cnk/node.h"
#include "hal/symbols.h"

papillon_origin_t ppl_hal_origin(void)
{
    return PAPILLON_MEASURED;
}

const char *ppl_hal_models(void)
{
    return "";
}

int ppl_hal_machine_check(const char **why)
{
    (void)why;
    return 0;
}

int ppl_hal_hardware_info(PAPI_hw_info_t *info)
{
    return ppl_cnk_hardware_info(info);
}

int ppl_hal_memory_info(PAPI_dmem_info_t *info)
{
    return ppl_cnk_memory_info(info);
}

void *ppl_hal_find_symbol(const char *name)
{
    (void)name;
    return NULL;
}

void *ppl_hal_load_symbol(const char *library, const char *name)
{
    (void)library, (void)name;
    return NULL;
}
