/* What can be read of a GPU. An event's id is the index of its reading. */
#ifndef PPL_BACKENDS_NVML_READINGS_H
#define PPL_BACKENDS_NVML_READINGS_H

#include "backends/backend.h"
#include "backends/nvml/gpus.h"

enum ppl_gpu_query {
    PPL_GPU_CLOCK,
    PPL_GPU_MAX_CLOCK,
    PPL_GPU_MEMORY,
    PPL_GPU_UTILIZATION,
    PPL_GPU_POWER,
    PPL_GPU_TEMPERATURE,
    PPL_GPU_FAN,
    PPL_GPU_PSTATE,
    PPL_GPU_LIMIT,
    PPL_GPU_LIMIT_RANGE,
    PPL_GPU_ALL_ERRORS,
    PPL_GPU_ERRORS,
    PPL_GPU_FIELD,
    PPL_GPU_TOTAL_ENERGY,
    PPL_GPU_ENERGY, /* the only one that is not a level */
};

/* It holds no pointers, which every program would have to relocate as it starts. */
struct ppl_gpu_reading {
    char name[40], units[10];
    enum ppl_gpu_query query;
    unsigned argument; /* of the query: a clock, a kind of error, or a field */
    unsigned part;     /* which of its results, or the field's scope */
    char description[104];
};

/** NULL past the last. */
const struct ppl_gpu_reading *ppl_gpu_reading_at(size_t index);

/** Sets the value and status of @p sample, or records why not. */
int ppl_gpu_read(const struct ppl_gpu *gpu, const struct ppl_gpu_reading *reading,
                 struct ppl_sample *sample);

#endif
