/*
 * Files and folders. Descriptors are close-on-exec, and interrupted calls are retried.
 *
 * A path under /sys or /proc is the machine's, so PAPILLON_SYSROOT or a simulator may answer for
 * it. Only ppl_hal_file_load() waits for a FIFO, or is unsafe in a signal handler.
 */
#ifndef PPL_HAL_FILES_H
#define PPL_HAL_FILES_H

#include "common/base.h"

#include <errno.h>

/**
 * Reads a small file, cut to @p size - 1 bytes, and terminates it; @p text is "" after a failure.
 * @return its length.
 */
long ppl_hal_file_text(const char *path, char *text, size_t size);

/** Gives true to end the listing. It may call the HAL. */
typedef bool (*ppl_hal_entry_fn)(const char *name, void *argument);

/** Visits a folder's entries but "." and "..", in any order. @return 1 if @p visit ended it, or 0.
 */
int ppl_hal_folder_list(const char *path, ppl_hal_entry_fn visit, void *argument);

/** Gives a descriptor, for a file that is read again and again, or written. */
int ppl_hal_file_open(const char *path, bool writable);

/** As ppl_hal_perf_keep(), for a file. */
int ppl_hal_file_keep(int fd);

/** Whether PAPILLON_SYSROOT answers for @p path. */
bool ppl_hal_file_is_replayed(const char *path);

/** One pread(): it may give fewer bytes than asked, and sysfs gives at most a page. */
long ppl_hal_file_read(int fd, void *bytes, size_t size, uint64_t offset);

/** Gives fewer than @p size bytes only at the end of the file. */
static inline long ppl_hal_file_read_all(int fd, void *bytes, size_t size, uint64_t offset)
{
    long done = 0, got = 1;
    for (; got > 0 && (size_t)done < size; done += got)
        got =
            ppl_hal_file_read(fd, (char *)bytes + done, size - (size_t)done, offset + (size_t)done);
    return got < 0 ? got : done;
}

long ppl_hal_file_write(int fd, const void *bytes, size_t size, uint64_t offset);
int64_t ppl_hal_file_size(int fd);
void ppl_hal_file_close(int fd);

/** Gives a setting of the kernel's a new value, in one write. @return 0 or a negative errno. */
static inline int ppl_hal_file_put_number(const char *path, uint64_t number)
{
    char text[sizeof "18446744073709551615\n"];
    long size = stpcpy(ppl_put_decimal(text, number), "\n") - text;
    int fd = ppl_hal_file_open(path, true);
    if (fd < 0)
        return fd;
    long written = ppl_hal_file_write(fd, text, (size_t)size, 0);
    ppl_hal_file_close(fd);
    return written == size ? 0 : written < 0 ? (int)written : -EIO;
}

struct ppl_hal_file_id {
    uint64_t device, inode;
};

/** Which file is behind @p fd; zeros if none is. */
struct ppl_hal_file_id ppl_hal_file_identify(int fd);

/**
 * Reads all of a user's file into a block, with a NUL after it, that the caller frees.
 * @return its length; -EFBIG if that is over @p limit.
 */
long ppl_hal_file_load(const char *path, size_t limit, char **text);

/** Writes to standard error in one piece, if the process began with one. It raises no signal. */
void ppl_hal_print_error(const char *text, size_t length);

#endif
