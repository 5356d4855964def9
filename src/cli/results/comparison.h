/* The one comparison: two results, paired by place and quantity, and judged against a limit. */
#ifndef CLI_RESULTS_COMPARISON_H
#define CLI_RESULTS_COMPARISON_H

#include "cli/results/result.h"

enum side { OLD, NEW, SIDES };

/** A quantity, on the sides that have it; NULL on any other. */
struct pair {
    const struct quantity *of[SIDES];
};

struct comparison {
    struct result *results[SIDES]; /* not owned; the old one gains the places that it lacks */
    double limit;                  /* on a rise, in percent; NAN for none */
    const char *wanted;            /* ",name,name,"; or NULL for all */

    /* Set by comparison_begin(). */
    char *obstacles[8]; /* why the two cannot be compared at all */
    size_t obstacle_count;
    bool checks_clocks;
    struct pair *pairs;
    size_t pair_count, old_place_count;
    const struct place **partners; /* in the new result, of each place of the old; or NULL */
    size_t compared, checked, excused, failures;
};

/** One pair at one place. */
struct change {
    size_t position; /* where comparison_next() goes on */
    const struct place *place;
    const struct quantity *quantity;
    double amounts[SIDES];
    double percent; /* infinite from 0, and NAN unless both sides have a value */
    char quality[32];
    const char *verdict;
    bool is_checked, fails;
    bool is_excused; /* it may have risen only because an old release's total was wrong */

    /* Of profiles. Numbers are NAN where they do not apply. */
    const char *view; /* "total", "function" or "line" */
    double lines[SIDES];
    double percent_of_total; /* the change, over the old total */
    bool is_noise;
};

/** Pairs the results, and counts the changes. Call comparison_end(). */
void comparison_begin(struct comparison *comparison);
void comparison_end(struct comparison *comparison);

/** for (struct change change = {0}; comparison_next(comparison, &change);) */
bool comparison_next(const struct comparison *comparison, struct change *change);

/** Whether the old result has a value of something that @p list names, in the form of `wanted`. */
bool comparison_old_has(const struct comparison *comparison, const char *list);

/** Whether two runs of one program could give these two values of a row, by sampling alone. */
bool comparison_is_noise(const struct comparison *comparison, const struct pair *pair,
                         double before, double after);

/** "time" for the clock, or else the name. */
const char *comparison_title(const struct quantity *quantity);

#endif
