#include "cli/report/papi6_reader.h"

#include <math.h>
#include <stdlib.h>

#define VISITS "region_count"

/* The file is read twice: first for its events, then for their values. */
typedef void region_reader(struct scanner *scanner, struct region_file *file,
                           struct region_thread *thread);

/* As scanner_member(), for a key that is a region's name. */
static bool next_region(struct scanner *scanner)
{
    if (!scanner->opened || scanner_peek(scanner) != '"' || !region_read_unescaped(scanner, "\":{"))
        return scanner_member(scanner);
    scanner->at++; /* past the colon */
    scanner->opened = false;
    return true;
}

static void each_region(struct scanner *scanner, struct region_file *file,
                        struct region_thread *thread, region_reader *read)
{
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "id")) {
            thread->id = scanner_whole(scanner);
        } else if (scanner_key_is(scanner, "regions")) {
            for (scanner_list(scanner); scanner_item(scanner);)
                for (scanner_object(scanner); next_region(scanner);)
                    read(scanner, file, thread);
        } else {
            scanner_skip(scanner);
        }
    }
}

/* The component, where the name has one, tells whose activity the event counts. */
static void note_events(struct scanner *scanner, struct region_file *file,
                        struct region_thread *thread)
{
    (void)thread;
    for (scanner_object(scanner); scanner_member(scanner); scanner_skip(scanner)) {
        if (scanner_key_is(scanner, VISITS))
            continue;
        struct stated *event = region_file_define(scanner, file, scanner->text);
        const char *end = strstr(event->name, ":::");
        snprintf(event->component, sizeof event->component, "%.*s",
                 end ? (int)(end - event->name) : 0, event->name);
        if (strcmp(event->component, "nvml") == 0) /* which PAPI always takes as instant */
            PPL_SET_TEXT(event->type, "instant");
    }
}

static void read_region(struct scanner *scanner, struct region_file *file,
                        struct region_thread *thread)
{
    struct region *region = region_thread_grow(scanner, file, thread);
    region->id = (long long)region->row;
    region->parent = -1;
    region->name = region_file_keep_name(scanner, file, scanner->text);
    double *values = &thread->values[region->row * file->width];
    for (scanner_object(scanner); scanner_member(scanner);) {
        size_t metric = region_file_find(file, scanner->text, 0, file->width);
        if (!scanner_key_is(scanner, VISITS))
            values[metric] = region_read_value(scanner, "total");
        else if ((region->visits = (double)scanner_whole(scanner)) < 1)
            scanner_fail(scanner, "a " VISITS " is below 1");
    }
}

/* The extremes of single visits. */
static double *unknown_values(size_t count)
{
    double *values = cli_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

void papi6_read_threads(struct scanner *scanner, struct region_file *file)
{
    const char *list = scanner->at;
    for (scanner_list(scanner); scanner_item(scanner);)
        each_region(scanner, file, &(struct region_thread){0}, note_events);

    for (bool found = scanner_list_at(scanner, list); found && scanner_item(scanner);) {
        struct region_thread *thread = region_file_add_thread(file, (long long)file->thread_count);
        each_region(scanner, file, thread, read_region);
        thread->minima = unknown_values(thread->count * file->width);
        thread->maxima = unknown_values(thread->count * file->width);
    }
    file->lacks_nesting = true;
}
