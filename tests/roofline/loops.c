/* Loops whose flops and bytes are known: loops [NAME ELEMENTS ROUNDS THREADS]... */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef MARKED
#include <papi.h>
#else
#define PAPI_hl_region_begin(name)
#define PAPI_hl_region_end(name)
#endif

#define KEPT __attribute__((noinline))
typedef double pair __attribute__((vector_size(16)));

struct share {
    void (*loop)(double *a, const double *b, const double *c, long count);
    double *a;
    long count, rounds;
};

/* 2 flops an element, which loads 16 bytes and stores 8. */
KEPT static void triad(double *a, const double *b, const double *c, long count)
{
    for (long i = 0; i < count; i++)
        a[i] = b[i] + 3 * c[i];
}

KEPT static void pairs(double *a, const double *b, const double *c, long count)
{
    for (long i = 0; i < count / 2; i++)
        ((pair *)a)[i] = ((const pair *)b)[i] + 3 * ((const pair *)c)[i];
}

/* 2 flops in single precision for each element, and no access. The mark keeps copies apart. */
#define CHAIN(name, mark)                                                          \
    KEPT static void name(double *a, const double *b, const double *c, long count) \
    {                                                                              \
        float sum = (float)*b, step = (float)*c;                                   \
        for (long i = 0; i < count; i++)                                           \
            sum = sum * step + step;                                               \
        a[mark] = sum;                                                             \
    }
CHAIN(chain, 0)
CHAIN(kernel_zen, 1)
CHAIN(kernel_haswell, 2)

KEPT static void integers(double *a, const double *b, const double *c, long count)
{
    (void)b, (void)c;
    unsigned long state = 1;
    for (long i = 0; i < count; i++)
        state = state * 6364136223846793005UL + (state >> 7);
    memcpy(a, &state, sizeof state);
}

static void *work(void *argument)
{
    const struct share *share = argument;
    for (long round = 0; round < share->rounds; round++)
        share->loop(share->a, share->a + share->count, share->a + 2 * share->count, share->count);
    return NULL;
}

static void run(const char *name, long count, long rounds, long threads)
{
    static const struct {
        const char *name;
        void (*loop)(double *a, const double *b, const double *c, long count);
    } loops[] = {{"triad", triad},       {"pairs", pairs},    {"chain", chain},
                 {"integers", integers}, {"zen", kernel_zen}, {"haswell", kernel_haswell}};
    struct share shares[threads];
    pthread_t others[threads];
    size_t chosen = 0;
    while (strcmp(loops[chosen].name, name) != 0)
        chosen++;
    count /= threads;
    for (long t = 0; t < threads; t++) {
        shares[t] = (struct share){loops[chosen].loop, aligned_alloc(64, 24 * (size_t)count), count,
                                   rounds};
        for (long i = 0; i < 3 * count; i++)
            shares[t].a[i] = 0.5;
    }
    PAPI_hl_region_begin(name);
    for (long t = 1; t < threads; t++)
        pthread_create(&others[t], NULL, work, &shares[t]);
    work(shares);
    for (long t = 1; t < threads; t++)
        pthread_join(others[t], NULL);
    PAPI_hl_region_end(name);
    for (long t = 0; t < threads; t++)
        free(shares[t].a);
}

int main(int argc, char **argv)
{
    for (; argc > 4; argc -= 4, argv += 4)
        run(argv[1], atol(argv[2]), atol(argv[3]), atol(argv[4]));
    puts("done");
    return 0;
}
