/* A preset over both kinds of core of a hybrid CPU. */
#ifndef PPL_BACKENDS_PERF_PRESETS_HYBRID_H
#define PPL_BACKENDS_PERF_PRESETS_HYBRID_H

#include "backends/perf/cpus/models.h"

/** @p small is NULL if the small core cannot count it. The texts last until the next call. */
struct ppl_preset_row ppl_perf_join_rows(const struct ppl_perf_cpu *cpu,
                                         const struct ppl_preset_row *large,
                                         const struct ppl_preset_row *small);

#endif
