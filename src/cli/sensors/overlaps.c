#include "cli/sensors/overlaps.h"

#include "cli/support/memory.h"

#include <fnmatch.h>
#include <string.h>

/* A row holds for the meters that match its first pattern, if any meter matches its second. */
struct relation {
    const char *meter, *other, *word;
};

static const struct relation repeats[] = {
    {"rapl:::*_CNT:*", "rapl:::*_ENERGY:*", NULL},
    {"powercap:::ENERGY_UJ:*", "rapl:::*_ENERGY:*", NULL},
    {"nvml:::*:total_energy_consumption *", "nvml:::*:@(power|energy) *", NULL},
    {"coretemp:::*:@(power|temp|freq)*: amdgpu*", "rocm_smi:::@(power|temp|gpu_clk)*", NULL},
    /* These are no readings. */
    {"@(powercap:::NAME:*|infiniband:::*:lifespan *)", "*", NULL},
};

static const struct relation parts[] = {
    {"rapl:::PP[01]_*", "rapl:::PACKAGE_*", "package"},
    {"powercap:::ENERGY_UJ:*: ?(un)core*", "powercap:::ENERGY_UJ:*: package*", "package"},
    {"rapl:::!(PSYS*)", "rapl:::PSYS_*", "platform"},
    {"powercap:::ENERGY_UJ:ZONE*", "powercap:::ENERGY_UJ:PSYS*", "platform"},
    {"coretemp:::* @(CPU|SysIO) Power Socket *", "coretemp:::* Grace Power Socket *", "package"},
    {"coretemp:::* @(Grace|CPU|SysIO) Power Socket *", "coretemp:::* Module Power *", "module"},
    {"nvml:::*:gpu_@(inst|memory_avg)_power *", "nvml:::*:power *", "gpu"},
    {"nvml:::*GH200*", "coretemp:::* Module Power *", "module"},
    {"rapl:::PACKAGE_*", "cray_pm:::PM_@(POWER|ENERGY):CPU *", "cpu"},
    {"rapl:::DRAM_*", "cray_pm:::PM_@(POWER|ENERGY):MEMORY *", "memory"},
    {"@(nvml|rocm_smi):::*", "cray_pm:::PM_@(POWER|ENERGY):ACCEL*", "accelerator"},
    {"EMON:::DOMAIN*", "EMON:::EMON_DOMAIN_ALL *", "board"},
    {"!(cray_pm:::*:NODE *)", "cray_pm:::PM_@(POWER|ENERGY):NODE *", "node"},
};

static const char settings[] =
    "@(powercap:::!(ENERGY_UJ:*)|rapl:::@(THERMAL_SPEC|MAXIMUM_POWER):*|*:::power_cap*|"
    "cray_pm:::PM_POWER_CAP:*|nvml:::*:power_management_limit*|powercap_ppc:::*)";

static const char *const details[] = {
    settings,
    "coretemp:::*@(:in[0-9]*|:curr[0-9]*|, Core [0-9]*|, Tccd*)",
    "@(net|infiniband):::*@(packets|multicast)*",
    "infiniband:::*_ext:!(port_*)",
    "stealtime:::CPU*",
    "rocm_smi:::@(mem_total*|mem_usage_@(VIS|GTT)*|memory_busy*|gpu_clk_freq_Memory*)",
    "nvml:::!(*:@(power|energy|temperature|gpu_utilization|allocated_memory) *)",
    "cray_pm:::PM_@(FRESHNESS|GENERATION)*",
};

/* In the name of such an event, the one word becomes the other. */
static const struct {
    const char *event, *power, *energy;
} pairs[] = {{"cray_pm:::PM_POWER:*", "PM_POWER", "PM_ENERGY"},
             {"nvml:::*:power", ":power", ":energy"}};

static bool fits(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static const struct relation *find(const struct relation *rows, size_t count, const char *text,
                                   struct meter_texts all)
{
    for (const struct relation *row = rows; row < rows + count; row++) {
        if (!fits(row->meter, text))
            continue;
        for (size_t i = 0; i < all.count; i++)
            if (fits(row->other, all.each[i]))
                return row;
    }
    return NULL;
}

bool meter_is_repeat(const char *text, struct meter_texts all)
{
    return find(repeats, CLI_COUNT_OF(repeats), text, all) != NULL;
}

bool meter_is_setting(const char *text)
{
    return fits(settings, text);
}

const char *meter_part_of(const char *text, struct meter_texts all)
{
    const struct relation *row =
        meter_is_setting(text) ? NULL : find(parts, CLI_COUNT_OF(parts), text, all);
    return row ? row->word : NULL;
}

bool meter_is_detail(const char *text)
{
    for (size_t i = 0; i < CLI_COUNT_OF(details); i++)
        if (fits(details[i], text))
            return true;
    return false;
}

char *meter_energy_name(const char *power)
{
    for (size_t i = 0; i < CLI_COUNT_OF(pairs); i++) {
        const char *at = fits(pairs[i].event, power) ? strstr(power, pairs[i].power) : NULL;
        if (at)
            return cli_print("%.*s%s%s", (int)(at - power), power, pairs[i].energy,
                             at + strlen(pairs[i].power));
    }
    return NULL;
}
