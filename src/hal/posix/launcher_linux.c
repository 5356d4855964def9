/*
 * MPICH's launcher, Hydra, tells a rank nothing that names its job. But on every node the ranks
 * descend from a proxy whose command line holds the address of the job's own mpiexec.
 */
#include "hal/process.h"

#include "common/base.h"
#include "hal/linux/lines.h"

#include <unistd.h>

/* Wrapper scripts and tools may stand between the proxy and the rank. */
enum { MAX_GENERATIONS = 8 };

long ppl_hal_launcher_rank(void)
{
    return -1;
}

void ppl_hal_launcher_job(char *name, size_t size)
{
    static const char option[] = "--control-port";
    char path[64], text[1024];
    name[0] = '\0';
    long long pid = getppid();
    for (int generation = 0; generation < MAX_GENERATIONS && pid > 1; generation++) {
        char *file = ppl_put_decimal(stpcpy(path, "/proc/"), (uint64_t)pid);
        stpcpy(file, "/cmdline");
        long length = ppl_read_text(path, text, sizeof text);
        const char *found = length > 0 ? memmem(text, (size_t)length, option, sizeof option) : NULL;
        if (found) {
            ppl_copy_text(name, size, found + sizeof option);
            return;
        }
        stpcpy(file, "/status");
        pid = 0;
        ppl_read_numbers(path, (struct ppl_numbered_line[]){{"PPid", &pid}, {NULL, NULL}});
    }
}
