/* SPDX-License-Identifier: GPL-2.0-or-later */
/* papillon-trace: starts the tool, as `valgrind` does its own. The core runs it again at each exec.
 */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int fail(const char *what, const char *path, const char *remedy)
{
    fprintf(stderr, "papillon: cannot %s %s: %s; %s\n", what, path, strerror(errno), remedy);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    (void)argc;
    char self[PATH_MAX], path[PATH_MAX + sizeof VALGRIND_PRELOAD];
    const char *folder = getenv("VALGRIND_LIB");
    snprintf(path, sizeof path, "%s/" VALGRIND_PRELOAD, folder ? folder : VALGRIND_FOLDER);
    if (access(path, R_OK))
        return fail("read", path, "install Valgrind, or set VALGRIND_LIB to that file's folder");
    if (!realpath("/proc/self/exe", self) || setenv("VALGRIND_LAUNCHER", self, 1))
        return fail("follow", "/proc/self/exe", "mount /proc");
    snprintf(path, sizeof path, "%s-tool", self);
    execv(path, argv);
    return fail("run", path, "install Papillon again");
}
