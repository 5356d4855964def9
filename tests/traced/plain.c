/* A program that knows nothing of PAPI: plain WORK AMOUNT. */
#include "kernels.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *in_thread(void *turns)
{
    vectors((long)turns, NULL);
    return NULL;
}

/* The turns run five times: in this thread, another, a child before and after its exec, and last.
 */
static void family(long turns, char **argv)
{
    pthread_t thread;
    vectors(turns, NULL);
    pthread_create(&thread, NULL, in_thread, (void *)turns);
    if (fork() == 0) {
        vectors(turns, NULL);
        execl(argv[0], argv[0], "vectors", argv[2], NULL);
    }
    pthread_join(thread, NULL);
    wait(NULL);
    vectors(turns, NULL);
}

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static void sort(long count)
{
    int *numbers = malloc((size_t)count * sizeof *numbers);
    for (long i = 0; i < count; i++)
        numbers[i] = (int)(random() >> 1);
    qsort(numbers, (size_t)count, sizeof *numbers, compare);
    free(numbers);
}

static void multiply(long size)
{
    double *left = calloc((size_t)(3 * size * size), sizeof *left);
    const double *right = left + size * size;
    volatile double *product = left + 2 * size * size;
    for (long row = 0; row < size; row++) {
        for (long column = 0; column < size; column++) {
            double sum = 0;
            for (long i = 0; i < size; i++)
                sum += left[row * size + i] * right[i * size + column];
            product[row * size + column] = sum;
        }
    }
    free(left);
}

static void walk(kernel *order, long size)
{
    void *matrix = calloc((size_t)(size * size), sizeof(double));
    order(size, matrix);
    free(matrix);
}

enum { STREAM_BYTES = 24 << 20, LINE = 64, PASSES = 4, MOST_THREADS = 8 };

static long stream_threads;

static void *stream_part(void *part)
{
    for (int pass = 0; pass < PASSES; pass++)
        for (long i = 0; i < STREAM_BYTES / stream_threads; i += LINE)
            ((volatile char *)part)[i]++;
    return NULL;
}

/* The threads begin their parts at once, without a barrier. */
static void in_parts(void *(*work)(void *), long shared_bytes, long count)
{
    char *bytes = calloc(1, STREAM_BYTES);
    pthread_t threads[MOST_THREADS];
    stream_threads = count;
    for (long i = 1; i < count; i++)
        pthread_create(&threads[i], NULL, work, bytes + i * (shared_bytes / count));
    work(bytes);
    for (long i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    free(bytes);
}

/* Each is joined before the next begins. Each passes over the same 3 MB. */
static void relay(long count)
{
    char *bytes = calloc(1, STREAM_BYTES);
    stream_threads = MOST_THREADS;
    for (long i = 0; i < count; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, stream_part, bytes);
        pthread_join(thread, NULL);
    }
    free(bytes);
}

enum { TRIAD_LENGTH = STREAM_BYTES / 3 / sizeof(double) };

static void *triad_part(void *part)
{
    volatile double *sums = part;
    const volatile double *terms = sums + TRIAD_LENGTH, *factors = terms + TRIAD_LENGTH;
    for (int pass = 0; pass < PASSES; pass++)
        for (long i = 0; i < (long)TRIAD_LENGTH / stream_threads; i++)
            sums[i] = terms[i] + 3 * factors[i];
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const char *work = argv[1];
    long amount = strtol(argv[2], NULL, 10);
    if (!strcmp(work, "vectors"))
        vectors(amount, NULL);
    else if (!strcmp(work, "family"))
        family(amount, argv);
    else if (!strcmp(work, "sort"))
        sort(amount);
    else if (!strcmp(work, "multiply"))
        multiply(amount);
    else if (!strcmp(work, "rows"))
        walk(by_rows, amount);
    else if (!strcmp(work, "columns"))
        walk(by_columns, amount);
    else if (!strcmp(work, "stream"))
        in_parts(stream_part, STREAM_BYTES, amount);
    else if (!strcmp(work, "triad"))
        in_parts(triad_part, STREAM_BYTES / 3, amount);
    else if (!strcmp(work, "relay"))
        relay(amount);
    else if (!strcmp(work, "stack"))
        printf("%p\n", (void *)&amount);
    else if (!strcmp(work, "raise"))
        vectors(1000, NULL), raise((int)amount);
    else
        return 2;
    return 0;
}
