#include "cli/report/region_reader.h"

#include "cli/report/command_reader.h"
#include "cli/report/papi6_reader.h"
#include "cli/report/region_details.h"

#include <math.h>
#include <stdlib.h>

/* For the event "cycles", PAPI repeats the key of the clock. */
#define CYCLES_EVENT "perf::cycles"

struct reader {
    struct scanner scanner;
    struct region_file *file;
    struct region_details details;
};

static void read_definitions(struct scanner *scanner, struct region_file *file)
{
    for (scanner_object(scanner); scanner_member(scanner);) {
        struct stated *metric = region_file_define(
            scanner, file, scanner_key_is(scanner, "cycles") ? CYCLES_EVENT : scanner->text);
        SCANNER_READ(scanner, MEMBER_TEXT_OF(metric, component), MEMBER_TEXT_OF(metric, type));
    }
}

/* PAPI puts the name on a line of its own, right after the colon. */
static const char *read_unescaped_name(struct scanner *scanner)
{
    const char *key = scanner->at - strlen("\"name\":");
    return key[-1] == ' ' ? region_read_unescaped(scanner, "\",") : NULL;
}

static size_t read_name(struct reader *reader)
{
    struct region_file *file = reader->file;
    const char *name = file->header.run[0] ? NULL : read_unescaped_name(&reader->scanner);
    if (!name && scanner_peek(&reader->scanner) != '"')
        scanner_fail(&reader->scanner, "a region's name is not a string");
    if (!name)
        name = scanner_text(&reader->scanner);
    return region_file_keep_name(&reader->scanner, file, name);
}

static void read_region(struct reader *reader, struct region *region, double *values)
{
    struct scanner *scanner = &reader->scanner;
    const struct region_file *file = reader->file;
    bool named = false, placed = false;
    size_t guess = 0;
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "name")) {
            region->name = read_name(reader);
            named = true;
        } else if (scanner_key_is(scanner, "parent_region_id")) {
            region->parent = scanner_whole(scanner);
            placed = true;
        } else {
            bool again = !isnan(values[REGION_CYCLES]) && scanner_key_is(scanner, "cycles");
            const char *name = again ? CYCLES_EVENT : scanner->text;
            /* They come in order, unless a tool has sorted them. */
            if ((guess = region_file_find(file, name, guess, file->width)) == file->width)
                guess = region_file_find(file, name, 0, file->width);
            if (guess < file->metric_count)
                values[guess++] = region_read_value(scanner, "region_value");
            else
                scanner_fail(scanner, "'%.100s' is not among the event_definitions", scanner->text);
        }
    }
    if (!named || !placed)
        scanner_fail(scanner, "region %lld lacks its name or parent_region_id", region->id);
}

static void place_region(struct scanner *scanner, struct region_thread *thread, size_t position)
{
    struct region *region = &thread->regions[position];
    if (region->id != (long long)position)
        scanner_fail(scanner, "thread %lld lacks region %zu, or has one twice", thread->id,
                     position);
    else if (region->parent < -1 || region->parent >= region->id)
        scanner_fail(scanner, "the parent of region %lld is not an earlier region", region->id);
    else if (region->parent >= 0)
        region->depth = thread->regions[region->parent].depth + 1;
    if (region->depth >= REGION_MAX_DEPTH)
        scanner_fail(scanner, "regions are nested more than %d deep; is an end missing in a loop?",
                     REGION_MAX_DEPTH);
}

static void read_regions(struct reader *reader, struct region_thread *thread)
{
    struct scanner *scanner = &reader->scanner;
    size_t width = reader->file->metric_count, placed = 0;
    for (scanner_object(scanner); scanner_member(scanner);) {
        size_t row = region_thread_grow(scanner, reader->file, thread)->row;
        thread->regions[row].id = scanner_whole_key(scanner);
        read_region(reader, &thread->regions[row], &thread->values[row * width]);
        if (placed == row && thread->regions[row].id == (long long)row)
            place_region(scanner, thread, placed++);
    }
    /* A tool that sorts keys puts "10" before "2". */
    if (placed < thread->count)
        qsort(thread->regions, thread->count, sizeof *thread->regions, region_compare_ids);
    for (; placed < thread->count && !scanner->error; placed++)
        place_region(scanner, thread, placed);
}

