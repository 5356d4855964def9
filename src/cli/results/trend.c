#include "cli/results/trend.h"

#include <math.h>

static double value_at(const struct result *result, size_t moment, const struct quantity *sensor)
{
    return moment < result->place_count
               ? (double)place_value(result->places[moment], sensor)->amount
               : NAN;
}

void table_add_trend(struct cli_table *table, const struct printer *printer,
                     const struct result *result, const struct quantity *sensor)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const int tallest = CLI_COUNT_OF(bars) - 1;
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < result->place_count; i++) {
        lowest = fmin(lowest, value_at(result, i, sensor));
        highest = fmax(highest, value_at(result, i, sensor));
    }
    /* A change of one count should not look like a swing from idle to full load. */
    double range = fmax(highest - lowest, 0.05 * highest);
    /* Of constant width, so that the columns after it stay put. */
    char line[RESULT_MAX_MOMENTS * sizeof "█"], *end = line;
    for (size_t i = 0; i < RESULT_MAX_MOMENTS; i++) {
        double value = value_at(result, i, sensor);
        double height = range > 0 ? (value - lowest) / range : 0;
        end = stpcpy(end, isnan(value) ? " " : bars[lround(height * tallest)]);
    }
    cli_table_cell(table, "%s", printer->is_series ? line : "");
}
