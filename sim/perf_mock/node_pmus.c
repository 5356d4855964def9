/* What sysfs says on the nodes with real processors, and what their uncore PMUs count. */
#include "cpus/cpu.h"
#include "cpus/words.h"
#include "perf_mock/pmus.h"

// clang-format off
#define FORMATS(...) .formats = PPL_SIM_LIST(format, __VA_ARGS__)
#define ALIASES(...) .aliases = PPL_SIM_LIST(alias, __VA_ARGS__)
#define ALIAS(name, text) {name, .terms = (text)}
#define IN_LINES(name, text) {name, text, "6.103515625e-5", "MiB"}
#define COUNTED(...) .codes = PPL_SIM_LIST(code, __VA_ARGS__)
#define COUNTS(name, config, ...) {name, config, .meter = {.weight = {__VA_ARGS__}}}
#define LINES(reads, writes, all) COUNTED( \
    COUNTS("reads", reads, MEMORY_READS(1)), \
    COUNTS("writes", writes, MEMORY_WRITES(1)), \
    COUNTS("both", all, MEMORY_READS(1), MEMORY_WRITES(1)))

#define EVENT_AND_MASK {"event", "config:0-7"}, {"umask", "config:8-15"}
#define COUNTER_MASKS {"edge", "config:18"}, {"inv", "config:23"}, {"cmask", "config:24-31"}
#define INTEL_FORMATS \
    EVENT_AND_MASK, COUNTER_MASKS, {"pc", "config:19"}, {"offcore_rsp", "config1:0-63"}
#define INTEL_ALIASES \
    ALIAS("cpu-cycles", "event=0x3c"), \
    ALIAS("instructions", "event=0xc0"), \
    ALIAS("cache-references", "event=0x2e,umask=0x4f"), \
    ALIAS("cache-misses", "event=0x2e,umask=0x41"), \
    ALIAS("branch-instructions", "event=0xc4"), \
    ALIAS("branch-misses", "event=0xc5"), \
    ALIAS("bus-cycles", "event=0x3c,umask=0x01"), \
    ALIAS("ref-cycles", "event=0x00,umask=0x03")
#define GOLDEN_COVE FORMATS(INTEL_FORMATS), ALIASES( \
    INTEL_ALIASES, \
    ALIAS("slots", "event=0x00,umask=0x4"), \
    ALIAS("topdown-retiring", "event=0x00,umask=0x80"), \
    ALIAS("topdown-bad-spec", "event=0x00,umask=0x81"), \
    ALIAS("topdown-fe-bound", "event=0x00,umask=0x82"), \
    ALIAS("topdown-be-bound", "event=0x00,umask=0x83"), \
    ALIAS("topdown-heavy-ops", "event=0x00,umask=0x84"), \
    ALIAS("topdown-br-mispredict", "event=0x00,umask=0x85"), \
    ALIAS("topdown-fetch-lat", "event=0x00,umask=0x86"), \
    ALIAS("topdown-mem-bound", "event=0x00,umask=0x87"))

#define MSR {"msr", 9, PPL_SIM_REGISTER_PMU, FORMATS({"event", "config:0-63"}), \
    ALIASES(ALIAS("tsc", "event=0x00")), COUNTED(COUNTS("tsc", 0, ONE(CYCLES)))}
#define JOULES(name, code) {"energy-" name, "event=0x0" #code, "2.3283064365386962890625e-10", "Joules"}
#define RAIL(name, code, bits) {#name, code, .rail = PPL_SIM_##name, .rail_bits = (bits)}
#define POWER "power", PPL_SIM_POWER_TYPE, PPL_SIM_UNCORE_PMU, .is_per_die = true, \
    FORMATS({"event", "config:0-7"})
#define SERVER_POWER(memory_bits) {POWER, ALIASES(JOULES("pkg", 2), JOULES("ram", 3)), \
    COUNTED(RAIL(PACKAGE, 2, 14), RAIL(MEMORY, 3, memory_bits))}
