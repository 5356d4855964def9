#include "cli/stat/tally.h"

#include <math.h>

void stat_tally_add(struct stat_tally *tally, long double amount, papillon_quality_t quality,
                    double time)
{
    tally->is_lost |= isnan(amount) && isnan(time);
    time = isnan(time) ? 1 : time;
    tally->time += time;
    if (isnan(amount))
        return;
    tally->sum += amount;
    tally->time_given += time;
    tally->time_counted += time * quality.share;
    tally->status = quality.status > tally->status ? quality.status : tally->status;
    tally->is_double |= quality.is_double;
    tally->has_value = true;
}

static long double value_of(const struct stat_tally *tally, papillon_quality_t *quality)
{
    *quality =
        (papillon_quality_t){.status = tally->status,
                             .share = tally->time > 0 ? tally->time_counted / tally->time : 1,
                             .is_double = tally->is_double};
    if (tally->is_lost || !tally->has_value || (tally->time > 0 && tally->time_given == 0))
        return NAN;
    if (tally->time_given == tally->time)
        return tally->sum;
    ppl_quality_worsen(quality, &(papillon_quality_t){.status = PAPILLON_SCALED, .share = 1});
    long double estimate = tally->sum * tally->time / tally->time_given;
    return tally->is_double ? estimate : roundl(estimate);
}

void stat_tally_include(struct stat_tally *tally, const struct stat_tally *part)
{
    papillon_quality_t quality;
    long double amount = value_of(part, &quality);
    stat_tally_add(tally, amount, quality, part->is_lost ? NAN : part->time);
}

void stat_tally_put(const struct stat_tally *tally, struct place *place, struct quantity *event)
{
    papillon_quality_t quality;
    long double amount = value_of(tally, &quality);
    quality.origin = event->quality.origin;
    if (event->is_estimate && quality.status == PAPILLON_EXACT)
        quality.status = PAPILLON_SCALED;
    place_put(place, event, event->error ? NAN : amount, quality);
}
