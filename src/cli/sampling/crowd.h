/* How many threads work side by side in each function, from samples of CPU time. */
#ifndef CLI_SAMPLING_CROWD_H
#define CLI_SAMPLING_CROWD_H

#include "cli/symbols/numbering.h"
#include "cli/symbols/symbols.h"

/** All zero is an empty one. */
struct crowd {
    struct numbering stays; /* by site and thread */
    struct stay {
        double ns, ns_times_running;
    } * times;
    double running; /* threads of the program, as a moving average */
    uint64_t latest;
};

/** Samples come in the order of their @p time. Each stands for @p ns of its thread. */
void crowd_add(struct crowd *crowd, uint32_t site, uint32_t thread, uint64_t time, uint64_t ns);

/** A number from 1 up for each function of the profile, whose paths are all there. For free(). */
double *crowd_threads(const struct crowd *crowd, struct symbols *symbols,
                      const struct profile *profile);

void crowd_clear(struct crowd *crowd);

#endif