#define MEMORY(name, count) name, PPL_SIM_FIRST_MEMORY_TYPE, PPL_SIM_UNCORE_PMU, .boxes = (count)

const struct ppl_sim_pmus ppl_sim_skylake_pmus = {"skylake-sp", .pmus = PPL_SIM_LIST(pmu,
    {"cpu", PERF_TYPE_RAW, FORMATS(INTEL_FORMATS, {"any", "config:21"}), ALIASES(
        INTEL_ALIASES,
        ALIAS("topdown-slots-issued", "event=0xe,umask=0x1"),
        ALIAS("topdown-slots-retired", "event=0xc2,umask=0x2"),
        ALIAS("topdown-fetch-bubbles", "event=0x9c,umask=0x1"))},
    MSR,
    SERVER_POWER(16),
    {MEMORY("uncore_imc", 6), FORMATS(EVENT_AND_MASK), LINES(0x0304, 0x0c04, 0x0f04), ALIASES(
        IN_LINES("cas_count_read", "event=0x04,umask=0x03"),
        IN_LINES("cas_count_write", "event=0x04,umask=0x0c"))})};

const struct ppl_sim_pmus ppl_sim_sapphire_rapids_pmus = {"sapphire-rapids",
    .pmus = PPL_SIM_LIST(pmu,
    {"cpu", PERF_TYPE_RAW, GOLDEN_COVE},
    MSR,
    SERVER_POWER(14),
    {MEMORY("uncore_imc", 8), FORMATS(EVENT_AND_MASK), LINES(0xcf05, 0xf005, 0xff05), ALIASES(
        IN_LINES("cas_count_read", "event=0x05,umask=0xcf"),
        IN_LINES("cas_count_write", "event=0x05,umask=0xf0"))})};

const struct ppl_sim_pmus ppl_sim_alder_lake_pmus = {"alder-lake", .pmus = PPL_SIM_LIST(pmu,
    {"cpu_core", PERF_TYPE_RAW, .cpus = "0-11", GOLDEN_COVE},
    {"cpu_atom", PPL_SIM_ATOM_TYPE, .cpus = "12-19", FORMATS(INTEL_FORMATS), ALIASES(
        INTEL_ALIASES,
        ALIAS("topdown-retiring", "event=0xc2,umask=0x0"),
        ALIAS("topdown-bad-spec", "event=0x73,umask=0x0"),
        ALIAS("topdown-fe-bound", "event=0x71,umask=0x0"),
        ALIAS("topdown-be-bound", "event=0x74,umask=0x0"))},
    MSR,
    {POWER, ALIASES(JOULES("cores", 1), JOULES("pkg", 2), JOULES("gpu", 4), JOULES("psys", 5)),
     COUNTED(RAIL(CORES, 1, 14), RAIL(PACKAGE, 2, 14), RAIL(GRAPHICS, 4, 14), RAIL(PLATFORM, 5, 14))},
    {MEMORY("uncore_imc_free_running", 2), FORMATS(EVENT_AND_MASK), LINES(0x20ff, 0x30ff, 0x10ff),
     ALIASES(
        IN_LINES("data_read", "event=0xff,umask=0x20"),
        IN_LINES("data_write", "event=0xff,umask=0x30"),
        IN_LINES("data_total", "event=0xff,umask=0x10"))})};

