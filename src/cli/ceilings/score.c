#include "cli/ceilings/score.h"

#include <math.h>

void score_add(struct score *score, int round, double work, struct trial trial)
{
    double span = (double)trial.span_ns / 1e9, running = (double)trial.running_ns / 1e9;
    if (running >= 0.95 * span)
        score->best[round] = fmax(score->best[round], work / span);
    else
        score->best_while_running = fmax(score->best_while_running, work / running);
}

double score_per_second(const struct score *score)
{
    double best = 0;
    for (int round = 0; round < SCORE_ROUNDS; round++)
        best = fmax(best, score->best[round]);
    return best > 0 ? best : score->best_while_running;
}

bool score_is_confirmed(const struct score *score)
{
    double near = 0.9 * score_per_second(score);
    int rounds = 0;
    for (int round = 0; round < SCORE_ROUNDS; round++)
        rounds += score->best[round] > near;
    return rounds >= 2;
}
