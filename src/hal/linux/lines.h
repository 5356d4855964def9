/*
 * The host's own text files in /proc and /sys, for the HAL itself: no simulator answers for them.
 * No heap, no locale, and safe in a signal handler.
 */
#ifndef PPL_HAL_LINUX_LINES_H
#define PPL_HAL_LINUX_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PPL_LINE_SIZE = 1024 };

/** Returns false to stop the reading. */
typedef bool (*ppl_line_fn)(char *line, void *data);

/** Passes each line, cut to PPL_LINE_SIZE - 1 bytes. @return 0 or a negative errno. */
int ppl_read_lines(const char *path, ppl_line_fn take, void *data);

/** As ppl_hal_file_text(), from what an open gave, which it closes; or from a path. */
long ppl_take_text(int fd, char *text, size_t size);
long ppl_read_text(const char *path, char *text, size_t size);

/** If @p line is "KEY: VALUE", with blanks around the colon or not, the value; otherwise NULL. */
const char *ppl_value_of(const char *line, const char *key);

/** The next decimal number from *cursor on, which moves past it; 0 if there is none. */
uint64_t ppl_next_number(const char **cursor);

struct ppl_numbered_line {
    const char *key;
    long long *number; /* left alone if the file has no such line */
};

/** Reads the numbers of a file of "KEY: NUMBER" lines. @p wanted ends with a NULL key. */
int ppl_read_numbers(const char *path, struct ppl_numbered_line *wanted);

#endif
