#include "backends/perf/cpus/preset_rows.h"

void ppl_perf_offer_row(struct ppl_perf_search *search, unsigned models, int code,
                        enum ppl_derivation derivation, const char *formula, const char *operands,
                        const char *note)
{
    if (code != search->row.code || !(models & search->model))
        return;
    search->row = (struct ppl_preset_row){code, derivation, operands, formula, note};
    search->matches++;
}
