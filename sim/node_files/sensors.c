/* The sensors of hwmon, an AMD graphics card, and Cray's meters of the node. */
#include "node_files/files.h"
#include "node_files/part.h"

#include "hal/clock.h"

#include <inttypes.h>
#include <papi.h>
#include <stdio.h>

enum { MILLI = 1000, MICRO = 1000000, IDLE_DEGREES = 35 };

static struct ppl_sim_content level_of(struct ppl_sim_draw draw)
{
    return (struct ppl_sim_content){.measure = ppl_sim_level, .draw = draw};
}

/* In millidegrees. Each CPU at work adds a degree. */
static struct ppl_sim_content heat_of(unsigned first_cpu, unsigned cpus)
{
    return level_of((struct ppl_sim_draw){(uint64_t)IDLE_DEGREES * MILLI, MILLI, first_cpu, cpus});
}

static void add_coretemp(const struct ppl_sim_machine *machine, unsigned socket)
{
    unsigned cpus = ppl_sim_cpus_per_socket(machine), first = socket * cpus;
    ppl_sim_enter("/sys/class/hwmon/hwmon%u", socket);
    ppl_sim_add_label("name", "coretemp");
    ppl_sim_add_label("temp1_label", "Package id %u", socket);
    ppl_sim_add_file(heat_of(first, cpus), "temp1_input");
    for (unsigned cpu = first, core = 0, threads; cpu < first + cpus; cpu += threads, core++) {
        char label[32];
        threads = cpu < ppl_sim_performance_cpus(machine) ? machine->threads_per_core : 1;
        snprintf(label, sizeof label, "temp%u_label", core + 2);
        ppl_sim_add_label(label, "Core %u", core);
        ppl_sim_add_file(heat_of(cpu, threads), "temp%u_input", core + 2);
    }
}

static void add_k10temp(const struct ppl_sim_machine *machine)
{
    ppl_sim_enter("/sys/class/hwmon/hwmon0");
    ppl_sim_add_label("name", "k10temp");
    ppl_sim_add_label("temp1_label", "Tctl");
    ppl_sim_add_file(heat_of(0, ppl_sim_cpu_count(machine)), "temp1_input");
}

static void add_grace_meters(void)
{
    static const struct {
        const char *name;
        enum ppl_sim_rail rail;
    } meters[] = {{"Module", PPL_SIM_MODULE},
                  {"Grace", PPL_SIM_PACKAGE},
                  {"CPU", PPL_SIM_CORES},
                  {"SysIO", PPL_SIM_SYSTEM_IO}};
    for (unsigned i = 0; i < PPL_COUNT_OF(meters); i++) {
        ppl_sim_enter("/sys/class/hwmon/hwmon%u", i);
        ppl_sim_add_label("name", "power_meter");
        ppl_sim_add_label("device/power1_oem_info", "%s Power Socket 0", meters[i].name);
        ppl_sim_add_file(level_of(ppl_sim_rail_draw(meters[i].rail, 0)), "device/power1_average");
        ppl_sim_add_file(PPL_SIM_NUMBER(50), "device/power1_average_interval");
    }
}

struct fixed {
    const char *name, *text;
    uint64_t number;
};

static void add_fixed(const struct fixed *files, size_t count)
{
    for (const struct fixed *file = files; file < files + count; file++)
        ppl_sim_add_file((struct ppl_sim_content){file->text, .start = file->number}, "%s",
                         file->name);
}

