/* One process's region file, by Papillon or by PAPI. Values that it lacks are NAN. */
#ifndef CLI_REPORT_PROFILE_H
#define CLI_REPORT_PROFILE_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PROFILE_CYCLES,
    PROFILE_TIME,
    PROFILE_FIRST_EVENT,
    PROFILE_MAX_EVENTS = 384,
    PROFILE_MAX_DEPTH = 4096,
    PROFILE_MAX_NAME = 4 * 4095, /* the library's longest, with every byte spelled out */
    PROFILE_MAX_WARNINGS = 32,
};

/** Texts are cut to fit. */
struct profile_header {
    char run[64]; /* "" in PAPI's own files, which know none of this */
    char tag[128], host[256];
    long long pid, rank, ranks; /* -1 if not known */
    long long start_ns;
};

struct profile_metric {
    char *name;
    char unit[64], quality[16], component[64];
    double share; /* of the time in which it was counted, if it is scaled; else 0 */
    bool instant;
};

struct profile_region {
    long long id, parent; /* positions in the thread; the parent is earlier, or -1 */
    size_t name;          /* in the profile's names */
    size_t row;           /* in the thread's values */
    unsigned depth;
    double start_ns; /* since the header's */
    double visits, unfinished;
};

struct profile_thread {
    long long id;
    struct profile_region *regions;
    size_t count;
    /* For each row, one for each metric. The last two are NULL unless visits were aggregated. */
    double *values, *minima, *maxima;
};

struct profile {
    struct profile_header header;
    char command[1024], cpu[128];
    char ended[16];
    char *warnings[PROFILE_MAX_WARNINGS];
    size_t warning_count;
    struct profile_metric *metrics;
    size_t metric_count;
    struct profile_thread *threads; /* by id */
    size_t thread_count;
    char *names;
};

/** NULL, or what is wrong with the bytes, for free(). Either way call profile_free(). */
char *profile_read(struct profile *profile, const char *bytes, size_t length);

/** As much of the header as can be read, with little work. */
void profile_read_header(struct profile_header *header, const char *bytes, size_t length);

void profile_free(struct profile *profile);

#endif
