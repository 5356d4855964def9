/* One number in one of the kernel's text files. All of this is safe in a signal handler. */
#ifndef PPL_METERS_SOURCE_H
#define PPL_METERS_SOURCE_H

#include "common/base.h"

#include <errno.h>

enum { PPL_METER_PATH = 256, PPL_METER_KEY = 32 };

/* Beside the system's own errors. */
enum { PPL_NO_NUMBER = -EBADMSG, PPL_NO_LINE = -ENOMSG };

struct ppl_source {
    struct ppl_source *next; /* of the same meter */
    char key[PPL_METER_KEY]; /* how its line begins, after any blanks; "" for the first line */
    unsigned column;         /* of the words after the key, from 0 */
    const char *heading;     /* optional: in a file that begins so, a missing line means 0 */
    uint64_t range;          /* where it wraps, or 0 */
    uint64_t ceiling;        /* where it sticks, or 0 */
    uint32_t pmu_type;       /* if not 0, it is a perf event, which the path only names */
    uint64_t pmu_config;
    int pmu_cpu;
    char path[PPL_METER_PATH];
};

struct ppl_reading {
    const struct ppl_source *source;
    struct ppl_reading *next; /* of the same file */
    int64_t value;
    int result; /* 0, or a negative errno */
};

/** Fills in @p readings from one pass over their file: @p fd, or @p path if that is negative. */
void ppl_sources_read(int fd, const char *path, struct ppl_reading *readings);

/** Opens and reads one source. @return 0 or a negative errno. */
int ppl_source_read(const struct ppl_source *source, int64_t *value);

/** The source of the same shape in another @p file of its folder. */
struct ppl_source ppl_source_beside(const struct ppl_source *source, const char *file);

/** Records why @p path could not be read, and gives the PAPI error. @p remedy may be NULL. */
int ppl_source_fail(const char *path, int result, const char *remedy);

#endif
