/* SPDX-License-Identifier: GPL-2.0-or-later */
/* papillon-trace: starts the tool, as `valgrind` does its own. The core runs it again at each exec.
 */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static int fail(const char *what, const char *path, const char *remedy)
{
    fprintf(stderr, "papillon: cannot %s %s: %s; %s\n", what, path, strerror(errno), remedy);
    return EXIT_FAILURE;
}

/* Valgrind would give the main thread 16 MB at most. Only the pages that are used take memory. */
static void exec_with_stack_size(const char *path, int argc, char **argv)
{
    static const char name[] = "--main-stacksize=";
    static const rlim_t least = (rlim_t)1 << 20, most = (rlim_t)1 << 34;
    static char option[sizeof name + sizeof "18446744073709551615"];
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    rlim_t size = limit.rlim_cur < least ? least : limit.rlim_cur > most ? most : limit.rlim_cur;
    snprintf(option, sizeof option, "%s%lu", name, size);

    /* After an exec, the option of the program before comes back in the same place. */
    int rest = argc > 1 && strncmp(argv[1], name, sizeof name - 1) == 0 ? 2 : 1;
    char **all = calloc((size_t)argc + 2, sizeof *all);
    if (!all)
        return;
    all[0] = argv[0];
    all[1] = option;
    memcpy(all + 2, argv + rest, (size_t)(argc - rest) * sizeof *all);
    execv(path, all);
    free(all);
}

int main(int argc, char **argv)
{
    char self[PATH_MAX], path[PATH_MAX + sizeof VALGRIND_PRELOAD];
    const char *folder = getenv("VALGRIND_LIB");
    snprintf(path, sizeof path, "%s/" VALGRIND_PRELOAD, folder ? folder : VALGRIND_FOLDER);
    if (access(path, R_OK))
        return fail("read", path, "install Valgrind, or set VALGRIND_LIB to that file's folder");
    if (!realpath("/proc/self/exe", self) || setenv("VALGRIND_LAUNCHER", self, 1))
        return fail("follow", "/proc/self/exe", "mount /proc");
    snprintf(path, sizeof path, "%s-tool", self);
    exec_with_stack_size(path, argc, argv);
    return fail("run", path, "install Papillon again");
}
