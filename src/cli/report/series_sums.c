#include "cli/report/series_sums.h"

#include "cli/results/intervals.h"

struct series_sum {
    long double amount;
    papillon_quality_t quality;
};

void series_sums_add(struct series_sum **sums, const struct result *result)
{
    bool is_first = !*sums;
    if (is_first)
        *sums = cli_allocate(result->place_count * result->quantity_count, sizeof **sums);
    struct series_sum *sum = *sums;
    for (size_t i = 0; i < result->place_count; i++) {
        EACH_QUANTITY (quantity, result) {
            const struct value *value = place_value(result->places[i], quantity);
            papillon_quality_t quality = value_quality(value, quantity);
            if (is_first)
                sum->quality = quality;
            ppl_quality_worsen(&sum->quality, &quality);
            (sum++)->amount += value->amount;
        }
    }
}

void series_sums_put(const struct series_sum *sums, struct result *result)
{
    intervals_clear(result, result->interval_end_ns);
    for (size_t i = 0; sums && i < result->place_count; i++) {
        EACH_QUANTITY (event, result) {
            if (event->role != ROLE_CLOCK && quantity_adds_up(event))
                place_put(result->places[i], event, sums->amount, sums->quality);
            sums++;
        }
    }
    intervals_compute(result);
}
