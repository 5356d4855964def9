/* RAPL's zones under /sys/class/powercap, and the vendor of the processor. */
#include "node_files/files.h"
#include "node_files/part.h"

#include <papi.h>

/* The kernel's energy units, in whole nanojoules: 2^-14 J, Intel's 15.3 uJ, and 2^-16 J. */
enum { INTEL_NJ = 61035, SERVER_DRAM_NJ = 15300, AMD_NJ = 15258 };
enum { UW_PER_W = 1000000, POWER_STEP_UW = 125000, MOST_POWER_STEPS = 0x7fff };
enum { MAX_LIMITS = 2, MAX_SUBZONES = 2 };

struct limit {
    const char *name;
    unsigned watts, most_watts, window_us;
};

struct zone {
    const char *name;
    enum ppl_sim_rail rail;
    unsigned tick_nj;
    struct limit limits[MAX_LIMITS];
};

// clang-format off
#define PACKAGE(watts, peak, most) {"package", PPL_SIM_PACKAGE, INTEL_NJ, \
    {{"long_term", watts, watts, 999424}, {"short_term", peak, most, 2440}}}
#define UNLIMITED(most) {{"long_term", 0, most, 976}}

static const struct processor {
    struct zone package, subzones[MAX_SUBZONES], platform;
    bool has_mmio;
} processors[PPL_SIM_MACHINE_KINDS] = {
    [PPL_SIM_SKYLAKE_SP] = {PACKAGE(125, 150, 250),
        .subzones = {{"dram", PPL_SIM_MEMORY, SERVER_DRAM_NJ, UNLIMITED(36)}}},
    [PPL_SIM_SAPPHIRE_RAPIDS] = {PACKAGE(270, 324, 540),
        .subzones = {{"dram", PPL_SIM_MEMORY, INTEL_NJ, UNLIMITED(60)}}},
    [PPL_SIM_ALDER_LAKE] = {PACKAGE(45, 115, 0),
        .subzones = {{"core", PPL_SIM_CORES, INTEL_NJ, UNLIMITED(0)},
                     {"uncore", PPL_SIM_GRAPHICS, INTEL_NJ, UNLIMITED(0)}},
        .platform = {"psys", PPL_SIM_PLATFORM, INTEL_NJ,
                     {{"long_term", 0, 0, 27983872}, {"short_term", 0, 0, 976}}},
        .has_mmio = true},
    [PPL_SIM_ZEN4] = {{"package", PPL_SIM_PACKAGE, .tick_nj = AMD_NJ},
        .subzones = {{"core", PPL_SIM_CORES, .tick_nj = AMD_NJ}}},
};
// clang-format on

static uint64_t energy_ticks(const struct ppl_sim_node_file *file)
{
    return ppl_sim_energy_nj(&file->content.draw) / file->content.tick_nj;
}

static void add_limit(const struct limit *limit, unsigned index)
{
    ppl_sim_add_file(PPL_SIM_TEXT(limit->name), "constraint_%u_name", index);
    ppl_sim_add_file((struct ppl_sim_content){.start = (uint64_t)limit->watts * UW_PER_W,
                                              .step = POWER_STEP_UW,
                                              .most = (uint64_t)MOST_POWER_STEPS * POWER_STEP_UW},
                     "constraint_%u_power_limit_uw", index);
    ppl_sim_add_file(PPL_SIM_NUMBER((uint64_t)limit->most_watts * UW_PER_W),
                     "constraint_%u_max_power_uw", index);
    ppl_sim_add_file(
        (struct ppl_sim_content){.start = limit->window_us, .step = 1, .most = UINT32_MAX},
        "constraint_%u_time_window_us", index);
}

/* Into the present folder. The counter has run since boot, so it does not begin at 0. */
static void add_zone(const struct zone *zone, unsigned cpu)
{
    enum { FIRST_TICKS = 100000000 };
    const struct ppl_sim_machine *machine = ppl_sim_machine();
    unsigned die = cpu / ppl_sim_cpus_per_die(machine), dies = machine->dies_per_socket;
    if (zone->rail != PPL_SIM_PACKAGE)
        ppl_sim_add_label("name", "%s", zone->name);
    else if (dies == 1)
        ppl_sim_add_label("name", "%s-%u", zone->name, die);
    else
        ppl_sim_add_label("name", "%s-%u-die-%u", zone->name, die / dies, die % dies);
    ppl_sim_add_file((struct ppl_sim_content){.start = FIRST_TICKS,
                                              .measure = energy_ticks,
                                              .draw = ppl_sim_rail_draw(zone->rail, cpu),
                                              .tick_nj = zone->tick_nj},
                     "energy_uj");
    ppl_sim_add_file((struct ppl_sim_content){.start = UINT32_MAX, .tick_nj = zone->tick_nj},
                     "max_energy_range_uj");
    ppl_sim_add_file(
        (struct ppl_sim_content){.start = zone->limits[0].watts > 0, .step = 1, .most = 1},
        "enabled");
    for (unsigned i = 0; i < MAX_LIMITS && zone->limits[i].name; i++)
        add_limit(&zone->limits[i], i);
}

static void print_modalias(const struct ppl_sim_node_file *file, uint64_t number)
{
    (void)file, (void)number;
    const struct ppl_sim_identity *identity = &ppl_sim_machine()->identity;
    ppl_sim_print("cpu:type:x86,ven%04Xfam%04Xmod%04X:feature:,0000,0001,0002\n",
                  identity->vendor == PAPI_VENDOR_AMD ? 2U : 0U, (unsigned)identity->family,
                  (unsigned)identity->model);
}

void ppl_sim_add_powercap(void)
{
    const struct ppl_sim_machine *machine = ppl_sim_machine();
    const struct processor *processor = &processors[machine->kind];
    if (!processor->package.name)
        return;
    ppl_sim_enter("/sys/devices/system/cpu");
    ppl_sim_add_file((struct ppl_sim_content){.print = print_modalias}, "modalias");
    ppl_sim_enter("/sys/class/powercap/intel-rapl");
    ppl_sim_add_file(PPL_SIM_NUMBER(1), "enabled");

    unsigned dies = machine->sockets * machine->dies_per_socket;
    for (unsigned die = 0; die < dies; die++) {
        unsigned cpu = die * ppl_sim_cpus_per_die(machine);
        ppl_sim_enter("/sys/class/powercap/intel-rapl:%x", die);
        add_zone(&processor->package, cpu);
        for (unsigned i = 0; i < MAX_SUBZONES && processor->subzones[i].name; i++) {
            ppl_sim_enter("/sys/class/powercap/intel-rapl:%x:%x", die, i);
            add_zone(&processor->subzones[i], cpu);
        }
    }
    if (processor->platform.name) {
        ppl_sim_enter("/sys/class/powercap/intel-rapl:%x", dies);
        add_zone(&processor->platform, 0);
    }
    if (processor->has_mmio) {
        ppl_sim_enter("/sys/class/powercap/intel-rapl-mmio:0");
        add_zone(&processor->package, 0);
    }
}
