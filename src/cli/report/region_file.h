/* One process's region file, by Papillon or by PAPI. Values that it lacks are NAN. */
#ifndef CLI_REPORT_REGION_FILE_H
#define CLI_REPORT_REGION_FILE_H

#include "cli/report/stated.h"

enum {
    REGION_CYCLES,
    REGION_TIME,
    REGION_FIRST_EVENT,
    REGION_MAX_EVENTS = 384,
    REGION_MAX_DEPTH = 4096,
    REGION_MAX_NAME = 4 * 4095, /* the library's longest, with every byte spelled out */
    REGION_MAX_WARNINGS = 32,
};

/** Texts are cut to fit. */
struct region_header {
    char run[64]; /* "" in PAPI's own files, which know none of this */
    char tag[128], host[256];
    long long pid, rank, ranks; /* -1 if not known */
    long long start_ns;
    bool is_of_command; /* it is a result of stat */
};

struct region {
    long long id, parent; /* positions in the thread; the parent is earlier, or -1 */
    size_t name;          /* in the file's names */
    size_t row;           /* in the thread's values */
    unsigned depth;
    double start_ns, first_start_ns,
        last_end_ns; /* since the header's; the last two if aggregated */
    double visits, unfinished, alone;
    double anchor; /* of an outermost region: the leader's region that counts it too; or -1 */
    bool outlasts_anchor; /* it may hold activity that the anchor does not */
    bool has_overlap;     /* of the leader's: two regions directly under it hold the same counts */
};

struct region_thread {
    long long id, core;
    struct region *regions;
    size_t count;
    /* For each row, the file's width of them. The last two are NULL unless visits were aggregated.
     */
    double *values, *minima, *maxima;
    double *operands; /* for each row, one for each further metric; or NULL */
    bool is_of_pool;  /* a worker that is not OpenMP's */
    struct {
        double *values, *minima, *maxima, *operands;
    } own; /* the same of the leader by itself; each may be NULL */
};

struct region_file {
    struct region_header header;
    struct conditions conditions;
    char command[1024], origin[16];
    char *metric_definitions; /* or NULL */
    bool is_of_passes;        /* its events were counted in different runs of a command */
    bool has_thread_clocks;   /* so the times of two threads do not tell which came first */
    char *warnings[REGION_MAX_WARNINGS];
    size_t warning_count;
    struct stated *metrics; /* the clocks and the events, and after these `width` their operands */
    size_t width, metric_count;
    struct region_thread *threads; /* by id */
    size_t thread_count;
    struct region_thread *leader; /* whose regions count all threads; or NULL */
    bool has_overlap;             /* as a region's, anywhere or among the outermost */
    bool lacks_nesting;           /* so a region's values may be in another's too */
    char *names;
    size_t names_length, names_room, latest_name, value_count; /* for the readers */
};

/** The position of a metric from @p first on, or else @p end. */
size_t region_file_find(const struct region_file *file, const char *name, size_t first, size_t end);

/** Appends a metric, unless there is one of that name from @p first on. */
struct stated *region_file_add(struct region_file *file, const char *name, size_t first);

/* For the readers. What is over a limit fails the scanner. */

/** Appends an event, before any operands, unless there is one of that name. */
struct stated *region_file_define(struct scanner *scanner, struct region_file *file,
                                  const char *name);

/** Gives the position of a region's name among the file's names. */
size_t region_file_keep_name(struct scanner *scanner, struct region_file *file, const char *name);

struct region_thread *region_file_add_thread(struct region_file *file, long long id);

/** Appends a region of one visit, whose values are all lacking. */
struct region *region_thread_grow(struct scanner *scanner, struct region_file *file,
                                  struct region_thread *thread);

/**
 * PAPI escapes nothing. Takes the string at the scanner as it stands, if it fills its line up to
 * @p ending, which begins with the closing quote. Otherwise NULL, and nothing is read.
 */
const char *region_read_unescaped(struct scanner *scanner, const char *ending);

/** Of a value with PAPI_hl_read()'s readings, only the member @p whole is taken. */
double region_read_value(struct scanner *scanner, const char *whole);

/** Orders threads and regions by their ids. */
int region_compare_ids(const void *a, const void *b);

void region_file_free(struct region_file *file);

/** Gives the number of a metric's operands, and their positions among the metrics. */
size_t region_file_operands(const struct region_file *file, size_t metric,
                            size_t positions[PAPI_MAX_INFO_TERMS]);

double region_value(const struct region_file *file, const struct region_thread *thread,
                    const struct region *region, size_t metric);

/** Of its first visit, since the header's start; NAN if the file does not say. */
double region_start(const struct region *region);

/** Of its last visit, since the header's start; NAN if the file does not say. */
double region_end(const struct region_file *file, const struct region_thread *thread,
                  const struct region *region);

#endif
