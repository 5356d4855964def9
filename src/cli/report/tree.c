#include "cli/report/tree.h"

#include "cli/support/base.h"

#include <fnmatch.h>
#include <math.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define HOST_COMPONENTS                                                                     \
    "@(sensors_ppc|powercap*|rapl|*uncore|nvml|rocm_smi|coretemp|lmsensors|net|infiniband|" \
    "?(bgpm/)@(L2|IO|NW)unit)"
#define PROCESS_COMPONENTS "@(sde|io|stealtime)"

/* What is being added. */
struct merge {
    struct tree *tree;
    const struct source *source;
    const struct profile *profile;
    size_t *metric_of; /* each of the profile's; SIZE_MAX if another file has it as another type */
    struct path *of_thread, *of_process;
};

void tree_begin(struct tree *tree, const struct source *sources, size_t count, bool wants_bars)
{
    *tree = (struct tree){.sources = sources, .source_count = count, .wants_bars = wants_bars};
}

/* Takes over @p text. */
static void add_note(struct tree *tree, char *text)
{
    bool known = false;
    for (size_t i = 0; i < tree->note_count; i++)
        known = known || strcmp(tree->notes[i], text) == 0;
    if (known || tree->note_count == TREE_MAX_NOTES)
        free(text);
    else
        tree->notes[tree->note_count++] = text;
}

const char *worse_quality(const char *one, const char *two)
{
    /* An event is absent only if no file has it. */
    static const char order[] = "absent exact unstated scaled traced simulated stale";
    const char *first = strstr(order, one), *second = strstr(order, two);
    return !first || (second && first >= second) ? one : two;
}

static enum scope scope_of(const char *component)
{
    int flags = FNM_EXTMATCH | FNM_CASEFOLD;
    return fnmatch(HOST_COMPONENTS, component, flags) == 0      ? SCOPE_HOST
           : fnmatch(PROCESS_COMPONENTS, component, flags) == 0 ? SCOPE_PROCESS
                                                                : SCOPE_THREAD;
}

static size_t merge_metric(struct tree *tree, const struct profile_metric *wanted)
{
    for (size_t i = 0; i < tree->metric_count; i++) {
        struct profile_metric *known = &tree->metrics[i].is;
        if (strcmp(known->name, wanted->name) != 0)
            continue;
        if (known->instant != wanted->instant)
            return SIZE_MAX;
        memmove(known->quality, worse_quality(known->quality, wanted->quality),
                sizeof known->quality);
        if (wanted->share > 0 && (known->share == 0 || wanted->share < known->share))
            known->share = wanted->share;
        return i;
    }
    tree->metrics = cli_resize(tree->metrics, tree->metric_count + 1, sizeof *tree->metrics);
    tree->metrics[tree->metric_count] = (struct metric){*wanted, scope_of(wanted->component)};
    tree->metrics[tree->metric_count].is.name = cli_copy(wanted->name);
    return tree->metric_count++;
}

static int compare_paths(const void *a, const void *b)
{
    const struct path *one = a, *two = b;
    return one->parent != two->parent ? (one->parent < two->parent ? -1 : 1)
                                      : strcmp(one->name, two->name);
}

static struct path *find_path(struct tree *tree, struct path *parent, char *name)
{
    struct path key = {.parent = parent, .name = name};
    struct path **found = tfind(&key, &tree->index, compare_paths);
    if (found)
        return *found;
    if ((tree->path_count + 1) * tree->metric_count > TREE_MAX_CELLS)
        return NULL;
    struct path *path = cli_allocate(1, sizeof *path);
    *path = (struct path){.parent = parent, .name = cli_copy(name)};
    path->depth = parent == &tree->root ? 0 : parent->depth + 1;
    cli_need(tsearch(path, &tree->index, compare_paths));
    *(parent->last_child ? &parent->last_child->sibling : &parent->first_child) = path;
    parent->last_child = path;
    tree->path_count++;
    return path;
}

