/* The machine and the program. */
#include "api/entry.h"

#include "core/runtime/machine.h"

const PAPI_hw_info_t *PAPI_get_hardware_info(void)
{
    PAPI_hw_info_t *info = NULL;
    return PPL_CALL(PPL_LOCKED(ppl_machine_hardware(&info)), "") == PAPI_OK ? info : NULL;
}

const PAPI_exe_info_t *PAPI_get_executable_info(void)
{
    PAPI_exe_info_t *info = NULL;
    return PPL_CALL(PPL_LOCKED(ppl_machine_executable(&info)), "") == PAPI_OK ? info : NULL;
}

const PAPI_shlib_info_t *PAPI_get_shared_lib_info(void)
{
    PAPI_shlib_info_t *info = NULL;
    return PPL_CALL(PPL_LOCKED(ppl_machine_libraries(&info)), "") == PAPI_OK ? info : NULL;
}

int PAPI_get_dmem_info(PAPI_dmem_info_t *info)
{
    return PPL_CALL(PPL_GIVEN(info, ppl_machine_memory(info)), "");
}
