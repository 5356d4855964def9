#include "cli/results/intervals.h"

#include "cli/results/merge.h"
#include "cli/results/metrics.h"

#include <math.h>

static bool follows_threads(const struct result *result, const struct quantity *quantity)
{
    bool has_own = false;
    for (size_t i = 0; i < quantity->operand_count; i++) {
        const struct quantity *operand = quantity->operands[i];
        bool is_own = operand->formula ? follows_threads(result, operand) : operand->is_by_thread;
        if (!is_own && operand != result->busy)
            return false;
        has_own |= is_own;
    }
    return has_own;
}

static void fit_to_interval(struct result *result, struct quantity *metric)
{
    double length = (double)result->interval_ns;
    if (length >= metric->least_ns)
        metric->least_ns = fmin(metric->least_ns, WHOLE_INTERVAL * length);
    else if (metric->role == ROLE_METRIC)
        result_note(result, cli_print("%s needs intervals of %g ms or more", metric->name,
                                      metric->least_ns / 1e6));
}

void intervals_define_metrics(struct result *result)
{
    result->busy = result->busy_on_hosts = result->quantities[0];
    metrics_derive(result);
    EACH_QUANTITY (quantity, result) {
        if (!quantity->formula)
            continue;
        quantity->is_by_thread = follows_threads(result, quantity);
        if (quantity->role == ROLE_METRIC && quantity_only_converts_event(quantity))
            quantity->role = ROLE_OPERAND;
        if (result->interval_ns)
            fit_to_interval(result, quantity);
    }
}

void intervals_clear(struct result *result, long long elapsed_ns)
{
    EACH_QUANTITY (quantity, result) {
        quantity->quality.status = PAPILLON_ABSENT;
        quantity->quality.share = 0;
    }
    for (size_t i = 0; i < result->place_count; i++) {
        struct place *place = result->places[i];
        EACH_QUANTITY (quantity, result)
            place_put(place, quantity, NAN, quantity->quality);
        place_put(place, result->quantities[0], elapsed_ns, (papillon_quality_t){.share = 1});
    }
}

static void compute(struct result *result, struct quantity *quantity)
{
    merge_apply_formula(result, quantity);
    if (place_value(result->places[0], quantity)->status == PAPILLON_ABSENT)
        ppl_quality_worsen(&quantity->quality, &(papillon_quality_t){.status = PAPILLON_ABSENT});
}

void intervals_compute(struct result *result)
{
    metrics_doubt_steps(result);
    /* Events first, for the metrics that use them. */
    for (int round = 0; round < 2; round++)
        EACH_QUANTITY (quantity, result)
            if (quantity->formula && (quantity->role == ROLE_EVENT) == (round == 0))
                compute(result, quantity);
}

const char *intervals_type(const struct quantity *quantity)
{
    if (quantity->is_level)
        return "instant";
    return quantity_adds_up(quantity) ? "delta" : "ratio";
}
