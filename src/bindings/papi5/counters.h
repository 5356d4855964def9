/* PAPI_ipc() and PAPI_epc() as PAPI 5 had them: their times and counts are totals. */
#ifndef PPL_BINDINGS_PAPI5_COUNTERS_H
#define PPL_BINDINGS_PAPI5_COUNTERS_H

#include "api/calls.h"

int ppl_papi5_ipc(struct ppl_rate_outputs out);
int ppl_papi5_epc(int code, struct ppl_rate_outputs out);

#endif
