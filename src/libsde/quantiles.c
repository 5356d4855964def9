/*
 * For each quartile a random sample gives two bounds that it very likely lies between, as in Floyd
 * and Rivest's selection. One pass counts the elements below that band and lists those inside, a
 * few percent, and the quartile is selected among these. The bands are kept, so a later read sifts
 * only the new elements. The counts show when a quartile is outside its band; then all is redone.
 */
#include "libsde/quantiles.h"

enum { QUARTILES = 3, LONGEST_SPAN = 4096 };

struct sde_quantiles {
    sde_compare_fn compare;
    const struct sde_ordering *ordering;
    size_t size;
    struct sde_snapshot *sifted;
    size_t sampled_total; /* the elements that there were when the bounds were chosen */
    uint64_t random_state;
    struct sde_band bands[QUARTILES];
    const void *extremes[2], *quartiles[QUARTILES];
};

void ppl_sde_quantiles_free(struct sde_quantiles *quantiles)
{
    if (!quantiles)
        return;
    for (size_t i = 0; i < QUARTILES; i++)
        free(quantiles->bands[i].inside);
    free(quantiles->sifted);
    free(quantiles);
}

static bool sift_span(struct sde_quantiles *quantiles, struct sde_span span)
{
    if (!quantiles->extremes[0])
        quantiles->extremes[0] = quantiles->extremes[1] = span.first;
    quantiles->ordering->widen(quantiles->extremes, span, quantiles->compare);
    for (struct sde_band *band = quantiles->bands; band < quantiles->bands + QUARTILES; band++) {
        if (band->count + span.count > band->capacity) {
            size_t capacity = 2 * band->count + span.count;
            const void **inside = realloc(band->inside, capacity * sizeof *inside);
            if (!inside)
                return false;
            band->inside = inside;
            band->capacity = capacity;
        }
        quantiles->ordering->sift(band, span, quantiles->compare);
    }
    return true;
}

/* Sifts what @p now has and @p before, which may be NULL, has not. */
static bool sift_since(struct sde_quantiles *quantiles, const struct sde_snapshot *before,
                       const struct sde_snapshot *now)
{
    for (size_t i = 0; i < now->buffer_count; i++) {
        const struct sde_extent *extent = &now->extents[i];
        size_t index = before && i < before->buffer_count ? before->extents[i].count : 0;
        for (struct sde_span span = {.size = quantiles->size}; index < extent->count;
             index += span.count) {
            /* Short enough to stay in the cache for all its passes. */
            size_t end =
                extent->count - index > LONGEST_SPAN ? index + LONGEST_SPAN : extent->count;
            span.first = ppl_sde_buffer_span(extent->buffer, span.size, index, end, &span.count);
            if (!sift_span(quantiles, span))
                return false;
        }
    }
    return true;
}

/* False if a quartile lies outside its band. */
static bool select_quartiles(struct sde_quantiles *quantiles, size_t total)
{
    for (size_t i = 0; i < QUARTILES; i++) {
        const struct sde_band *band = &quantiles->bands[i];
        size_t rank = total * (i + 1) / 4, first_inside = band->below + band->at_low;
        if (rank < band->below || rank >= first_inside + band->count + band->at_high)
            return false;
        if (rank < first_inside)
            quantiles->quartiles[i] = band->low;
        else if (rank >= first_inside + band->count)
            quantiles->quartiles[i] = band->high;
        else
            quantiles->quartiles[i] = quantiles->ordering->select(
                band->inside, band->count, rank - first_inside, quantiles->compare);
    }
    return true;
}

static const void *any_element(struct sde_quantiles *quantiles, const struct sde_snapshot *now)
{
    size_t index = sde_random(&quantiles->random_state) % now->total, following;
    const struct sde_extent *extent = now->extents;
    while (index >= extent->count)
        index -= extent++->count;
    return ppl_sde_buffer_span(extent->buffer, quantiles->size, index, extent->count, &following);
}

/* Makes empty bands that reach at least @p deviations standard deviations to either side. */
static bool choose_bounds(struct sde_quantiles *quantiles, const struct sde_snapshot *now,
                          size_t deviations)
{
    /* About total^(2/3), which balances the work on the sample and on the bands. */
    size_t root = (size_t)1 << (sde_log2(now->total) + 2) / 3, count = root * root;
    size_t reach = deviations * root / 2 + 1;
    const void **sample = malloc(count * sizeof *sample);
    if (!sample)
        return false;
    for (size_t i = 0; i < count; i++)
        sample[i] = any_element(quantiles, now);

    for (size_t i = 0; i < QUARTILES; i++) {
        struct sde_band *band = &quantiles->bands[i];
        size_t middle = count * (i + 1) / 4;
        *band = (struct sde_band){.inside = band->inside, .capacity = band->capacity};
        if (middle >= reach)
            band->low =
                quantiles->ordering->select(sample, count, middle - reach, quantiles->compare);
        if (middle + reach < count)
            band->high =
                quantiles->ordering->select(sample, count, middle + reach, quantiles->compare);
    }
    free(sample);
    quantiles->sampled_total = now->total;
    return true;
}

static bool catch_up(struct sde_quantiles *quantiles, const struct sde_snapshot *now)
{
    /* Bounds from a much shorter log would be too far apart. */
    if (now->total <= 2 * quantiles->sampled_total) {
        if (!sift_since(quantiles, quantiles->sifted, now))
            return false;
        if (select_quartiles(quantiles, now->total))
            return true;
    }
    /* In the end the bands have no bounds, and cannot miss. */
    for (size_t deviations = 3;; deviations *= 2) {
        if (!choose_bounds(quantiles, now, deviations) || !sift_since(quantiles, NULL, now))
            return false;
        if (select_quartiles(quantiles, now->total))
            return true;
    }
}

static bool refresh(struct sde_quantiles *quantiles, const struct sde_log *log)
{
    if (ppl_sde_log_length(log) == (quantiles->sifted ? quantiles->sifted->total : 0))
        return true;
    struct sde_snapshot *now = ppl_sde_log_snapshot(log);
    bool done = now && catch_up(quantiles, now);
    free(quantiles->sifted);
    quantiles->sifted = now;
    return done;
}

/* A reader takes the bands away while it works, so no lock is held around the comparator. One that
 * comes meanwhile makes its own. */
bool ppl_sde_quantile(struct sde_log *log, sde_compare_fn compare, unsigned quarter,
                      const void **element)
{
    struct sde_quantiles *quantiles = SDE_SWAP(log->quantiles, NULL);
    if (!quantiles) {
        quantiles = malloc(sizeof *quantiles);
        if (!quantiles)
            return false;
        *quantiles = (struct sde_quantiles){
            .compare = compare, .ordering = ppl_sde_ordering_of(compare), .size = log->size};
    }
    if (!refresh(quantiles, log)) {
        ppl_sde_quantiles_free(quantiles);
        return false;
    }
    *element =
        quarter % 4 == 0 ? quantiles->extremes[quarter / 4] : quantiles->quartiles[quarter - 1];
    ppl_sde_quantiles_free(SDE_SWAP(log->quantiles, quantiles));
    return true;
}
