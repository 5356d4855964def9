/* The files that a command reads, sorted into runs. Problems are printed as they are met. */
#ifndef CLI_REPORT_SOURCES_H
#define CLI_REPORT_SOURCES_H

#include "cli/report/profile.h"

#define SOURCES_FOLDER "papi_hl_output"

struct source {
    char *path;
    char *run;                    /* the same for the files of one run */
    struct profile_header header; /* for a file of PAPI's, the rank is from its name */
    size_t place;                 /* among the processes of its run, by rank */
};

/** All zero is empty. */
struct sources {
    struct source *files;
    size_t count;
    bool failed; /* something could not be read */
};

/** A file's bytes. */
struct mapping {
    const char *bytes;
    size_t length;
};

/** NULL, or why the file cannot be read. */
const char *mapping_open(struct mapping *mapping, const char *path);
void mapping_close(struct mapping *mapping);

/** Adds a file, the .json files of a folder, or those of the papi_hl_output inside it. */
void sources_add(struct sources *sources, const char *path);

/** Adds the files under @p parent that were written with this PAPILLON_RUN_ID since @p since. */
void sources_add_tagged(struct sources *sources, const char *parent, const char *tag,
                        long long since);

/** Sorts the files by run, then by host, and drops those that were named twice. */
void sources_sort(struct sources *sources);

/** Whether @p path, which may be NULL, is one of the files. */
bool sources_include(const struct sources *sources, const char *path);

/** How many files, from this one on, are of its run. */
size_t sources_run_length(const struct sources *sources, size_t first);

/** False, with a message, if the file is bad. Otherwise call profile_free(). */
bool sources_load(struct sources *sources, size_t index, struct profile *profile);

/** Names a file that is left out, with the cause. */
void sources_reject(struct sources *sources, const char *path, const char *cause);

/** Removes the progress line from the terminal, before other output. */
void sources_clear_progress(void);

/** "rank 3" or "pid 1234", for free(). */
char *source_label(const struct source *source);

void sources_free(struct sources *sources);

#endif
