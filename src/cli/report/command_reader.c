#include "cli/report/command_reader.h"

#include "cli/results/metrics.h"

#include <math.h>
#include <stdlib.h>

#define REGION_NAME "whole command"

/* Takes over @p text. */
static void add_warning(struct region_file *file, char *text)
{
    if (file->warning_count < REGION_MAX_WARNINGS)
        file->warnings[file->warning_count++] = text;
    else
        free(text);
}

static void read_metrics(struct scanner *scanner, const char *at, struct region_file *file)
{
    size_t first = file->metric_count;
    for (bool found = scanner_list_at(scanner, at); found && scanner_item(scanner);) {
        const char *start = scanner->at;
        struct stated own = {.value = NAN};
        char *error = NULL;
        SCANNER_READ(scanner, {"error", MEMBER_COPY, &error, 0},
                     {"covers", MEMBER_TEXT, own.scope, sizeof own.scope});
        scanner_seek(scanner, start);
        stated_read(scanner, &own);
        if (error)
            add_warning(file, error);
        if (!own.name) {
            scanner_fail(scanner, "an event lacks its name");
        } else if (file->metric_count >= REGION_FIRST_EVENT + REGION_MAX_EVENTS) {
            scanner_fail(scanner, "it has more than %d events", REGION_MAX_EVENTS);
        } else {
            struct stated *metric = region_file_add(file, own.name, first);
            free(metric->name);
            *metric = own;
            own.name = NULL;
        }
        free(own.name);
    }
}

static void read_notes(struct scanner *scanner, const char *at, struct region_file *file)
{
    for (bool found = scanner_list_at(scanner, at); found && scanner_item(scanner);) {
        /* The merge has its own words for that. */
        const char *note = scanner_text(scanner);
        if (!strstr(note, "the command ended with status"))
            add_warning(file, cli_copy(note));
    }
}

static void add_region(struct region_file *file, long long runs, long long passes)
{
    double *values = cli_allocate(file->width, sizeof *values);
    double *operands = cli_allocate(file->metric_count - file->width, sizeof *operands);
    for (size_t i = 0; i < file->metric_count; i++)
        *(i < file->width ? &values[i] : &operands[i - file->width]) = file->metrics[i].value;
    struct region *region = cli_allocate(1, sizeof *region);
    /* The values of several runs belong to no one stretch of time. */
    *region = (struct region){.parent = -1,
                              .anchor = -1,
                              .start_ns = runs > 1 || passes > 1 ? NAN : 0,
                              .first_start_ns = NAN,
                              .last_end_ns = NAN,
                              .visits = 1};
    file->threads = cli_allocate(1, sizeof *file->threads);
    file->threads[file->thread_count++] = (struct region_thread){
        .regions = region, .count = 1, .values = values, .operands = operands};
    file->names = cli_copy(REGION_NAME);
    if (runs > 1)
        add_warning(file, cli_print("a rank's values are the means of %lld runs", runs));
}

char *command_file_read(struct region_file *file, const struct mapping *mapping)
{
    struct {
        long long format, passes;
        const char *runs, *job, *command, *events, *operands, *notes;
    } found = {0}, *at = &found;
    struct conditions *conditions = &file->conditions;
    struct region_header *header = &file->header;
    *file =
        (struct region_file){.header = {.pid = -1, .rank = -1, .ranks = -1, .is_of_command = true},
                             .conditions.exit_status = -1};
    region_file_add(file, "cycles", 0)->value = NAN;
    struct stated *time = region_file_add(file, REGION_TIME_NAME, 0);
    *time =
        (struct stated){time->name, "ns", .quality = "exact", .origin = "measured", .value = NAN};

    struct scanner scanner;
    scanner_begin(&scanner, mapping);
    SCANNER_READ(
        &scanner, MEMBER_WHOLE_OF(at, format), MEMBER_WHOLE_OF(at, passes),
        MEMBER_LATER_OF(at, runs), MEMBER_LATER_OF(at, job), MEMBER_LATER_OF(at, command),
        MEMBER_LATER_OF(at, events), MEMBER_LATER_OF(at, operands), MEMBER_LATER_OF(at, notes),
        {"elapsed_ns", MEMBER_NUMBER, &time->value, 0}, MEMBER_TEXT_OF(file, origin),
        {METRICS_MEMBER, MEMBER_COPY, &file->metric_definitions, 0}, STATED_CONDITIONS(conditions));
    scanner_expect_end(&scanner, "more text follows the result");
    if (scanner_seek(&scanner, found.job))
        SCANNER_READ(&scanner, MEMBER_TEXT_OF(header, run), MEMBER_TEXT_OF(header, host),
                     MEMBER_WHOLE_OF(header, rank), MEMBER_WHOLE_OF(header, ranks),
                     MEMBER_WHOLE_OF(header, start_ns));
    if (!scanner.error && (found.format != 1 || !found.events))
        scanner.error = cli_copy("not a region report, nor a result of this version's stat");
    char *command = stated_command(&scanner, found.command);
    PPL_SET_TEXT(file->command, command);
    free(command);
    read_metrics(&scanner, found.events, file);
    file->width = file->metric_count;
    read_metrics(&scanner, found.operands, file);
    read_notes(&scanner, found.notes, file);
    file->is_of_passes = found.passes > 1;
    add_region(file, scanner_seek(&scanner, found.runs) ? scanner_whole(&scanner) : 1,
               found.passes);
    return scanner_end(&scanner);
}
