/* Blue Gene/Q's kernel knows the rank and the job, and puts neither in the environment. */
#include "hal/process.h"

#include <spi/include/kernel/location.h>
#include <spi/include/kernel/process.h>
#include <stdio.h>

long ppl_hal_launcher_rank(void)
{
    return (long)Kernel_GetRank();
}

void ppl_hal_launcher_job(char *name, size_t size)
{
    snprintf(name, size, "%llu", (unsigned long long)Kernel_GetJobID());
}
