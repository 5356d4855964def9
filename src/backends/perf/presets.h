/* How each family of processors counts the presets. */
#ifndef PPL_BACKENDS_PERF_PRESETS_H
#define PPL_BACKENDS_PERF_PRESETS_H

#include "backends/backend.h"

struct ppl_perf_preset {
    unsigned models; /* bit m: the row holds for the family's pmus[m] */
    struct ppl_preset_row row;
};

enum { PPL_PERF_MAX_MODELS = 10 };

struct ppl_perf_family {
    const char *pmus[PPL_PERF_MAX_MODELS]; /* libpfm4's names */
    const struct ppl_perf_preset *presets; /* of two rows for one preset, the first is the better */
    size_t count;
};

extern const struct ppl_perf_family ppl_perf_amd, ppl_perf_intel, ppl_perf_arm, ppl_perf_power,
    ppl_perf_sim;

/* Rows. A last argument, where there is one, is the note. */
#define EVERY_MODEL (~0U)
#define PRESET_ROW(models, id, derivation, formula, operands, note, ...) \
    {                                                                    \
        models,                                                          \
        {                                                                \
            PAPI_##id, derivation, operands, formula, note               \
        }                                                                \
    }
#define ONE(models, id, ...) PRESET_ROW(models, id, PPL_SINGLE, NULL, __VA_ARGS__, NULL, 0)
#define SUM(models, id, ...) PRESET_ROW(models, id, PPL_ADD, NULL, __VA_ARGS__, NULL, 0)
#define DIFFERENCE(models, id, ...) PRESET_ROW(models, id, PPL_SUB, NULL, __VA_ARGS__, NULL, 0)
#define FORMULA(models, id, formula, ...) \
    PRESET_ROW(models, id, PPL_INFIX, formula, __VA_ARGS__, NULL, 0)

/* The backend's operations. */
const struct ppl_preset_row *ppl_perf_preset(int code, size_t choice);
int ppl_perf_explain_missing_preset(int code);

#endif
