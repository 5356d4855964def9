/* Working out the number that one reader sees, from its baselines. */
#ifndef PPL_LIBSDE_NUMBER_H
#define PPL_LIBSDE_NUMBER_H

#include "libsde/source.h"

/** One reader's baselines, by the serial of the source. All zero is a start; a missing one is 0. */
struct sde_baselines {
    struct sde_baseline_table *table;
    bool are_shared;         /* it has none of its own, and uses those of all users of sde_ti_* */
    uint64_t last_rebase;    /* numbers each attempt to move them */
    uint64_t settled_rebase; /* the last that went through; others have no effect */
};

/** One pass over a reader's events, in a section. */
struct sde_reading {
    struct sde_thread *self;
    struct sde_baselines *baselines;
    uint64_t rebase;     /* 0 to leave the baselines alone */
    const char *problem; /* after SDE_EINVAL */
};

struct sde_number {
    uint64_t bits;
    bool is_double, is_absent;
};

int ppl_sde_read_single(struct sde_reading *reading, struct sde_source *source,
                        struct sde_number *number);

/** For any source but one that gives a block. Takes no lock and leaves the heap alone. */
static inline int sde_read_number(struct sde_reading *reading, struct sde_source *source,
                                  struct sde_number *number, int depth)
{
    return source->kind->combine ? source->kind->combine(reading, source, number, depth)
                                 : ppl_sde_read_single(reading, source, number);
}

uint64_t ppl_sde_baseline_of(const struct sde_baselines *baselines,
                             const struct sde_source *source);

void ppl_sde_baselines_free(struct sde_baselines *baselines);

#endif
