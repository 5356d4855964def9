/* The member "papillon" of a region file. */
#include "cli/report/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

static void read_warnings(struct scanner *scanner, struct profile *profile)
{
    for (scanner_list(scanner); scanner_item(scanner);) {
        const char *text = scanner_text(scanner);
        if (profile->warning_count < PROFILE_MAX_WARNINGS)
            profile->warnings[profile->warning_count++] = cli_print("%.1000s", text);
    }
}

static void read_format(struct scanner *scanner)
{
    long long format = scanner_whole(scanner);
    if (format != FORMAT_VERSION)
        scanner_fail(scanner, "it has format %lld, and this version reads %d; update Papillon",
                     format, FORMAT_VERSION);
}

static bool read_plain_member(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct profile *profile = reader->profile;
    struct profile_header *header = &profile->header;
    const struct {
        const char *key;
        void *field;
        size_t text_size; /* 0 for a number */
    } members[] = {
        {"run", header->run, sizeof header->run},
        {"tag", header->tag, sizeof header->tag},
        {"host", header->host, sizeof header->host},
        {"command", profile->command, sizeof profile->command},
        {"ended", profile->ended, sizeof profile->ended},
        {"clock_quality", reader->clock_quality, sizeof reader->clock_quality},
        {"pid", &header->pid, 0},
        {"rank", &header->rank, 0},
        {"ranks", &header->ranks, 0},
        {"start_ns", &header->start_ns, 0},
    };
    for (size_t i = 0; i < CLI_COUNT_OF(members); i++) {
        if (!scanner_key_is(scanner, members[i].key))
            continue;
        if (members[i].text_size)
            snprintf(members[i].field, members[i].text_size, "%s", scanner_text(scanner));
        else
            *(long long *)members[i].field = scanner_whole(scanner);
        return true;
    }
    return false;
}

void reader_read_header(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "format")) {
            read_format(scanner);
        } else if (scanner_key_is(scanner, "warnings")) {
            read_warnings(scanner, reader->profile);
        } else if (!read_plain_member(reader)) {
            if (scanner_key_is(scanner, "events"))
                reader->events_at = scanner->at;
            if (scanner_key_is(scanner, "threads"))
                reader->threads_at = scanner->at;
            scanner_skip(scanner);
        }
    }
}

static size_t read_metric_key(struct scanner *scanner, const struct profile *profile)
{
    size_t metric = reader_find_metric(profile, scanner->text, 0);
    if (metric < profile->metric_count)
        return metric;
    scanner_fail(scanner, "'%.100s' is not among the event_definitions", scanner->text);
    return 0;
}

static void read_event(struct scanner *scanner, struct profile_metric *metric)
{
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "unit"))
            READ_TEXT(scanner, metric->unit);
        else if (scanner_key_is(scanner, "quality"))
            READ_TEXT(scanner, metric->quality);
        else if (scanner_key_is(scanner, "share"))
            metric->share = scanner_number(scanner);
        else
            scanner_skip(scanner);
    }
}

/* A list with one number for each region. */
static double *read_column(struct scanner *scanner, const struct profile_thread *thread)
{
    double *column = cli_allocate(thread->count + 1, sizeof *column);
    size_t count = 0;
    for (scanner_list(scanner); count <= thread->count && scanner_item(scanner);)
        column[count++] = scanner_number(scanner);
    if (count != thread->count)
        scanner_fail(scanner, "a list does not have one item for each of thread %lld's %zu regions",
                     thread->id, thread->count);
    return column;
}

static void read_region_field(struct scanner *scanner, struct profile_thread *thread, size_t offset,
                              double least)
{
    double *column = read_column(scanner, thread);
    for (size_t i = 0; i < thread->count; i++) {
        if (!(column[i] >= least))
            scanner_fail(scanner, "a list has an item that is empty, or less than %g", least);
        memcpy((char *)&thread->regions[i] + offset, &column[i], sizeof column[i]);
    }
    free(column);
}

static void read_values(struct scanner *scanner, const struct profile *profile,
                        const struct profile_thread *thread, double **values)
{
    size_t size = thread->count * profile->metric_count;
    if (!*values) {
        *values = cli_allocate(size + 1, sizeof **values);
        for (size_t i = 0; i < size; i++)
            (*values)[i] = NAN;
    }
    for (scanner_object(scanner); scanner_member(scanner);) {
        size_t metric = read_metric_key(scanner, profile);
        double *column = read_column(scanner, thread);
        for (size_t i = 0; i < thread->count; i++)
            (*values)[thread->regions[i].row * profile->metric_count + metric] = column[i];
        free(column);
    }
}

static void read_thread(struct scanner *scanner, const struct profile *profile,
                        struct profile_thread *thread)
{
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "starts"))
            read_region_field(scanner, thread, offsetof(struct profile_region, start_ns), -1e18);
        else if (scanner_key_is(scanner, "visits"))
            read_region_field(scanner, thread, offsetof(struct profile_region, visits), 1);
        else if (scanner_key_is(scanner, "unfinished"))
            read_region_field(scanner, thread, offsetof(struct profile_region, unfinished), 0);
        else if (scanner_key_is(scanner, "unrounded"))
            read_values(scanner, profile, thread, &thread->values);
        else if (scanner_key_is(scanner, "minima"))
            read_values(scanner, profile, thread, &thread->minima);
        else if (scanner_key_is(scanner, "maxima"))
            read_values(scanner, profile, thread, &thread->maxima);
        else
            scanner_skip(scanner);
    }
}

static void read_threads(struct scanner *scanner, const struct profile *profile)
{
    for (scanner_object(scanner); scanner_member(scanner);) {
        long long id = scanner_whole_key(scanner);
        struct profile_thread *thread = profile->threads
                                            ? bsearch(&id, profile->threads, profile->thread_count,
                                                      sizeof *thread, reader_compare_ids)
                                            : NULL;
        if (thread)
            read_thread(scanner, profile, thread);
        else
            scanner_fail(scanner, "thread %lld has no regions", id);
    }
}

void reader_read_details(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct profile *profile = reader->profile;
    for (size_t i = 0; i < PROFILE_FIRST_EVENT; i++)
        memcpy(profile->metrics[i].quality, reader->clock_quality, sizeof reader->clock_quality);
    if (reader->events_at) {
        scanner->at = reader->events_at;
        for (scanner_object(scanner); scanner_member(scanner);)
            read_event(scanner, &profile->metrics[read_metric_key(scanner, profile)]);
    }
    if (reader->threads_at) {
        scanner->at = reader->threads_at;
        read_threads(scanner, profile);
    }
}
