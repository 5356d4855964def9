#include "cli/report/region_file.h"

#include <math.h>
#include <stdlib.h>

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
