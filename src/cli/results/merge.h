/* The one merge: visits into threads, processes, hosts and totals; and then the formulas. */
#ifndef CLI_RESULTS_MERGE_H
#define CLI_RESULTS_MERGE_H

#include "cli/results/overlap.h"

/** One visit of a thread to a place, or the sum of several. */
struct visit {
    struct place *place;
    double count, unfinished;
    double alone;      /* those of them that are known to have met no other thread of the process */
    double start, end; /* in ns, on one clock for the whole run; NAN if they are not known */
    double length;     /* the time spent there */
    bool is_nested;    /* it lies within an earlier visit to the place, whose amounts include it */
};

/** All zero but for the result is a merge that has yet to begin. */
struct merge {
    struct result *result;
    struct worker worker; /* the thread that is being merged */
    int core;
    size_t bar; /* its position, or that of its process */
    size_t worker_count;
    struct entered {
        struct place **places;
        size_t count;
    } by_thread, by_process;
    struct sightings of_thread, of_process, of_host, of_run;
};

/** Call before any event is added. With @p bars, that many workers get a bar or share one. */
void merge_begin(struct merge *merge, struct result *result, size_t bars);

/**
 * For threads with clocks of their own, which are taken to work side by side: moves a visit to
 * where the thread's earlier ones at its place end, and the first to @p origin.
 */
void merge_line_up(struct visit *visit, double origin);

/** Then add its values. A quantity that a thread's first visit leaves out is absent there. */
void merge_visit(struct merge *merge, const struct visit *visit);

/** A level comes as the mean of the visits. NAN for what is absent. */
void merge_value(struct merge *merge, const struct visit *visit, const struct quantity *quantity,
                 struct amount amount, double least, double most);

/** These end what the visits since the previous call were of. */
void merge_end_thread(struct merge *merge);
void merge_end_process(struct merge *merge);
void merge_end_host(struct merge *merge);

/** Sets the totals, with the quality that each quantity has been given, and orders the places. */
void merge_end(struct merge *merge);

/** Adds what run number @p run, from 1, of a repeated command gave. The value is their mean. */
void merge_repeat(struct place *place, struct quantity *quantity, long run, long double amount,
                  papillon_quality_t quality);

/** Computes a quantity that has a formula, at every place, from the totals of its operands. */
void merge_apply_formula(struct result *result, struct quantity *quantity);

#endif
