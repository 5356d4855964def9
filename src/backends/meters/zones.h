/* The RAPL zones of the kernel's powercap class. */
#ifndef PPL_METERS_ZONES_H
#define PPL_METERS_ZONES_H

#include "backends/meters/catalog.h"

#define PPL_NO_RAPL                                                                               \
    "this machine shows no RAPL energy counters, as is usual in a virtual one; on Intel or AMD, " \
    "ask the administrator to load the module intel_rapl_msr"

enum { PPL_PLATFORM = -1, PPL_NO_SUBZONE = -1, PPL_ZONE_LABEL = 64 };

struct ppl_zone {
    const char *path;
    char label[PPL_ZONE_LABEL]; /* such as "package-0" or "dram" */
    int package;                /* or PPL_PLATFORM */
    int die, subzone;
    uint64_t range; /* of its energy, or 0 if that is not stated */
    bool is_amd;
};

/**
 * Visits each zone that has a counter of its own, and a package just before its subzones.
 * @return false if it had to pass over one without a name.
 */
bool ppl_zones_visit(struct ppl_catalog *catalog,
                     void (*visit)(struct ppl_catalog *catalog, const struct ppl_zone *zone));

bool ppl_zones_are_amds(struct ppl_catalog *catalog);

/** Adds the zone's energy to the meter of that name, which it makes if there is none. */
struct ppl_meter *ppl_zone_add_energy(struct ppl_catalog *catalog, const struct ppl_zone *zone,
                                      const struct ppl_meter_row *row, const char *name);

static inline papillon_scope_t ppl_package_scope(int package)
{
    return package == PPL_PLATFORM ? (papillon_scope_t){PAPILLON_NODE, 0}
                                   : (papillon_scope_t){PAPILLON_SOCKET, package};
}

#endif
