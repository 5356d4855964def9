/* The events of a real processor: their codes, libpfm4's names for them, and what they count. */
#ifndef PPL_SIM_CPUS_EVENTS_H
#define PPL_SIM_CPUS_EVENTS_H

#include "machine/activity.h"

/** One value of the config word. Without weights, it is the name of a combination of others. */
struct ppl_sim_mask {
    const char *mask; /* NULL if libpfm4 has no name for it; those come after the named ones */
    uint64_t config;
    const char *description;
    int8_t weight[PAPILLON_SIM_TOTALS];
    bool never;       /* it counts something that simulated machines do not do, so it is truly 0 */
    uint64_t config1; /* of an offcore event */
};

/** How the hardware reads a unit mask that is not in the list. */
enum ppl_sim_masking {
    PPL_SIM_LISTED,    /* in no known way */
    PPL_SIM_BY_BITS,   /* it selects each code all of whose bits it has */
    PPL_SIM_BY_SUM,    /* the same, of codes that weigh one activity but count different things */
    PPL_SIM_BY_DIGITS, /* each hexadecimal digit selects one code */
    PPL_SIM_OFFCORE,   /* config1 selects requests, and where they were answered */
};

struct ppl_sim_entry {
    const char *name, *description;
    const struct ppl_sim_mask *codes; /* up to one without a description */
    enum ppl_sim_masking masking;
    const char *usual_mask; /* that the bare name stands for */
};

enum { PPL_SIM_CATALOG_LISTS = 4 };

/** Processors of one family share lists. Each ends with an entry without a name. */
struct ppl_sim_catalog {
    const struct ppl_sim_entry *lists[PPL_SIM_CATALOG_LISTS];
    bool has_counter_masks; /* x86's "c", "i" and "e" modifiers */
};

/** What an event counts: one sum of activity, less another. */
struct ppl_sim_counting {
    struct ppl_sim_meter meter, less;
    bool never;
    bool is_offcore; /* config1 needs a register */
};

/** NULL past the last. */
const struct ppl_sim_entry *ppl_sim_entry_at(const struct ppl_sim_catalog *catalog, size_t index);

/** Adds the code's weights to @p counting. False if it is not modelled. */
bool ppl_sim_decode(const struct ppl_sim_catalog *catalog, uint64_t config, uint64_t config1,
                    struct ppl_sim_counting *counting);

#endif
