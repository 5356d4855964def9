/* The ceilings of `papillon roofline` beside likwid-bench's, on one thread and on all. */
#include "bench.h"

#include "cli/ceilings/ceilings.h"
#include "cli/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TURNS = 3, MOST_ROWS = CEILINGS_WIDTHS * CEILINGS_PRECISIONS + CEILINGS_MAX_LEVELS };

/* Small enough for any L1, from which the peakflops kernels load. */
enum { PEAKFLOPS_BYTES = 8192 };

static const struct family {
    const char *instructions;
    const char *moving, *computing; /* how its kernels' names end */
} families[] = {
    {"AVX-512", "_avx512", "_avx512_fma"},
    {"AVX2+FMA", "_avx", "_avx_fma"},
    {"AVX", "_avx", "_avx"},
    {"SSE2", "_sse", "_sse"},
};

static const struct stream {
    const char *name;
    bool computes;
    double lines_moved; /* for each that likwid-bench counts: it leaves out write-allocation */
} streams[] = {{"load", false, 1}, {"stream", true, 32.0 / 24}, {"update", false, 1}};

struct row {
    char name[32], kernel[32];
    double ours, theirs; /* the best of each, a second */
};

static const struct family *family_of(const struct ceilings *ceilings)
{
    for (size_t i = 0; i < CLI_COUNT_OF(families); i++)
        if (!strcmp(families[i].instructions, ceilings->instructions))
            return &families[i];
    bench_skip("likwid-bench's kernels are known here only for x86-64");
}

/** The figure after @p label. Its memory is in huge pages, as ours is. */
static double ask_likwid(const char *kernel, size_t bytes, int threads, double repeats,
                         const char *label)
{
    char *command = cli_print("GLIBC_TUNABLES=glibc.malloc.hugetlb=1 "
                              "likwid-bench -t %s -W N:%zuB:%d -i %.0f 2>&1",
                              kernel, bytes * (size_t)threads, threads, ceil(repeats));
    FILE *out = popen(command, "r");
    BENCH_CHECK(out);
    double millions = 0;
    for (char line[256]; fgets(line, sizeof line, out);)
        if (!strncmp(line, label, strlen(label)))
            millions = strtod(line + strlen(label), NULL);
    if (pclose(out) != 0 || millions <= 0)
        bench_skip(cli_print("this gave no figure: %s", command));
    free(command);
    return millions * 1e6;
}

static void offer(struct row *row, const char *kernel, double theirs)
{
    if (theirs <= row->theirs)
        return;
    row->theirs = theirs;
    snprintf(row->kernel, sizeof row->kernel, "%s", kernel);
}

static void compare_flops(const struct ceilings *ceilings, int width, int precision,
                          struct row *row)
{
    bool is_vector = width == CEILINGS_VECTOR, is_single = precision == CEILINGS_SINGLE;
    snprintf(row->name, sizeof row->name, "%s_%s_%d", is_vector ? "vector" : "scalar",
             is_single ? "single" : "double", ceilings->threads);
    if (!bench_wanted(row->name))
        return;
    row->ours = fmax(row->ours, ceilings->flops_per_second[width][precision]);
    char kernel[32];
    snprintf(kernel, sizeof kernel, "peakflops%s%s", is_single ? "_sp" : "",
             is_vector ? family_of(ceilings)->computing : "");
    offer(row, kernel, ask_likwid(kernel, PEAKFLOPS_BYTES, ceilings->threads, 50000, "MFlops/s:"));
}

static void compare_level(const struct ceilings *ceilings, const struct ceilings_level *level,
                          struct row *row)
{
    snprintf(row->name, sizeof row->name, "%s_%d", level->name, ceilings->threads);
    if (!bench_wanted(row->name))
        return;
    row->ours = fmax(row->ours, level->bytes_per_second);
    const struct family *family = family_of(ceilings);
    double passes = 0.1 * row->ours / ceilings->threads / (double)level->working_set;
    for (const struct stream *s = streams; s < streams + CLI_COUNT_OF(streams); s++) {
        char kernel[32];
        snprintf(kernel, sizeof kernel, "%s%s", s->name,
                 s->computes ? family->computing : family->moving);
        double rate = ask_likwid(kernel, level->working_set, ceilings->threads, passes, "MByte/s:");
        offer(row, kernel, strcmp(level->name, "L1") ? rate * s->lines_moved : rate);
    }
}

static void compare(int threads)
{
    struct row rows[MOST_ROWS] = {0};
    double slowest = 0;
    int disturbed = 0;
    struct ceilings ceilings;
    for (int turn = 0; turn < TURNS; turn++) {
        uint64_t start = bench_now();
        BENCH_CHECK(ceilings_measure(threads, NULL, NULL, &ceilings));
        slowest = fmax(slowest, (double)(bench_now() - start) / 1e9);
        disturbed += ceilings.was_disturbed;
        struct row *row = rows;
        for (int width = 0; width < CEILINGS_WIDTHS; width++)
            for (int precision = 0; precision < CEILINGS_PRECISIONS; precision++)
                compare_flops(&ceilings, width, precision, row++);
        for (int level = 0; level < ceilings.level_count; level++)
            compare_level(&ceilings, &ceilings.levels[level], row++);
    }
    for (const struct row *row = rows; row < rows + MOST_ROWS; row++)
        if (row->theirs > 0)
            printf("%-28s %12.1f %12.1f %7.2f  %s\n", row->name, row->ours / 1e9, row->theirs / 1e9,
                   row->ours / row->theirs, row->kernel);
    printf("(%s; measuring took up to %.1f s, and was disturbed in %d of %d turns)\n",
           ceilings.instructions, slowest, disturbed, TURNS);
}

int main(int argc, char **argv)
{
    bench_select(argc, argv);
    printf("%-28s %12s %12s %7s  %s\n", "Ceilings, GFLOP/s or GB/s", "Papillon", "likwid-bench",
           "ratio", "its best kernel");
    compare(1);
    if (ceilings_cpus() > 1)
        compare(ceilings_cpus());
    return 0;
}
