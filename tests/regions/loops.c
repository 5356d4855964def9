/*
 * An OpenMP program. Each of its two regions has 2,000,000 flops; in the second, each thread marks
 * its part. "early" starts the threads before the first region, "short" leaves out the second,
 * and "faults" touches pages instead.
 */
#include <papi.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TURNS = 1000000, PAGES = 40000 };

static void multiply_and_add(void)
{
    volatile double x = 1, y;
#pragma omp for schedule(static) nowait
    for (int i = 0; i < TURNS; i++)
        y = x * x + x;
    (void)y;
}

static void touch_pages(void)
{
    size_t size = (size_t)getpagesize();
    char *page = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#pragma omp for schedule(static) nowait
    for (int i = 0; i < PAGES; i++) {
        *page = 1;
        madvise(page, size, MADV_DONTNEED);
    }
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : "";
    void (*work)(void) = strstr(wanted, "faults") ? touch_pages : multiply_and_add;
    if (strstr(wanted, "early")) {
#pragma omp parallel
        getpid();
    }
    PAPI_hl_region_begin("main");
    PAPI_hl_region_begin("loop");
#pragma omp parallel
    work();
    PAPI_hl_region_end("loop");
    if (strstr(wanted, "short"))
        return PAPI_hl_region_end("main");

    PAPI_hl_region_begin("block");
#pragma omp parallel
    {
        PAPI_hl_region_begin("part");
        work();
        PAPI_hl_region_end("part");
    }
    PAPI_hl_region_end("block");
    return PAPI_hl_region_end("main");
}
