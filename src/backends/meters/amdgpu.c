/* The rocm_smi component, from the files of the amdgpu driver rather than AMD's library. */
#include "backends/meters/backend.h"

/* In a name, the device's number goes after the first colon or at the end. */
/* clang-format off */
static const struct ppl_meter_row of_card[] = {
    {"busy_percent", "gpu_busy_percent", PPL_LEVEL, "%", "Share of the time that the GPU is busy"},
    {"memory_busy_percent", "mem_busy_percent", PPL_LEVEL, "%", "Share of the time that its memory is busy"},
    {"mem_total_VRAM", "mem_info_vram_total", PPL_LEVEL, "bytes", "Size of the GPU's memory"},
    {"mem_total_VIS_VRAM", "mem_info_vis_vram_total", PPL_LEVEL, "bytes", "Size of the GPU's memory that the CPU sees"},
    {"mem_total_GTT", "mem_info_gtt_total", PPL_LEVEL, "bytes", "Size of the system memory that the GPU may map"},
    {"mem_usage_VRAM", "mem_info_vram_used", PPL_LEVEL, "bytes", "GPU memory in use"},
    {"mem_usage_VIS_VRAM", "mem_info_vis_vram_used", PPL_LEVEL, "bytes", "GPU memory in use that the CPU sees"},
    {"mem_usage_GTT", "mem_info_gtt_used", PPL_LEVEL, "bytes", "System memory that the GPU has mapped"},
};

static const struct ppl_meter_row of_sensors[] = {
    {"power_average:sensor=0", "power1_average", PPL_LEVEL, "uW", "Mean power of the GPU; on an APU, with the CPU"},
    {"power_current:sensor=0", "power1_input", PPL_LEVEL, "uW", "Power of the GPU; on an APU, with the CPU"},
    {"power_cap:sensor=0", "power1_cap", PPL_LIMIT, "uW", "Power limit of the GPU"},
    {"power_cap_range_min:sensor=0", "power1_cap_min", PPL_LEVEL, "uW", "Lowest power limit of the GPU"},
    {"power_cap_range_max:sensor=0", "power1_cap_max", PPL_LEVEL, "uW", "Highest power limit of the GPU"},
    {"temp_current:sensor=0", "temp1_input", PPL_LEVEL, "millidegrees C", "Temperature of the GPU's edge"},
    {"temp_current:sensor=1", "temp2_input", PPL_LEVEL, "millidegrees C", "Temperature of the GPU's hottest point"},
    {"temp_current:sensor=2", "temp3_input", PPL_LEVEL, "millidegrees C", "Temperature of the GPU's memory"},
    {"gpu_clk_freq_System:current", "freq1_input", PPL_LEVEL, "Hz", "Clock of the GPU"},
    {"gpu_clk_freq_Memory:current", "freq2_input", PPL_LEVEL, "Hz", "Clock of the GPU's memory"},
};
/* clang-format on */

static void add(struct ppl_catalog *catalog, const struct ppl_meter_row *row, const char *folder,
                const char *card, int device)
{
    int length = (int)strcspn(row->name, ":");
    struct ppl_meter *meter = ppl_catalog_add(catalog, row, "%.*s:device=%d%s", length, row->name,
                                              device, row->name + length);
    if (!ppl_catalog_add_source(catalog, meter, folder, row->file))
        return;
    PPL_SET_TEXT(meter->device, card);
    meter->scope = (papillon_scope_t){PAPILLON_DEVICE, device};
    meter->lowest = "power1_cap_min";
    meter->highest = "power1_cap_max";
}

static void find(struct ppl_catalog *catalog)
{
    int device = 0;
    PPL_EACH_ENTRY (card, catalog, "/sys/class/drm", "", "card[0-9]*") {
        char folder[PPL_METER_PATH + sizeof "/device"], vendor[PAPI_MIN_STR_LEN];
        stpcpy(stpcpy(folder, card->path), "/device");
        /* With a dash it is one of a card's connectors. */
        if (strchr(card->name, '-') ||
            !ppl_catalog_text(catalog, folder, "vendor", vendor, sizeof vendor) ||
            strcmp(vendor, "0x1002") != 0)
            continue;
        PPL_EACH_ROW (row, of_card) {
            add(catalog, row, folder, card->name, device);
        }
        bool has_sensors = false;
        PPL_EACH_ENTRY (sensors, catalog, folder, "hwmon", "hwmon[0-9]*") {
            for (size_t i = 0; i < PPL_COUNT_OF(of_sensors) && !has_sensors; i++)
                add(catalog, &of_sensors[i], sensors->path, card->name, device);
            has_sensors = true;
        }
        device++;
    }
}

const struct ppl_backend_ops ppl_amdgpu_backend = {
    PPL_METERS("rocm_smi", find,
               "/sys/class/drm has no AMD GPU; if there is one, load its driver amdgpu"),
    .description = "Load, memory, power and temperatures of AMD GPUs",
    .bare_names = "*:device=[0-9]*",
    .write = ppl_meters_write,
};
