/* The rate that a loop's trials show it can reach. They come in rounds, some time apart. */
#ifndef CLI_CEILINGS_SCORE_H
#define CLI_CEILINGS_SCORE_H

#include "cli/ceilings/team.h"

#include <stdbool.h>

enum { SCORE_ROUNDS = 10 };

/* It starts zeroed. */
struct score {
    double best[SCORE_ROUNDS]; /* of the trials in which the threads ran together throughout */
    double best_while_running; /* by CPU time, for when there are none */
};

/** @p work is that of all threads together. */
void score_add(struct score *score, int round, double work, struct trial trial);

double score_per_second(const struct score *score);

/** Whether a second round came within a tenth of the best. */
bool score_is_confirmed(const struct score *score);

#endif