/* Gives the path of each region of the file, thread after thread; NULL if there are too many. */
static struct path **find_paths(struct tree *tree, const struct profile *profile)
{
    size_t total = 0;
    for (size_t i = 0; i < profile->thread_count; i++)
        total += profile->threads[i].count;
    struct path **paths = cli_allocate(total + 1, sizeof(struct path *)), **own = paths;
    for (size_t t = 0; t < profile->thread_count; own += profile->threads[t++].count) {
        for (size_t i = 0; i < profile->threads[t].count; i++) {
            const struct profile_region *region = &profile->threads[t].regions[i];
            own[i] = find_path(tree, region->parent < 0 ? &tree->root : own[region->parent],
                               profile->names + region->name);
            if (!own[i]) {
                free(paths);
                return NULL;
            }
        }
    }
    return paths;
}

static const struct cell empty_cell = {.least_visit = NAN, .most_visit = NAN};

const struct cell *tree_cell(const struct path *path, size_t metric)
{
    return metric < path->cell_count ? &path->cells[metric] : &empty_cell;
}

static void enter(struct merge *merge, struct path *path)
{
    size_t count = merge->tree->metric_count;
    if (path->cell_count < count)
        path->cells = cli_resize(path->cells, count, sizeof *path->cells);
    for (; path->cell_count < count; path->cell_count++)
        path->cells[path->cell_count] = empty_cell;
    for (size_t i = 0; i < count; i++)
        path->cells[i].thread = (struct amount){NAN, NAN};
    for (size_t i = 0; i < merge->profile->metric_count; i++)
        if (merge->metric_of[i] != SIZE_MAX)
            path->cells[merge->metric_of[i]].thread = (struct amount){0, 0};
    path->next_of_thread = merge->of_thread;
    merge->of_thread = path;
}

static void add_region(struct merge *merge, const struct profile_thread *thread,
                       const struct profile_region *region, struct path *path)
{
    if (path->thread_visits == 0)
        enter(merge, path);
    path->thread_visits += region->visits;
    path->unfinished += region->unfinished;
    for (size_t i = 0; i < merge->profile->metric_count; i++) {
        size_t metric = merge->metric_of[i], at = region->row * merge->profile->metric_count + i;
        if (metric == SIZE_MAX)
            continue;
        struct cell *cell = &path->cells[metric];
        double value = thread->values[at];
        cell->least_visit = fmin(cell->least_visit, thread->minima ? thread->minima[at] : value);
        cell->most_visit = fmax(cell->most_visit, thread->maxima ? thread->maxima[at] : value);
        cell->thread.inclusive +=
            merge->profile->metrics[i].instant ? value * region->visits : value;
        cell->thread.exclusive += value;
        if (region->parent >= 0)
            path->parent->cells[metric].thread.exclusive -= value;
    }
}

static void add_to_spread(struct spread *spread, double value, struct worker worker)
{
    if (spread->count == 0 || value < spread->least)
        spread->least = value;
    if (spread->count == 0 || value > spread->most) {
        spread->most = value;
        spread->highest = worker;
    }
    spread->sum += value;
    spread->count++;
}

static void raise_bar(const struct tree *tree, struct cell *cell, size_t position, double value)
{
    if (!cell->bars) {
        cell->bars = cli_allocate(tree->bar_count, sizeof *cell->bars);
        for (size_t i = 0; i < tree->bar_count; i++)
            cell->bars[i] = NAN;
    }
    float *bar = &cell->bars[position / tree->bar_span];
    *bar = fmaxf(*bar, (float)fmin(fmax(value, -1e38), 1e38));
}

static void combine(struct amount *whole, struct amount part, bool shared, bool first)
{
    if (first || (shared && part.inclusive > whole->inclusive))
        *whole = part;
    else if (!shared)
        *whole =
            (struct amount){whole->inclusive + part.inclusive, whole->exclusive + part.exclusive};
}

