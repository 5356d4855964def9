/* Work by one thread, and then twice the same by each of a team: team THREADS. */
#include "kernels.h"

#include <papi.h>
#include <pthread.h>
#include <stdlib.h>

enum { TURNS = 400000, MOST_THREADS = 4 };

static pthread_barrier_t meeting;

static void mark(const char *region)
{
    PAPI_hl_region_begin(region);
    vectors(TURNS, NULL);
    PAPI_hl_region_end(region);
}

/* Between the two, the first thread gets ahead of the others. */
static void *work(void *is_first)
{
    pthread_barrier_wait(&meeting);
    mark("shared");
    if (is_first)
        vectors(3L * TURNS, NULL);
    pthread_barrier_wait(&meeting);
    mark("shared");
    return NULL;
}

int main(int argc, char **argv)
{
    unsigned count = argc > 1 ? (unsigned)strtol(argv[1], NULL, 10) : 1;
    pthread_t threads[MOST_THREADS];
    pthread_barrier_init(&meeting, NULL, count);
    mark("alone");
    for (unsigned i = 1; i < count; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    work(&meeting);
    for (unsigned i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
