/* Multiplies square matrices with the system's BLAS: dgemm SIZE ROUNDS */
#include <stdio.h>
#include <stdlib.h>

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *);

int main(int argc, char **argv)
{
    int size = argc == 3 ? atoi(argv[1]) : 0;
    size_t count = (size_t)size * (size_t)size;
    double *a = count ? malloc(3 * count * sizeof *a) : NULL, one = 1;
    if (!a)
        return 1;
    for (size_t i = 0; i < 3 * count; i++)
        a[i] = 1 / (double)(1 + i % 7);
    for (int round = atoi(argv[2]); round > 0; round--)
        dgemm_("N", "N", &size, &size, &size, &one, a, &size, a + count, &size, &one, a + 2 * count,
               &size);
    printf("%g\n", a[2 * count]);
    free(a);
    return 0;
}
