/*
 * Multiplies two matrices in two loop orders. Both do the same 2 n^3 operations, but one walks
 * down the columns of a matrix, and misses the cache.
 *
 *   papillon run -- matmul [N]
 */
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

static void by_columns(long n, const double *a, const double *b, double *product)
{
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            for (long k = 0; k < n; k++)
                product[i * n + j] += a[i * n + k] * b[k * n + j];
}

static void by_rows(long n, const double *a, const double *b, double *product)
{
    for (long i = 0; i < n; i++)
        for (long k = 0; k < n; k++)
            for (long j = 0; j < n; j++)
                product[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(int argc, char **argv)
{
    long n = argc > 1 ? strtol(argv[1], NULL, 10) : 512;
    double *a = n >= 1 && n <= 10000 ? calloc((size_t)(4 * n * n), sizeof *a) : NULL;
    if (!a) {
        fputs("usage: matmul [N], with N from 1 to 10000 as memory allows\n", stderr);
        return 2;
    }
    double *b = a + n * n, *first = b + n * n, *second = first + n * n;

    PAPI_hl_region_begin("fill");
    for (long i = 0; i < n * n; i++) {
        a[i] = (double)(i % 7);
        b[i] = (double)(i % 5);
    }
    PAPI_hl_region_end("fill");

    PAPI_hl_region_begin("multiply");
    PAPI_hl_region_begin("by columns");
    by_columns(n, a, b, first);
    PAPI_hl_region_end("by columns");
    PAPI_hl_region_begin("by rows");
    by_rows(n, a, b, second);
    PAPI_hl_region_end("by rows");
    PAPI_hl_region_end("multiply");

    long differences = 0;
    for (long i = 0; i < n * n; i++)
        differences += first[i] != second[i];
    printf("%ld x %ld: the products %s\n", n, n, differences ? "differ" : "agree");
    free(a);
    return differences != 0;
}
