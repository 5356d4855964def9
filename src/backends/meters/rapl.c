/* The rapl component: energy by package, from the power PMU or else from powercap. */
#include "backends/meters/backend.h"
#include "backends/meters/power_pmu.h"
#include "backends/meters/zones.h"
#include "common/cpu_list.h"
#include "hal/files.h"

#define PMU "/sys/bus/event_source/devices/power"

/* Every kernel scales these events to 2^-32 J. */
#define PMU_SCALE "2.3283064365386962890625e-10"
#define PMU_STEPS_PER_JOULE (UINT64_C(1) << 32)
#define NJ_PER_JOULE UINT64_C(1000000000)

enum { NJ_PER_UJ = 1000, UJ_PER_JOULE = 1000000, UW_PER_WATT = 1000000 };
enum domain { PACKAGE, CORES, GRAPHICS, DRAM, PLATFORM, DOMAINS };

#define DOMAIN(name, zone, event, summary)                                                    \
    {                                                                                         \
        {name "_ENERGY", zone, PPL_ENERGY, "nJ", summary},                                    \
            {name "_ENERGY_CNT", zone, PPL_ENERGY, "", summary ", in steps of its register"}, \
            "events/" event                                                                   \
    }

static const struct {
    struct ppl_meter_row energy, steps;
    const char *event;
} domains[DOMAINS] = {
    DOMAIN("PACKAGE", "package-", "energy-pkg", "Energy of a package, without its DRAM"),
    DOMAIN("PP0", "core", "energy-cores", "Energy of a package's cores"),
    DOMAIN("PP1", "uncore", "energy-gpu", "Energy of a package's graphics"),
    DOMAIN("DRAM", "dram", "energy-ram", "Energy of a package's DRAM"),
    DOMAIN("PSYS", "psys", "energy-psys", "Energy of the whole platform"),
};

static const struct ppl_meter_row ratings[] = {
    {"THERMAL_SPEC", "constraint_0_max_power_uw", PPL_REAL_LEVEL, "W", "Rated power of a package"},
    {"MAXIMUM_POWER", "constraint_1_max_power_uw", PPL_REAL_LEVEL, "W",
     "Highest power of a package"},
};

static const char *name_of(char name[PPL_METER_NAME], const struct ppl_meter_row *row, int package)
{
    snprintf(name, PPL_METER_NAME, "%s:PACKAGE%d", row->name,
             package == PPL_PLATFORM ? 0 : package);
    return name;
}

/* ---- The PMU, whose counts the kernel keeps from wrapping ---- */

static long number_in(struct ppl_catalog *catalog, const char *folder, const char *file,
                      const char *prefix)
{
    char text[PAPI_MIN_STR_LEN], *end;
    ppl_catalog_text(catalog, folder, file, text, sizeof text);
    if (strncmp(text, prefix, strlen(prefix)) != 0)
        return -1;
    long number = strtol(text + strlen(prefix), &end, 0);
    return *end || end == text + strlen(prefix) ? -1 : number;
}

static bool may_open(struct ppl_catalog *catalog, const struct ppl_source *source)
{
    int fd = ppl_power_pmu_open(source);
    if (fd >= 0)
        ppl_hal_perf_close(fd);
    else if (fd == -EACCES || fd == -EPERM)
        PPL_SET_TEXT(catalog->refused, PMU);
    return fd >= 0;
}

/* The PMU lists one CPU for each counter, which is for each package or each die. */
static void add_events(struct ppl_catalog *catalog, enum domain domain, const char *cpumask,
                       uint32_t type)
{
    char text[PAPI_MIN_STR_LEN], name[PPL_METER_NAME];
    snprintf(name, sizeof name, "%s.scale", domains[domain].event);
    long config = number_in(catalog, PMU, domains[domain].event, "event=");
    if (config < 0 || !ppl_catalog_text(catalog, PMU, name, text, sizeof text) ||
        strcmp(text, PMU_SCALE) != 0)
        return;
    struct ppl_source event = {.pmu_type = type,
                               .pmu_config = (uint64_t)config,
                               .pmu_cpu = (int)ppl_cpu_list_after(cpumask, PPL_NO_CPU)};
    if (!may_open(catalog, &event))
        return;
    bool has_one_counter = domain == PLATFORM || ppl_zones_are_amds(catalog);
    for (long cpu = PPL_NO_CPU; (cpu = ppl_cpu_list_after(cpumask, cpu)) != PPL_NO_CPU;) {
        snprintf(name, sizeof name, "/sys/devices/system/cpu/cpu%ld/topology", cpu);
        int package = domain == PLATFORM ? PPL_PLATFORM
                                         : (int)number_in(catalog, name, "physical_package_id", "");
        if (domain != PLATFORM && package < 0)
            package = 0;
        struct ppl_meter *meter =
            ppl_catalog_find(catalog, name_of(name, &domains[domain].energy, package));
        if (meter && has_one_counter)
            continue;
        if (!meter)
            meter = ppl_catalog_add(catalog, &domains[domain].energy, "%s", name);
        struct ppl_source *source =
            ppl_catalog_add_source(catalog, meter, PMU, domains[domain].event);
        if (!source)
            return;
        source->pmu_type = type;
        source->pmu_config = event.pmu_config;
        source->pmu_cpu = (int)cpu;
        meter->scope = ppl_package_scope(package);
        meter->times = NJ_PER_JOULE;
        meter->per = PMU_STEPS_PER_JOULE;
    }
}