static void read_threads(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct region_file *file = reader->file;
    for (scanner_object(scanner); scanner_member(scanner);) {
        struct region_thread *thread = region_file_add_thread(file, scanner_whole_key(scanner));
        for (scanner_object(scanner); scanner_member(scanner);) {
            if (scanner_key_is(scanner, "regions") && thread->count == 0)
                read_regions(reader, thread);
            else
                scanner_fail(scanner, "a thread should have one member, \"regions\"");
        }
    }
}

static void read_members(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    bool defined = false, has_threads = false;
    const char *postponed = NULL;
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "papillon")) {
            region_details_begin(scanner, reader->file, &reader->details);
        } else if (scanner_key_is(scanner, "cpu_info")) {
            PPL_SET_TEXT(reader->file->conditions.machine, scanner_text(scanner));
        } else if (scanner_key_is(scanner, "event_definitions") && !defined) {
            read_definitions(scanner, reader->file);
            defined = true;
        } else if (scanner_key_is(scanner, "threads") && !has_threads && !defined &&
                   !reader->file->header.run[0] && scanner_peek(scanner) == '[') {
            papi6_read_threads(scanner, reader->file);
            has_threads = defined = true;
        } else if (scanner_key_is(scanner, "threads") && !has_threads) {
            has_threads = true;
            postponed = defined ? NULL : scanner->at;
            defined ? read_threads(reader) : scanner_skip(scanner);
        } else {
            scanner_skip(scanner);
        }
    }
    scanner_expect_end(scanner, "more text follows the report; PAPI appends to a file that exists");
    if (!scanner->error && (!defined || !has_threads))
        scanner->error = cli_copy("not a region report: it lacks event_definitions or threads");
    if (scanner_seek(scanner, postponed))
        read_threads(reader);
}

static void begin(struct reader *reader, struct region_file *file, const struct mapping *mapping)
{
    *file = (struct region_file){.header = {.pid = -1, .rank = -1, .ranks = -1},
                                 .conditions.exit_status = -1};
    *reader = (struct reader){.file = file};
    scanner_begin(&reader->scanner, mapping);
}

static const char *why_foreign(struct scanner *scanner)
{
    char first = scanner_peek(scanner);
    if (scanner->at == scanner->end)
        return "the file is empty";
    if (scanner->end - scanner->at > 3 && memchr(scanner->at, '\0', 4))
        return "not a region report: it is binary or UTF-16, and reports are UTF-8";
    return first == '{' ? NULL
                        : "not a region report: it is not a JSON object; stat needs --format json, "
                          "or with -I a CSV file that begins with its own header";
}

char *region_file_read(struct region_file *file, const struct mapping *mapping)
{
    struct reader reader;
    begin(&reader, file, mapping);
    const char *foreign = why_foreign(&reader.scanner);
    if (foreign)
        reader.scanner.error = cli_copy(foreign);
    region_file_add(file, "cycles", 0);
    PPL_SET_TEXT(region_file_add(file, REGION_TIME_NAME, 0)->unit, "ns");
    file->width = file->metric_count;
    read_members(&reader);
    if (file->threads)
        qsort(file->threads, file->thread_count, sizeof *file->threads, region_compare_ids);
    region_details_end(&reader.scanner, file, &reader.details);
    return scanner_end(&reader.scanner);
}

void region_file_read_header(struct region_header *header, const struct mapping *mapping)
{
    struct region_file file;
    struct reader reader;
    begin(&reader, &file, mapping);
    struct scanner *scanner = &reader.scanner;
    for (scanner_object(scanner); scanner_member(scanner); scanner_skip(scanner)) {
        if (scanner_key_is(scanner, "papillon")) {
            region_details_begin(scanner, &file, &reader.details);
            break;
        }
        if (scanner_key_is(scanner, "format")) {
            free(command_file_read(&file, mapping));
            break;
        }
    }
    *header = file.header;
    free(scanner_end(scanner));
    region_file_free(&file);
}
