#include "cli/report/region_file.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* Each value takes several bytes of the file, unless it is absent. This bounds the memory. */
enum { MOST_VALUES_BEYOND_LENGTH = 1 << 20 };

size_t region_file_find(const struct region_file *file, const char *name, size_t first, size_t end)
{
    while (first < end && strcmp(file->metrics[first].name, name) != 0)
        first++;
    return first;
}

struct stated *region_file_add(struct region_file *file, const char *name, size_t first)
{
    size_t position = region_file_find(file, name, first, file->metric_count);
    if (position == file->metric_count) {
        file->metrics = cli_grow(file->metrics, position, sizeof *file->metrics);
        file->metrics[file->metric_count++] = (struct stated){.name = cli_copy(name)};
    }
    return &file->metrics[position];
}

struct stated *region_file_define(struct scanner *scanner, struct region_file *file,
                                  const char *name)
{
    struct stated *metric = region_file_add(file, name, 0);
    file->width = file->metric_count;
    if (file->width > REGION_FIRST_EVENT + REGION_MAX_EVENTS)
        scanner_fail(scanner, "it has more than %d events", REGION_MAX_EVENTS);
    if (strlen(metric->name) > REGION_MAX_NAME)
        scanner_fail(scanner, "an event's name has more than %d bytes", REGION_MAX_NAME);
    return metric;
}

size_t region_file_keep_name(struct scanner *scanner, struct region_file *file, const char *name)
{
    if (file->names && strcmp(name, file->names + file->latest_name) == 0)
        return file->latest_name;

    size_t size = strlen(name) + 1;
    if (size > REGION_MAX_NAME + 1)
        scanner_fail(scanner, "a region's name has more than %d bytes", REGION_MAX_NAME);
    if (!file->names || file->names_length + size > file->names_room) {
        file->names_room = 2 * (file->names_length + size);
        file->names = cli_resize(file->names, file->names_room, 1);
    }
    file->latest_name = file->names_length;
    file->names_length += size;
    memcpy(file->names + file->latest_name, name, size);
    return file->latest_name;
}

struct region_thread *region_file_add_thread(struct region_file *file, long long id)
{
    file->threads = cli_grow(file->threads, file->thread_count, sizeof *file->threads);
    file->threads[file->thread_count] = (struct region_thread){.id = id};
    return &file->threads[file->thread_count++];
}

struct region *region_thread_grow(struct scanner *scanner, struct region_file *file,
                                  struct region_thread *thread)
{
    size_t row = thread->count++, width = file->metric_count;
    thread->regions = cli_grow(thread->regions, row, sizeof *thread->regions);
    thread->values = cli_grow(thread->values, row, width * sizeof *thread->values);
    for (size_t i = 0; i < width; i++)
        thread->values[row * width + i] = NAN;
    thread->regions[row] = (struct region){.row = row,
                                           .start_ns = NAN,
                                           .first_start_ns = NAN,
                                           .last_end_ns = NAN,
                                           .visits = 1,
                                           .anchor = -1};
    file->value_count += width;
    if (file->value_count > (size_t)(scanner->end - scanner->start) + MOST_VALUES_BEYOND_LENGTH)
        scanner_fail(scanner, "nearly all of its regions lack their values");
    return &thread->regions[row];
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

const char *region_read_unescaped(struct scanner *scanner, const char *ending)
{
    const char *quote = scanner->at;
    size_t left = (size_t)(scanner->end - quote), tail = strlen(ending);
    if (left == 0 || *quote != '"')
        return NULL;
    const char *end = memchr(quote, '\n', left < REGION_MAX_NAME ? left : REGION_MAX_NAME);
    if (end && end[-1] == '\r')
        end--;
    if (!end || (size_t)(end - quote) <= tail)
        return NULL;
    end -= tail;
    if (memcmp(end, ending, tail) != 0 || memmem(quote, (size_t)(end - quote), "\":", 2) ||
        looks_escaped(quote + 1, end))
        return NULL;
    scanner_raw_text(scanner, quote + 1, end);
    scanner->at++;
    return scanner->text;
}

double region_read_value(struct scanner *scanner, const char *whole)
{
    if (scanner_peek(scanner) != '{')
        return scanner_number(scanner);
    double value = NAN;
    for (scanner_object(scanner); scanner_member(scanner);) {
        if (scanner_key_is(scanner, whole))
            value = scanner_number(scanner);
        else
            scanner_skip(scanner);
    }
    return value;
}

size_t region_file_operands(const struct region_file *file, size_t metric,
                            size_t positions[PAPI_MAX_INFO_TERMS])
{
    size_t count = 0;
    for (; *file->metrics[metric].formula && count < PAPI_MAX_INFO_TERMS; count++) {
        char *name = cli_print("%s N%zu", file->metrics[metric].name, count);
        positions[count] = region_file_find(file, name, file->width, file->metric_count);
        free(name);
        if (positions[count] == file->metric_count)
            break;
    }
    return count;
}

double region_value(const struct region_file *file, const struct region_thread *thread,
                    const struct region *region, size_t metric)
{
    if (metric < file->width)
        return thread->values[region->row * file->width + metric];
    size_t at = region->row * (file->metric_count - file->width) + metric - file->width;
    return thread->operands ? thread->operands[at] : NAN;
}

double region_start(const struct region *region)
{
    return isnan(region->start_ns) ? region->first_start_ns : region->start_ns;
}

double region_end(const struct region_file *file, const struct region_thread *thread,
                  const struct region *region)
{
    return isnan(region->start_ns)
               ? region->last_end_ns
               : region->start_ns + region_value(file, thread, region, REGION_TIME);
}

int region_compare_ids(const void *a, const void *b)
{
    return CLI_ORDER(*(const long long *)a, *(const long long *)b);
}

void region_file_free(struct region_file *file)
{
    for (size_t i = 0; i < file->warning_count; i++)
        free(file->warnings[i]);
    for (size_t i = 0; i < file->metric_count; i++)
        free(file->metrics[i].name);
    for (size_t i = 0; i < file->thread_count; i++) {
        free(file->threads[i].regions);
        free(file->threads[i].values);
        free(file->threads[i].minima);
        free(file->threads[i].maxima);
        free(file->threads[i].operands);
        free(file->threads[i].own.values);
        free(file->threads[i].own.minima);
        free(file->threads[i].own.maxima);
        free(file->threads[i].own.operands);
    }
    free(file->metrics);
    free(file->threads);
    free(file->names);
    free(file->metric_definitions);
}
