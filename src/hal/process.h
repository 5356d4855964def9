/* Who this process is among others. The simulators leave these calls alone. */
#ifndef PPL_HAL_PROCESS_H
#define PPL_HAL_PROCESS_H

#include <stddef.h>
#include <stdint.h>

/** The process that loaded the library, and when. Its forked children get the same answer. */
struct ppl_hal_ancestor {
    long pid;
    uint64_t loaded_ns;
};

struct ppl_hal_ancestor ppl_hal_ancestor(void);

/** The true time since 1970, also on a simulated machine. Safe in a signal handler. */
uint64_t ppl_hal_calendar_ns(void);

void ppl_hal_host_name(char *name, size_t size);

/** The program and its arguments, separated by spaces and cut to fit. */
void ppl_hal_command_line(char *line, size_t size);

int ppl_hal_working_folder(char *path, size_t size);

/** Backs fresh pages with memory in one go, where the kernel can. */
void ppl_hal_populate(void *pages, size_t bytes);

/** The lower of the limits on address space and on data; SIZE_MAX without any. */
size_t ppl_hal_memory_limit(void);

/** The soft limit on open files. */
size_t ppl_hal_descriptor_limit(void);
int ppl_hal_set_descriptor_limit(size_t limit);

/** Visits the task of each of this process's threads. @return 0 or a negative errno. */
int ppl_hal_list_threads(void (*visit)(long task, void *argument), void *argument);

/** This process's rank, where the kernel knows of ranks; otherwise -1. */
long ppl_hal_launcher_rank(void);

/** A name for the parallel job, for launchers that put none in the environment; or "". */
void ppl_hal_launcher_job(char *name, size_t size);

#endif
