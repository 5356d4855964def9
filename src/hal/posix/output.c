#include "hal/output.h"

#include "common/base.h"
#include "hal/files.h"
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

/* Other threads go on meanwhile, and may write to a standard stream that is closed. */
static int out_of_the_way(int fd)
{
    int copy = fd < 0 ? -1 : ppl_copy_high(fd);
    if (copy < 0 && fd >= 0 && fd <= STDERR_FILENO)
        copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (copy < 0)
        return fd;
    close(fd);
    return copy;
}

int ppl_hal_output_create(const char *path)
{
    return out_of_the_way(ppl_open(path, O_WRONLY | O_CREAT | O_EXCL));
}

static int spare = -1;
static struct ppl_hal_file_id spare_file;

void ppl_hal_output_keep_spare(void)
{
    spare = out_of_the_way(ppl_open("/dev/null", O_RDONLY));
    spare_file = ppl_hal_file_identify(spare);
}

void ppl_hal_output_free_spare(void)
{
    /* The program may have closed it, and have a file under that number. */
    struct ppl_hal_file_id file = ppl_hal_file_identify(spare);
    if (spare >= 0 && file.device == spare_file.device && file.inode == spare_file.inode)
        close(spare);
    spare = -1;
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
    int fd = out_of_the_way(ppl_open(path, O_WRONLY));
    if (fd < 0)
        return fd;
    lseek(fd, (off_t)offset, SEEK_SET);
    int status = ppl_hal_output_write(fd, bytes, size);
    int closed = ppl_hal_output_close(fd);
    return status < 0 ? status : closed;
}