static void end_thread(struct merge *merge, size_t position)
{
    const struct tree *tree = merge->tree;
    struct worker worker = {merge->source, merge->profile->threads[position].id};
    for (struct path *path = merge->of_thread; path; path = path->next_of_thread) {
        bool first = path->process_visits == 0;
        for (size_t i = 0; i < tree->metric_count; i++) {
            const struct metric *metric = &tree->metrics[i];
            struct cell *cell = &path->cells[i];
            double value = cell->thread.inclusive / (metric->is.instant ? path->thread_visits : 1);
            combine(&cell->process, cell->thread,
                    metric->scope != SCOPE_THREAD && !metric->is.instant, first);
            /* A process is as slow as its slowest thread. */
            if (i < PROFILE_FIRST_EVENT)
                combine(&cell->slowest, cell->thread, true, first);
            if (isnan(value))
                continue;
            add_to_spread(&cell->threads, value, worker);
            if (tree->wants_bars && tree->source_count == 1)
                raise_bar(tree, cell, position, value);
        }
        if (first) {
            path->next_of_process = merge->of_process;
            merge->of_process = path;
        }
        path->process_visits += path->thread_visits;
        path->thread_visits = 0;
        path->threads++;
    }
    merge->of_thread = NULL;
}

static void add_to_total(struct cell *cell, bool shared, bool new_host)
{
    struct amount gain = cell->process;
    if (shared) {
        struct amount before = new_host ? (struct amount){0, 0} : cell->host;
        combine(&cell->host, cell->process, true, new_host);
        gain = (struct amount){cell->host.inclusive - before.inclusive,
                               cell->host.exclusive - before.exclusive};
    }
    combine(&cell->total, gain, false, false);
}

static void end_process(struct merge *merge)
{
    const struct tree *tree = merge->tree;
    for (struct path *path = merge->of_process; path; path = path->next_of_process) {
        bool new_host = path->latest_host != tree->hosts;
        for (size_t i = 0; i < tree->metric_count; i++) {
            const struct metric *metric = &tree->metrics[i];
            struct cell *cell = &path->cells[i];
            double value = (i < PROFILE_FIRST_EVENT ? cell->slowest : cell->process).inclusive /
                           (metric->is.instant ? path->process_visits : 1);
            add_to_total(cell, metric->scope == SCOPE_HOST && !metric->is.instant, new_host);
            if (isnan(value))
                continue;
            add_to_spread(&cell->processes, value, (struct worker){merge->source, 0});
            if (tree->wants_bars && tree->source_count > 1)
                raise_bar(tree, cell, merge->source->place, value);
        }
        path->visits += path->process_visits;
        path->process_visits = 0;
        path->processes++;
        path->hosts += new_host;
        path->latest_host = tree->hosts;
    }
}

static void count_process(struct tree *tree, const struct source *source,
                          const struct profile *profile)
{
    const struct profile_header *header = &source->header;
    const struct profile_header *before = tree->latest ? &tree->latest->header : NULL;
    if (!before) {
        tree->command = cli_copy(profile->command);
        tree->cpu = cli_copy(profile->cpu);
        size_t workers = tree->source_count > 1 ? tree->source_count : profile->thread_count;
        tree->bar_span = workers > TREE_MAX_BARS ? (workers - 1) / TREE_MAX_BARS + 1 : 1;
        tree->bar_count = (workers + tree->bar_span - 1) / tree->bar_span;
    }
    tree->hosts += !before || strcmp(before->host, header->host) != 0;
    tree->ranks += header->rank >= 0 && (!before || before->rank != header->rank);
    tree->processes++;
    tree->latest = source;
    for (size_t i = 0; i < profile->warning_count; i++)
        add_note(tree, cli_copy(profile->warnings[i]));
    if (profile->ended[0] && strcmp(profile->ended, "exit") != 0)
        add_note(tree, cli_print("the program was interrupted by %s", profile->ended));
}