static void add_pmu(struct ppl_catalog *catalog)
{
    enum { MOST_CPUS = 8192 }; /* that Linux supports */
    char cpumask[PAPI_HUGE_STR_LEN];
    long type = number_in(catalog, PMU, "type", "");
    if (type > 0 && ppl_catalog_text(catalog, PMU, "cpumask", cpumask, sizeof cpumask) &&
        ppl_cpu_list_after(cpumask, MOST_CPUS) == PPL_NO_CPU)
        for (enum domain domain = 0; domain < DOMAINS; domain++)
            add_events(catalog, domain, cpumask, (uint32_t)type);
}

static bool is_pmus(const struct ppl_meter *meter)
{
    return meter->per == PMU_STEPS_PER_JOULE;
}

static bool pmu_has(const struct ppl_catalog *catalog, enum domain domain)
{
    const struct ppl_meter *meter = catalog->first;
    while (meter && meter->row != &domains[domain].energy)
        meter = meter->next;
    return meter && is_pmus(meter);
}

/* ---- The zones ---- */

/* A zone's range is 2^32 - 1 steps of its register. */
static void add_steps(struct ppl_catalog *catalog, const struct ppl_zone *zone,
                      const struct ppl_meter_row *row, const struct ppl_meter *energy)
{
    char name[PPL_METER_NAME];
    struct ppl_meter *meter = NULL;
    name_of(name, row, zone->package);
    if (!is_pmus(energy) && (meter = ppl_zone_add_energy(catalog, zone, row, name))) {
        meter->times = UINT32_MAX;
        meter->per = zone->range;
    } else if ((meter = ppl_catalog_add(catalog, row, "%s", name))) {
        ppl_catalog_add_sources_of(catalog, meter, energy);
        meter->scope = energy->scope;
        /* One step is as many of the PMU's as the range has joules: the nearest power of 2. */
        while (meter->per + meter->per / 2 < zone->range / UJ_PER_JOULE)
            meter->per *= 2;
    }
}

static void add_ratings(struct ppl_catalog *catalog, const struct ppl_zone *zone)
{
    char name[PPL_METER_NAME];
    PPL_EACH_ROW (row, ratings) {
        struct ppl_meter *meter =
            ppl_catalog_find_or_add(catalog, row, name_of(name, row, zone->package));
        if (ppl_catalog_add_source(catalog, meter, zone->path, row->file)) {
            meter->scope = ppl_package_scope(zone->package);
            meter->per = UW_PER_WATT;
        }
    }
}

static void add_zone(struct ppl_catalog *catalog, const struct ppl_zone *zone)
{
    enum domain domain = PACKAGE;
    while (domain < DOMAINS && strncmp(zone->label, domains[domain].energy.file,
                                       strlen(domains[domain].energy.file)) != 0)
        domain++;
    /* AMD's "core" is one of them, which would pass for all. */
    if (domain == DOMAINS || (domain == CORES && zone->is_amd))
        return;
    char name[PPL_METER_NAME];
    struct ppl_meter *meter =
        ppl_catalog_find(catalog, name_of(name, &domains[domain].energy, zone->package));
    if (!pmu_has(catalog, domain) &&
        (meter = ppl_zone_add_energy(catalog, zone, &domains[domain].energy, name)))
        meter->times = NJ_PER_UJ;
    if (meter && zone->range)
        add_steps(catalog, zone, &domains[domain].steps, meter);
    if (domain == PACKAGE && !zone->is_amd)
        add_ratings(catalog, zone);
}

/* Unlisted, so that whoever adds up a listing does not count it twice. */
static void add_total(struct ppl_catalog *catalog, const struct ppl_meter_row *row)
{
    struct ppl_meter *total = NULL;
    for (struct ppl_meter *meter = catalog->first; meter && meter != total; meter = meter->next) {
        if (meter->row != row || !(total = ppl_catalog_find_or_add(catalog, row, row->name)))
            continue;
        ppl_catalog_add_sources_of(catalog, total, meter);
        total->times = meter->times;
        total->per = meter->per;
        total->is_unlisted = true;
        PPL_SET_TEXT(total->device, "all of the node's");
    }
}

static void find(struct ppl_catalog *catalog)
{
    /* The PMU is always the host's. */
    if (!ppl_hal_file_is_replayed("/sys/class/powercap"))
        add_pmu(catalog);
    bool has_all_zones = ppl_zones_visit(catalog, add_zone);
    for (enum domain domain = 0; domain < DOMAINS; domain++)
        if (has_all_zones || pmu_has(catalog, domain))
            add_total(catalog, &domains[domain].energy);
}

const struct ppl_backend_ops ppl_rapl_backend = {
    PPL_METERS(
        "rapl", find, PPL_NO_RAPL,
        "ask the administrator for read access to /sys/class/powercap/intel-rapl:*/energy_uj, "
        "or for kernel.perf_event_paranoid=0, or for CAP_PERFMON"),
    .description = "Energy of Intel and AMD packages and their DRAM",
    .bare_names = "*:PACKAGE[0-9]*",
};
