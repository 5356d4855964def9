/* The powercap component: each file of each RAPL zone. */
#include "backends/meters/backend.h"
#include "backends/meters/zones.h"

/* clang-format off */
static const struct ppl_meter_row rows[] = {
    {"ENERGY_UJ", "energy_uj", PPL_ENERGY, "uJ", "Energy"},
    {"MAX_ENERGY_RANGE_UJ", "max_energy_range_uj", PPL_LEVEL, "uJ", "Where the energy file wraps"},
    {"MAX_POWER_A_UW", "constraint_0_max_power_uw", PPL_LEVEL, "uW", "Rated long-term power"},
    {"POWER_LIMIT_A_UW", "constraint_0_power_limit_uw", PPL_LIMIT, "uW", "Long-term power limit"},
    {"TIME_WINDOW_A_US", "constraint_0_time_window_us", PPL_LEVEL, "us", "Window of the long-term limit"},
    {"MAX_POWER_B_UW", "constraint_1_max_power_uw", PPL_LEVEL, "uW", "Rated short-term power"},
    {"POWER_LIMIT_B_UW", "constraint_1_power_limit_uw", PPL_LIMIT, "uW", "Short-term power limit"},
    {"TIME_WINDOW_B", "constraint_1_time_window_us", PPL_LEVEL, "us", "Window of the short-term limit"},
    {"ENABLED", "enabled", PPL_LEVEL, "", "Whether the limits are in force"},
    {"NAME", "name", PPL_LABEL, "", "Name of the zone"},
};
/* clang-format on */

static struct ppl_meter *add_setting(struct ppl_catalog *catalog, const struct ppl_zone *zone,
                                     const struct ppl_meter_row *row, const char *name)
{
    /* Settings do not add up, so each further die has its own. */
    struct ppl_meter *meter = zone->die ? ppl_catalog_add(catalog, row, "%s_DIE%d", name, zone->die)
                                        : ppl_catalog_add(catalog, row, "%s", name);
    if (!meter)
        return NULL;
    if (row->kind != PPL_LABEL)
        ppl_catalog_add_source(catalog, meter, zone->path, row->file);
    bool is_first = strchr(row->file, '0');
    meter->lowest = is_first ? "constraint_0_min_power_uw" : "constraint_1_min_power_uw";
    meter->highest = is_first ? "constraint_0_max_power_uw" : "constraint_1_max_power_uw";
    meter->scope = ppl_package_scope(zone->package);
    if (strcmp(row->name, "TIME_WINDOW_B") == 0)
        snprintf(meter->alias, sizeof meter->alias, "TIME_WINDOW_B_US%.100s",
                 strchr(meter->name, ':'));
    return meter;
}

static void add_zone(struct ppl_catalog *catalog, const struct ppl_zone *zone)
{
    char place[PAPI_MIN_STR_LEN] = "PSYS", name[PPL_METER_NAME];
    int length = zone->package == PPL_PLATFORM ? (int)strlen(place)
                                               : sprintf(place, "ZONE%d", zone->package);
    if (zone->subzone != PPL_NO_SUBZONE)
        sprintf(place + length, "_SUBZONE%d", zone->subzone);
    PPL_EACH_ROW (row, rows) {
        snprintf(name, sizeof name, "%s:%s", row->name, place);
        struct ppl_meter *meter =
            (row->kind == PPL_ENERGY ? ppl_zone_add_energy : add_setting)(catalog, zone, row, name);
        if (!meter)
            return;
        if (meter->sources && meter->sources->next && zone->subzone == PPL_NO_SUBZONE)
            snprintf(meter->device, sizeof meter->device, "package-%d, all dies", zone->package);
        else
            snprintf(meter->device, sizeof meter->device, "%s%s", zone->label,
                     zone->is_amd && strcmp(zone->label, "core") == 0 ? ", which is one core only"
                                                                      : "");
    }
}

static void find(struct ppl_catalog *catalog)
{
    ppl_zones_visit(catalog, add_zone);
}

const struct ppl_backend_ops ppl_zones_backend = {
    PPL_METERS("powercap", find, PPL_NO_RAPL),
    .description = "Energy and power limits of the kernel's RAPL zones",
    .bare_names = "*:ZONE[0-9]*",
    .write = ppl_meters_write,
};