bool tree_add(struct tree *tree, const struct source *source, const struct profile *profile)
{
    size_t metric_of[PROFILE_FIRST_EVENT + PROFILE_MAX_EVENTS] = {0};
    struct merge merge = {tree, source, profile, metric_of, NULL, NULL};
    if (tree->metric_count > CLI_COUNT_OF(metric_of))
        return false;
    for (size_t i = 0; i < profile->metric_count; i++)
        metric_of[i] = merge_metric(tree, &profile->metrics[i]);
    struct path **paths = find_paths(tree, profile), **path = paths;
    if (!paths)
        return false;

    count_process(tree, source, profile);
    for (size_t t = 0; t < profile->thread_count; t++) {
        const struct profile_thread *thread = &profile->threads[t];
        for (size_t i = 0; i < thread->count; i++)
            add_region(&merge, thread, &thread->regions[i], *path++);
        end_thread(&merge, t);
        tree->threads += thread->count > 0;
    }
    end_process(&merge);
    free(paths);
    return true;
}

static struct path *next_path(const struct path *path)
{
    if (path->first_child)
        return path->first_child;
    while (path && !path->sibling)
        path = path->parent;
    return path ? path->sibling : NULL;
}

void tree_finish(struct tree *tree)
{
    double unfinished = 0;
    tree->order = cli_allocate(tree->path_count + 1, sizeof(struct path *));
    tree->path_count = 0;
    for (struct path *path = next_path(&tree->root); path; path = next_path(path)) {
        /* A file that was refused leaves paths without visits. */
        if (path->visits == 0)
            continue;
        path->id = tree->path_count++;
        tree->order[path->id] = path;
        unfinished += path->unfinished;
    }
    if (unfinished > 0)
        add_note(tree,
                 cli_print("%.0f unfinished visit%s had no end call, and count%s only as "
                           "far as the thread's last reading",
                           unfinished, unfinished == 1 ? "" : "s", unfinished == 1 ? "s" : ""));
    long long expected = tree->sources->header.ranks;
    if (expected > (long long)tree->ranks)
        add_note(tree,
                 cli_print("only %zu of the job's %lld ranks are here", tree->ranks, expected));
    for (size_t i = 0; i < tree->metric_count; i++)
        if (tree->metrics[i].scope == SCOPE_HOST && tree->processes > 1 &&
            !*tree->sources->header.host)
            add_note(tree, cli_copy("PAPI's files name no host, so events of a whole node are "
                                    "totalled as if all ranks were on one"));
}

struct amount tree_total(const struct tree *tree, const struct path *path, size_t metric)
{
    const struct cell *cell = tree_cell(path, metric);
    if (cell->threads.count < path->threads)
        return (struct amount){NAN, NAN};
    if (tree->metrics[metric].is.instant)
        return (struct amount){cell->total.inclusive / path->visits, NAN};
    return cell->total;
}

double spread_mean(const struct spread *spread)
{
    return spread->count ? spread->sum / (double)spread->count : NAN;
}

double spread_imbalance(const struct spread *spread)
{
    double mean = spread_mean(spread);
    if (spread->count && spread->least == spread->most)
        return 0;
    return mean > 0 ? 100 * (spread->most - mean) / mean : NAN;
}

static void free_path(void *element)
{
    struct path *path = element;
    for (size_t i = 0; i < path->cell_count; i++)
        free(path->cells[i].bars);
    free(path->cells);
    free(path->name);
    free(path);
}

void tree_free(struct tree *tree)
{
    tdestroy(tree->index, free_path);
    for (size_t i = 0; i < tree->metric_count; i++)
        free(tree->metrics[i].is.name);
    for (size_t i = 0; i < tree->note_count; i++)
        free(tree->notes[i]);
    free(tree->metrics);
    free(tree->order);
    free(tree->command);
    free(tree->cpu);
}
