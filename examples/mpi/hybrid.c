/*
 * An MPI and OpenMP job that runs until a signal ends it, as at a time limit. It prints its ranks'
 * process ids once each has finished a step.
 *
 *   mpirun -n 4 papillon run -- hybrid      and then Ctrl-C
 *   papillon report
 */
#include <mpi.h>
#include <papi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void step(void)
{
#pragma omp parallel num_threads(2)
    {
        PAPI_hl_region_begin("work");
        PAPI_hl_region_end("work");
    }
    PAPI_hl_region_begin("exchange");
    MPI_Barrier(MPI_COMM_WORLD);
    PAPI_hl_region_end("exchange");
}

int main(int argc, char **argv)
{
    int level, rank, size, pid = getpid();
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    /* MPICH takes these for itself, and would go on. */
    signal(SIGHUP, SIG_DFL);
    signal(SIGUSR1, SIG_DFL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int pids[size];
    PAPI_hl_region_begin("solve");
    step();
    MPI_Gather(&pid, 1, MPI_INT, pids, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < size; i++)
        printf("%d%c", pids[i], i + 1 < size ? ' ' : '\n');
    fflush(stdout);
    for (;;) {
        step();
        usleep(10000);
    }
}
