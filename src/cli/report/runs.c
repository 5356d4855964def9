#include "cli/report/runs.h"

#include "cli/results/merge.h"
#include "cli/results/metrics.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_METRICS = REGION_FIRST_EVENT + REGION_MAX_EVENTS };

/* The file that is being merged. */
struct input {
    const struct region_file *file;
    long long origin_ns;                       /* the earliest start of any process */
    struct quantity *quantities[MOST_METRICS]; /* NULL if another file means something else by it */
    double offset_ns, latest_ns; /* of this file's start, and the end of any visit, since then */
    struct place **leaders_places;
};

static size_t counted_quantities(const struct result *result)
{
    return result->quantity_count - 2; /* the merge's own */
}

static struct quantity *match_quantity(struct result *result, struct input *input, size_t metric)
{
    const struct region_file *file = input->file;
    enum role role = metric < REGION_FIRST_EVENT ? ROLE_CLOCK
                     : metric < file->width      ? ROLE_EVENT
                                                 : ROLE_OPERAND;
    size_t operands[PAPI_MAX_INFO_TERMS], count = region_file_operands(file, metric, operands);
    struct quantity *known = result_find(result, role, file->metrics[metric].name);
    struct quantity *own = stated_add(result, role, &file->metrics[metric], file->origin, count);
    for (size_t i = 0; own->formula && i < count; i++)
        if ((own->operands[own->operand_count] = input->quantities[operands[i]]))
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
        input->quantities[operands[i]] = NULL;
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
static struct place **find_places(struct result *result, struct input *input)
{
    const struct region_file *file = input->file;
    size_t total = 0, before = result->place_count, leader_at = 0;
    for (size_t i = 0; i < file->thread_count; total += file->threads[i++].count)
        leader_at = &file->threads[i] == file->leader ? total : leader_at;
    struct place **places = cli_allocate(total, sizeof(struct place *)), **own = places;
    struct place **leaders = input->leaders_places = places + leader_at;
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
            exclusives[owners[i] * file->metric_count + k] += value;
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

static void exclude_workers(const struct input *input, const size_t *owners, double *exclusives)
{
    const struct region_file *file = input->file;
    for (const struct region_thread *thread = file->threads;
         thread < file->threads + file->thread_count; thread++)
        for (const struct region *region = thread->regions;
             region < thread->regions + thread->count; region++)
            for (size_t k = 0; region->anchor >= 0 && k < file->metric_count; k++)
                if (is_in_leaders(input->quantities[k]))
                    exclusives[owners[(size_t)region->anchor] * file->metric_count + k] -=
                        region->outlasts_anchor ? NAN : region_value(file, thread, region, k);
}

/* In a flat view, a worker's region may have the place of one that it hangs under. */
static bool is_under_own_place(const struct input *input, const struct region_thread *thread,
                               struct place **places, size_t region)
{
    const struct region *root = &thread->regions[region];
    while (root->parent >= 0)
        root = &thread->regions[root->parent];
    long long at = (long long)root->anchor;
    while (at >= 0 && input->leaders_places[at] != places[region])
        at = input->file->leader->regions[at].parent;
    return at >= 0;
}

static void add_thread(struct merge *merge, struct input *input, const struct region_thread *thread,
                       struct place **places)
{
    const struct region_file *file = input->file;
    size_t *owners = find_owners(thread, places, merge->result->is_flat);
    double *exclusives = find_exclusives(file, thread, owners);
    if (thread == file->leader)
        exclude_workers(input, owners, exclusives);
    for (size_t i = 0; i < thread->count; i++) {
        const struct region *region = &thread->regions[i];
        double length = region_value(file, thread, region, REGION_TIME);
        double start = isnan(region->start_ns) ? region->first_start_ns : region->start_ns;
        bool is_counted = merge->result->is_flat && is_under_own_place(input, thread, places, i);
        struct visit visit = {places[i],
                              region->visits,
                              region->unfinished,
                              fmin(region->alone, region->visits),
                              .start = input->offset_ns + start,
                              .end = input->offset_ns + region_end(file, thread, region),
                              .length = length,
                              .is_nested = owners[i] != i};
        input->latest_ns = fmax(input->latest_ns, visit.end);
        if (file->has_thread_clocks)
            merge_line_up(&visit, input->offset_ns);
        merge_visit(merge, &visit);
        for (size_t k = 0; k < file->metric_count; k++) {
            double value = region_value(file, thread, region, k);
            size_t at = region->row * file->width + k;
            if (input->quantities[k])
                merge_value(
                    merge, &visit, input->quantities[k],
                    (struct amount){is_counted && is_in_leaders(input->quantities[k]) ? 0 : value,
                                    exclusives[i * file->metric_count + k]},
                    thread->minima && k < file->width ? thread->minima[at] : value,
                    thread->maxima && k < file->width ? thread->maxima[at] : value);
        }
    }
    free(exclusives);
    free(owners);
}

static void describe(struct result *result, const struct source *source,
                     const struct source *before, const struct region_file *file)
{
    const struct conditions *own = &file->conditions;
    if (!before) {
        result->run = cli_copy(source->run);
        result->command = cli_copy(file->command);
        result->conditions = *own;
        result->is_of_commands = file->header.is_of_command;
        result->origin = stated_quality(&(struct stated){0}, file->origin).origin;
    } else {
        __builtin_add_overflow(result->conditions.lost_visits, own->lost_visits,
                               &result->conditions.lost_visits);
    }
    if (result->is_of_commands && strcmp(result->command, file->command) != 0)
        result_note(result, cli_copy("the ranks ran different commands"));
    if (result->is_of_commands && before && before->header.rank == source->header.rank)
        result_note(result, cli_copy("a rank is here twice; name the files of one job"));
    if (own->exit_status > 0) {
        result->conditions.exit_status = own->exit_status;
        result_note(result, cli_print("the program ended with status %lld", own->exit_status));
    }
    result_lacks(result, own->uncounted);
    result->ranks +=
        source->header.rank >= 0 && (!before || before->header.rank != source->header.rank);
    for (size_t i = 0; i < file->warning_count; i++)
        result_note(result, cli_copy(file->warnings[i]));
    if (*own->ended && strcmp(own->ended, "exit") != 0) {
        PPL_SET_TEXT(result->conditions.ended, own->ended);
        result_note(result, strcmp(own->ended, "running") == 0
                                ? cli_copy("the program was still running when this was saved, "
                                           "and what it did later is missing")
                                : cli_print("the program was interrupted by %s", own->ended));
    }
}

/*
 * A simulated machine and its clock begin anew with each program. Ranks stand for a job that starts
 * at once; other programs take turns, as a simulator's threads do.
 */
static void set_offset(const struct result *result, struct input *input,
                       const struct source *source, const struct source *before)
{
    const struct region_header *header = &source->header;
    /* The time of stat is the host's, whatever the machine. */
    papillon_origin_t origin = header->is_of_command
                                   ? result->origin
                                   : stated_quality(&input->file->metrics[REGION_TIME], "").origin;
    if (origin == PAPILLON_MEASURED)
        input->offset_ns = (double)((long double)header->start_ns - input->origin_ns);
    else if (header->rank < 0 && before && before->header.start_ns != header->start_ns)
        input->offset_ns = input->latest_ns + 1;
}

static bool add_file(struct merge *merge, const struct source *source, const struct source *before,
                     struct input *input)
{
    struct result *result = merge->result;
    const struct region_file *file = input->file;
    if (counted_quantities(result) > MOST_METRICS)
        return false;
    /* The operands first, since events name them. */
    for (size_t i = 0; i < file->metric_count; i++) {
        size_t metric = (file->width + i) % file->metric_count;
        bool is_lacking = metric == REGION_CYCLES && file->header.is_of_command;
        input->quantities[metric] = is_lacking ? NULL : match_quantity(result, input, metric);
    }
    struct place **places = find_places(result, input), **next = places;
    if (!places)
        return false;
    if (before && strcmp(before->header.host, source->header.host) != 0)
        merge_end_host(merge);
    describe(result, source, before, file);
    set_offset(result, input, source, before);
    source_label(source, merge->worker.process, sizeof merge->worker.process);
    for (size_t t = 0; t < file->thread_count; next += file->threads[t++].count) {
        merge->worker.thread = file->threads[t].id;
        merge->core = (int)file->threads[t].core;
        merge->bar = result->bars_are_threads ? t : source->place;
        add_thread(merge, input, &file->threads[t], next);
        merge_end_thread(merge);
    }
    merge->bar = source->place;
    merge_end_process(merge);
    free(places);
    return true;
}

static void note_partial_events(struct result *result, const struct quantity *time)
{
    EACH_QUANTITY (event, result) {
        for (size_t i = 0; event->role == ROLE_EVENT && i < result->place_count; i++) {
            unsigned some = value_parts(place_value(result->places[i], event))->processes.count;
            unsigned all = value_parts(place_value(result->places[i], time))->processes.count;
            if (some && some < all && isnan(place_value(result->places[i], event)->amount)) {
                result_note(result, cli_print("only %u of %u %s counted %s, so its total is absent",
                                              some, all, format_process_word(result), event->name));
                break;
            }
        }
    }
}

/* The merge has taken each command for one thread. */
static void forget_threads(struct result *result)
{
    result->threads = 0;
    EACH_QUANTITY (quantity, result)
        if (place_value(result->places[0], quantity)->parts)
            place_value(result->places[0], quantity)->parts->threads = (struct series){0};
}

static void add_notes(struct result *result, const struct region_header *header,
                      const char *missing)
{
    double unfinished = result_unfinished(result);
    if (unfinished > 0)
        result_note(result,
                    cli_print("%.0f unfinished visit%s had no end call, and count%s only as far as "
                              "the thread's last reading",
                              unfinished, unfinished == 1 ? "" : "s", unfinished == 1 ? "s" : ""));
    if (header->ranks > (long long)result->ranks)
        result_note(result,
                    cli_print("only %zu of the job's %lld ranks are here%s%s", result->ranks,
                              header->ranks, missing ? "; there is no file of " : "",
                              missing ? missing : ""));
    EACH_QUANTITY (quantity, result)
        if (quantity->scope.kind > PAPILLON_PROCESS && result->processes > 1 && !*header->host)
            result_note(result, cli_copy("PAPI's files name no host, so events of a whole node are "
                                         "totalled as if all ranks were on one"));
}

static void finish(struct merge *merge, const struct source *latest, const char *missing)
{
    struct result *result = merge->result;
    struct quantity *time = result_find(result, ROLE_CLOCK, REGION_TIME_NAME);
    time->label = "time";
    result->busy->quality = result->busy_on_hosts->quality = time->quality;
    merge_end_host(merge);
    merge_end(merge);
    result->host = cli_copy(result->hosts == 1 ? latest->header.host : "");
    add_notes(result, &latest->header, missing);
    note_partial_events(result, time);
    /* A traced command's elapsed time is Valgrind's, which suits no rate. */
    struct quantity *busy = result->busy;
    if (result->is_of_commands && result->origin == PAPILLON_TRACED)
        result->busy = result->busy_on_hosts = NULL;
    metrics_derive(result);
    result->busy = busy;
    if (result->is_of_commands)
        forget_threads(result);
}

struct result *runs_merge(struct sources *sources, size_t first, size_t count, unsigned ways)
{
    struct merge merge = {0};
    struct result *result = result_new(RESULT_OF_PATHS);
    const struct source *latest = NULL;
    struct region_file file;
    struct input input = {&file, .origin_ns = sources_earliest_start(sources, first, count)};
    bool wants_bars = ways & RUNS_WITH_BARS;
    result->bars_are_threads = count == 1;
    result->is_flat = ways & RUNS_FLAT;
    for (const struct source *source = &sources->files[first];
         source < &sources->files[first + count]; source++) {
        if (!sources_load(sources, source, &file))
            continue;
        if (!merge.result)
            merge_begin(&merge, result, !wants_bars ? 0 : count > 1 ? count : file.thread_count);
        if (add_file(&merge, source, latest, &input))
            latest = source;
        else
            sources_reject(sources, source->path,
                           "the run is past the limit of 1,000,000 call paths times metrics, or "
                           "of 384 events; --format trace has no such limit");
        region_file_free(&file);
    }
    sources_clear_progress();
    char *missing = sources_missing_ranks(sources, first, count);
    if (latest)
        finish(&merge, latest, missing);
    else
        result_free(result);
    free(missing);
    return latest ? result : NULL;
}

bool runs_print(struct sources *sources, const struct format *format, struct view view, FILE *out)
{
    struct printer printer = {out, .view = view};
    unsigned ways = (format->wants_bars ? RUNS_WITH_BARS : 0) | (view.is_flat ? RUNS_FLAT : 0);
    for (size_t first = 0, count; first < sources->count; first += count) {
        count = sources_run_length(sources, first);
        struct result *result = runs_merge(sources, first, count, ways);
        if (result)
            format_print(format, &printer, result);
        result_free(result);
    }
    sources->failed |= printer.failed;
    return format_end(format, &printer);
}