const struct ppl_sim_pmus ppl_sim_zen4_pmus = {"zen4", .pmus = PPL_SIM_LIST(pmu,
    {"cpu", PERF_TYPE_RAW,
     FORMATS({"event", "config:0-7,32-35"}, {"umask", "config:8-15"}, COUNTER_MASKS), ALIASES(
        ALIAS("cpu-cycles", "event=0x76"),
        ALIAS("instructions", "event=0xc0"),
        ALIAS("cache-references", "event=0x60,umask=0xff"),
        ALIAS("cache-misses", "event=0x64,umask=0x09"),
        ALIAS("branch-instructions", "event=0xc2"),
        ALIAS("branch-misses", "event=0xc3"),
        ALIAS("stalled-cycles-frontend", "event=0xa9"),
        ALIAS("ref-cycles", "event=0x120,umask=0x01"))},
    MSR,
    {POWER, ALIASES(JOULES("pkg", 2)), COUNTED(RAIL(PACKAGE, 2, 16))},
    {MEMORY("amd_umc", 12), FORMATS({"event", "config:0-7"}, {"rdwrmask", "config:8-9"}),
     LINES(0x010a, 0x020a, 0x000a)})};

#define ARM(name, code) ALIAS(#name, "event=" #code)

const struct ppl_sim_pmus ppl_sim_grace_pmus = {"grace", .release = "6.8.0",
    .pmus = PPL_SIM_LIST(pmu,
    {"armv8_pmuv3_0", PPL_SIM_ARM_TYPE, .cpus = "0-71",
     FORMATS({"event", "config:0-15"}, {"long", "config1:0"}, {"rdpmc", "config1:1"}), ALIASES(
        ARM(l1i_cache_refill, 0x0001), ARM(l1i_tlb_refill, 0x0002), ARM(l1d_cache_refill, 0x0003),
        ARM(l1d_cache, 0x0004), ARM(l1d_tlb_refill, 0x0005), ARM(inst_retired, 0x0008),
        ARM(exc_taken, 0x0009), ARM(exc_return, 0x000a), ARM(br_mis_pred, 0x0010),
        ARM(cpu_cycles, 0x0011), ARM(br_pred, 0x0012), ARM(mem_access, 0x0013),
        ARM(l1i_cache, 0x0014), ARM(l1d_cache_wb, 0x0015), ARM(l2d_cache, 0x0016),
        ARM(l2d_cache_refill, 0x0017), ARM(l2d_cache_wb, 0x0018), ARM(bus_access, 0x0019),
        ARM(inst_spec, 0x001b), ARM(bus_cycles, 0x001d), ARM(l2d_cache_allocate, 0x0020),
        ARM(br_retired, 0x0021), ARM(br_mis_pred_retired, 0x0022), ARM(stall_frontend, 0x0023),
        ARM(stall_backend, 0x0024), ARM(l1d_tlb, 0x0025), ARM(l1i_tlb, 0x0026),
        ARM(l3d_cache_allocate, 0x0029), ARM(l3d_cache_refill, 0x002a), ARM(l3d_cache, 0x002b),
        ARM(l2d_tlb_refill, 0x002d), ARM(l2d_tlb, 0x002f), ARM(remote_access, 0x0031),
        ARM(dtlb_walk, 0x0034), ARM(itlb_walk, 0x0035), ARM(ll_cache_rd, 0x0036),
        ARM(ll_cache_miss_rd, 0x0037), ARM(l1d_cache_lmiss_rd, 0x0039), ARM(op_retired, 0x003a),
        ARM(op_spec, 0x003b), ARM(stall, 0x003c), ARM(stall_slot_backend, 0x003d),
        ARM(stall_slot_frontend, 0x003e), ARM(stall_slot, 0x003f), ARM(cnt_cycles, 0x4004),
        ARM(stall_backend_mem, 0x4005), ARM(l1i_cache_lmiss, 0x4006),
        ARM(l2d_cache_lmiss_rd, 0x4009))},
    {MEMORY("nvidia_scf_pmu", 1), FORMATS({"event", "config:0-32"}),
     ALIASES(ARM(cmem_rd_data, 0x1a5), ARM(cmem_wr_total_bytes, 0x1db)), COUNTED(
        COUNTS("transfers of 32 bytes from memory", 0x1a5, MEMORY_READS(2)),
        COUNTS("bytes to memory", 0x1db, MEMORY_WRITES(64)))})};
// clang-format on
