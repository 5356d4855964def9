/*
 * A machine's PMUs and tracepoints, as tables: what sysfs and tracefs say of them, and what their
 * events measure. Each list ends with an empty row, and NULL is an empty list.
 */
#ifndef PPL_SIM_PMUS_H
#define PPL_SIM_PMUS_H

#include "machine/power.h"

#include <linux/perf_event.h>

#define PPL_SIM_LIST(type, ...)     \
    (const struct ppl_sim_##type[]) \
    {                               \
        __VA_ARGS__,                \
        {                           \
            0                       \
        }                           \
    }

/** A file of the PMU's format folder, such as {"umask", "config:8-15"}. */
struct ppl_sim_format {
    const char *name, *bits;
};

/** A file of its events folder, and optionally the .scale and .unit beside it. */
struct ppl_sim_alias {
    const char *name, *terms, *scale, *unit;
};

/** A code that the PMU takes. It refuses any other with EINVAL. */
struct ppl_sim_code {
    const char *name; /* for the reader of the table */
    uint64_t config;
    struct ppl_sim_meter meter;
    uint64_t config1, config2;
    enum ppl_sim_rail rail; /* if it has one, it counts that energy in 2^-32 J, and no meter */
    unsigned rail_bits;     /* in steps of 2^-bits J */
};

enum ppl_sim_pmu_role {
    PPL_SIM_CORE_PMU,     /* its events take the core's counters */
    PPL_SIM_REGISTER_PMU, /* like msr: follows a task in all modes, and takes no counter */
    PPL_SIM_UNCORE_PMU,   /* counts every task on the socket, in all modes */
};

struct ppl_sim_pmu {
    const char *name;
    uint32_t type;
    enum ppl_sim_pmu_role role;
    /* A core PMU's file "cpus", if it has one. An uncore PMU's "cpumask"; without it, the first CPU
     * of each socket. */
    const char *cpus;
    /* If not 0, there are NAME_0, NAME_1 and so on, with types in a row. Each sees an equal part of
     * the socket's activity. */
    unsigned boxes;
    const struct ppl_sim_format *formats;
    const struct ppl_sim_alias *aliases;
    const struct ppl_sim_code *codes; /* NULL for a core PMU that has those of natives.c */
    bool is_per_die;        /* an uncore PMU that has a unit on each die, rather than each socket */
    unsigned lacks_generic; /* a core PMU refuses the PERF_COUNT_HW_ events of these bits */
};

/** Its id is its place in the list, from 1. */
struct ppl_sim_tracepoint {
    const char *name; /* "subsystem/name" */
    struct ppl_sim_meter meter;
};

struct ppl_sim_pmus {
    const char *machine;
    const struct ppl_sim_pmu *pmus;
    const struct ppl_sim_tracepoint *tracepoints;
    const char *tracefs;    /* where it is mounted; NULL for the usual place */
    bool tracefs_is_closed; /* to this user */
    const char *release;    /* of the kernel; NULL for the host's */
};

/* In node_pmus.c. */
extern const struct ppl_sim_pmus ppl_sim_skylake_pmus, ppl_sim_sapphire_rapids_pmus,
    ppl_sim_alder_lake_pmus, ppl_sim_zen4_pmus, ppl_sim_grace_pmus;

/** The machines that have any; pmu_tables.c lists them. NULL after the last. */
extern const struct ppl_sim_pmus *const ppl_sim_pmu_tables[];

/** The current machine's, with empty lists if it has none. */
const struct ppl_sim_pmus *ppl_sim_pmus(void);

/** For tests: replaces them, until the next reset. */
void ppl_sim_use_pmus(const struct ppl_sim_pmus *table);

/** The PMU that an event belongs to, if the tables have it. */
struct ppl_sim_unit {
    const struct ppl_sim_pmu *pmu;
    unsigned box;
    const struct ppl_sim_code *energy; /* the event's code, if that has a rail */
};

/** False if no PMU has that type. */
bool ppl_sim_find_unit(uint32_t type, struct ppl_sim_unit *unit);

/** Fills in the zeroed @p unit and @p meter for any event, or gives the kernel's refusal. */
int ppl_sim_find_event(const struct perf_event_attr *attr, long task, struct ppl_sim_unit *unit,
                       struct ppl_sim_meter *meter);

static inline bool ppl_sim_has_role(const struct ppl_sim_unit *unit, enum ppl_sim_pmu_role role)
{
    return unit->pmu && unit->pmu->role == role;
}

/** Whether an event that was opened on @p opened_on sees what happens on @p cpu. */
bool ppl_sim_unit_sees(const struct ppl_sim_unit *unit, int opened_on, unsigned cpu);

/** False for the PMU of another kind of core than @p cpu. */
bool ppl_sim_unit_serves(const struct ppl_sim_unit *unit, unsigned cpu);

/** The box's part of a socket's @p total. The parts of all boxes add up to it. */
static inline uint64_t ppl_sim_unit_part(const struct ppl_sim_unit *unit, uint64_t total)
{
    return unit->pmu && unit->pmu->boxes ? (total + unit->box) / unit->pmu->boxes : total;
}

static inline unsigned ppl_sim_socket_of(unsigned cpu)
{
    return cpu / ppl_sim_cpus_per_socket(ppl_sim_machine());
}

#endif
