/*
 * How each family of processors counts the presets. A family's table is a function with a call for
 * each row: an array's pointers would all be relocated when a program starts.
 */
#ifndef PPL_BACKENDS_PERF_PRESET_ROWS_H
#define PPL_BACKENDS_PERF_PRESET_ROWS_H

#include "backends/perf/cpus/models.h"

struct ppl_perf_search {
    unsigned model;            /* its bit */
    struct ppl_preset_row row; /* its code is the one sought; a matching row fills in the rest */
    unsigned matches;          /* 0 or 1, in a sound table */
};

void ppl_perf_offer_row(struct ppl_perf_search *search, unsigned models, int code,
                        enum ppl_derivation derivation, const char *formula, const char *operands,
                        const char *note);

void ppl_perf_intel_presets(struct ppl_perf_search *search);
void ppl_perf_amd_presets(struct ppl_perf_search *search);
void ppl_perf_arm_presets(struct ppl_perf_search *search);
void ppl_perf_power_presets(struct ppl_perf_search *search);
void ppl_perf_sim_presets(struct ppl_perf_search *search);

/* Rows. A last argument, where there is one, is the note. */
#define PRESET_ROW(models, id, derivation, formula, operands, note, ...) \
    ppl_perf_offer_row(search, models, PAPI_##id, derivation, formula, operands, note)
#define ONE(models, id, ...) PRESET_ROW(models, id, PPL_SINGLE, NULL, __VA_ARGS__, NULL, 0)
#define SUM(models, id, ...) PRESET_ROW(models, id, PPL_ADD, NULL, __VA_ARGS__, NULL, 0)
#define DIFFERENCE(models, id, ...) PRESET_ROW(models, id, PPL_SUB, NULL, __VA_ARGS__, NULL, 0)
#define FORMULA(models, id, formula, ...) \
    PRESET_ROW(models, id, PPL_INFIX, formula, __VA_ARGS__, NULL, 0)

#endif
