#include "hal/files.h"

#include "hal/environment.h"
#include "hal/linux/calls.h"
#include "hal/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int open_path(const char *path, bool writable)
{
    return (int)PPL_RETRYING(open(path, (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NOCTTY));
}

int ppl_hal_file_open(const char *path, bool writable)
{
    static const char firmware[] = "/sys/firmware/";
    const char *root = ppl_hal_env_path("PAPILLON_SYSROOT");
    if (!root || strncmp(path, firmware, sizeof firmware - 1) != 0)
        return open_path(path, writable);

    char moved[PATH_MAX];
    if ((size_t)snprintf(moved, sizeof moved, "%s%s", root, path) >= sizeof moved)
        return -ENAMETOOLONG;
    return open_path(moved, writable);
}

long ppl_hal_file_read(int fd, void *bytes, size_t size, uint64_t offset)
{
    int cancel_state = ppl_forbid_cancel();
    long result = PPL_RETRYING(pread(fd, bytes, size, (off_t)offset));
    ppl_restore_cancel(cancel_state);
    return result;
}

long ppl_hal_file_write(int fd, const void *bytes, size_t size, uint64_t offset)
{
    int cancel_state = ppl_forbid_cancel();
    long result = PPL_RETRYING(pwrite(fd, bytes, size, (off_t)offset));
    ppl_restore_cancel(cancel_state);
    return result;
}

int64_t ppl_hal_file_size(int fd)
{
    struct stat status;
    return fstat(fd, &status) ? -errno : status.st_size;
}

void ppl_hal_file_close(int fd)
{
    close(fd);
}

struct ppl_hal_file_id ppl_hal_file_identify(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return (struct ppl_hal_file_id){0, 0};
    return (struct ppl_hal_file_id){status.st_dev, status.st_ino};
}

/* The file may be a pipe, so its size is not asked for. The caller frees *block in any case. */
static long read_to_end(int fd, size_t limit, char **block)
{
    size_t length = 0, room = 0;
    while (length <= limit) {
        if (length == room) {
            room = 2 * room + 4096;
            char *larger = ppl_hal_resize(*block, room, 1);
            if (!larger)
                return -ENOMEM;
            *block = larger;
        }
        long got = PPL_RETRYING(read(fd, *block + length, room - length));
        if (got < 0)
            return got;
        if (got == 0) {
            (*block)[length] = '\0';
            return (long)length;
        }
        length += (size_t)got;
    }
    return -EFBIG;
}

long ppl_hal_file_load(const char *path, size_t limit, char **text)
{
    int fd = open_path(path, false);
    if (fd < 0)
        return fd;
    char *block = NULL;
    long length = read_to_end(fd, limit, &block);
    close(fd);
    if (length < 0)
        free(block);
    else
        *text = block;
    return length;
}

void ppl_hal_print_error(const char *text, size_t length)
{
    int saved_errno = errno, cancel_state = ppl_forbid_cancel();
    (void)PPL_RETRYING(write(STDERR_FILENO, text, length));
    ppl_restore_cancel(cancel_state);
    errno = saved_errno;
}
