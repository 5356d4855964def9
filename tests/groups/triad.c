/* a = b + s * c over 24 MiB, in as many threads as the argument says. */
#include <pthread.h>
#include <stdlib.h>

enum { LENGTH = 1 << 20, PASSES = 4, MOST_THREADS = 4 };

static long threads;

__attribute__((noinline)) static void triad(double *restrict a, const double *restrict b,
                                            const double *restrict c, long length)
{
    for (long i = 0; i < length; i++)
        a[i] = b[i] + 3 * c[i];
}

static void *work(void *part)
{
    double *a = part;
    for (int pass = 0; pass < PASSES; pass++)
        triad(a, a + LENGTH, a + 2L * LENGTH, LENGTH / threads);
    return NULL;
}

int main(int argc, char **argv)
{
    threads = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    if (threads < 1 || threads > MOST_THREADS)
        return 2;
    double *arrays = calloc(3L * LENGTH, sizeof *arrays);
    pthread_t team[MOST_THREADS];
    for (long i = 0; i < threads; i++)
        pthread_create(&team[i], NULL, work, arrays + i * LENGTH / threads);
    for (long i = 0; i < threads; i++)
        pthread_join(team[i], NULL);
    free(arrays);
    return 0;
}
