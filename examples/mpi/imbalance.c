/*
 * An MPI job whose work is badly shared: in each step, rank r fills r + 1 shares of fresh memory,
 * and the others wait for the last.
 *
 *   mpirun -n 4 papillon run -- imbalance
 *   papillon report
 */
#include <mpi.h>
#include <papi.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STEPS = 5, PAGES_IN_SHARE = 1000 };

/* Each page faults once. */
static long fill_pages(size_t count)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = count * page;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return MPI_Abort(MPI_COMM_WORLD, 1);
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < size; offset += page)
        memory[offset] = 1;
    munmap(memory, size);
    return (long)count;
}

int main(int argc, char **argv)
{
    int rank;
    long total = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    for (int step = 0; step < STEPS; step++) {
        PAPI_hl_region_begin("step");

        PAPI_hl_region_begin("work");
        long own = fill_pages((size_t)(rank + 1) * PAGES_IN_SHARE), all;
        PAPI_hl_region_end("work");

        PAPI_hl_region_begin("exchange");
        MPI_Allreduce(&own, &all, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
        PAPI_hl_region_end("exchange");

        total += all;
        PAPI_hl_region_end("step");
    }
    if (rank == 0)
        printf("filled %ld pages\n", total);
    MPI_Finalize();
    return 0;
}
