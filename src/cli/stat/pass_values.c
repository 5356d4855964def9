#include "cli/stat/pass_values.h"

#include "cli/results/merge.h"

#include <math.h>

struct pass_value {
    bool has_latest;
    double latest;
    papillon_quality_t latest_quality;
    struct series runs;
    papillon_quality_t quality;
};

struct pass_values pass_values_new(const struct result *result)
{
    return (struct pass_values){
        result->passes, result->quantity_count,
        .cells = cli_allocate(result->passes * result->quantity_count, sizeof(struct pass_value))};
}

static struct pass_value *cell_of(const struct pass_values *values, size_t pass,
                                  const struct quantity *quantity)
{
    return &values->cells[pass * values->width + quantity->index];
}

void pass_values_put(struct pass_values *values, size_t pass, const struct quantity *quantity,
                     double amount, papillon_quality_t quality)
{
    struct pass_value *cell = cell_of(values, pass, quantity);
    cell->has_latest = quality.status != PAPILLON_ABSENT && isfinite(amount);
    cell->latest = amount;
    cell->latest_quality = quality;
}

void pass_values_end_repeat(struct pass_values *values, long run)
{
    for (size_t i = 0; i < values->passes * values->width; i++) {
        struct pass_value *cell = &values->cells[i];
        if (run == 1)
            cell->quality = (papillon_quality_t){.share = 1};
        if (cell->has_latest)
            series_add(&cell->runs, cell->latest, 0);
        /* The mean of the other runs stands in for one without a value. */
        ppl_quality_worsen(&cell->quality,
                           cell->has_latest ? &cell->latest_quality
                                            : &(papillon_quality_t){PAPILLON_SCALED, .share = 1});
        cell->has_latest = false;
    }
}

/* False if the pass lacks it, or a part of it. */
static bool evaluate(const struct pass_values *values, size_t pass, const struct quantity *quantity,
                     double *amount, papillon_quality_t *quality)
{
    if (!quantity->formula) {
        const struct pass_value *cell = cell_of(values, pass, quantity);
        *amount = series_summary(&cell->runs).mean;
        ppl_quality_worsen(quality, &cell->quality);
        return cell->runs.count > 0;
    }
    double operands[PAPI_MAX_INFO_TERMS];
    for (size_t i = 0; i < quantity->operand_count; i++)
        if (!evaluate(values, pass, quantity->operands[i], &operands[i], quality))
            return false;
    *amount = ppl_formula_value(quantity->formula, operands);
    return true;
}

static bool apply_in_pass(const struct pass_values *values, size_t pass, struct result *result,
                          struct quantity *quantity)
{
    papillon_quality_t quality = quantity->quality;
    double amount;
    if (!evaluate(values, pass, quantity, &amount, &quality))
        return false;
    if (quantity->least_ns > 0 &&
        !(series_summary(&cell_of(values, pass, result->busy)->runs).mean > quantity->least_ns))
        amount = NAN;
    place_put(result->places[0], quantity, amount, quality);
    return true;
}

void pass_values_apply(const struct pass_values *values, struct result *result,
                       struct quantity *quantity)
{
    if (values->passes == 1 || quantity->quality.status == PAPILLON_ABSENT)
        return;
    for (size_t pass = 0; pass < values->passes; pass++)
        if (apply_in_pass(values, pass, result, quantity))
            return;
    bool is_rate = false;
    for (size_t i = 0; i < quantity->operand_count; i++)
        is_rate |= quantity->operands[i] == result->busy;
    if (values->work_differs || (is_rate && values->time_differs)) {
        quantity->is_estimate = true;
        merge_apply_formula(result, quantity);
    }
}
