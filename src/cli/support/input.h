/* Gives several runs of a command the same standard input. */
#ifndef CLI_SUPPORT_INPUT_H
#define CLI_SUPPORT_INPUT_H

#include <stdbool.h>
#include <sys/types.h>

struct cli_input {
    off_t offset; /* at which a file stood; otherwise -1 */
    int copy;     /* of what came through a pipe; otherwise -1 */
    pid_t copier;
};

/** Before the first run. A pipe is copied to a file in TMPDIR. False, with a message. */
bool cli_input_keep(struct cli_input *input);

/** Before each later one. What was typed on a terminal is gone. False, with a message. */
bool cli_input_rewind(struct cli_input *input);

void cli_input_end(struct cli_input *input);

const char *cli_temporary_folder(void);

#endif
