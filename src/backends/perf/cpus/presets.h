/* The presets of this machine's CPU. */
#ifndef PPL_BACKENDS_PERF_PRESETS_H
#define PPL_BACKENDS_PERF_PRESETS_H

#include "backends/backend.h"

struct ppl_perf_model;
struct ppl_perf_search;

/** Looks for the preset in the model's own table. */
struct ppl_perf_search ppl_perf_search_model(const struct ppl_perf_model *model, int code);

/* The backend's operations. A row lasts until the next is asked for. */
const struct ppl_preset_row *ppl_perf_preset(int code, size_t choice);
int ppl_perf_explain_missing_preset(int code);

#endif
