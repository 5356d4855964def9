#include "hal/nvml.h"

#include "hal/errand.h"
#include "hal/symbols.h"

/* The name without a version comes only with CUDA, where it is a stub. */
static const char LIBRARY[] = "libnvidia-ml.so.1";

static struct ppl_nvml bound;
static bool is_ready;
static unsigned failure;

/* NVML's own start is part of the errand, since it may load further libraries. It is never shut
 * down, for the same reason. */
static void start_library(void)
{
    unsigned (*init)(void) = ppl_hal_load_symbol(LIBRARY, "nvmlInit_v2");
    unsigned status = init ? init() : PPL_NVML_ERROR_LIBRARY_NOT_FOUND;
    if (status != PPL_NVML_SUCCESS) {
        __atomic_store_n(&failure, status, __ATOMIC_RELAXED);
        return;
    }
#define BIND(name, ...) \
    __atomic_store_n(&bound.name, ppl_hal_load_symbol(LIBRARY, "nvml" #name), __ATOMIC_RELAXED);
    PPL_NVML_FUNCTIONS(BIND)
    __atomic_store_n(&is_ready, true, __ATOMIC_RELEASE);
}

unsigned ppl_hal_nvml_open(struct ppl_nvml *library)
{
    if (!__atomic_load_n(&is_ready, __ATOMIC_ACQUIRE) && !ppl_errand_require(start_library))
        return PPL_NVML_ERROR_MEMORY;
    if (!__atomic_load_n(&is_ready, __ATOMIC_ACQUIRE))
        return __atomic_load_n(&failure, __ATOMIC_RELAXED);
#define COPY(name, ...) library->name = __atomic_load_n(&bound.name, __ATOMIC_RELAXED);
    PPL_NVML_FUNCTIONS(COPY)
    return PPL_NVML_SUCCESS;
}
