/* A real exec at which the kernel takes a task's events off it. */
#ifndef TESTS_PERF_HIDDEN_EXEC_H
#define TESTS_PERF_HIDDEN_EXEC_H

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/** Runs `true` as if it were set-uid; or, for a user who is not root, an execute-only copy of it.
 */
static inline void exec_hidden(void)
{
    enum { NOBODY = 65534 };
    if (setresuid(NOBODY, 0, 0) == 0)
        execlp("true", "true", (char *)NULL);
    int original = open("/bin/true", O_RDONLY), copy = memfd_create("true", 0);
    while (sendfile(copy, original, NULL, 1 << 20) > 0)
        continue;
    fchmod(copy, S_IXUSR);
    fexecve(copy, (char *[]){"true", NULL}, environ);
}

static inline void exec_plainly(void)
{
    execlp("true", "true", (char *)NULL);
}

#endif
