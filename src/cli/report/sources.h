/* The files that a command reads, sorted into runs. Problems are printed as they are met. */
#ifndef CLI_REPORT_SOURCES_H
#define CLI_REPORT_SOURCES_H

#include "cli/report/region_reader.h"

#define SOURCES_FOLDER "papi_hl_output"

struct source {
    char *path;
    char *run;                   /* the same for the files of one run */
    struct region_header header; /* for a file of PAPI's, the rank is from its name */
    size_t place;                /* among the processes of its run, by rank */
};

/** All zero is empty. */
struct sources {
    struct source *files;
    size_t count;
    bool failed; /* something could not be read */
};

/** Adds a file or a pipe, the .json files of a folder, or those of the papi_hl_output inside it. */
void sources_add(struct sources *sources, const char *path);

/** Adds the files under @p parent that were written with this PAPILLON_RUN_ID since @p since. */
void sources_add_tagged(struct sources *sources, const char *parent, const char *tag,
                        long long since);

/** The header of a file, or of the first in a folder. False if there is none. */
bool sources_peek(const char *path, struct region_header *header);

/** Sorts the files by run, then by host, and drops those that were named twice. */
void sources_sort(struct sources *sources);

/** Whether @p path, which may be NULL, is one of the files. */
bool sources_include(const struct sources *sources, const char *path);

/** How many files, from this one on, are of its run. */
size_t sources_run_length(const struct sources *sources, size_t first);

/** Of any process among @p count files from this one on. */
long long sources_earliest_start(const struct sources *sources, size_t first, size_t count);

/** Such as "ranks 2, 5-7", for free(); NULL if the run has all that its launcher states. */
char *sources_missing_ranks(const struct sources *sources, size_t first, size_t count);

/** False, with a message, if the file is bad. Otherwise call region_file_free(). */
bool sources_load(struct sources *sources, const struct source *source, struct region_file *file);

/** Names a file that is left out, with the cause. */
void sources_reject(struct sources *sources, const char *path, const char *cause);

/** Removes the progress line from the terminal, before other output. */
void sources_clear_progress(void);

/** Such as "rank 3" or "pid 1234". */
void source_label(const struct source *source, char *text, size_t size);

void sources_free(struct sources *sources);

#endif
