#include "cli/sampling/crowd.h"

#include <math.h>

/* Some samples of each thread, at the usual frequency. */
static const double memory_ns = 4e6;

void crowd_add(struct crowd *crowd, uint32_t site, uint32_t thread, uint64_t time, uint64_t ns)
{
    double gap = time > crowd->latest ? (double)(time - crowd->latest) : 0;
    crowd->latest = time;
    double own = (double)ns / memory_ns;
    crowd->running = crowd->running * exp(-gap / memory_ns) + own;
    /* The sampled thread is seen at the top of its sawtooth, and counts as one. */
    double running = crowd->running + own / expm1(-own) + 1;

    size_t count = crowd->stays.count;
    uint32_t number = numbering_add(&crowd->stays, (struct pair){site, thread});
    if (number == count) {
        crowd->times = cli_grow(crowd->times, count, sizeof *crowd->times);
        crowd->times[number] = (struct stay){0, 0};
    }
    crowd->times[number].ns += (double)ns;
    crowd->times[number].ns_times_running += (double)ns * running;
}

/*
 * Two limits hold. A function lasts at least as long as its slowest thread, which leaves out those
 * that spin elsewhere; and it has no more threads than were running, which leaves out those that
 * came one after another.
 */
double *crowd_threads(const struct crowd *crowd, struct symbols *symbols,
                      const struct profile *profile)
{
    struct numbering by_function = {0};
    double *of_thread = cli_allocate(crowd->stays.count, sizeof *of_thread);
    double *threads = cli_allocate(profile->function_count, sizeof *threads);
    struct sum {
        struct stay all;
        double slowest;
    } *sums = cli_allocate(profile->function_count, sizeof *sums);
    for (size_t i = 0, count; i < crowd->stays.count; i++) {
        struct pair key = crowd->stays.pairs[i];
        key.first = symbols_frames(symbols, (uint32_t)key.first, &count)->function;
        struct sum *sum = &sums[key.first];
        sum->all.ns += crowd->times[i].ns;
        sum->all.ns_times_running += crowd->times[i].ns_times_running;
        double *own = &of_thread[numbering_add(&by_function, key)];
        *own += crowd->times[i].ns;
        sum->slowest = fmax(sum->slowest, *own);
    }
    for (size_t i = 0; i < profile->function_count; i++) {
        const struct stay *all = &sums[i].all;
        threads[i] = fmax(1, fmin(all->ns / sums[i].slowest, all->ns_times_running / all->ns));
    }
    numbering_clear(&by_function);
    free(of_thread);
    free(sums);
    return threads;
}

void crowd_clear(struct crowd *crowd)
{
    numbering_clear(&crowd->stays);
    free(crowd->times);
}
