/* The OCCs of the simulated power9 machine. */
#ifndef PPL_BLOCKGEN_PART_H
#define PPL_BLOCKGEN_PART_H

#include "occ_blockgen/blockgen.h"

struct ppl_sim_occs {
    bool is_running;
    bool forbids_capping;
    uint64_t file_size;
    uint64_t now_ns, busy_ns; /* of the machine, when they were last brought up to date */
    struct ppl_blockgen node;
};

/** The OCCs, brought up to the machine's time; NULL on another machine. Needs its lock. */
struct ppl_sim_occs *ppl_sim_occs(void);

/** Makes new OCCs. Needs the machine's lock. */
void ppl_sim_occs_replace(const struct ppl_blockgen_setup *setup);

#endif
