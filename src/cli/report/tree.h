/* The call tree of one run, merged file by file. Its size does not depend on their number. */
#ifndef CLI_REPORT_TREE_H
#define CLI_REPORT_TREE_H

#include "cli/report/sources.h"

enum { TREE_MAX_CELLS = 1000000, TREE_MAX_BARS = 1024, TREE_MAX_NOTES = 40 };

/** Who shares a counter. Those who do all see the same count, which must not be added up. */
enum scope { SCOPE_THREAD, SCOPE_PROCESS, SCOPE_HOST };

struct metric {
    struct profile_metric is; /* with the worst quality of any file */
    enum scope scope;
};

/** A process, by its file, and one of its threads. */
struct worker {
    const struct source *source;
    long long thread;
};

/** Over the threads or processes that entered a region and have a value. */
struct spread {
    size_t count;
    double least, most, sum;
    struct worker highest;
};

struct amount {
    double inclusive, exclusive;
};

/** One metric of one call path. */
struct cell {
    struct amount total; /* of an instant event, summed over visits; see tree_total() */
    double least_visit, most_visit;
    struct spread threads, processes;
    float *bars; /* tree.bar_count of them, or NULL */

    struct amount thread, slowest, process, host; /* of those that are being merged */
};

struct path {
    struct path *parent, *first_child, *last_child, *sibling;
    char *name;
    unsigned depth;
    size_t id; /* its position in tree.order */
    double visits, unfinished;
    size_t threads, processes, hosts; /* that entered it */
    struct cell *cells;               /* see tree_cell() */
    size_t cell_count;

    /* While merging. */
    double thread_visits, process_visits;
    size_t latest_host;
    struct path *next_of_thread, *next_of_process;
};

struct tree {
    const struct source *sources;
    size_t source_count;
    char *command, *cpu;
    size_t hosts, processes, ranks, threads;
    struct metric *metrics;
    size_t metric_count;
    struct path root;
    struct path **order; /* parents before their children; set by tree_finish() */
    size_t path_count;
    char *notes[TREE_MAX_NOTES];
    size_t note_count;

    /* A bar is the highest of bar_span processes; of threads, if there is only one process. */
    bool wants_bars;
    size_t bar_count, bar_span;

    void *index; /* of paths, by parent and name */
    const struct source *latest;
};

/** A tree for the files of one run. */
void tree_begin(struct tree *tree, const struct source *sources, size_t count, bool wants_bars);

/** Adds a file; they come in the order of their hosts. False if the tree would be too large. */
bool tree_add(struct tree *tree, const struct source *source, const struct profile *profile);

void tree_finish(struct tree *tree);
void tree_free(struct tree *tree);

const struct cell *tree_cell(const struct path *path, size_t metric);

/** NAN unless every visit has a value. Of an instant event, the mean, and no exclusive value. */
struct amount tree_total(const struct tree *tree, const struct path *path, size_t metric);

/** The worse of two qualities. */
const char *worse_quality(const char *one, const char *two);

double spread_mean(const struct spread *spread);

/** By how many percent the highest value lies above the mean. */
double spread_imbalance(const struct spread *spread);

#endif
