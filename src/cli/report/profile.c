#include "cli/report/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each value takes several bytes of the file, unless it is absent. This bounds the memory. */
enum { MOST_VALUES_BEYOND_LENGTH = 1 << 20 };

/* For the event "cycles", PAPI repeats the key of the clock. */
#define CYCLES_EVENT "perf::cycles"

/* Makes room for one more element, doubling at each power of two. */
static void *grow(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : cli_resize(array, count ? 2 * count : 1, size);
}

size_t reader_find_metric(const struct profile *profile, const char *name, size_t guess)
{
    for (size_t i = 0; i < profile->metric_count; i++) {
        size_t metric = (guess + i) % profile->metric_count;
        if (strcmp(profile->metrics[metric].name, name) == 0)
            return metric;
    }
    return profile->metric_count;
}

int reader_compare_ids(const void *a, const void *b)
{
    long long first = *(const long long *)a, second = *(const long long *)b;
    return (first > second) - (first < second);
}

static struct profile_metric *add_metric(struct profile *profile, const char *name)
{
    size_t position = reader_find_metric(profile, name, 0);
    if (position == profile->metric_count) {
        profile->metrics = grow(profile->metrics, position, sizeof *profile->metrics);
        profile->metrics[profile->metric_count++] =
            (struct profile_metric){.name = cli_copy(name), .quality = "unstated"};
    }
    return &profile->metrics[position];
}

static void read_definitions(struct scanner *scanner, struct profile *profile)
{
    for (scanner_object(scanner); scanner_member(scanner);) {
        struct profile_metric *metric =
            add_metric(profile, scanner_key_is(scanner, "cycles") ? CYCLES_EVENT : scanner->text);
        if (profile->metric_count > PROFILE_FIRST_EVENT + PROFILE_MAX_EVENTS)
            scanner_fail(scanner, "it has more than %d events", PROFILE_MAX_EVENTS);
        if (strlen(metric->name) > PROFILE_MAX_NAME)
            scanner_fail(scanner, "an event's name has more than %d bytes", PROFILE_MAX_NAME);
        for (scanner_object(scanner); scanner_member(scanner);) {
            if (scanner_key_is(scanner, "component"))
                READ_TEXT(scanner, metric->component);
            else if (scanner_key_is(scanner, "type"))
                metric->instant = strcmp(scanner_text(scanner), "instant") == 0;
            else
                scanner_skip(scanner);
        }
    }
}

/* Escapes that a JSON tool writes, and that a name is unlikely to have by itself. */
static bool looks_escaped(const char *text, const char *end)
{
    for (const char *at = text; end - at > 1; at++) {
        bool unicode = end - at > 5 && at[1] == 'u';
        for (int i = 2; unicode && i < 6; i++)
            unicode = isxdigit((unsigned char)at[i]);
        if (at[0] == '\\' && (at[1] == '"' || unicode))
            return true;
    }
    return false;
}

/* PAPI escapes nothing, but puts the name on a line of its own, right after the colon. */
static const char *read_unescaped_name(struct scanner *scanner)
{
    const char *quote = scanner->at, *key = quote - strlen("\"name\":");
    size_t left = (size_t)(scanner->end - quote);
    if (left == 0 || *quote != '"' || key[-1] != ' ')
        return NULL;
    const char *end = memchr(quote, '\n', left < PROFILE_MAX_NAME ? left : PROFILE_MAX_NAME);
    if (end && end[-1] == '\r')
        end--;
    if (!end || end - quote < 3 || memcmp(end - 2, "\",", 2) != 0 ||
        memmem(quote, (size_t)(end - quote), "\":", 2) || looks_escaped(quote + 1, end - 2))
        return NULL;
    scanner_raw_text(scanner, quote + 1, end - 2);
    scanner->at++;
    return scanner->text;
}

