#include "cli/support/program.h"

#include "cli/support/base.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool can_run(const char *path)
{
    struct stat file;
    if (stat(path, &file) || access(path, X_OK))
        return false;
    errno = EACCES;
    return S_ISREG(file.st_mode);
}

char *cli_find_program(const char *command)
{
    if (strchr(command, '/'))
        return can_run(command) ? cli_copy(command) : NULL;
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : _PATH_DEFPATH; folder;) {
        int length = (int)strcspn(folder, ":");
        char *path = cli_print("%.*s%s%s", length, folder, length ? "/" : "", command);
        if (can_run(path))
            return path;
        free(path);
        folder = folder[length] ? folder + length + 1 : NULL;
    }
    errno = ENOENT;
    return NULL;
}

bool cli_program_names(const char *command, const char *name)
{
    char *path = cli_find_program(command);
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    free(path);
    if (fd < 0)
        return false;
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (bytes == MAP_FAILED)
        return false;
    bool found = memmem(bytes, size, name, strlen(name));
    munmap(bytes, size);
    return found;
}
