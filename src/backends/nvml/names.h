/* The backend's operations on names, which are "[MODEL:]device_I:READING". */
#ifndef PPL_BACKENDS_NVML_NAMES_H
#define PPL_BACKENDS_NVML_NAMES_H

#include "backends/backend.h"
#include "backends/nvml/gpus.h"

/** An event's data: the GPUs that it adds up. */
struct ppl_gpu_list {
    size_t count;
    struct ppl_gpu gpus[];
};

int ppl_nvml_inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info);
int ppl_nvml_resolve(const char *name, struct ppl_event *event);
int ppl_nvml_describe(const struct ppl_event *event, PAPI_event_info_t *info);
bool ppl_nvml_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                   enum ppl_listing step, char *name, size_t size);

#endif
