#include "cli/ceilings/mixes.h"

/* Values stay near 1 however often these run, since tiny ones are slow on some CPUs. */

static void run_read(const struct kernels *kernels, double *set, size_t count, uint64_t passes)
{
    kernels->read(set, count, passes);
}

static void run_triad(const struct kernels *kernels, double *set, size_t count, uint64_t passes)
{
    size_t each = count / 3;
    kernels->triad(set, set + each, set + 2 * each, 0.5, each, passes);
}

static void run_update(const struct kernels *kernels, double *set, size_t count, uint64_t passes)
{
    kernels->update(set, -1, count, passes);
}

const struct mix mixes[MIX_COUNT] = {
    {"read", run_read, .arrays = 1, .loads = 1},
    {"triad", run_triad, .arrays = 3, .loads = 2, .stores = 1, .allocations = 1},
    {"update", run_update, .arrays = 1, .loads = 1, .stores = 1},
};

size_t mix_bytes(const struct mix *mix, size_t working_set, bool is_first_level)
{
    int moves = mix->loads + mix->stores + (is_first_level ? 0 : mix->allocations);
    return working_set / (size_t)mix->arrays * (size_t)moves;
}
