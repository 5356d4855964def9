#include "backends/occ/interval.h"

#include "backends/occ/decimal.h"

/* An OCC's tick is 0.19 % longer than the nominal 500 us. No sensor is sampled more often. */
static const double true_tick_share = 0.9981;
static const double ticks_per_second = 2000;
/* The oldest that a record of a running OCC can be, with room to spare. */
static const double publishing_seconds = 0.1;
static const double tag_range = 0x1p32;

static bool is_dated(const struct ppl_occ_record *record)
{
    return record->timestamp != 0 && record->timestamp != PPL_OCC_UNDATED;
}

/* 0 if the timestamps do not tell. */
static double seconds_between(const struct ppl_occ_step *step)
{
    const struct ppl_occ_record *before = step->before, *after = step->after;
    if (!is_dated(before) || !is_dated(after) || after->timestamp < before->timestamp)
        return 0;
    return (double)(after->timestamp - before->timestamp) / PPL_OCC_TICKS_PER_SECOND;
}

static double expected_rate(const struct ppl_occ_step *step)
{
    return step->is_sampled_every_tick ? true_tick_share * ticks_per_second
                                       : ppl_occ_scale(true_tick_share, step->sensor->rate);
}

static uint32_t tag_difference(const struct ppl_occ_step *step)
{
    return step->after->tag - step->before->tag;
}

/*
 * The samples taken, if the tags show that sampling never paused; else 0. Some power sensors run at
 * half their advertised rate. The rate also tells how often the tag wrapped.
 */
static uint64_t unbroken_samples(const struct ppl_occ_step *step)
{
    double difference = tag_difference(step);
    double expected = seconds_between(step) * expected_rate(step);
    int rates = step->sensor->is_power && step->occ_share == 1 ? 2 : 1;
    for (int i = 0; i < rates && expected > 0; i++) {
        double missing = expected > difference ? expected - difference : 0;
        double samples = difference + tag_range * (double)ppl_occ_round(missing / tag_range);
        double slack = 0.005 * expected + 2;
        if (samples >= expected - slack && samples <= expected + slack)
            return ppl_occ_round(samples);
        expected /= 2;
    }
    return 0;
}

bool ppl_occ_step_restarted(const struct ppl_occ_step *step)
{
    const struct ppl_occ_record *before = step->before, *after = step->after;
    if (step->occ_restarted || after->accumulator < before->accumulator)
        return true;

    /* The new accumulator may have overtaken the old. Then all its samples fit in the step, and
     * the tag or the extremes, which otherwise only widen, have gone back. */
    bool went_back = (after->tag <= before->tag && after->tag > 0) ||
                     after->readings[PPL_OCC_MINIMUM] > before->readings[PPL_OCC_MINIMUM] ||
                     after->readings[PPL_OCC_MAXIMUM] < before->readings[PPL_OCC_MAXIMUM];
    return went_back && after->tag <= seconds_between(step) * ticks_per_second &&
           after->accumulator <= (uint64_t)after->tag * after->readings[PPL_OCC_MAXIMUM] &&
           unbroken_samples(step) == 0;
}

double ppl_occ_step_share(const struct ppl_occ_step *step)
{
    bool restarted = ppl_occ_step_restarted(step);
    if (step->sensor->is_counter || (!restarted && unbroken_samples(step)))
        return 1;
    double samples = restarted ? step->after->tag : tag_difference(step);
    double expected = seconds_between(step) * expected_rate(step);
    return samples < expected ? samples / expected : 1;
}

/*
 * The time that a step with a gap stands for. Its first record may be far older than the interval,
 * if the OCC was stopped when that began, so the host's clock bounds it. That clock says nothing
 * about a replayed image, which shows by holding more samples than there was time for.
 */
static double bounded_seconds(const struct ppl_occ_interval *interval,
                              const struct ppl_occ_step *step, double sampled)
{
    double seconds = seconds_between(step);
    double room = (double)(step->now_ns - interval->start_ns) / 1e9 - interval->seconds;
    if (seconds == 0)
        return room > 0 ? room : 0;
    bool is_live = sampled <= room + publishing_seconds;
    if (is_live && seconds > room + publishing_seconds)
        return room > sampled ? room : sampled;
    return seconds;
}

static uint64_t saturated_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

void ppl_occ_interval_extend(struct ppl_occ_interval *interval, const struct ppl_occ_step *step)
{
    const struct ppl_occ_record *after = step->after;
    bool restarted = ppl_occ_step_restarted(step);
    uint64_t sum = after->accumulator - (restarted ? 0 : step->before->accumulator);
    uint64_t unbroken = restarted ? 0 : unbroken_samples(step);
    uint64_t samples = unbroken ? unbroken : restarted ? after->tag : tag_difference(step);
    if (samples == 0 && !step->sensor->is_counter)
        return; /* as when only the extremes were cleared: no new data, which is not 0 W */

    double seconds = seconds_between(step), sampled = seconds;
    /* Most other sensors keep no steady pace, so their own tags cannot show a pause. */
    if (!unbroken && (restarted || step->occ_share < 1 || step->sensor->is_power)) {
        double rate = expected_rate(step);
        sampled =
            step->occ_share < 1 || rate == 0 ? seconds * step->occ_share : (double)samples / rate;
        interval->is_estimate |= restarted || sampled < seconds || seconds == 0;
        seconds = bounded_seconds(interval, step, sampled);
    }
    interval->sum = saturated_sum(interval->sum, sum);
    interval->samples = saturated_sum(interval->samples, samples);
    if (samples > 0)
        interval->integral += (double)sum / (double)samples * seconds;
    interval->seconds += seconds;
    interval->sampled_seconds += sampled < seconds ? sampled : seconds;
    interval->has_update = true;
}
