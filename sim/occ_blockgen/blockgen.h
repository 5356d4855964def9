/* A node of OCCs whose sensors follow a load and a power cap, and the image that they write. */
#ifndef PPL_BLOCKGEN_H
#define PPL_BLOCKGEN_H

#include "occ_blockgen/firmware.h"

enum { PPL_BLOCKGEN_MAX_OCCS = 8, PPL_BLOCKGEN_MIN_CAP = 500, PPL_BLOCKGEN_MAX_CAP = 3050 };

struct ppl_blockgen_setup {
    unsigned occ_count, master;
    struct ppl_blockgen_chip chip; /* but for is_master */
    uint64_t uptime_ns;            /* for which the node has idled */
};

/** Two sockets of 16 cores that have run release op920 for an hour. */
extern const struct ppl_blockgen_setup ppl_blockgen_default_setup;

/** Some megabytes, of which only the part for the OCCs in use is touched. */
struct ppl_blockgen {
    unsigned occ_count;
    uint64_t uptime_ns;
    double load;  /* from 0 to 1 */
    unsigned cap; /* in watts */
    struct ppl_blockgen_occ occs[PPL_BLOCKGEN_MAX_OCCS];
    uint8_t image[PPL_BLOCKGEN_MAX_OCCS * PPL_BLOCKGEN_BLOCK_BYTES];
};

void ppl_blockgen_init(struct ppl_blockgen *node, const struct ppl_blockgen_setup *setup);

/** Lets time pass. Changes to the node or an OCC that were made since the last call hold from it.
 */
void ppl_blockgen_run(struct ppl_blockgen *node, uint64_t nanoseconds);

/** Whether running for so long could change the image. */
bool ppl_blockgen_writes_within(const struct ppl_blockgen *node, uint64_t nanoseconds);

/** Restarts an OCC with the settings in its `chip`. Its pinned sensors stay pinned. */
void ppl_blockgen_restart(struct ppl_blockgen *node, unsigned occ);

static inline size_t ppl_blockgen_size(const struct ppl_blockgen *node)
{
    return (size_t)node->occ_count * PPL_BLOCKGEN_BLOCK_BYTES;
}

/** The time since power-on that a timestamp stands for. */
static inline uint64_t ppl_blockgen_ns(uint64_t timestamp)
{
    return timestamp / 64 * 125 + timestamp % 64 * 125 / 64;
}

#endif
