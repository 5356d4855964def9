/*
 * Files and folders that the library writes for its user. The simulators leave these calls alone.
 * All are safe in a signal handler, and take paths, since Blue Gene/Q's kernel lacks openat().
 */
#ifndef PPL_HAL_OUTPUT_H
#define PPL_HAL_OUTPUT_H

#include <stddef.h>
#include <stdint.h>

struct ppl_hal_path_info {
    uint64_t inode; /* stays the same when the file is renamed */
    uint64_t modified_ns;
};

int ppl_hal_path_describe(const char *path, struct ppl_hal_path_info *info);

/** As rename(): it replaces a file or an empty folder. */
int ppl_hal_path_move(const char *from, const char *to);

/** Gives a file the name @p to, or fails with -EEXIST. The name @p from may remain. */
int ppl_hal_path_publish(const char *from, const char *to);

/** Removes a file or an empty folder. */
int ppl_hal_path_remove(const char *path);

/** The umask decides who may use it, as for a file. */
int ppl_hal_folder_make(const char *path);

/** 0 if the caller may make files in the folder. */
int ppl_hal_folder_check(const char *path);

/** Makes a file that must not exist yet, and gives a descriptor. */
int ppl_hal_output_create(const char *path);

/** Holds a descriptor back, for a program that uses up the rest; and lets go of it. */
void ppl_hal_output_keep_spare(void);
void ppl_hal_output_free_spare(void);

/** Writes all of the bytes. A failure raises no signal. */
int ppl_hal_output_write(int fd, const char *bytes, size_t size);

/** Network file systems report a full disk here. */
int ppl_hal_output_close(int fd);

/** Overwrites bytes of a file that exists. */
int ppl_hal_output_patch(const char *path, size_t offset, const char *bytes, size_t size);

#endif
