/* libpfm4's names for the events of the kernel's "power" PMU. */
#include "cpus/catalogs.h"
#include "cpus/words.h"

// clang-format off
#define ENERGY(name, config, of) \
    SYNONYM("RAPL_ENERGY_" name, config, "The energy of " of ", in steps of 2^-32 J")

static const struct ppl_sim_entry package[] = {ENERGY("PKG", 2, "the package"), {0}};
static const struct ppl_sim_entry server[] = {ENERGY("DRAM", 3, "the memory"), {0}};
static const struct ppl_sim_entry client[] = {
    ENERGY("CORES", 1, "the cores"),
    ENERGY("GPU", 4, "the graphics unit"),
    ENERGY("PSYS", 5, "the platform"),
    {0}};
// clang-format on

const struct ppl_sim_catalog ppl_sim_server_rapl_catalog = {{package, server}, false};
const struct ppl_sim_catalog ppl_sim_client_rapl_catalog = {{package, client}, false};
const struct ppl_sim_catalog ppl_sim_amd_rapl_catalog = {{package}, false};
