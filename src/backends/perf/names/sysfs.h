/* The kernel's files on its PMUs and tracepoints. Callers hold the library's lock. */
#ifndef PPL_BACKENDS_PERF_SYSFS_H
#define PPL_BACKENDS_PERF_SYSFS_H

#include "common/base.h"
#include "hal/files.h"

#define PPL_PERF_DEVICES "/sys/bus/event_source/devices"

enum {
    PPL_PERF_NAME_SIZE = 128, /* of a PMU, a term or an alias */
    PPL_PERF_TEXT_SIZE = 4096 /* of any such file */
};

/* These three take the path as a format, and give a negative errno on failure. */

/** Reads a file, without the blanks at its end. @return its length. */
long ppl_perf_read_text(char *text, size_t size, const char *path, ...) PPL_PRINTF(3);

/** Reads a file that holds one number. @return 0. */
int ppl_perf_read_number(long *number, const char *path, ...) PPL_PRINTF(2);

/** As ppl_hal_folder_list(). */
int ppl_perf_list(ppl_hal_entry_fn visit, void *argument, const char *path, ...) PPL_PRINTF(3);

/** Whether @p result says that this user has no such file, which is an answer. */
bool ppl_perf_is_missing(long result);

/** PAPI_OK if @p result, of the three above, is a success or such an answer; otherwise why not. */
int ppl_perf_check_read(long result);

/** Sorted names, each once. It starts zeroed. */
struct ppl_perf_names {
    char **items;
    size_t count;
    bool is_complete;
};

/** Adds a name, given as a format. 0 or -ENOMEM. */
int ppl_perf_names_add(struct ppl_perf_names *names, const char *format, ...) PPL_PRINTF(2);

/** Ends the adding: sorts the names if @p status is PAPI_OK, or else drops them. Gives @p status.
 */
int ppl_perf_names_finish(struct ppl_perf_names *names, int status);

/** The first name above @p name, or NULL. */
const char *ppl_perf_names_after(const struct ppl_perf_names *names, const char *name);

void ppl_perf_names_clear(struct ppl_perf_names *names);

#endif
