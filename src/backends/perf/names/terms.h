/* What stands between the slashes of "pmu/terms/", by one PMU's format and events folders. */
#ifndef PPL_BACKENDS_PERF_TERMS_H
#define PPL_BACKENDS_PERF_TERMS_H

#include "backends/perf/event.h"
#include "backends/perf/names/sysfs.h"

enum { PPL_PERF_CONFIG_WORDS = 3 };

struct ppl_perf_terms {
    uint64_t config[PPL_PERF_CONFIG_WORDS];
    char alias[PPL_PERF_NAME_SIZE];          /* as the PMU spells it, or "" */
    char definition[2 * PPL_PERF_NAME_SIZE]; /* the alias's own terms */
    uint64_t period, frequency;              /* of samples; 0 if they are not given */
};

/** PAPI_ENOEVNT if @p pmu has no such alias or field, and PAPI_EATTR for any other mistake. */
int ppl_perf_encode_terms(const char *pmu, struct ppl_perf_word text, struct ppl_perf_terms *out);

/** Whether this file of an events folder is an alias, and not a fact about one. */
bool ppl_perf_is_alias_file(const char *name);

#endif
