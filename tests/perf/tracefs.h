/* The real kernel's tracefs, for tests. */
#ifndef TESTS_PERF_TRACEFS_H
#define TESTS_PERF_TRACEFS_H

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

/** Where it is not mounted and the caller may, mounts it for this process and its children alone.
 */
static inline void mount_own_tracefs(void)
{
    if (access("/sys/kernel/tracing/events", F_OK) != 0 && unshare(CLONE_NEWNS) == 0 &&
        mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0)
        mount("none", "/sys/kernel/tracing", "tracefs", 0, NULL);
}

#endif
