/* Each system's components. A place in a list is an index that programs see: add at the end. */
#ifndef PPL_BACKENDS_ALL_H
#define PPL_BACKENDS_ALL_H

#include "backends/backend.h"

/* clang-format off */
#define PPL_LINUX_BACKENDS(EACH) \
    EACH(ppl_perf_backend) \
    EACH(ppl_rusage_backend) \
    EACH(ppl_occ_backend) \
    EACH(ppl_powercap_backend) \
    EACH(ppl_sde_backend) \
    EACH(ppl_sysdetect_backend) \
    EACH(ppl_nvml_backend) \
    EACH(ppl_rapl_backend) \
    EACH(ppl_zones_backend) \
    EACH(ppl_hwmon_backend) \
    EACH(ppl_net_backend) \
    EACH(ppl_io_backend) \
    EACH(ppl_infiniband_backend) \
    EACH(ppl_lustre_backend) \
    EACH(ppl_stealtime_backend) \
    EACH(ppl_amdgpu_backend) \
    EACH(ppl_cray_backend) \
    EACH(ppl_uncore_backend) \
    EACH(ppl_topdown_backend) \
    /* the end */

#define PPL_BGQ_BACKENDS(EACH) \
    EACH(ppl_bgq_cpu_backend) \
    EACH(ppl_bgq_l2_backend) \
    EACH(ppl_bgq_io_backend) \
    EACH(ppl_bgq_network_backend) \
    EACH(ppl_bgq_cnk_backend) \
    EACH(ppl_sde_backend) \
    EACH(ppl_sysdetect_backend) \
    EACH(ppl_bgq_emon_backend) \
    /* the end */
/* clang-format on */

#define PPL_DECLARE_BACKEND(table) extern const struct ppl_backend_ops table;
PPL_LINUX_BACKENDS(PPL_DECLARE_BACKEND)
PPL_BGQ_BACKENDS(PPL_DECLARE_BACKEND)

/* Across two pages, a component's first use would cost two faults. */
struct ppl_info_page {
    PAPI_component_info_t info;
} __attribute__((aligned(4096)));

/** A row for ppl_linked_components(). It must stand outside any function. */
#define PPL_COMPONENT(table) \
    {.ops = &(table), .info = &(struct ppl_info_page){.info.CmpIdx = 0}.info},

#endif
