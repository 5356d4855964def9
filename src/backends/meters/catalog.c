#include "backends/meters/catalog.h"

#include "common/error.h"
#include "hal/files.h"
#include "hal/memory.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void *allocate(struct ppl_catalog *catalog, size_t size)
{
    void *block = catalog->status == PAPI_OK ? ppl_hal_alloc(1, size) : NULL;
    if (!block && catalog->status == PAPI_OK)
        catalog->status = ppl_out_of_memory();
    return block;
}

static bool join(char path[PPL_METER_PATH], const char *folder, const char *file)
{
    return snprintf(path, PPL_METER_PATH, "%s%s%s", folder, *file ? "/" : "", file) <
           PPL_METER_PATH;
}

/* The link to the meter of that name, or the empty one where it belongs. */
static struct ppl_meter **link_of(struct ppl_catalog *catalog, const char *name)
{
    struct ppl_meter **link = &catalog->by_hash[XXH32(name, strlen(name), 0) % PPL_METER_BUCKETS];
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next_of_hash;
    return link;
}

struct ppl_meter *ppl_catalog_find(struct ppl_catalog *catalog, const char *name)
{
    return *link_of(catalog, name);
}

struct ppl_meter *ppl_catalog_add(struct ppl_catalog *catalog, const struct ppl_meter_row *row,
                                  const char *name_format, ...)
{
    struct ppl_meter *meter = allocate(catalog, sizeof *meter);
    if (!meter)
        return NULL;
    va_list arguments;
    va_start(arguments, name_format);
    int length = vsnprintf(meter->name, sizeof meter->name, name_format, arguments);
    va_end(arguments);
    struct ppl_meter **link = link_of(catalog, meter->name);
    if (length >= PPL_METER_NAME || *link) {
        free(meter);
        return NULL;
    }
    *link = meter;
    meter->row = row;
    meter->scope.kind = PAPILLON_NODE;
    meter->times = meter->per = 1;
    *(catalog->last ? &catalog->last->next : &catalog->first) = meter;
    return catalog->last = meter;
}

struct ppl_meter *ppl_catalog_find_or_add(struct ppl_catalog *catalog,
                                          const struct ppl_meter_row *row, const char *name)
{
    struct ppl_meter *meter = ppl_catalog_find(catalog, name);
    return meter ? meter : ppl_catalog_add(catalog, row, "%s", name);
}

struct ppl_source *ppl_catalog_add_source(struct ppl_catalog *catalog, struct ppl_meter *meter,
                                          const char *folder, const char *file)
{
    struct ppl_source *source = meter ? allocate(catalog, sizeof *source) : NULL;
    if (!source)
        return NULL;
    if (!join(source->path, folder, file))
        source->path[0] = '\0'; /* a file that is missing, rather than another one */
    source->next = meter->sources;
    return meter->sources = source;
}

void ppl_catalog_add_sources_of(struct ppl_catalog *catalog, struct ppl_meter *meter,
                                const struct ppl_meter *part)
{
    struct ppl_source *copy;
    for (const struct ppl_source *source = part->sources;
         source && (copy = allocate(catalog, sizeof *copy)); source = source->next) {
        *copy = *source;
        copy->next = meter->sources;
        meter->sources = copy;
    }
}

void ppl_catalog_clear(struct ppl_catalog *catalog)
{
    for (struct ppl_meter *meter; (meter = catalog->first); free(meter)) {
        catalog->first = meter->next;
        for (struct ppl_source *source; (source = meter->sources); free(source))
            meter->sources = source->next;
    }
    *catalog = (struct ppl_catalog){.status = PAPI_OK};
}

/* ---- Searching ---- */

/* A passing failure must not hide a device for good, least of all one part of a sum. */
static void check(struct ppl_catalog *catalog, const char *path, long result)
{
    static const int lasting[] = {ENOENT, ENOTDIR, EISDIR, ESPIPE, ENODEV,    ENODATA,
                                  ENXIO,  EINVAL,  ELOOP,  EAGAIN, EOPNOTSUPP};
    if (result >= 0 || catalog->status != PAPI_OK)
        return;
    if (result == -EACCES || result == -EPERM) {
        PPL_SET_TEXT(catalog->refused, path);
        return;
    }
    for (size_t i = 0; i < PPL_COUNT_OF(lasting); i++)
        if (result == -lasting[i])
            return;
    catalog->status = ppl_source_fail(path, (int)result, NULL);
}

struct listing {
    struct ppl_catalog *catalog;
    const char *folder, *pattern;
    struct ppl_entry *first;
};

static bool insert(const char *name, void *argument)
{
    struct listing *listing = argument;
    struct ppl_entry *entry =
        fnmatch(listing->pattern, name, 0) == 0 ? allocate(listing->catalog, sizeof *entry) : NULL;
    if (!entry || !join(entry->path, listing->folder, name)) {
        free(entry);
        return false;
    }
    entry->name = entry->path + strlen(listing->folder) + 1;
    struct ppl_entry **link = &listing->first;
    while (*link && strverscmp((*link)->name, name) < 0)
        link = &(*link)->next;
    entry->next = *link;
    *link = entry;
    return false;
}

struct ppl_entry *ppl_catalog_list(struct ppl_catalog *catalog, const char *folder,
                                   const char *part, const char *pattern)
{
    char path[PPL_METER_PATH];
    struct listing listing = {catalog, path, pattern, NULL};
    if (join(path, folder, part))
        check(catalog, path, ppl_hal_folder_list(path, insert, &listing));
    return listing.first;
}

struct ppl_entry *ppl_entry_drop(struct ppl_entry *entry)
{
    struct ppl_entry *next = entry->next;
    free(entry);
    return next;
}

static long read_text(struct ppl_catalog *catalog, const char *path, char *text, size_t size)
{
    if (catalog->on_read)
        catalog->on_read(path, catalog->argument);
    return ppl_hal_file_text(path, text, size);
}

bool ppl_catalog_text(struct ppl_catalog *catalog, const char *folder, const char *file, char *text,
                      size_t size)
{
    char path[PPL_METER_PATH];
    *text = '\0';
    if (join(path, folder, file))
        check(catalog, path, read_text(catalog, path, text, size));
    text[strcspn(text, "\r\n")] = '\0';
    return *text != '\0';
}

/* The kernel does not tell the size of such a file. */
char *ppl_catalog_load(struct ppl_catalog *catalog, const char *path)
{
    enum { USUAL = 16 << 10, GROWTH = 8, LARGEST = 64 << 20 };
    long length = 0;
    for (size_t size = USUAL; size <= LARGEST && length >= 0; size *= GROWTH) {
        char *text = allocate(catalog, size);
        if (!text)
            return NULL;
        length = read_text(catalog, path, text, size);
        if (length >= 0 && (size_t)length < size - 1)
            return text;
        free(text);
    }
    check(catalog, path, length < 0 ? length : -EFBIG);
    return NULL;
}
