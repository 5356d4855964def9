/* What the components on perf_event have in common. */
#ifndef PPL_BACKENDS_PERF_BACKEND_H
#define PPL_BACKENDS_PERF_BACKEND_H

#include "backends/backend.h"

/** Takes the kernel's domain out of @p info, if this user may not count it. */
int ppl_perf_inspect_domains(PAPI_component_info_t *info);

/** Each of them calls it, since any may have been used alone. */
void ppl_perf_shut_down(void);

#endif
