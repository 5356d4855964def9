/*
 * A sampling profiler for the main thread of an unmodified program.
 *
 *   LD_PRELOAD=./libhotspots.so PROGRAM
 *
 * It samples every HOTSPOTS_PERIOD (250000) counts of HOTSPOTS_EVENT (perf::TASK-CLOCK, which is
 * nanoseconds and needs no hardware counters), and prints the hottest functions at exit.
 */
#include "symbols.h"

#include <papi.h>
#include <papillon.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_SAMPLES = 1 << 20, SHOWN = 10 };

static void *samples[MOST_SAMPLES];
static volatile size_t sample_count;
static int set = PAPI_NULL;
static pid_t profiled;
static const char *event;

/* Runs in a signal handler, so it only notes the address. */
static void take_sample(int overflowed_set, void *address, long long vector, void *context)
{
    (void)overflowed_set, (void)vector, (void)context;
    if (sample_count < MOST_SAMPLES)
        samples[sample_count++] = address;
}

static const char *setting(const char *variable, const char *usual)
{
    const char *value = getenv(variable);
    return value ? value : usual;
}

__attribute__((constructor)) static void begin(void)
{
    event = setting("HOTSPOTS_EVENT", "perf::TASK-CLOCK");
    int period = atoi(setting("HOTSPOTS_PERIOD", "250000")), code = 0;
    if (PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
        PAPI_event_name_to_code(event, &code) == PAPI_OK && PAPI_create_eventset(&set) == PAPI_OK &&
        PAPI_add_event(set, code) == PAPI_OK &&
        PAPI_overflow(set, code, period, 0, take_sample) == PAPI_OK && PAPI_start(set) == PAPI_OK)
        profiled = getpid();
    else
        fprintf(stderr, "hotspots: %s\n", papillon_last_error());
}

struct tally {
    const char *function;
    size_t samples;
};

static int by_address(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t) * (void *const *)a, y = (uintptr_t) * (void *const *)b;
    return (x > y) - (x < y);
}

static int hottest_first(const void *a, const void *b)
{
    size_t x = ((const struct tally *)a)->samples, y = ((const struct tally *)b)->samples;
    return (x < y) - (x > y);
}

static size_t tally_samples(struct tally *tallies)
{
    size_t count = 0, at = 0;
    qsort(samples, sample_count, sizeof *samples, by_address);
    for (size_t i = 0; i < sample_count; i++) {
        if (i == 0 || samples[i] != samples[i - 1]) {
            const char *function = function_at(samples[i]);
            for (at = 0; at < count && tallies[at].function != function;)
                at++;
            count += at == count;
            tallies[at].function = function;
        }
        tallies[at].samples++;
    }
    qsort(tallies, count, sizeof *tallies, hottest_first);
    return count;
}

__attribute__((destructor)) static void report(void)
{
    static struct tally tallies[MOST_SAMPLES];
    if (profiled != getpid())
        return;
    PAPI_stop(set, NULL);
    size_t count = tally_samples(tallies);
    fprintf(stderr, "%zu samples of %s%s%s\n", sample_count, event,
            papillon_origin() == PAPILLON_MEASURED ? "" : ", on a simulated machine",
            sample_count == MOST_SAMPLES ? "; later ones were dropped, so raise HOTSPOTS_PERIOD"
                                         : "");
    for (size_t i = 0; i < count && i < SHOWN; i++)
        fprintf(stderr, "%6.1f %%  %s\n", 100.0 * (double)tallies[i].samples / (double)sample_count,
                tallies[i].function);
}
