#include "hal/output.h"

#include "common/base.h"
#include "hal/linux/calls.h"

#include <stdio.h>
#include <sys/stat.h>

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

int ppl_hal_path_move(const char *from, const char *to)
{
    return (int)ppl_or_errno(rename(from, to));
}

int ppl_hal_path_publish(const char *from, const char *to)
{
    int status = (int)ppl_or_errno(link(from, to));
    /* EPERM: this file system has no links. */
    if (status == -EPERM)
        return access(to, F_OK) == 0 ? -EEXIST : ppl_hal_path_move(from, to);
    return status;
}

int ppl_hal_path_remove(const char *path)
{
    return (int)ppl_or_errno(remove(path));
}

int ppl_hal_folder_make(const char *path)
{
    return (int)ppl_or_errno(mkdir(path, 0777));
}

int ppl_hal_folder_check(const char *path)
{
    return (int)ppl_or_errno(access(path, W_OK | X_OK));
}

int ppl_hal_output_create(const char *path)
{
    return ppl_open(path, O_WRONLY | O_CREAT | O_EXCL);
}

int ppl_hal_output_write(int fd, const char *bytes, size_t size)
{
    while (size > 0) {
        long written = ppl_write_quietly(fd, bytes, size);
        if (written < 0)
            return (int)written;
        bytes += written;
        size -= (size_t)written;
    }
    return 0;
}

int ppl_hal_output_close(int fd)
{
    return (int)ppl_or_errno(close(fd));
}

int ppl_hal_output_patch(const char *path, size_t offset, const char *bytes, size_t size)
{
    int fd = ppl_open(path, O_WRONLY);
    if (fd < 0)
        return fd;
    lseek(fd, (off_t)offset, SEEK_SET);
    int status = ppl_hal_output_write(fd, bytes, size);
    int closed = ppl_hal_output_close(fd);
    return status < 0 ? status : closed;
}
