#include "backends/meters/zones.h"

#include "common/error.h"

#include <stdlib.h>

#define FOLDER "/sys/class/powercap"

typedef void visitor(struct ppl_catalog *catalog, const struct ppl_zone *zone);

bool ppl_zones_are_amds(struct ppl_catalog *catalog)
{
    char identity[PAPI_MIN_STR_LEN];
    ppl_catalog_text(catalog, "/sys/devices/system/cpu", "modalias", identity, sizeof identity);
    return strstr(identity, "x86,ven0002") || strstr(identity, "x86,ven0009"); /* AMD, Hygon */
}

static void describe(struct ppl_catalog *catalog, const char *path, struct ppl_zone *zone)
{
    char range[PAPI_MIN_STR_LEN];
    zone->path = path;
    ppl_catalog_text(catalog, path, "name", zone->label, sizeof zone->label);
    ppl_catalog_text(catalog, path, "max_energy_range_uj", range, sizeof range);
    long long stated = strtoll(range, NULL, 10);
    zone->range = stated > 0 ? (uint64_t)stated : 0;
}

/* What follows @p prefix and the number after it; NULL if @p text does not begin so. */
static const char *take_number(const char *text, const char *prefix, int *number)
{
    enum { MOST_DIGITS = 6 };
    size_t length = strlen(prefix);
    size_t digits = strncmp(text, prefix, length) == 0 ? strspn(text + length, "0123456789") : 0;
    if (digits == 0 || digits > MOST_DIGITS)
        return NULL;
    *number = (int)strtol(text + length, NULL, 10);
    return text + length + digits;
}

/* A zone without a name could be a part of any sum: of the node, and of a package that has dies. */
static bool check_names(struct ppl_catalog *catalog)
{
    char label[PPL_ZONE_LABEL], nameless[PPL_METER_PATH] = "";
    bool has_dies = false;
    PPL_EACH_ENTRY (entry, catalog, FOLDER, "", "intel-rapl:*") {
        if (!ppl_catalog_text(catalog, entry->path, "name", label, sizeof label))
            PPL_SET_TEXT(nameless, entry->path);
        has_dies |= strstr(label, "-die-") != NULL;
    }
    if (has_dies && *nameless && catalog->status == PAPI_OK)
        catalog->status =
            ppl_fail(PAPI_ESYS,
                     "%s has no name that this user can read, so a package could lack "
                     "a die; ask the administrator to make it readable",
                     nameless);
    return !*nameless;
}

static void visit_subzones(struct ppl_catalog *catalog, struct ppl_zone zone, const char *parent,
                           visitor *visit)
{
    char pattern[PPL_METER_PATH + sizeof ":*"];
    stpcpy(stpcpy(pattern, parent), ":*");
    PPL_EACH_ENTRY (entry, catalog, FOLDER, "", pattern) {
        describe(catalog, entry->path, &zone);
        zone.subzone = (int)strtol(strrchr(entry->name, ':') + 1, NULL, 16);
        visit(catalog, &zone);
    }
}

enum { MOST_DIES = 128 };

struct seen {
    size_t count;
    struct {
        int package, die;
    } dies[MOST_DIES];
};

/* Each package may show the platform, and each of AMD's dies shows its whole package. */
static bool is_new(struct seen *seen, const struct ppl_zone *zone)
{
    for (size_t i = 0; i < seen->count; i++)
        if (seen->dies[i].package == zone->package &&
            (seen->dies[i].die == zone->die || zone->is_amd))
            return false;
    if (seen->count < MOST_DIES) {
        seen->dies[seen->count].package = zone->package;
        seen->dies[seen->count++].die = zone->die;
    }
    return true;
}

/* The pattern leaves out intel-rapl-mmio, which is another view of the same package. */
bool ppl_zones_visit(struct ppl_catalog *catalog, visitor *visit)
{
    bool is_amd = ppl_zones_are_amds(catalog);
    struct seen seen = {0};
    PPL_EACH_ENTRY (entry, catalog, FOLDER, "", "intel-rapl:*") {
        if (strchr(entry->name, ':') != strrchr(entry->name, ':'))
            continue;
        struct ppl_zone zone = {
            .package = PPL_PLATFORM, .subzone = PPL_NO_SUBZONE, .is_amd = is_amd};
        describe(catalog, entry->path, &zone);
        const char *rest = take_number(zone.label, "package-", &zone.package);
        if (rest)
            take_number(rest, "-die-", &zone.die);
        bool is_platform = strncmp(zone.label, "psys", strlen("psys")) == 0;
        if (!(rest || is_platform) || !is_new(&seen, &zone))
            continue;
        zone.die = is_amd ? 0 : zone.die;
        visit(catalog, &zone);
        visit_subzones(catalog, zone, entry->name, visit);
    }
    return check_names(catalog);
}

struct ppl_meter *ppl_zone_add_energy(struct ppl_catalog *catalog, const struct ppl_zone *zone,
                                      const struct ppl_meter_row *row, const char *name)
{
    struct ppl_meter *meter = ppl_catalog_find_or_add(catalog, row, name);
    struct ppl_source *source = ppl_catalog_add_source(catalog, meter, zone->path, "energy_uj");
    if (!source)
        return NULL;
    source->range = zone->range;
    meter->scope = ppl_package_scope(zone->package);
    return meter;
}