static size_t read_name(struct reader *reader)
{
    struct profile *profile = reader->profile;
    const char *name = profile->header.run[0] ? NULL : read_unescaped_name(&reader->scanner);
    if (!name && scanner_peek(&reader->scanner) != '"')
        scanner_fail(&reader->scanner, "a region's name is not a string");
    if (!name)
        name = scanner_text(&reader->scanner);
    if (profile->names && strcmp(name, profile->names + reader->latest_name) == 0)
        return reader->latest_name;

    size_t size = strlen(name) + 1;
    if (size > PROFILE_MAX_NAME + 1)
        scanner_fail(&reader->scanner, "a region's name has more than %d bytes", PROFILE_MAX_NAME);
    if (!profile->names || reader->names_length + size > reader->names_room) {
        reader->names_room = 2 * (reader->names_length + size);
        profile->names = cli_resize(profile->names, reader->names_room, 1);
    }
    reader->latest_name = reader->names_length;
    reader->names_length += size;
    memcpy(profile->names + reader->latest_name, name, size);
    return reader->latest_name;
}

/* What PAPI_hl_read() recorded on the way is passed over. */
static double read_value(struct scanner *scanner)
{
    if (scanner_peek(scanner) != '{')
        return scanner_number(scanner);
    double value = NAN;
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "region_value"))
            value = scanner_number(scanner);
        else
            scanner_skip(scanner);
    }
    return value;
}

static void read_region(struct reader *reader, struct profile_region *region, double *values)
{
    struct scanner *scanner = &reader->scanner;
    const struct profile *profile = reader->profile;
    bool named = false, placed = false;
    size_t guess = 0;
    for (size_t i = 0; i < profile->metric_count; i++)
        values[i] = NAN;
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "name")) {
            region->name = read_name(reader);
            named = true;
        } else if (scanner_key_is(scanner, "parent_region_id")) {
            region->parent = scanner_whole(scanner);
            placed = true;
        } else {
            bool again = !isnan(values[PROFILE_CYCLES]) && scanner_key_is(scanner, "cycles");
            guess = reader_find_metric(profile, again ? CYCLES_EVENT : scanner->text, guess);
            if (guess < profile->metric_count)
                values[guess++] = read_value(scanner);
            else
                scanner_fail(scanner, "'%.100s' is not among the event_definitions", scanner->text);
        }
    }
    if (!named || !placed)
        scanner_fail(scanner, "region %lld lacks its name or parent_region_id", region->id);
}

static void place_region(struct scanner *scanner, struct profile_thread *thread, size_t position)
{
    struct profile_region *region = &thread->regions[position];
    if (region->id != (long long)position)
        scanner_fail(scanner, "thread %lld lacks region %zu, or has one twice", thread->id,
                     position);
    else if (region->parent < -1 || region->parent >= region->id)
        scanner_fail(scanner, "the parent of region %lld is not an earlier region", region->id);
    else if (region->parent >= 0)
        region->depth = thread->regions[region->parent].depth + 1;
    if (region->depth >= PROFILE_MAX_DEPTH)
        scanner_fail(scanner, "regions are nested more than %d deep; is an end missing in a loop?",
                     PROFILE_MAX_DEPTH);
}

static void read_regions(struct reader *reader, struct profile_thread *thread)
{
    struct scanner *scanner = &reader->scanner;
    size_t width = reader->profile->metric_count, placed = 0;
    for (scanner_object(scanner); scanner_member(scanner);) {
        size_t row = thread->count++;
        thread->regions = grow(thread->regions, row, sizeof *thread->regions);
        thread->values = grow(thread->values, row, width * sizeof *thread->values);
        thread->regions[row] = (struct profile_region){
            .id = scanner_whole_key(scanner), .row = row, .start_ns = NAN, .visits = 1};
        read_region(reader, &thread->regions[row], &thread->values[row * width]);
        if (placed == row && thread->regions[row].id == (long long)row)
            place_region(scanner, thread, placed++);
        reader->value_count += width;
        if (reader->value_count >
            (size_t)(scanner->end - scanner->start) + MOST_VALUES_BEYOND_LENGTH)
            scanner_fail(scanner, "nearly all of its regions lack their values");
    }
    /* A tool that sorts keys puts "10" before "2". */
    if (placed < thread->count)
        qsort(thread->regions, thread->count, sizeof *thread->regions, reader_compare_ids);
    for (; placed < thread->count && !scanner->error; placed++)
        place_region(scanner, thread, placed);
}

