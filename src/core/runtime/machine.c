#include "core/runtime/machine.h"

#include "common/error.h"
#include "core/runtime/lock.h"
#include "hal/system.h"

#include <errno.h>
#include <stdlib.h>

static PAPI_hw_info_t hardware;
static PAPI_exe_info_t executable;
static PAPI_shlib_info_t libraries;
static bool has_hardware, has_executable;
static int known_mhz;

static int explain(int status, const char *subject)
{
    if (status >= 0)
        return PAPI_OK;
    if (status == -ENOMEM)
        return ppl_out_of_memory();
    return ppl_fail(PAPI_ESYS,
                    "cannot learn about %s: %s; check that /proc and /sys are mounted "
                    "and that descriptors are left",
                    subject, strerror(-status));
}

int ppl_machine_hardware(PAPI_hw_info_t **info)
{
    if (!has_hardware) {
        memset(&hardware, 0, sizeof hardware);
        int result = explain(ppl_hal_hardware_info(&hardware), "the processor");
        if (result != PAPI_OK)
            return result;
        has_hardware = true;
    }
    *info = &hardware;
    return PAPI_OK;
}

int ppl_machine_executable(PAPI_exe_info_t **info)
{
    if (!has_executable) {
        memset(&executable, 0, sizeof executable);
        int result = explain(ppl_hal_executable_info(&executable), "the program");
        if (result != PAPI_OK)
            return result;
        has_executable = true;
    }
    *info = &executable;
    return PAPI_OK;
}

int ppl_machine_libraries(PAPI_shlib_info_t **info)
{
    PAPI_shlib_info_t found = {NULL, 0};
    int result = explain(ppl_hal_library_info(&found), "the program's libraries");
    if (result != PAPI_OK)
        return result;
    free(libraries.map);
    libraries = found;
    *info = &libraries;
    return PAPI_OK;
}

int ppl_machine_memory(PAPI_dmem_info_t *info)
{
    memset(info, 0, sizeof *info);
    return explain(ppl_hal_memory_info(info), "the program's memory");
}

int ppl_machine_mhz(void)
{
    int mhz = __atomic_load_n(&known_mhz, __ATOMIC_RELAXED);
    if (mhz == 0) {
        PAPI_hw_info_t *info = NULL;
        ppl_lock();
        if (ppl_machine_hardware(&info) == PAPI_OK)
            mhz = info->cpu_max_mhz;
        __atomic_store_n(&known_mhz, mhz, __ATOMIC_RELAXED);
        ppl_unlock();
    }
    return mhz;
}

void ppl_machine_forget(void)
{
    free(libraries.map);
    libraries = (PAPI_shlib_info_t){NULL, 0};
    has_hardware = has_executable = false;
    __atomic_store_n(&known_mhz, 0, __ATOMIC_RELAXED);
}
