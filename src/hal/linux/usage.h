/* The kernel's accounts of a task, in the pieces that usage.c and peak.c share. */
#ifndef PPL_HAL_LINUX_USAGE_H
#define PPL_HAL_LINUX_USAGE_H

#include "hal/task.h"

#define BYTES_PER_KIB UINT64_C(1024)

/* Columns of /proc/PID/stat, numbered as in proc(5). */
enum {
    PARENT = 4,
    FLAGS = 9,
    MINOR_FAULTS,
    CHILD_MINOR_FAULTS,
    MAJOR_FAULTS,
    CHILD_MAJOR_FAULTS,
    USER_TICKS,
    SYSTEM_TICKS,
    CHILD_USER_TICKS,
    CHILD_SYSTEM_TICKS,
    THREADS = 20,
    COLUMNS
};

/** Adds what getrusage() says of @p who. */
int ppl_usage_add_own(struct ppl_hal_usage *usage, int who);

/** False unless @p task is a child that has ended. It stays unreaped. */
bool ppl_usage_add_ended_child(struct ppl_hal_usage *usage, long task);

enum { PATH_SIZE = 64 };

/** A @p file, such as "/stat", of the task alone or of its whole @p process. */
const char *ppl_proc_path(char path[PATH_SIZE], long task, bool process, const char *file);

int ppl_read_columns(long task, bool process, uint64_t columns[COLUMNS]);

bool ppl_is_own_thread(long task);

#endif
