/* The cray_pm component: the meters of an HPE Cray node's own controller. */
#include "backends/meters/backend.h"

#define FOLDER "/sys/cray/pm_counters"

/* A file is named PART_figure, or just figure for the whole node. */
static const struct ppl_meter_row figures[] = {
    {"PM_ENERGY", "energy", PPL_ENERGY, "J", "Energy"},
    {"PM_POWER", "power", PPL_LEVEL, "W", "Power"},
    {"PM_POWER_CAP", "power_cap", PPL_LEVEL, "W", "Power cap, or 0 for none"},
    {"PM_TEMP", "temp", PPL_LEVEL, "degrees C", "Temperature"},
};

static const struct ppl_meter_row states[] = {
    {"PM_FRESHNESS", "freshness", PPL_COUNTER, "", "Updates of the meters"},
    {"PM_GENERATION", "generation", PPL_COUNTER, "", "Changes of a power cap"},
};

static void add_figure(struct ppl_catalog *catalog, const struct ppl_meter_row *row,
                       const char *file)
{
    size_t length = strlen(file) - strlen(row->file);
    if (length > strlen(file) || strcmp(file + length, row->file) != 0 ||
        (length && file[length - 1] != '_'))
        return;
    char part[PPL_METER_PATH] = "node", capitals[PPL_METER_PATH] = "";
    if (length)
        ppl_copy_text(part, length, file);
    for (size_t i = 0; part[i]; i++)
        capitals[i] = (char)(part[i] >= 'a' && part[i] <= 'z' ? part[i] - 'a' + 'A' : part[i]);
    struct ppl_meter *meter = ppl_catalog_add(catalog, row, "%s:%s", row->name, capitals);
    if (!ppl_catalog_add_source(catalog, meter, FOLDER, file))
        return;
    PPL_SET_TEXT(meter->device, length ? part : "the whole node, with its accelerators");
    if (strncmp(part, "accel", strlen("accel")) == 0)
        meter->scope =
            (papillon_scope_t){PAPILLON_DEVICE, (int)strtol(part + strlen("accel"), NULL, 10)};
}

static void find(struct ppl_catalog *catalog)
{
    PPL_EACH_ENTRY (file, catalog, FOLDER, "", "*") {
        PPL_EACH_ROW (row, figures) {
            add_figure(catalog, row, file->name);
        }
        PPL_EACH_ROW (row, states) {
            if (strcmp(file->name, row->file) == 0)
                ppl_catalog_add_source(catalog, ppl_catalog_add(catalog, row, "%s", row->name),
                                       FOLDER, row->file);
        }
    }
}

const struct ppl_backend_ops ppl_cray_backend = {
    PPL_METERS("cray_pm", find, "there is no " FOLDER "; only the compute nodes of a Cray have it"),
    .description = "Energy and power of a Cray node and its parts",
    .bare_names = "PM_ENERGY:* PM_POWER:* PM_POWER_CAP:* PM_TEMP:*",
};
