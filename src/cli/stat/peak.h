/* The kernel's peak of a process's memory includes the copy of papillon that its exec replaced. */
#ifndef CLI_STAT_PEAK_H
#define CLI_STAT_PEAK_H

#include "cli/stat/events.h"

/** In that copy: makes it smaller than nearly any command, and unfit for anything but the exec. */
void stat_shrink(void);

/** Once it waits: makes the kernel forget how large it was before. */
void stat_reset_peak(pid_t child);

/** Gives the peak the reason for which it is absent if the command is smaller still. */
void stat_explain_peak(struct stat_events *events);

#endif