static void read_threads(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct profile *profile = reader->profile;
    for (scanner_object(scanner); scanner_member(scanner);) {
        profile->threads = grow(profile->threads, profile->thread_count, sizeof *profile->threads);
        struct profile_thread *thread = &profile->threads[profile->thread_count++];
        *thread = (struct profile_thread){.id = scanner_whole_key(scanner)};
        for (scanner_object(scanner); scanner_member(scanner);) {
            if (scanner_key_is(scanner, "regions") && thread->count == 0)
                read_regions(reader, thread);
            else
                scanner_fail(scanner, "a thread should have one member, \"regions\"");
        }
    }
    if (profile->threads)
        qsort(profile->threads, profile->thread_count, sizeof *profile->threads,
              reader_compare_ids);
}

static void read_members(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    bool defined = false, has_threads = false;
    const char *postponed = NULL;
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "papillon")) {
            reader_read_header(reader);
        } else if (scanner_key_is(scanner, "cpu_info")) {
            READ_TEXT(scanner, reader->profile->cpu);
        } else if (scanner_key_is(scanner, "event_definitions") && !defined) {
            read_definitions(scanner, reader->profile);
            defined = true;
        } else if (scanner_key_is(scanner, "threads") && !has_threads) {
            has_threads = true;
            postponed = defined ? NULL : scanner->at;
            defined ? read_threads(reader) : scanner_skip(scanner);
        } else {
            scanner_skip(scanner);
        }
    }
    if (scanner_peek(scanner) || scanner->at < scanner->end)
        scanner_fail(scanner, "more text follows the report; PAPI appends to a file that exists");
    if (!scanner->error && (!defined || !has_threads))
        scanner->error = cli_copy("not a region report: it lacks event_definitions or threads");
    if (postponed) {
        scanner->at = postponed;
        read_threads(reader);
    }
}

static void begin(struct reader *reader, struct profile *profile, const char *bytes, size_t length)
{
    *profile = (struct profile){.header = {.pid = -1, .rank = -1, .ranks = -1}};
    *reader = (struct reader){.profile = profile, .clock_quality = "exact"};
    scanner_begin(&reader->scanner, bytes, length);
}

static const char *why_foreign(struct scanner *scanner)
{
    char first = scanner_peek(scanner);
    if (scanner->at == scanner->end)
        return "the file is empty";
    if (scanner->end - scanner->at > 3 && memchr(scanner->at, '\0', 4))
        return "not a region report: it is binary or UTF-16, and reports are UTF-8";
    return first == '{' ? NULL : "not a region report: it is not a JSON object";
}

char *profile_read(struct profile *profile, const char *bytes, size_t length)
{
    struct reader reader;
    begin(&reader, profile, bytes, length);
    const char *foreign = why_foreign(&reader.scanner);
    if (foreign)
        reader.scanner.error = cli_copy(foreign);
    add_metric(profile, "cycles");
    memcpy(add_metric(profile, "real_time_nsec")->unit, "ns", sizeof "ns");
    read_members(&reader);
    reader_read_details(&reader);
    return scanner_end(&reader.scanner);
}

void profile_read_header(struct profile_header *header, const char *bytes, size_t length)
{
    struct profile profile;
    struct reader reader;
    begin(&reader, &profile, bytes, length);
    struct scanner *scanner = &reader.scanner;
    for (scanner_object(scanner); scanner_member(scanner); scanner_skip(scanner)) {
        if (scanner_key_is(scanner, "papillon")) {
            reader_read_header(&reader);
            break;
        }
    }
    *header = profile.header;
    free(scanner_end(scanner));
    profile_free(&profile);
}

void profile_free(struct profile *profile)
{
    for (size_t i = 0; i < profile->warning_count; i++)
        free(profile->warnings[i]);
    for (size_t i = 0; i < profile->metric_count; i++)
        free(profile->metrics[i].name);
    for (size_t i = 0; i < profile->thread_count; i++) {
        free(profile->threads[i].regions);
        free(profile->threads[i].values);
        free(profile->threads[i].minima);
        free(profile->threads[i].maxima);
    }
    free(profile->metrics);
    free(profile->threads);
    free(profile->names);
}
