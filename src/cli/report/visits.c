#include "cli/report/visits.h"

#include <math.h>
#include <stdlib.h>

static size_t counted_quantities(const struct result *result)
{
    return result->quantity_count - 2; /* the merge's own */
}

static struct quantity *match_quantity(struct result *result, struct visits *visits, size_t metric)
{
    const struct region_file *file = visits->file;
    enum role role = metric < REGION_FIRST_EVENT ? ROLE_CLOCK
                     : metric < file->width      ? ROLE_EVENT
                                                 : ROLE_OPERAND;
    size_t operands[PAPI_MAX_INFO_TERMS], count = region_file_operands(file, metric, operands);
    struct quantity *known = result_find(result, role, file->metrics[metric].name);
    struct quantity *own = stated_add(result, role, &file->metrics[metric], file->origin, count);
    for (size_t i = 0; own->formula && i < count; i++)
        if ((own->operands[own->operand_count] = visits->quantities[operands[i]]))
            own->operand_count++;
    bool is_usable = own->operand_count == (own->formula ? count : 0) && (!own->formula || count);
    if (!known && is_usable)
        return own;
    is_usable = is_usable && quantity_is_like(known, own);
    if (is_usable) {
        ppl_quality_include(&known->quality, &own->quality);
        known->is_unstated |= own->is_unstated;
    }
    for (size_t i = 0; !is_usable && i < count; i++)
        visits->quantities[operands[i]] = NULL;
    result_drop_last(result);
    return is_usable ? known : NULL;
}

/* False if there are too many. */
static bool place_thread(struct result *result, const struct region_file *file,
                         const struct region_thread *thread, struct place **own,
                         struct place **leaders)
{
    for (size_t i = 0; i < thread->count; i++) {
        const struct region *region = &thread->regions[i];
        struct place *outer = region->parent >= 0   ? own[region->parent]
                              : region->anchor >= 0 ? leaders[(size_t)region->anchor]
                                                    : NULL;
        own[i] = result_place(result, result->is_flat ? NULL : outer, file->names + region->name);
        if (result->place_count * counted_quantities(result) > RESULT_MAX_VALUES)
            return false;
    }
    return true;
}

/* The place of each region of the file, thread after thread; NULL if there are too many. */
static struct place **find_places(struct result *result, struct visits *visits)
{
    const struct region_file *file = visits->file;
    size_t total = 0, before = result->place_count, leader_at = 0;
    for (size_t i = 0; i < file->thread_count; total += file->threads[i++].count)
        leader_at = &file->threads[i] == file->leader ? total : leader_at;
    struct place **places = cli_allocate(total, sizeof(struct place *)), **own = places;
    struct place **leaders = visits->leaders_places = places + leader_at;
    bool fits = !file->leader || place_thread(result, file, file->leader, leaders, leaders);
    for (size_t t = 0; fits && t < file->thread_count; own += file->threads[t++].count)
        fits = place_thread(result, file, &file->threads[t], own, leaders);
    if (fits)
        return places;
    result_truncate(result, before);
    free(places);
    return NULL;
}

/* The outermost region that has the same place as this one, and holds it or is it. */
static size_t outermost(const struct region_thread *thread, struct place **places, size_t region)
{
    size_t found = region;
    for (long long at = thread->regions[region].parent; at >= 0; at = thread->regions[at].parent)
        found = places[at] == places[region] ? (size_t)at : found;
    return found;
}

/* For each region, the one that its exclusive values go to: in a flat view, its outermost. */
static size_t *find_owners(const struct region_thread *thread, struct place **places, bool is_flat)
{
    size_t *owners = cli_allocate(thread->count, sizeof *owners);
    for (size_t i = 0; i < thread->count; i++)
        owners[i] = is_flat ? outermost(thread, places, i) : i;
    return owners;
}

static double *find_exclusives(const struct region_file *file, const struct region_thread *thread,
                               const size_t *owners)
{
    double *exclusives = cli_allocate(thread->count * file->metric_count, sizeof *exclusives);
    for (size_t i = 0; i < thread->count; i++) {
        long long parent = thread->regions[i].parent;
        for (size_t k = 0; k < file->metric_count; k++) {
            double value = region_value(file, thread, &thread->regions[i], k);
            exclusives[owners[i] * file->metric_count + k] += file->lacks_nesting ? NAN : value;
            if (parent >= 0)
                exclusives[owners[parent] * file->metric_count + k] -= value;
        }
    }
    return exclusives;
}

/* Whether the leader's value holds those of other threads. */
static bool is_in_leaders(const struct quantity *quantity)
{
    return quantity && quantity->role != ROLE_CLOCK && quantity->scope.kind == PAPILLON_THREAD;
}

