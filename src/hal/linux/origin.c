/* What any real machine answers. The simulators have answers of their own. */
#include "hal/system.h"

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
