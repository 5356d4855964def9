#include "hal/output.h"

#include "common/base.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int checked(long result)
{
    return result < 0 ? -errno : (int)result;
}

static int open_path(const char *path, int flags)
{
    return checked(TEMP_FAILURE_RETRY(open(path, flags | O_CLOEXEC, 0644)));
}

int ppl_hal_path_describe(const char *path, struct ppl_hal_path_info *info)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return -errno;
    info->inode = status.st_ino;
    info->modified_ns =
        (uint64_t)status.st_mtim.tv_sec * PPL_NS_PER_SECOND + (uint64_t)status.st_mtim.tv_nsec;
    return 0;
}

long ppl_hal_path_peek(const char *path, void *bytes, size_t size)
{
    int fd = open_path(path, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        return fd;
    long length = checked(TEMP_FAILURE_RETRY(read(fd, bytes, size)));
    close(fd);
    return length;
}

int ppl_hal_path_move(const char *from, const char *to)
{
    return checked(rename(from, to));
}

int ppl_hal_path_publish(const char *from, const char *to)
{
    int status = checked(link(from, to));
    /* EPERM: this file system has no links. */
    if (status == -EPERM)
        return access(to, F_OK) == 0 ? -EEXIST : ppl_hal_path_move(from, to);
    return status;
}

int ppl_hal_path_remove(const char *path)
{
    return checked(remove(path));
}

int ppl_hal_folder_make(const char *path)
{
    return checked(mkdir(path, 0700));
}

int ppl_hal_folder_check(const char *path)
{
    return checked(access(path, W_OK | X_OK));
}

/* By system call, because opendir() allocates. */
bool ppl_hal_folder_find(const char *path, bool (*visit)(const char *name, void *argument),
                         void *argument)
{
    int fd = open_path(path, O_RDONLY | O_DIRECTORY);
    if (fd < 0)
        return false;
    struct dirent64 entries[8];
    bool found = false;
    long length;
    while (!found && (length = syscall(SYS_getdents64, fd, entries, sizeof entries)) > 0) {
        for (long at = 0; !found && at < length;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + at);
            found = visit(entry->d_name, argument);
            at += entry->d_reclen;
        }
    }
    close(fd);
    return found;
}

int ppl_hal_output_create(const char *path)
{
    return open_path(path, O_WRONLY | O_CREAT | O_EXCL);
}

int ppl_hal_output_write(int fd, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes, size));
        if (written < 0)
            return -errno;
        bytes += written;
        size -= (size_t)written;
    }
    return 0;
}

int ppl_hal_output_close(int fd)
{
    return checked(close(fd));
}

int ppl_hal_output_patch(const char *path, size_t offset, const char *bytes, size_t size)
{
    int fd = open_path(path, O_WRONLY);
    if (fd < 0)
        return fd;
    lseek(fd, (off_t)offset, SEEK_SET);
    int status = ppl_hal_output_write(fd, bytes, size);
    int closed = ppl_hal_output_close(fd);
    return status < 0 ? status : closed;
}