static double without_worker(const struct region_file *file, const struct region *region,
                             double exclusive, double value)
{
    /* Where the times cannot show an overlap, only a lack does. */
    bool is_unknown = region->outlasts_anchor || (file->has_thread_clocks && value > exclusive) ||
                      file->leader->regions[(size_t)region->anchor].has_overlap;
    return is_unknown ? NAN : exclusive - value;
}

static void exclude_workers(const struct visits *visits, const size_t *owners, double *exclusives)
{
    const struct region_file *file = visits->file;
    for (size_t number = 0; number < file->thread_count; number++) {
        const struct region_thread *thread = &file->threads[number];
        for (size_t i = 0; i < thread->count; i++) {
            const struct region *region = &thread->regions[i];
            for (size_t k = 0; region->anchor >= 0 && k < file->metric_count; k++) {
                double *own = &exclusives[owners[(size_t)region->anchor] * file->metric_count + k];
                if (is_in_leaders(visits->quantities[k]))
                    *own =
                        without_worker(file, region, *own, region_value(file, thread, region, k));
            }
        }
    }
}

/* In a flat view, a worker's region may have the place of one that it hangs under. */
static bool is_under_own_place(const struct visits *visits, const struct region_thread *thread,
                               struct place **places, size_t region)
{
    const struct region *root = &thread->regions[region];
    while (root->parent >= 0)
        root = &thread->regions[root->parent];
    long long at = (long long)root->anchor;
    while (at >= 0 && visits->leaders_places[at] != places[region])
        at = visits->file->leader->regions[at].parent;
    return at >= 0;
}

static void add_thread(struct merge *merge, struct visits *visits,
                       const struct region_thread *thread, struct place **places)
{
    const struct region_file *file = visits->file;
    size_t *owners = find_owners(thread, places, merge->result->is_flat);
    double *exclusives = find_exclusives(file, thread, owners);
    if (thread == file->leader)
        exclude_workers(visits, owners, exclusives);
    for (size_t i = 0; i < thread->count; i++) {
        const struct region *region = &thread->regions[i];
        double length = region_value(file, thread, region, REGION_TIME);
        bool is_counted = merge->result->is_flat && is_under_own_place(visits, thread, places, i);
        struct visit visit = {places[i],
                              region->visits,
                              region->unfinished,
                              fmin(region->alone, region->visits),
                              .start = visits->offset_ns + region_start(region),
                              .end = visits->offset_ns + region_end(file, thread, region),
                              .length = length,
                              .is_nested = owners[i] != i};
        visits->latest_ns = fmax(visits->latest_ns, visit.end);
        if (file->has_thread_clocks)
            merge_line_up(&visit, visits->offset_ns);
        merge_visit(merge, &visit);
        for (size_t k = 0; k < file->metric_count; k++) {
            double value = region_value(file, thread, region, k);
            size_t at = region->row * file->width + k;
            if (visits->quantities[k])
                merge_value(
                    merge, &visit, visits->quantities[k],
                    (struct amount){is_counted && is_in_leaders(visits->quantities[k]) ? 0 : value,
                                    exclusives[i * file->metric_count + k]},
                    thread->minima && k < file->width ? thread->minima[at] : value,
                    thread->maxima && k < file->width ? thread->maxima[at] : value);
        }
    }
    free(exclusives);
    free(owners);
}

bool visits_place(struct visits *visits, struct result *result)
{
    const struct region_file *file = visits->file;
    if (counted_quantities(result) > VISITS_MOST_METRICS)
        return false;
    /* The operands first, since events name them. */
    for (size_t i = 0; i < file->metric_count; i++) {
        size_t metric = (file->width + i) % file->metric_count;
        bool is_lacking = metric == REGION_CYCLES && file->header.is_of_command;
        visits->quantities[metric] = is_lacking ? NULL : match_quantity(result, visits, metric);
    }
    visits->places = find_places(result, visits);
    return visits->places;
}

void visits_merge(struct visits *visits, struct merge *merge, size_t bar)
{
    const struct region_file *file = visits->file;
    struct place **next = visits->places;
    for (size_t t = 0; t < file->thread_count; next += file->threads[t++].count) {
        merge->worker.thread = file->threads[t].id;
        merge->core = (int)file->threads[t].core;
        merge->bar = merge->result->bars_are_threads ? t : bar;
        add_thread(merge, visits, &file->threads[t], next);
        merge_end_thread(merge);
    }
    merge->bar = bar;
    merge_end_process(merge);
    free(visits->places);
}
