/* Gives two runs of a command the same standard input. */
#ifndef CLI_ROOFLINE_INPUT_H
#define CLI_ROOFLINE_INPUT_H

#include <stdbool.h>
#include <sys/types.h>

struct input {
    off_t offset; /* at which a file stood; otherwise -1 */
    int copy;     /* of what came through a pipe; otherwise -1 */
    pid_t copier;
};

/** Before the first run. A pipe is copied to a file at @p path. False, with a message. */
bool input_keep(struct input *input, const char *path);

/** Before the second. What was typed on a terminal is gone. False, with a message. */
bool input_rewind(struct input *input);

void input_end(struct input *input);

#endif