/* It is idle. card0 is the management controller's, as in most servers. */
static void add_amdgpu(void)
{
    enum { CAP_W = 300 };
    static const struct fixed card[] = {
        {"card0/device/vendor", .text = "0x1a03"},
        {"card1/device/vendor", .text = "0x1002"},
        {"card1/device/gpu_busy_percent", .number = 0},
        {"card1/device/mem_busy_percent", .number = 0},
        {"card1/device/mem_info_vram_total", .number = UINT64_C(64) << 30},
        {"card1/device/mem_info_vram_used", .number = 10 << 20},
        {"card1/device/mem_info_vis_vram_total", .number = UINT64_C(64) << 30},
        {"card1/device/mem_info_vis_vram_used", .number = 10 << 20},
        {"card1/device/mem_info_gtt_total", .number = UINT64_C(128) << 30},
        {"card1/device/mem_info_gtt_used", .number = 14 << 20},
        {"card1/device/pp_dpm_sclk", .text = "0: 500Mhz \n1: 800Mhz *\n2: 1700Mhz "},
        {"card1/device/pp_dpm_mclk", .text = "0: 400Mhz \n1: 1600Mhz *"},
    };
    static const struct fixed sensors[] = {
        {"name", .text = "amdgpu"},
        {"temp1_label", .text = "edge"},
        {"temp1_input", .number = 38000},
        {"temp2_label", .text = "junction"},
        {"temp2_input", .number = 41000},
        {"temp3_label", .text = "mem"},
        {"temp3_input", .number = 46000},
        {"freq1_label", .text = "sclk"},
        {"freq1_input", .number = 800000000},
        {"freq2_label", .text = "mclk"},
        {"freq2_input", .number = 1600000000},
        {"power1_label", .text = "PPT"},
        {"power1_cap_min", .number = 0},
        {"power1_cap_max", .number = (uint64_t)CAP_W * MICRO},
    };
    ppl_sim_enter("/sys/class/drm");
    add_fixed(card, PPL_COUNT_OF(card));
    ppl_sim_enter("/sys/class/drm/card1/device/hwmon/hwmon1");
    add_fixed(sensors, PPL_COUNT_OF(sensors));
    ppl_sim_add_file(level_of(ppl_sim_rail_draw(PPL_SIM_ACCELERATOR, 0)), "power1_average");
    uint64_t cap = (uint64_t)CAP_W * MICRO;
    ppl_sim_add_file((struct ppl_sim_content){.start = cap, .step = MICRO, .most = cap},
                     "power1_cap");
    ppl_sim_link_folder("/sys/class/hwmon/hwmon1");
}

/* ---- Cray ---- */

static uint64_t joules(const struct ppl_sim_node_file *file)
{
    return ppl_sim_energy_nj(&file->content.draw) / PPL_NS_PER_SECOND;
}

static uint64_t watts(const struct ppl_sim_node_file *file)
{
    return ppl_sim_level(file) / MICRO;
}

static uint64_t degrees(const struct ppl_sim_node_file *file)
{
    return ppl_sim_level(file) / MILLI;
}

enum { SCANS_PER_SECOND = 10 };

static uint64_t scans(const struct ppl_sim_node_file *file)
{
    (void)file;
    return ppl_sim_meter_ns() / (PPL_NS_PER_SECOND / SCANS_PER_SECOND);
}

/* `which` is the letter of the unit. */
static void print_stamped(const struct ppl_sim_node_file *file, uint64_t number)
{
    ppl_sim_print("%" PRIu64 " %c %" PRIu64 " us\n", number, (int)file->content.which,
                  ppl_hal_real_ns() / MILLI);
}

static void add_cray_meters(void)
{
    enum { FIRST_JOULES = 1000000 };
    static const struct {
        const char *prefix;
        enum ppl_sim_rail rail;
    } parts[] = {{"", PPL_SIM_PLATFORM},
                 {"cpu_", PPL_SIM_PACKAGE},
                 {"memory_", PPL_SIM_MEMORY},
                 {"accel0_", PPL_SIM_ACCELERATOR}};
    static const struct fixed settings[] = {
        {"power_cap", .text = "0 W"}, {"accel0_power_cap", .text = "0 W"},
        {"generation", .number = 1},  {"startup", .number = 1577000000000000},
        {"version", .number = 3},     {"raw_scan_hz", .number = SCANS_PER_SECOND}};
    ppl_sim_enter("/sys/cray/pm_counters");
    add_fixed(settings, PPL_COUNT_OF(settings));
    ppl_sim_add_file((struct ppl_sim_content){.measure = scans}, "freshness");
    for (size_t i = 0; i < PPL_COUNT_OF(parts); i++) {
        struct ppl_sim_content meter = {.measure = watts,
                                        .draw = ppl_sim_rail_draw(parts[i].rail, 0),
                                        .which = 'W',
                                        .print = print_stamped};
        ppl_sim_add_file(meter, "%spower", parts[i].prefix);
        meter.start = FIRST_JOULES;
        meter.measure = joules;
        meter.which = 'J';
        ppl_sim_add_file(meter, "%senergy", parts[i].prefix);
    }
    struct ppl_sim_draw heat = heat_of(0, ppl_sim_cpu_count(ppl_sim_machine())).draw;
    ppl_sim_add_file(
        (struct ppl_sim_content){
            .measure = degrees, .draw = heat, .which = 'C', .print = print_stamped},
        "cpu0_temp");
}

void ppl_sim_add_sensors(void)
{
    const struct ppl_sim_machine *machine = ppl_sim_machine();
    if (machine->kind == PPL_SIM_GRACE) {
        add_grace_meters();
    } else if (machine->kind == PPL_SIM_ZEN4) {
        add_k10temp(machine);
        add_amdgpu();
        add_cray_meters();
    } else if (machine->identity.vendor == PAPI_VENDOR_INTEL) {
        for (unsigned socket = 0; socket < machine->sockets; socket++)
            add_coretemp(machine, socket);
    }
}
