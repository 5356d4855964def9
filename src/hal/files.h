/* Bytes of files. Descriptors are close-on-exec, and interrupted calls are retried. */
#ifndef PPL_HAL_FILES_H
#define PPL_HAL_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * Opens a file of the machine, by its path under /sys or /proc, and gives a descriptor. This is
 * the call that PAPILLON_SYSROOT and the simulators redirect.
 */
int ppl_hal_file_open(const char *path, bool writable);

/** One pread(): it may give fewer bytes than asked. Safe in a signal handler. */
long ppl_hal_file_read(int fd, void *bytes, size_t size, uint64_t offset);

long ppl_hal_file_write(int fd, const void *bytes, size_t size, uint64_t offset);
int64_t ppl_hal_file_size(int fd);
void ppl_hal_file_close(int fd);

struct ppl_hal_file_id {
    uint64_t device, inode;
};

/** Which file is behind @p fd; zeros if none is. Safe in a signal handler. */
struct ppl_hal_file_id ppl_hal_file_identify(int fd);

/**
 * Reads all of a user's file into a block, with a NUL after it, that the caller frees.
 * @return its length; -EFBIG if that is over @p limit.
 */
long ppl_hal_file_load(const char *path, size_t limit, char **text);

/** Writes to standard error in one piece. Safe in a signal handler. */
void ppl_hal_print_error(const char *text, size_t length);

#endif
