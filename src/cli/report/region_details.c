#include "cli/report/region_details.h"

#include "cli/report/region_team.h"
#include "cli/results/metrics.h"

#include <math.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

void region_details_begin(struct scanner *scanner, struct region_file *file,
                          struct region_details *details)
{
    struct region_header *header = &file->header;
    struct conditions *conditions = &file->conditions;
    const char *warnings = NULL, *format = NULL;
    long long command_status = 0;
    char clocks[16] = "";
    SCANNER_READ(
        scanner, MEMBER_TEXT_OF(header, run), MEMBER_TEXT_OF(header, tag),
        MEMBER_TEXT_OF(header, host), MEMBER_WHOLE_OF(header, pid), MEMBER_WHOLE_OF(header, rank),
        MEMBER_WHOLE_OF(header, ranks), MEMBER_WHOLE_OF(header, start_ns),
        MEMBER_TEXT_OF(file, command), MEMBER_TEXT_OF(file, origin),
        MEMBER_TEXT_OF(conditions, ended), MEMBER_TEXT_OF(conditions, models),
        MEMBER_TEXT_OF(conditions, domain), MEMBER_WHOLE_OF(conditions, exit_status),
        MEMBER_TEXT_OF(conditions, threads_counted), MEMBER_WHOLE_OF(conditions, lost_visits),
        MEMBER_TEXT_OF(conditions, uncounted), MEMBER_TEXT_OF(details, clock_quality),
        MEMBER_LATER_OF(details, events), MEMBER_LATER_OF(details, operands),
        MEMBER_LATER_OF(details, threads), {"clocks", MEMBER_TEXT, clocks, sizeof clocks},
        {"warnings", MEMBER_LATER, &warnings, 0},
        {METRICS_MEMBER, MEMBER_COPY, &file->metric_definitions, 0},
        {"command_status", MEMBER_WHOLE, &command_status, 0}, {"format", MEMBER_LATER, &format, 0});
    file->has_thread_clocks = strcmp(clocks, "thread") == 0;
    const char *end = scanner->at;
    long long version = scanner_seek(scanner, format) ? scanner_whole(scanner) : FORMAT_VERSION;
    if (version != FORMAT_VERSION)
        scanner_fail(scanner, "it has format %lld, and this version reads %d; update Papillon",
                     version, FORMAT_VERSION);
    for (bool found = scanner_list_at(scanner, warnings); found && scanner_item(scanner);) {
        const char *text = scanner_text(scanner);
        if (file->warning_count < REGION_MAX_WARNINGS)
            file->warnings[file->warning_count++] = cli_print("%.1000s", text);
    }
    scanner_seek(scanner, end);
    if (command_status)
        conditions->exit_status = command_status;
}

/* The position of the metric that the key names, from @p first on. */
static size_t read_metric_key(struct scanner *scanner, const struct region_file *file, size_t first,
                              size_t end)
{
    size_t metric = region_file_find(file, scanner->text, first, end);
    if (metric < end)
        return metric;
    scanner_fail(scanner, "'%.100s' is not among the event_definitions", scanner->text);
    return first;
}

/* A list with one number for each region. */
static double *read_column(struct scanner *scanner, const struct region_thread *thread)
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

/* Of the metrics from @p first to @p end. */
static void read_values(struct scanner *scanner, const struct region_file *file,
                        const struct region_thread *thread, double **values, size_t first,
                        size_t end)
{
    size_t size = thread->count * (end - first);
    if (!*values) {
        *values = cli_allocate(size, sizeof **values);
        for (size_t i = 0; i < size; i++)
            (*values)[i] = NAN;
    }
    for (scanner_object(scanner); scanner_member(scanner);) {
        size_t metric = read_metric_key(scanner, file, first, end);
        double *column = read_column(scanner, thread);
        for (size_t i = 0; i < thread->count && !scanner->error; i++)
            (*values)[thread->regions[i].row * (end - first) + metric - first] = column[i];
        free(column);
    }
}

/* False if the key names no such list. */
static bool read_field(struct scanner *scanner, struct region_thread *thread)
{
    static const struct field {
        const char *key;
        size_t offset;
        double least;
    } fields[] = {
        {"starts", offsetof(struct region, start_ns), -1e18},
        {"first_starts", offsetof(struct region, first_start_ns), -1e18},
        {"last_ends", offsetof(struct region, last_end_ns), -1e18},
        {"visits", offsetof(struct region, visits), 1},
        {"alone", offsetof(struct region, alone), 0},
        {"unfinished", offsetof(struct region, unfinished), 0},
        {"anchors", offsetof(struct region, anchor), -1},
    };
    const struct field *field = fields;
    while (!scanner_key_is(scanner, field->key))
        if (++field == fields + CLI_COUNT_OF(fields))
            return false;
    double *column = read_column(scanner, thread);
    for (size_t i = 0; i < thread->count; i++) {
        if (!(column[i] >= field->least))
            scanner_fail(scanner, "a list has an item that is empty, or less than %g",
                         field->least);
        memcpy((char *)&thread->regions[i] + field->offset, &column[i], sizeof column[i]);
    }
    free(column);
    return true;
}

