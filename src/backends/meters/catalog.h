/*
 * A meter is an event whose value is a number in a file, or the sum of several. A component of
 * meters only says where they are, by filling a catalog at its first use.
 */
#ifndef PPL_METERS_CATALOG_H
#define PPL_METERS_CATALOG_H

#include "backends/meters/source.h"

#include <papi.h>
#include <papillon.h>

enum ppl_meter_kind {
    PPL_LEVEL,
    PPL_REAL_LEVEL, /* given as a double */
    PPL_LIMIT,      /* a level that PAPI_write() sets */
    PPL_LABEL,      /* always 0; its description is what it has to say */
    PPL_COUNTER,
    PPL_ENERGY, /* a counter that is out of date if it stands still */
};

/** What the meters of one name have in common on every device. */
struct ppl_meter_row {
    const char *name, *file; /* the component's to use */
    enum ppl_meter_kind kind;
    const char *units, *summary;
};

enum { PPL_METER_NAME = 160, PPL_METER_BUCKETS = 256 };

struct ppl_meter {
    struct ppl_meter *next, *next_of_hash;
    const struct ppl_meter_row *row;
    struct ppl_source *sources;
    papillon_scope_t scope;
    uint64_t times, per;          /* the value is the sum of the sources, times this fraction */
    const char *lowest, *highest; /* of a limit: the files beside it that hold its bounds */
    bool is_unlisted;
    bool was_read;       /* once, successfully */
    int64_t first_value; /* then */
    char name[PPL_METER_NAME], alias[PPL_METER_NAME];
    char device[PPL_METER_NAME]; /* for its description */
};

struct ppl_catalog {
    struct ppl_meter *first, *last;
    struct ppl_meter *by_hash[PPL_METER_BUCKETS];
    int status;                   /* the first failure; later additions then do nothing */
    struct ppl_catalog *next;     /* of those that are filled */
    char refused[PPL_METER_PATH]; /* a folder that this user may not list */

    /** Optional: told of each file that the search reads. */
    void (*on_read)(const char *path, void *argument);
    void *argument;
};

/** Adds a meter of the whole node, without sources. NULL if the name is taken or too long. */
struct ppl_meter *ppl_catalog_add(struct ppl_catalog *catalog, const struct ppl_meter_row *row,
                                  const char *name_format, ...) PPL_PRINTF(3);

/** The same for a sum, which may have been added for an earlier part. */
struct ppl_meter *ppl_catalog_find_or_add(struct ppl_catalog *catalog,
                                          const struct ppl_meter_row *row, const char *name);

/** Adds the first line of @p folder's @p file to @p meter's sum. NULL after a failure. */
struct ppl_source *ppl_catalog_add_source(struct ppl_catalog *catalog, struct ppl_meter *meter,
                                          const char *folder, const char *file);

/** Adds the sources of @p part to @p meter's sum. */
void ppl_catalog_add_sources_of(struct ppl_catalog *catalog, struct ppl_meter *meter,
                                const struct ppl_meter *part);

/** By its name; or NULL. */
struct ppl_meter *ppl_catalog_find(struct ppl_catalog *catalog, const char *name);

void ppl_catalog_clear(struct ppl_catalog *catalog);

/* ---- Searching. What is missing is passed over, and what is broken fails the catalog. ---- */

struct ppl_entry {
    struct ppl_entry *next;
    const char *name; /* the last part of the path */
    char path[PPL_METER_PATH];
};

/** The entries of @p folder's @p part that match @p pattern, with numbers in their order. */
struct ppl_entry *ppl_catalog_list(struct ppl_catalog *catalog, const char *folder,
                                   const char *part, const char *pattern);

/** Frees @p entry and gives the next. */
struct ppl_entry *ppl_entry_drop(struct ppl_entry *entry);

/** A loop over them, which must run to its end. */
#define PPL_EACH_ENTRY(entry, ...)                                            \
    for (struct ppl_entry * (entry) = ppl_catalog_list(__VA_ARGS__); (entry); \
         (entry) = ppl_entry_drop(entry))

/** The first line of @p folder's @p file; false, and "", if there is none. */
bool ppl_catalog_text(struct ppl_catalog *catalog, const char *folder, const char *file, char *text,
                      size_t size);

/** A whole file for the caller to free; or NULL. */
char *ppl_catalog_load(struct ppl_catalog *catalog, const char *path);

#endif
