/*
 * Heat spreads over a square plate, which also cools by radiation. It is slower than it need be:
 * docs/guide.md finds out why.
 *
 *   heat [SIDE [STEPS]]
 */
#include <stdio.h>
#include <stdlib.h>

/* As if in a file of its own. A roofline counts what is inlined with its caller. */
#define APART __attribute__((noinline))

/* Each inner cell moves towards the mean of its neighbours. */
APART static void diffuse(long n, const double *restrict now, double *restrict next)
{
    for (long x = 1; x < n - 1; x++)
        for (long y = 1; y < n - 1; y++)
            next[y * n + x] = 0.2 * (now[y * n + x] + now[y * n + x - 1] + now[y * n + x + 1] +
                                     now[(y - 1) * n + x] + now[(y + 1) * n + x]);
}

/* A cell loses the fourth power of its temperature, in several short steps. */
APART static void radiate(long cells, double *plate)
{
    for (long i = 0; i < cells; i++) {
        double t = plate[i];
#pragma GCC unroll 8
        for (int part = 0; part < 8; part++)
            t -= 1e-4 * (t * t) * (t * t);
        plate[i] = t;
    }
}

int main(int argc, char **argv)
{
    long n = argc > 1 ? strtol(argv[1], NULL, 10) : 3000;
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 10;
    double *plates = n >= 3 && n <= 20000 ? calloc((size_t)(2 * n * n), sizeof *plates) : NULL;
    if (!plates) {
        fputs("usage: heat [SIDE [STEPS]], with SIDE from 3 to 20000 as memory allows\n", stderr);
        return 2;
    }
    double *now = plates, *next = plates + n * n;
    for (long i = 0; i < 2 * n * n; i++)
        plates[i] = i % n < n / 2 ? 1 : 0.5;

    for (long step = 0; step < steps; step++) {
        diffuse(n, now, next);
        radiate(n * n, next);
        double *latest = next;
        next = now;
        now = latest;
    }
    printf("the centre is at %.6f\n", now[n / 2 * n + n / 2]);
    free(plates);
    return 0;
}
