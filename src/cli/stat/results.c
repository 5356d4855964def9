#include "cli/stat/results.h"

#include "cli/support/metrics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void stat_series_add(struct stat_series *series, long double value)
{
    /* Welford's method, which stays accurate for large counts that differ little. */
    long double before = series->count ? stat_series_mean(series) : value;
    series->min = series->count ? fminl(series->min, value) : value;
    series->max = series->count ? fmaxl(series->max, value) : value;
    series->sum += value;
    series->count++;
    series->squares += (value - before) * (value - stat_series_mean(series));
}

long double stat_series_mean(const struct stat_series *series)
{
    return series->count ? series->sum / series->count : NAN;
}

long double stat_series_deviation(const struct stat_series *series)
{
    return series->count > 1 ? sqrtl(series->squares / (series->count - 1)) : NAN;
}

void stat_results_free(struct stat_results *results)
{
    while (results->row_count)
        stat_drop_last_row(results);
    for (size_t i = 0; i < results->note_count; i++)
        free(results->notes[i]);
    free(results->rows);
    free(results->notes);
}

struct stat_row *stat_add_row(struct stat_results *results, const char *name, const char *unit)
{
    results->rows = cli_resize(results->rows, results->row_count + 1, sizeof *results->rows);
    struct stat_row *row = &results->rows[results->row_count++];
    *row = (struct stat_row){
        .name = cli_copy(name), .unit = cli_copy(unit), .quality.origin = papillon_origin()};
    return row;
}

void stat_drop_last_row(struct stat_results *results)
{
    struct stat_row *row = &results->rows[--results->row_count];
    free(row->name);
    free(row->unit);
    free(row->error);
}

void stat_add_note(struct stat_results *results, char *text)
{
    results->notes = cli_resize(results->notes, results->note_count + 1, sizeof text);
    results->notes[results->note_count++] = text;
}

void stat_fail_row(struct stat_row *row, const char *error)
{
    if (!row->error)
        row->error = cli_copy(error);
    row->values = (struct stat_series){0};
    row->quality.status = PAPILLON_ABSENT;
    row->quality.share = 0;
}

static papillon_status_t worse(papillon_status_t a, papillon_status_t b)
{
    return a > b ? a : b;
}

static long double value_of(const struct stat_row *row, long long bits, bool is_double)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    if (is_double)
        return real;
    return row->is_unsigned ? (long double)(unsigned long long)bits : (long double)bits;
}

void stat_record(struct stat_row *row, long run, long long bits, const papillon_quality_t *quality)
{
    bool absent = quality->status == PAPILLON_ABSENT;
    row->quality.share += ((absent ? 0 : quality->share) - row->quality.share) / (double)run;
    row->quality.origin = quality->origin;
    /* The mean of the other runs stands in for one without a value. */
    row->quality.status = worse(row->quality.status, absent ? PAPILLON_SCALED : quality->status);
    if (!absent)
        stat_series_add(&row->values, value_of(row, bits, quality->is_double));
}

static bool has_row(const struct stat_results *results, const char *name)
{
    for (size_t i = 0; i < results->row_count; i++)
        if (!strcmp(results->rows[i].name, name))
            return true;
    return false;
}

static void derive(struct stat_results *results, const struct cli_metric *metric,
                   struct cli_operands at)
{
    papillon_quality_t quality = results->rows[at.dividend].quality;
    const struct stat_series *divisor = &results->elapsed_ns;
    /* The elapsed time is Valgrind's. */
    if (at.divisor == CLI_ELAPSED && quality.origin == PAPILLON_TRACED)
        return;
    if (at.divisor != CLI_ELAPSED) {
        const struct stat_row *row = &results->rows[at.divisor];
        divisor = &row->values;
        quality.status = worse(quality.status, row->quality.status);
        quality.share = fmin(quality.share, row->quality.share);
    }
    double value =
        cli_metric_value(metric, (double)stat_series_mean(&results->rows[at.dividend].values),
                         (double)stat_series_mean(divisor));
    if (!isfinite(value))
        return;
    struct stat_row *row = stat_add_row(results, metric->name, metric->unit);
    row->label = metric->label;
    row->quality = quality;
    stat_series_add(&row->values, value);
}

void stat_conclude(struct stat_results *results)
{
    size_t count = results->row_count;
    const char **names = cli_allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        struct stat_row *row = &results->rows[i];
        if (!row->values.count)
            stat_fail_row(row, row->why_absent);
        names[i] = row->error ? "" : row->name;
    }
    struct cli_operands at;
    for (const struct cli_metric *metric = cli_metrics; metric->name; metric++)
        if (!has_row(results, metric->name) && cli_metric_operands(metric, names, count, &at))
            derive(results, metric, at);
    free(names);
}
