/* The tables of built-in events. They hold no pointer, so loading the library does not touch them.
 */
#ifndef PPL_BACKENDS_PERF_BUILT_IN_ROWS_H
#define PPL_BACKENDS_PERF_BUILT_IN_ROWS_H

#include "backends/perf/cpus/models.h"

enum ppl_perf_row_kind {
    PPL_PERF_END_OF_ROWS,
    PPL_PERF_WHOLE_EVENT,
    PPL_PERF_TAKES_ONE_MASK, /* these two exist on the models that have one of their masks */
    PPL_PERF_ADDS_MASKS,
    PPL_PERF_MASK, /* of the event above it */
};

struct ppl_perf_row {
    uint64_t config; /* a mask's has the event's bits too */
    uint16_t models;
    uint8_t kind;
    char name[45], description[72];
};

extern const struct ppl_perf_row ppl_perf_intel_rows[], ppl_perf_amd_rows[], ppl_perf_arm_rows[],
    ppl_perf_power_rows[];

/* clang-format off */
#define EVENT(models, name, config, text) {config, (uint16_t)(models), PPL_PERF_WHOLE_EVENT, name, text}
#define ONE_MASK_OF(name, text) {0, 0, PPL_PERF_TAKES_ONE_MASK, name, text}
#define ANY_MASKS_OF(name, text) {0, 0, PPL_PERF_ADDS_MASKS, name, text}
#define MASK(models, name, config, text) {config, (uint16_t)(models), PPL_PERF_MASK, name, text}
#define END_OF_ROWS {.kind = PPL_PERF_END_OF_ROWS}
/* clang-format on */

#endif
