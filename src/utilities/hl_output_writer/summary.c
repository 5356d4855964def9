/* Each region's name with the total, least, median and greatest of its visits' values. */
#include "cli/support/text.h"
#include "utilities/hl_output_writer/writer.h"

#include <math.h>
#include <stdlib.h>

struct tally {
    char *event;
    double *values; /* of each record */
    size_t count;
    double visits, least, greatest;
    bool is_level, is_shared;
};

struct entry {
    char *name;
    struct tally *events;
    size_t event_count;
    double visits;
    size_t threads, ranks;
    size_t last_thread, last_file; /* that had a visit, each counted from 1 */
    bool has_leader;               /* whose values hold those of other threads */
};

struct digest {
    json_t *positions; /* of the entries, by name */
    struct entry *entries;
    size_t count, files, threads;
};

static struct entry *entry_named(struct digest *digest, const char *name)
{
    json_t *position = json_object_get(digest->positions, name);
    if (position)
        return &digest->entries[json_integer_value(position)];
    size_t count = digest->count;
    if (json_object_set_new(digest->positions, name, json_integer((json_int_t)count)) != 0) {
        char *valid = cli_terminal_text(name); /* JSON holds only UTF-8 */
        struct entry *entry = entry_named(digest, valid);
        free(valid);
        return entry;
    }
    digest->entries = cli_grow(digest->entries, count, sizeof *digest->entries);
    digest->entries[count] = (struct entry){.name = cli_copy(name)};
    return &digest->entries[digest->count++];
}

static struct tally *tally_of(struct entry *entry, const struct stated *event)
{
    for (size_t i = 0; i < entry->event_count; i++)
        if (strcmp(entry->events[i].event, event->name) == 0)
            return &entry->events[i];
    entry->events = cli_grow(entry->events, entry->event_count, sizeof *entry->events);
    entry->events[entry->event_count] =
        (struct tally){.event = cli_copy(event->name),
                       .least = INFINITY,
                       .greatest = -INFINITY,
                       .is_level = strcmp(event->type, "instant") == 0,
                       .is_shared = stated_scope(event).kind != PAPILLON_THREAD};
    return &entry->events[entry->event_count++];
}

static void add_record(struct entry *entry, const struct region_file *file,
                       const struct region_thread *thread, const struct region *region)
{
    entry->visits += region->visits;
    for (size_t metric = 0; metric < file->width; metric++) {
        size_t at = region->row * file->width + metric;
        double value = thread->values[at];
        if (isnan(value))
            continue;
        struct tally *tally = tally_of(entry, &file->metrics[metric]);
        tally->values = cli_grow(tally->values, tally->count, sizeof value);
        tally->values[tally->count++] = value;
        tally->visits += region->visits;
        /* A NAN stays. */
        double least = thread->minima ? thread->minima[at] : value;
        double greatest = thread->maxima ? thread->maxima[at] : value;
        tally->least = isnan(least) || least < tally->least ? least : tally->least;
        tally->greatest =
            isnan(greatest) || greatest > tally->greatest ? greatest : tally->greatest;
    }
}

static void add_file(struct digest *digest, const struct region_file *file)
{
    digest->files++;
    for (const struct region_thread *thread = file->threads;
         thread < file->threads + file->thread_count; thread++) {
        digest->threads++;
        for (size_t i = 0; i < thread->count; i++) {
            struct entry *entry = entry_named(digest, file->names + thread->regions[i].name);
            entry->ranks += entry->last_file != digest->files;
            entry->threads += entry->last_thread != digest->threads;
            entry->last_file = digest->files;
            entry->last_thread = digest->threads;
            entry->has_leader |= thread == file->leader;
            add_record(entry, file, thread, &thread->regions[i]);
        }
    }
}

/* NULL for what is not known. */
static json_t *number(double value)
{
    bool is_whole = fabs(value) < 0x1p63 && value == floor(value);
    return is_whole ? json_integer((json_int_t)value) : json_real(value);
}

static int ascending(const void *a, const void *b)
{
    return CLI_ORDER(*(const double *)a, *(const double *)b);
}

static json_t *statistics(const struct entry *entry, const struct tally *tally)
{
    if (entry->visits == 1)
        return number(tally->values[0]);
    double *values = tally->values, total = 0;
    size_t count = tally->count;
    qsort(values, count, sizeof *values, ascending);
    for (size_t i = 0; i < count; i++)
        total += values[i];

    json_t *figures = json_object();
    bool may_overlap = (tally->is_shared && entry->threads > 1) ||
                       (entry->has_leader && entry->threads > entry->ranks);
    if (!tally->is_level && !may_overlap && tally->visits == entry->visits)
        json_object_set_new(figures, "total", number(total));
    json_object_set_new(figures, "min", number(tally->least));
    if (tally->visits == (double)count) /* or else single visits were not kept */
        json_object_set_new(figures, "median",
                            count % 2 ? number(values[count / 2])
                                      : json_real((values[count / 2 - 1] + values[count / 2]) / 2));
    json_object_set_new(figures, "max", number(tally->greatest));
    return figures;
}

/* Frees the entry's events. */
static json_t *record_of(struct entry *entry)
{
    json_t *record = json_pack("{so}", "region_count", number(entry->visits));
    for (size_t i = 0; i < entry->event_count; i++) {
        json_object_set_new(record, entry->events[i].event, statistics(entry, &entry->events[i]));
        free(entry->events[i].event);
        free(entry->events[i].values);
    }
    free(entry->events);
    if (entry->threads > 1) {
        json_object_set_new(record, "Number of ranks", json_integer((json_int_t)entry->ranks));
        json_object_set_new(record, "Number of threads per rank",
                            json_integer((json_int_t)(entry->threads / entry->ranks)));
    }
    return record;
}

json_t *writer_summary(struct sources *sources, bool is_derived)
{
    struct digest digest = {.positions = json_object()};
    for (size_t i = 0; i < sources->count; i++) {
        struct region_file file;
        if (!sources_load(sources, &sources->files[i], &file))
            continue;
        add_file(&digest, &file);
        region_file_free(&file);
    }
    json_t *regions = json_object();
    for (size_t i = 0; i < digest.count; i++) {
        json_t *record = record_of(&digest.entries[i]);
        json_object_set_new(regions, digest.entries[i].name,
                            is_derived ? writer_derive(record) : record);
        free(digest.entries[i].name);
    }
    json_decref(digest.positions);
    free(digest.entries);
    return regions;
}
