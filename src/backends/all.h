/* Every component, for the lists that say which of them a link holds. */
#ifndef PPL_BACKENDS_ALL_H
#define PPL_BACKENDS_ALL_H

#include "backends/backend.h"

extern const struct ppl_backend_ops ppl_perf_backend, ppl_rusage_backend;
extern const struct ppl_backend_ops ppl_occ_backend, ppl_powercap_backend;
extern const struct ppl_backend_ops ppl_sde_backend, ppl_sysdetect_backend;
extern const struct ppl_backend_ops ppl_bgq_cpu_backend, ppl_bgq_l2_backend, ppl_bgq_io_backend,
    ppl_bgq_network_backend, ppl_bgq_cnk_backend;

#define PPL_LINUX_BACKENDS                                                           \
    &ppl_perf_backend, &ppl_rusage_backend, &ppl_occ_backend, &ppl_powercap_backend, \
        &ppl_sde_backend, &ppl_sysdetect_backend

#define PPL_BGQ_BACKENDS                                                                      \
    &ppl_bgq_cpu_backend, &ppl_bgq_l2_backend, &ppl_bgq_io_backend, &ppl_bgq_network_backend, \
        &ppl_bgq_cnk_backend, &ppl_sde_backend, &ppl_sysdetect_backend

#endif
