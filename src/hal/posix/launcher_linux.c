/*
 * MPICH's launcher, Hydra, tells a rank nothing that names its job. But on every node the ranks
 * descend from a proxy whose command line holds the address of the job's own mpiexec.
 */
#include "hal/process.h"

#include "common/base.h"
#include "hal/linux/lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Wrapper scripts and tools may stand between the proxy and the rank. */
enum { MAX_GENERATIONS = 8 };

static size_t read_process_file(long pid, const char *file, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", pid, file);
    long length = ppl_read_text(path, text, size);
    return length < 0 ? 0 : (size_t)length;
}

long ppl_hal_launcher_rank(void)
{
    return -1;
}

void ppl_hal_launcher_job(char *name, size_t size)
{
    static const char option[] = "--control-port";
    char text[1024];
    name[0] = '\0';
    long pid = getppid();
    for (int generation = 0; generation < MAX_GENERATIONS && pid > 1; generation++) {
        size_t length = read_process_file(pid, "cmdline", text, sizeof text);
        const char *found = memmem(text, length, option, sizeof option);
        if (found) {
            ppl_copy_text(name, size, found + sizeof option);
            return;
        }
        read_process_file(pid, "status", text, sizeof text);
        const char *parent = strstr(text, "\nPPid:");
        pid = parent ? strtol(parent + strlen("\nPPid:"), NULL, 10) : 0;
    }
}