/* False if the key names no such lists. */
static bool read_lists(struct scanner *scanner, const struct region_file *file,
                       struct region_thread *thread)
{
    const struct {
        const char *key;
        double **values;
        bool of_operands;
    } lists[] = {
        {"unrounded", &thread->values, false}, {"own_values", &thread->own.values, false},
        {"minima", &thread->minima, false},    {"own_minima", &thread->own.minima, false},
        {"maxima", &thread->maxima, false},    {"own_maxima", &thread->own.maxima, false},
        {"operands", &thread->operands, true}, {"own_operands", &thread->own.operands, true},
    };
    for (size_t i = 0; i < CLI_COUNT_OF(lists); i++) {
        if (scanner_key_is(scanner, lists[i].key)) {
            read_values(scanner, file, thread, lists[i].values,
                        lists[i].of_operands ? file->width : 0,
                        lists[i].of_operands ? file->metric_count : file->width);
            return true;
        }
    }
    return false;
}

static void read_role(struct scanner *scanner, struct region_file *file,
                      struct region_thread *thread)
{
    const char *role = scanner_text(scanner);
    thread->is_of_pool = strcmp(role, "pool") == 0;
    if (strcmp(role, "leader") == 0)
        file->leader = thread;
}

static void read_thread(struct scanner *scanner, struct region_file *file,
                        struct region_thread *thread)
{
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, "core"))
            thread->core = scanner_whole(scanner);
        else if (scanner_key_is(scanner, "role"))
            read_role(scanner, file, thread);
        else if (!read_lists(scanner, file, thread) && !read_field(scanner, thread))
            scanner_skip(scanner);
    }
}

static void check_anchors(struct scanner *scanner, const struct region_file *file)
{
    for (size_t i = 0; i < file->thread_count; i++) {
        const struct region_thread *thread = &file->threads[i];
        double count = file->leader && thread != file->leader ? (double)file->leader->count : 0;
        for (size_t j = 0; j < thread->count; j++) {
            const struct region *region = &thread->regions[j];
            if (region->anchor != trunc(region->anchor) ||
                region->anchor >= (region->parent < 0 ? count : 0))
                scanner_fail(scanner, "the anchor of region %lld is not a region of the leader",
                             region->id);
        }
    }
}

static void read_threads(struct scanner *scanner, struct region_file *file)
{
    for (scanner_object(scanner); scanner_member(scanner);) {
        long long id = scanner_whole_key(scanner);
        struct region_thread *thread = file->threads
                                           ? bsearch(&id, file->threads, file->thread_count,
                                                     sizeof *thread, region_compare_ids)
                                           : NULL;
        if (thread)
            read_thread(scanner, file, thread);
        else
            scanner_fail(scanner, "thread %lld has no regions", id);
    }
}

/* Its key names it, and only an event has a formula. */
static void read_metric(struct scanner *scanner, struct stated *metric, bool may_have_formula)
{
    char *name = metric->name;
    metric->name = NULL;
    stated_read(scanner, metric);
    free(metric->name);
    metric->name = name;
    if (!may_have_formula)
        metric->formula[0] = '\0';
}

void region_details_end(struct scanner *scanner, struct region_file *file,
                        const struct region_details *details)
{
    for (size_t i = 0; i < REGION_FIRST_EVENT; i++)
        PPL_SET_TEXT(file->metrics[i].quality, details->clock_quality);
    if (!*file->origin)
        PPL_SET_TEXT(file->origin, details->clock_quality);
    if (scanner_seek(scanner, details->events))
        for (scanner_object(scanner); scanner_member(scanner);)
            read_metric(scanner, &file->metrics[read_metric_key(scanner, file, 0, file->width)],
                        true);
    if (scanner_seek(scanner, details->operands)) {
        for (scanner_object(scanner); scanner_member(scanner);) {
            read_metric(scanner, region_file_add(file, scanner->text, file->width), false);
            if (file->metric_count > REGION_FIRST_EVENT + REGION_MAX_EVENTS)
                scanner_fail(scanner, "it has more than %d events", REGION_MAX_EVENTS);
        }
    }
    if (scanner_seek(scanner, details->threads))
        read_threads(scanner, file);
    check_anchors(scanner, file);
    if (file->leader && !scanner->error)
        region_team_settle(file);
}
