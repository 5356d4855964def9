#include "cli/report/region_team.h"

#include <math.h>
#include <stdlib.h>

/* Each pass finds the paths that the one before has hidden. Two are usually enough. */
enum { MOST_PASSES = 8 };

/* The leader's call paths. One is shared if a pool's threads take it too. */
struct paths {
    struct result *tree;
    struct place **of_region;
    bool *is_shared; /* by id */
    size_t count;
};

/* The innermost of @p path and those around it that is not shared, nor inside one that is. */
static struct place *outside_shared(const struct paths *paths, struct place *path)
{
    struct place *outside = path;
    for (; path; path = path->parent)
        outside = paths->is_shared[path->id] ? path->parent : outside;
    return outside;
}

/* When a worker opened @p name under that anchor, the leader was around it, or in it as well. */
static bool share_namesake(struct paths *paths, struct place *anchor, const char *name)
{
    struct place *outer = outside_shared(paths, anchor);
    struct place *namesake = result_place(paths->tree, outer, name);
    if (namesake->id >= paths->count)
        for (namesake = outer; namesake && strcmp(namesake->name, name) != 0;)
            namesake = namesake->parent;
    if (!namesake || paths->is_shared[namesake->id])
        return false;
    paths->is_shared[namesake->id] = true;
    return true;
}

static bool find_shared(struct paths *paths, const struct region_file *file)
{
    bool has_found = false;
    for (size_t number = 0; number < file->thread_count; number++) {
        const struct region_thread *thread = &file->threads[number];
        for (size_t i = 0; thread->is_of_pool && i < thread->count; i++) {
            const struct region *region = &thread->regions[i];
            if (region->parent < 0)
                has_found |= share_namesake(
                    paths, region->anchor < 0 ? NULL : paths->of_region[(size_t)region->anchor],
                    file->names + region->name);
        }
    }
    return has_found;
}

/* Of a row's metrics from @p first on. Without own values they are absent. */
static void replace_row(double *values, const double *own, size_t row, size_t width, size_t first)
{
    for (size_t at = row * width + first; values && at < (row + 1) * width; at++)
        values[at] = own ? own[at] : NAN;
}

static void take_own_values(const struct region_file *file, size_t row)
{
    struct region_thread *leader = file->leader;
    replace_row(leader->values, leader->own.values, row, file->width, REGION_FIRST_EVENT);
    replace_row(leader->minima, leader->own.minima, row, file->width, REGION_FIRST_EVENT);
    replace_row(leader->maxima, leader->own.maxima, row, file->width, REGION_FIRST_EVENT);
    replace_row(leader->operands, leader->own.operands, row, file->metric_count - file->width, 0);
}

static void settle_anchor(const struct region_file *file, const bool *is_own,
                          const struct region_thread *thread, struct region *region)
{
    const struct region_thread *leader = file->leader;
    double end = region_end(file, thread, region);
    long long anchor = (long long)region->anchor;
    for (; anchor >= 0; anchor = leader->regions[anchor].parent) {
        const struct region *outer = &leader->regions[anchor];
        region->outlasts_anchor = !file->has_thread_clocks && end > region_end(file, leader, outer);
        /* Of sums, and of a visit that was cut short, the truth is not known. */
        bool may_hold = !region->outlasts_anchor || isnan(outer->start_ns) || outer->unfinished > 0;
        if (may_hold && !is_own[anchor])
            break;
    }
    region->anchor = (double)anchor;
}

/* From the first begin to the last end of a region that hangs under one of the leader's, or -1. */
struct span {
    long long outer;
    double start, end;
    bool is_leaders;
};

static int by_outer_and_start(const void *a, const void *b)
{
    const struct span *one = a, *two = b;
    return one->outer != two->outer ? CLI_ORDER(one->outer, two->outer)
                                    : CLI_ORDER(one->start, two->start);
}

static bool holds_other_threads(const struct region_file *file, size_t row)
{
    const struct region_thread *leader = file->leader;
    size_t first = row * file->width + REGION_FIRST_EVENT;
    return !leader->own.values ||
           memcmp(&leader->values[first], &leader->own.values[first],
                  (file->width - REGION_FIRST_EVENT) * sizeof *leader->values) != 0;
}

/* Of a pool's outermost regions, and of the leader's that count more than itself. */
static struct span *list_spans(const struct region_file *file, const bool *is_own, size_t *count)
{
    struct span *spans = NULL;
    for (size_t number = 0; number < file->thread_count; number++) {
        const struct region_thread *thread = &file->threads[number];
        bool is_leader = thread == file->leader;
        for (size_t i = 0; (is_leader || thread->is_of_pool) && i < thread->count; i++) {
            const struct region *region = &thread->regions[i];
            struct span span = {is_leader ? region->parent : (long long)region->anchor,
                                region_start(region), region_end(file, thread, region), is_leader};
            if (span.start < span.end &&
                (is_leader ? !is_own[i] && holds_other_threads(file, region->row)
                           : region->parent < 0)) {
                spans = cli_grow(spans, *count, sizeof *spans);
                spans[(*count)++] = span;
            }
        }
    }
    return spans;
}

/* A worker's region may run during one of the leader's without lying within it. */
static void find_overlaps(struct region_file *file, const bool *is_own)
{
    size_t count = 0;
    struct span *spans = list_spans(file, is_own, &count);
    if (count)
        qsort(spans, count, sizeof *spans, by_outer_and_start);
    double latest_end[2] = {0}; /* by is_leaders */
    for (const struct span *span = spans; count--; span++) {
        if (span == spans || span->outer != span[-1].outer)
            latest_end[0] = latest_end[1] = -INFINITY;
        bool overlaps = span->start < latest_end[!span->is_leaders];
        file->has_overlap |= overlaps;
        if (span->outer >= 0)
            file->leader->regions[span->outer].has_overlap |= overlaps;
        latest_end[span->is_leaders] = fmax(latest_end[span->is_leaders], span->end);
    }
    free(spans);
}

void region_team_settle(struct region_file *file)
{
    const struct region_thread *leader = file->leader;
    struct paths paths = {.tree = result_new(RESULT_OF_PATHS),
                          .of_region = cli_allocate(leader->count, sizeof(struct place *))};
    for (size_t i = 0; i < leader->count; i++) {
        const struct region *region = &leader->regions[i];
        paths.of_region[i] =
            result_place(paths.tree, region->parent < 0 ? NULL : paths.of_region[region->parent],
                         file->names + region->name);
    }
    paths.count = paths.tree->place_count;
    paths.is_shared = cli_allocate(paths.count, sizeof(bool));
    for (int pass = 0; pass < MOST_PASSES && find_shared(&paths, file); pass++)
        continue;

    bool *is_own = cli_allocate(leader->count, sizeof *is_own);
    for (size_t i = 0; i < leader->count; i++) {
        const struct region *region = &leader->regions[i];
        is_own[i] = paths.is_shared[paths.of_region[i]->id] ||
                    (region->parent >= 0 && is_own[region->parent]);
        if (is_own[i])
            take_own_values(file, region->row);
    }
    for (size_t t = 0; t < file->thread_count; t++)
        for (size_t i = 0; i < file->threads[t].count; i++)
            settle_anchor(file, is_own, &file->threads[t], &file->threads[t].regions[i]);
    if (!file->has_thread_clocks)
        find_overlaps(file, is_own);
    free(is_own);
    free(paths.is_shared);
    free(paths.of_region);
    result_free(paths.tree);
}
