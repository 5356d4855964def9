/* Says what a long command is doing: a line for each step, which a terminal sees move. */
#ifndef CLI_ROOFLINE_PROGRESS_H
#define CLI_ROOFLINE_PROGRESS_H

#include "cli/support/base.h"

void progress_silence(void);

/** A line that stays. */
CLI_PRINTF(1) void progress_step(const char *format, ...);

/** Replaces the latest of these, on a terminal. Clear it before other output. */
CLI_PRINTF(1) void progress_show(const char *format, ...);
void progress_clear(void);

#endif
