#include "cli/roofline/verdict.h"

#include <math.h>

/*
 * Between two teams, the most that is in keeping with both: each thread does as well as in the
 * better of them, until the threads together reach the larger ceiling. NAN is passed over.
 */
static double between(double threads, const struct ceilings *below, double of_below,
                      const struct ceilings *above, double of_above)
{
    double unshared = threads * fmax(of_below / below->threads, of_above / above->threads);
    return below == above ? unshared : fmin(unshared, fmax(of_below, of_above));
}

static double bandwidth(const struct ceilings *team, enum level level)
{
    return team_level(team, level) ? team_level(team, level)->bytes_per_second : NAN;
}

struct roofs roofs_for(const struct roofline *roofline, double threads)
{
    const struct ceilings *below = roofline->teams, *last = below + roofline->team_count - 1;
    while (below < last && below[1].threads <= threads)
        below++;
    const struct ceilings *above = below < last && below->threads < threads ? below + 1 : below;
    struct roofs roofs;
    for (int width = 0; width < CEILINGS_WIDTHS; width++)
        for (int precision = 0; precision < CEILINGS_PRECISIONS; precision++)
            roofs.flops[width][precision] =
                between(threads, below, below->flops_per_second[width][precision], above,
                        above->flops_per_second[width][precision]);
    for (enum level level = 0; level < LEVELS; level++)
        roofs.bytes[level] =
            between(threads, below, bandwidth(below, level), above, bandwidth(above, level));
    return roofs;
}

/* Scalar and vector instructions take turns on the same units, so their times add up. */
static double seconds_for_flops(const struct work *work, const struct roofs *roofs)
{
    double seconds = 0;
    for (int width = 0; width < CEILINGS_WIDTHS; width++)
        for (int precision = 0; precision < CEILINGS_PRECISIONS; precision++)
            seconds += work->flops[width][precision] / roofs->flops[width][precision];
    return seconds;
}

struct verdict verdict_of(const struct roofline *roofline, const struct roofline_row *row)
{
    const struct work *work = &row->work;
    double flops = work_flops(work);
    if (row->doubt || !(flops > 0))
        return (struct verdict){
            .intensity = NAN, .rate = NAN, .vector_share = NAN, .roof = NAN, .share = NAN};
    struct roofs roofs = roofs_for(roofline, row->threads);
    struct verdict verdict = {.level = LEVEL_MEMORY};
    double for_bytes = 0, for_flops = seconds_for_flops(work, &roofs);
    for (enum level level = 0; level < LEVELS; level++) {
        if (work->bytes[level] / roofs.bytes[level] > for_bytes) {
            for_bytes = work->bytes[level] / roofs.bytes[level];
            verdict.level = level;
        }
    }
    verdict.is_compute = for_flops >= for_bytes;
    verdict.bound = verdict.is_compute ? "compute" : level_names[verdict.level];
    verdict.intensity = flops / work->bytes[verdict.level];
    verdict.rate = flops / (row->cpu_ns / row->threads / 1e9);
    verdict.vector_share = roofline->lacks_widths ? NAN : work_vector_share(work);
    verdict.roof = flops / fmax(for_flops, for_bytes);
    verdict.share = 100 * verdict.rate / verdict.roof;
    return verdict;
}
