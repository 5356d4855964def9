#include "core/runtime/machine.h"

#include "common/error.h"
#include "core/runtime/errands.h"
#include "hal/system.h"

#include <errno.h>
#include <stdlib.h>

static PAPI_hw_info_t hardware;
static PAPI_exe_info_t executable;
static PAPI_shlib_info_t libraries;
static bool has_hardware, has_executable;
static int executable_status, libraries_status, known_mhz;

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

static void find_executable(void)
{
    PAPI_exe_info_t found = {0};
    int status = ppl_hal_executable_info(&found);
    ppl_lock();
    if (!has_executable) {
        executable = found;
        executable_status = status;
        has_executable = status >= 0;
    }
    ppl_unlock();
}

int ppl_machine_executable(PAPI_exe_info_t **info)
{
    if (!has_executable && !ppl_errand_require(find_executable))
        return PAPI_ENOMEM;
    int result = explain(executable_status, "the program");
    if (result == PAPI_OK)
        *info = &executable;
    return result;
}

static void find_libraries(void)
{
    PAPI_shlib_info_t found = {NULL, 0};
    int status = ppl_hal_library_info(&found);
    ppl_lock();
    libraries_status = status;
    if (status >= 0) {
        free(libraries.map);
        libraries = found;
    }
    ppl_unlock();
}

int ppl_machine_libraries(PAPI_shlib_info_t **info)
{
    if (!ppl_errand_require(find_libraries))
        return PAPI_ENOMEM;
    int result = explain(libraries_status, "the program's libraries");
    if (result == PAPI_OK)
        *info = &libraries;
    return result;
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
