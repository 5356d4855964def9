/* What `papillon stat` has learnt about a command, over one run or several. */
#ifndef CLI_STAT_RESULTS_H
#define CLI_STAT_RESULTS_H

#include "cli/support/base.h"

#include <papillon.h>

/** A summary of one value from each run. A long double holds every 64-bit count exactly. */
struct stat_series {
    long count;
    long double sum, min, max;
    long double squares; /* of the distances from the mean */
};

void stat_series_add(struct stat_series *series, long double value);
long double stat_series_mean(const struct stat_series *series);      /* NAN without a value */
long double stat_series_deviation(const struct stat_series *series); /* NAN without two */

/** One line of the report: an event, or a metric derived from events. */
struct stat_row {
    char *name, *unit;
    const char *label; /* for metrics: what people read in place of the name */
    int code;          /* 0 if it is computed, or its name did not resolve */
    bool is_unsigned;
    const char *why_absent; /* the error if no run gives it a value */
    char *error;            /* why it has no value, or NULL */

    struct stat_series values;
    papillon_quality_t quality; /* the worst status of any run, and the mean share */
};

struct stat_results {
    char **command;
    int exit_status;
    struct stat_series elapsed_ns; /* its count is the number of runs */
    struct stat_row *rows;
    size_t row_count;
    char **notes;
    size_t note_count;
};

void stat_results_free(struct stat_results *results);

/** Appends a row. The result lasts until the next one is added. */
struct stat_row *stat_add_row(struct stat_results *results, const char *name, const char *unit);
void stat_drop_last_row(struct stat_results *results);

/** Takes over @p text, a remark on the whole report. */
void stat_add_note(struct stat_results *results, char *text);

/** Gives the row an error, unless it has one. */
void stat_fail_row(struct stat_row *row, const char *error);

/** Adds what run number @p run, from 1, gave. */
void stat_record(struct stat_row *row, long run, long long bits, const papillon_quality_t *quality);

/** After the last run: marks the rows that got no value, and appends the derived metrics. */
void stat_conclude(struct stat_results *results);

#endif
