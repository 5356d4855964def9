#include "backends/nvml/gpus.h"

#include "common/error.h"

#include <papi.h>

struct ppl_nvml ppl_nvml;
static bool is_open;

/* PAPI_ENOSUPP says that the machine has no such thing, which is nobody's fault. */
static const struct {
    unsigned status;
    int code;
    char text[120];
} failures[] = {
    {PPL_NVML_ERROR_LIBRARY_NOT_FOUND, PAPI_ENOSUPP,
     "libnvidia-ml.so.1 cannot be loaded; it comes with NVIDIA's driver, and needs a dynamically "
     "linked program"},
    {PPL_NVML_ERROR_DRIVER_NOT_LOADED, PAPI_ENOSUPP,
     "NVIDIA's driver is not loaded; use a node on which nvidia-smi works"},
    {PPL_NVML_ERROR_NOT_SUPPORTED, PAPI_ENOSUPP,
     "this GPU does not offer it; 'papillon list nvml' shows what it has"},
    {PPL_NVML_ERROR_FUNCTION_NOT_FOUND, PAPI_ENOSUPP,
     "this version of NVIDIA's driver does not offer it; 'papillon list nvml' shows what it has"},
    {PPL_NVML_ERROR_LIB_RM_VERSION_MISMATCH, PAPI_ESYS,
     "NVIDIA's library and driver are of different versions; reboot after an update of the driver"},
    {PPL_NVML_ERROR_NO_PERMISSION, PAPI_EPERM,
     "permission denied; reading needs access to /dev/nvidia*, and setting a limit needs root"},
    {PPL_NVML_ERROR_OPERATING_SYSTEM, PAPI_EPERM,
     "the system blocks access to the GPU; ask for it in the job or the container"},
    {PPL_NVML_ERROR_GPU_IS_LOST, PAPI_ESYS,
     "the GPU is lost; ask the administrator to reset it or to reboot the node"},
    {PPL_NVML_ERROR_RESET_REQUIRED, PAPI_ESYS, "the GPU needs a reset; ask the administrator"},
    {PPL_NVML_ERROR_TIMEOUT, PAPI_ESYS, "the driver did not answer in time; try again"},
    {PPL_NVML_ERROR_MEMORY, PAPI_ENOMEM, "out of memory; free some and try again"},
};

static int explain(unsigned status)
{
    for (size_t i = 0; i < PPL_COUNT_OF(failures); i++)
        if (failures[i].status == status)
            return ppl_fail(failures[i].code, "%s", failures[i].text);
    return ppl_fail(PAPI_ESYS, "NVML failed with status %u; see whether nvidia-smi works", status);
}

int ppl_gpu_check(unsigned status, const struct ppl_gpu *gpu, const char *verb, const char *what)
{
    if (status == PPL_NVML_SUCCESS)
        return PAPI_OK;
    int result = explain(status);
    ppl_error_prefix("cannot %s %s of GPU %u", verb, what, gpu->index);
    return result;
}

int ppl_gpus_count(void)
{
    unsigned count = 0, status = is_open ? PPL_NVML_SUCCESS : ppl_hal_nvml_open(&ppl_nvml);
    is_open = status == PPL_NVML_SUCCESS;
    if (is_open)
        status = PPL_NVML_CALL(&ppl_nvml, DeviceGetCount_v2, &count);
    if (status != PPL_NVML_SUCCESS)
        return explain(status);
    if (count == 0)
        return ppl_fail(PAPI_ENOSUPP,
                        "NVIDIA's driver shows no GPU; ask for one in the job or the container");
    return (int)count;
}

int ppl_gpu_find(unsigned index, struct ppl_gpu *gpu)
{
    *gpu = (struct ppl_gpu){.index = index};
    unsigned status = PPL_NVML_CALL(&ppl_nvml, DeviceGetHandleByIndex_v2, index, &gpu->device);
    if (status == PPL_NVML_SUCCESS)
        status =
            PPL_NVML_CALL(&ppl_nvml, DeviceGetName, gpu->device, gpu->model, sizeof gpu->model);
    for (char *space = gpu->model; (space = strchr(space, ' '));)
        *space = '_';
    return ppl_gpu_check(status, gpu, "read", "the name");
}

void ppl_gpus_forget(void)
{
    is_open = false;
}
