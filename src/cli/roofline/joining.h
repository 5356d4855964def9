/* Makes a roofline's rows of the time in one run and the work in the same or another. */
#ifndef CLI_ROOFLINE_JOINING_H
#define CLI_ROOFLINE_JOINING_H

#include "cli/roofline/roofline.h"
#include "cli/roofline/runs.h"

/**
 * Adds the hot rows with their time and threads, from the event that is CPU time.
 * False, with a message, if none lasted long enough to be judged.
 */
bool join_time(struct roofline *roofline, const struct run *native);

/** Gives them their work. False, with a message, if none is left with flops. */
bool join_work(struct roofline *roofline, const struct run *native, const struct run *counted);

#endif
