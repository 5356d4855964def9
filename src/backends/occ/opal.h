/* What the files that the OPAL firmware exports have in common. */
#ifndef PPL_OCC_OPAL_H
#define PPL_OCC_OPAL_H

#include "backends/backend.h"
#include "hal/files.h"

#define PPL_OPAL_FOLDER "/sys/firmware/opal/"

/** Records that @p action, such as "open", failed on @p path with the negative errno @p error. */
int ppl_opal_fail(const char *action, const char *path, long error);

/**
 * A file that stays open for reading. A forked child may close all its descriptors and reuse their
 * numbers, so the descriptor is used only while the same file is behind it.
 */
struct ppl_opal_file {
    const char *path;
    int fd;
    long opener;
    struct ppl_hal_file_id id;
};

/** @p path is kept. */
int ppl_opal_open(struct ppl_opal_file *file, const char *path);
void ppl_opal_close(const struct ppl_opal_file *file);

/** Call this before each series of reads from the descriptor. Safe in a signal handler. */
int ppl_opal_check(const struct ppl_opal_file *file);

/** Says in @p info that a component measures the whole node, with @p event_count events. */
void ppl_opal_set_capabilities(PAPI_component_info_t *info, int event_count);

#endif
