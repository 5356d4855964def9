/* The PMUs and tracepoints of the linux machine, and the list of all machines' tables. */
#include "perf_mock/pmus.h"

// clang-format off
#define COUNTS(...) {.weight = {__VA_ARGS__}}
#define OF(activity) [PAPILLON_SIM_##activity]

static const struct ppl_sim_pmus linux_pmus = {
    .machine = "linux",
    .pmus = PPL_SIM_LIST(pmu,
        {"cpu", PERF_TYPE_RAW,
         .formats = PPL_SIM_LIST(format, {"event", "config:0-7"}, {"umask", "config:8-23"}),
         .aliases = PPL_SIM_LIST(alias,
            {"cpu-cycles", .terms = "event=0x01"},
            {"instructions", .terms = "event=0x04"},
            {"mem-loads", .terms = "event=0x07"},
            {"mem-stores", .terms = "event=0x08"},
            {"branch-instructions", .terms = "event=0x0a"},
            {"branch-misses", .terms = "event=0x0b"})},
        {"msr", 10, PPL_SIM_REGISTER_PMU,
         .formats = PPL_SIM_LIST(format, {"event", "config:0-63"}),
         .aliases = PPL_SIM_LIST(alias, {"tsc", .terms = "event=0x00"}),
         .codes = PPL_SIM_LIST(code, {"tsc", 0, .meter = COUNTS(OF(CYCLES) = 1)})},
        /* A busy CPU draws 9.3 W, and an idle one nothing. */
        {"power", 11, PPL_SIM_UNCORE_PMU,
         .formats = PPL_SIM_LIST(format, {"event", "config:0-7"}),
         .aliases = PPL_SIM_LIST(alias,
            {"energy-pkg", "event=0x02", "2.3283064365386962890625e-10", "Joules"}),
         .codes = PPL_SIM_LIST(code, {"package", 2, .meter = COUNTS(OF(NANOSECONDS) = 40)})},
        {"uncore_imc", 12, PPL_SIM_UNCORE_PMU, .boxes = 2,
         .formats = PPL_SIM_LIST(format, {"event", "config:0-7"}, {"umask", "config:8-15"}),
         .aliases = PPL_SIM_LIST(alias,
            {"cas_count_read", "event=0x04,umask=0x03", "6.103515625e-5", "MiB"},
            {"cas_count_write", "event=0x04,umask=0x0c", "6.103515625e-5", "MiB"}),
         .codes = PPL_SIM_LIST(code,
            {"reads", 0x0304, .meter = COUNTS(OF(LOADS_FROM_MEMORY) = 1, OF(STORES_FROM_MEMORY) = 1,
                                              OF(FETCHES_FROM_MEMORY) = 1)},
            {"writes", 0x0c04, .meter = COUNTS(OF(WRITE_BACKS) = 1)})}),
    .tracepoints = PPL_SIM_LIST(tracepoint,
        /* The machine does not tell system calls apart: each is a read. */
        {"syscalls/sys_enter_read", COUNTS(OF(SYSTEM_CALLS) = 1)},
        {"syscalls/sys_exit_read", COUNTS(OF(SYSTEM_CALLS) = 1)},
        {"raw_syscalls/sys_enter", COUNTS(OF(SYSTEM_CALLS) = 1)},
        {"sched/sched_switch", COUNTS(OF(VOLUNTARY_SWITCHES) = 1, OF(FORCED_SWITCHES) = 1)},
        {"sched/sched_migrate_task", COUNTS(OF(MIGRATIONS) = 1)}),
};
// clang-format on

const struct ppl_sim_pmus *const ppl_sim_pmu_tables[] = {&linux_pmus,
                                                         &ppl_sim_skylake_pmus,
                                                         &ppl_sim_sapphire_rapids_pmus,
                                                         &ppl_sim_alder_lake_pmus,
                                                         &ppl_sim_zen4_pmus,
                                                         &ppl_sim_grace_pmus,
                                                         NULL};
