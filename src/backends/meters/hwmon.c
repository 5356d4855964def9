/* The coretemp component: the sensors of every hwmon driver. */
#include "backends/meters/backend.h"

#include <fnmatch.h>

/* A name is the pattern of its files. */
static const struct ppl_meter_row rows[] = {
    {"in[0-9]*_input", "label", PPL_LEVEL, "mV", "Voltage"},
    {"temp[0-9]*_input", "label", PPL_LEVEL, "millidegrees C", "Temperature"},
    {"fan[0-9]*_input", "label", PPL_LEVEL, "RPM", "Speed of a fan"},
    {"curr[0-9]*_input", "label", PPL_LEVEL, "mA", "Current"},
    {"freq[0-9]*_input", "label", PPL_LEVEL, "Hz", "Clock"},
    {"power[0-9]*_input", "oem_info", PPL_LEVEL, "uW", "Power"},
    {"power[0-9]*_average", "oem_info", PPL_LEVEL, "uW", "Mean power"},
    {"energy[0-9]*_input", "label", PPL_ENERGY, "uJ", "Energy"},
};

static bool read_label(struct ppl_catalog *catalog, const char *folder, const char *sensor,
                       const char *suffix, char label[PAPI_MIN_STR_LEN])
{
    char file[PPL_METER_PATH];
    snprintf(file, sizeof file, "%.*s_%s", (int)strcspn(sensor, "_"), sensor, suffix);
    return ppl_catalog_text(catalog, folder, file, label, PAPI_MIN_STR_LEN);
}

static void add_sensor(struct ppl_catalog *catalog, const struct ppl_meter_row *row,
                       const char *device, const char *driver, const char *folder, const char *file)
{
    char label[PAPI_MIN_STR_LEN];
    struct ppl_meter *meter = ppl_catalog_add(catalog, row, "%s:%s", device, file);
    if (!ppl_catalog_add_source(catalog, meter, folder, file))
        return;
    if (!read_label(catalog, folder, file, "label", label) && strcmp(row->file, "label") != 0)
        read_label(catalog, folder, file, row->file, label);
    snprintf(meter->device, sizeof meter->device, "%s%s%s", driver, *driver && *label ? ", " : "",
             label);
    meter->scope =
        (papillon_scope_t){PAPILLON_DEVICE, (int)strtol(device + strlen("hwmon"), NULL, 10)};
}

static void find(struct ppl_catalog *catalog)
{
    PPL_EACH_ENTRY (device, catalog, "/sys/class/hwmon", "", "hwmon[0-9]*") {
        /* Older drivers keep their files with the device. */
        char parent[PPL_METER_PATH + sizeof "/device"], driver[PAPI_MIN_STR_LEN];
        stpcpy(stpcpy(parent, device->path), "/device");
        if (!ppl_catalog_text(catalog, device->path, "name", driver, sizeof driver))
            ppl_catalog_text(catalog, parent, "name", driver, sizeof driver);
        const char *folders[] = {parent, device->path};
        for (size_t i = 0; i < PPL_COUNT_OF(folders); i++) {
            PPL_EACH_ENTRY (file, catalog, folders[i], "", "*[0-9]_[ia]*") {
                PPL_EACH_ROW (row, rows) {
                    if (fnmatch(row->name, file->name, 0) == 0)
                        add_sensor(catalog, row, device->name, driver, folders[i], file->name);
                }
            }
        }
    }
}

const struct ppl_backend_ops ppl_hwmon_backend = {
    PPL_METERS("coretemp", find,
               "/sys/class/hwmon has no sensors, as is usual in a virtual machine; otherwise ask "
               "the administrator to load their driver"),
    .description = "Temperatures, fans, voltages and power, from every hwmon driver",
    .bare_names = "hwmon[0-9]*:*",
};
