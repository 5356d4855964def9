#include "hal/files.h"

#include "hal/environment.h"
#include "hal/linux/calls.h"
#include "hal/linux/lines.h"
#include "hal/memory.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* PAPILLON_SYSROOT replays these alone, so that the CPUs and their PMUs remain the host's. */
static const char replayed[][sizeof "/sys/devices/system/cpu/modalias"] = {
    "/sys/firmware",
    "/sys/class/powercap",
    "/sys/class/hwmon",
    "/sys/class/infiniband",
    "/sys/class/drm",
    "/sys/cray",
    "/sys/fs/lustre",
    "/sys/kernel/debug/lustre",
    "/sys/devices/system/cpu/modalias",
    "/proc/fs/lustre",
    "/proc/net/dev",
    "/proc/stat",
    "/proc/self/io"};

static const char *root_of(const char *path)
{
    for (size_t i = 0; i < sizeof replayed / sizeof replayed[0]; i++) {
        size_t length = strlen(replayed[i]);
        if (strncmp(path, replayed[i], length) == 0 && (!path[length] || path[length] == '/'))
            return ppl_hal_env_path("PAPILLON_SYSROOT");
    }
    return NULL;
}

bool ppl_hal_file_is_replayed(const char *path)
{
    return root_of(path) != NULL;
}

static int open_located(const char *path, int flags)
{
    const char *root = root_of(path);
    if (!root)
        return ppl_open(path, flags | O_NONBLOCK);
    if (strlen(root) + strlen(path) >= PATH_MAX)
        return -ENAMETOOLONG;
    char moved[strlen(root) + strlen(path) + 1];
    stpcpy(stpcpy(moved, root), path);
    return ppl_open(moved, flags | O_NONBLOCK);
}

long ppl_hal_file_text(const char *path, char *text, size_t size)
{
    return ppl_take_text(open_located(path, O_RDONLY), text, size);
}

/* By system call, because opendir() allocates. */
int ppl_hal_folder_list(const char *path, ppl_hal_entry_fn visit, void *argument)
{
    int fd = open_located(path, O_RDONLY | O_DIRECTORY);
    if (fd < 0)
        return fd;
    struct dirent64 entries[8];
    bool is_ended = false;
    long length = 0;
    while (!is_ended &&
           (length = PPL_RETRYING(syscall(SYS_getdents64, fd, entries, sizeof entries))) > 0) {
        for (long at = 0; !is_ended && at < length;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                is_ended = visit(entry->d_name, argument);
            at += entry->d_reclen;
        }
    }
    close(fd);
    return is_ended ? 1 : (int)length;
}

int ppl_hal_file_open(const char *path, bool writable)
{
    int cancel_state = ppl_forbid_cancel();
    int fd = open_located(path, writable ? O_RDWR : O_RDONLY);
    ppl_restore_cancel(cancel_state);
    return fd;
}

int ppl_hal_file_keep(int fd)
{
    int copy = ppl_copy_high(fd);
    if (copy < 0)
        return fd;
    ppl_hal_file_close(fd);
    return copy;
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
    int cancel_state = ppl_forbid_cancel();
    close(fd);
    ppl_restore_cancel(cancel_state);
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
    int fd = ppl_open(path, O_RDONLY);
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

static bool lacks_standard_error;

/* Its number then goes to the first file that the program opens. */
__attribute__((constructor(101))) static void look_for_standard_error(void)
{
    int saved_errno = errno;
    lacks_standard_error = fcntl(STDERR_FILENO, F_GETFD) < 0;
    errno = saved_errno;
}

void ppl_hal_print_error(const char *text, size_t length)
{
    if (lacks_standard_error)
        return;
    int saved_errno = errno, cancel_state = ppl_forbid_cancel();
    ppl_write_quietly(STDERR_FILENO, text, length);
    ppl_restore_cancel(cancel_state);
    errno = saved_errno;
}
