/* The tables of events. */
#ifndef PPL_SIM_CPUS_CATALOGS_H
#define PPL_SIM_CPUS_CATALOGS_H

#include "cpus/events.h"

extern const struct ppl_sim_catalog ppl_sim_skylake_catalog, ppl_sim_sapphire_rapids_catalog,
    ppl_sim_golden_cove_catalog, ppl_sim_gracemont_catalog, ppl_sim_zen4_catalog,
    ppl_sim_neoverse_v2_catalog;

/* Names only: libpfm4's "ix86arch", and Intel's memory controllers. */
extern const struct ppl_sim_catalog ppl_sim_architectural_catalog, ppl_sim_skylake_memory_catalog,
    ppl_sim_sapphire_rapids_memory_catalog;

/* The same for the kernel's "power" PMU. */
extern const struct ppl_sim_catalog ppl_sim_server_rapl_catalog, ppl_sim_client_rapl_catalog,
    ppl_sim_amd_rapl_catalog;

#endif
