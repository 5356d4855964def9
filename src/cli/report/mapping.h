/* A file's bytes, without holding them all in memory. */
#ifndef CLI_REPORT_MAPPING_H
#define CLI_REPORT_MAPPING_H

#include <stdbool.h>
#include <stddef.h>

struct mapping {
    const char *bytes;
    size_t length;
    bool is_of_file; /* so pages that have been read can be given back */
};

/** If @p path is a pipe, or "-" for standard input, keeps what it gives for mapping_open(). */
void mapping_drain(const char *path);

/** NULL, or why the file cannot be read. */
const char *mapping_open(struct mapping *mapping, const char *path);
void mapping_close(struct mapping *mapping);

#endif
