/* Where a command's result goes. A file appears whole or not at all. Failures have been printed. */
#ifndef CLI_SUPPORT_OUTPUT_H
#define CLI_SUPPORT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

struct cli_output {
    FILE *stream;
    const char *name;
    char *target, *draft; /* NULL if the stream is written in place */
};

bool cli_output_is_stdout(const char *path);

/** Whether @p path could be opened, for asking before long work. It creates nothing. */
bool cli_output_check(const char *path);

/**
 * Opens @p path, which must outlive @p output; NULL and "-" mean stdout. Devices and pipes are
 * written in place. A file that exists keeps its content until the commit, and its mode after it.
 */
bool cli_output_open(struct cli_output *output, const char *path);

/** The same for what is read while it grows: a file that exists is emptied at once. */
bool cli_output_open_live(struct cli_output *output, const char *path);

/** Closes the output and puts the file in place. False if any write failed. */
bool cli_output_commit(struct cli_output *output);

/** Closes the output and leaves the old file as it was. */
void cli_output_discard(struct cli_output *output);

#endif
