/* The GPUs that NVML knows, and the meaning of its failures. */
#ifndef PPL_BACKENDS_NVML_GPUS_H
#define PPL_BACKENDS_NVML_GPUS_H

#include "common/base.h"
#include "hal/nvml.h"

/** The data of an event. */
struct ppl_gpu {
    struct ppl_nvml_device *device;
    unsigned index;
    char model[PPL_NVML_DEVICE_NAME_V2_BUFFER_SIZE]; /* with '_' for each space */
};

/** Filled in by the first ppl_gpus_count() that succeeds. */
extern struct ppl_nvml ppl_nvml PPL_HIDDEN;

/* These need the library's lock. */

/** Opens the library if need be. @return how many GPUs there are, at least 1; or a PAPI error. */
int ppl_gpus_count(void);

int ppl_gpu_find(unsigned index, struct ppl_gpu *gpu);

void ppl_gpus_forget(void);

/** Records "cannot @p verb @p what of GPU N", with the cause. @return PAPI_OK for a success. */
int ppl_gpu_check(unsigned status, const struct ppl_gpu *gpu, const char *verb, const char *what);

#endif
