#include "backends/perf/names/sysfs.h"

#include "common/error.h"
#include "hal/memory.h"

#include <ctype.h>
#include <errno.h>
#include <papi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char formatted[4 * PPL_PERF_NAME_SIZE];

/* Fills in `formatted` from the caller's last arguments; false if they do not fit. */
#define FORMAT(format)                                                            \
    __extension__({                                                               \
        va_list arguments_;                                                       \
        va_start(arguments_, format);                                             \
        int length_ = vsnprintf(formatted, sizeof formatted, format, arguments_); \
        va_end(arguments_);                                                       \
        (size_t) length_ < sizeof formatted;                                      \
    })

static long read_formatted(char *text, size_t size)
{
    long length = ppl_hal_file_text(formatted, text, size);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return length;
}

long ppl_perf_read_text(char *text, size_t size, const char *path, ...)
{
    *text = '\0';
    return FORMAT(path) ? read_formatted(text, size) : -ENOENT;
}

int ppl_perf_read_number(long *number, const char *path, ...)
{
    char text[32], *end;
    long length = FORMAT(path) ? read_formatted(text, sizeof text) : -ENOENT;
    if (length < 0)
        return (int)length;
    *number = strtol(text, &end, 10);
    return end == text || *end ? -EBADMSG : 0;
}

int ppl_perf_list(ppl_hal_entry_fn visit, void *argument, const char *path, ...)
{
    if (!FORMAT(path))
        return -ENOENT;
    /* The visitor may read files too. */
    char folder[sizeof formatted];
    PPL_SET_TEXT(folder, formatted);
    return ppl_hal_folder_list(folder, visit, argument);
}

bool ppl_perf_is_missing(long result)
{
    return result == -ENOENT || result == -ENOTDIR || result == -EISDIR || result == -EACCES ||
           result == -EPERM || result == -ENAMETOOLONG;
}

int ppl_perf_check_read(long result)
{
    if (result >= 0 || ppl_perf_is_missing(result))
        return PAPI_OK;
    if (result == -ENOMEM)
        return ppl_out_of_memory();
    if (result == -EMFILE || result == -ENFILE)
        return ppl_fail(PAPI_ECOUNT, "no file descriptor is left to read %s; raise 'ulimit -n'",
                        formatted);
    return ppl_fail(PAPI_ESYS, "reading %s failed with errno %d; check how /sys is mounted",
                    formatted, (int)-result);
}

int ppl_perf_names_add(struct ppl_perf_names *names, const char *format, ...)
{
    enum { BATCH = 256 };
    if (!FORMAT(format))
        return 0;
    if (names->count % BATCH == 0) {
        char **items = ppl_hal_resize(names->items, names->count + BATCH, sizeof *items);
        if (!items)
            return -ENOMEM;
        names->items = items;
    }
    char *name = ppl_hal_copy_text(formatted);
    if (!name)
        return -ENOMEM;
    names->items[names->count++] = name;
    return 0;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int ppl_perf_names_finish(struct ppl_perf_names *names, int status)
{
    if (status != PAPI_OK)
        ppl_perf_names_clear(names);
    names->is_complete = status == PAPI_OK;
    if (names->count == 0)
        return status;
    qsort(names->items, names->count, sizeof *names->items, compare_names);
    size_t kept = 1;
    for (size_t i = 1; i < names->count; i++) {
        if (strcmp(names->items[i], names->items[kept - 1]) == 0)
            free(names->items[i]);
        else
            names->items[kept++] = names->items[i];
    }
    names->count = kept;
    return PAPI_OK;
}

const char *ppl_perf_names_after(const struct ppl_perf_names *names, const char *name)
{
    size_t low = 0;
    for (size_t high = names->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(names->items[middle], name) > 0)
            high = middle;
        else
            low = middle + 1;
    }
    return low < names->count ? names->items[low] : NULL;
}

void ppl_perf_names_clear(struct ppl_perf_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    *names = (struct ppl_perf_names){0};
}
