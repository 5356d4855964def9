#include "libsde/ordering.h"

#include <math.h>

SDE_INLINE void widen(const void *extremes[2], struct sde_span span, sde_compare_fn compare)
{
    for (const char *element = span.first; span.count-- > 0; element += span.size) {
        if (PPL_UNLIKELY(compare(element, extremes[0]) < 0))
            extremes[0] = element;
        else if (PPL_UNLIKELY(compare(element, extremes[1]) > 0))
            extremes[1] = element;
    }
}

/* Without branches, which would be mispredicted for every other element. */
SDE_INLINE void sift(struct sde_band *kept, struct sde_span span, sde_compare_fn compare)
{
    struct sde_band band = *kept;
    for (const char *element = span.first; span.count-- > 0; element += span.size) {
        int to_low = band.low ? compare(element, band.low) : 1;
        int to_high = band.high ? compare(element, band.high) : -1;
        band.below += to_low < 0;
        band.at_low += to_low == 0;
        band.at_high += (size_t)((to_low > 0) & (to_high == 0));
        band.inside[band.count] = element;
        band.count += (size_t)((to_low > 0) & (to_high < 0));
    }
    *kept = band;
}

static inline void swap(const void **elements, size_t a, size_t b)
{
    const void *element = elements[a];
    elements[a] = elements[b];
    elements[b] = element;
}

/* Moves those that compare below @p limit to the front, again without branches. */
SDE_INLINE size_t partition(const void **elements, size_t from, size_t to, const void *pivot,
                            int limit, sde_compare_fn compare)
{
    size_t split = from;
    for (size_t i = from; i < to; i++) {
        bool goes_first = compare(elements[i], pivot) < limit;
        swap(elements, i, split);
        split += goes_first;
    }
    return split;
}

SDE_INLINE const void *select_rank(const void **elements, size_t count, size_t rank,
                                   sde_compare_fn compare)
{
    uint64_t state = count;
    for (size_t from = 0, to = count;;) {
        swap(elements, from, from + sde_random(&state) % (to - from));
        const void *pivot = elements[from];
        size_t place = partition(elements, from + 1, to, pivot, 0, compare) - 1;
        swap(elements, from, place);
        if (rank < place) {
            to = place;
            continue;
        }
        /* A pivot with nothing below it may be one of many equal elements. */
        from = place == from ? partition(elements, place + 1, to, pivot, 1, compare) : place + 1;
        if (rank < from)
            return pivot;
    }
}

/* In the loops `compare` is the caller's comparator, which a built-in one takes the place of. */
#define DEFINE_ORDERING(name, key_size, comparator)                                              \
    static void widen_##name(const void *extremes[2], struct sde_span span,                      \
                             sde_compare_fn compare)                                             \
    {                                                                                            \
        (void)compare;                                                                           \
        widen(extremes, span, comparator);                                                       \
    }                                                                                            \
    static void sift_##name(struct sde_band *band, struct sde_span span, sde_compare_fn compare) \
    {                                                                                            \
        (void)compare;                                                                           \
        sift(band, span, comparator);                                                            \
    }                                                                                            \
    static const void *select_##name(const void **elements, size_t count, size_t rank,           \
                                     sde_compare_fn compare)                                     \
    {                                                                                            \
        (void)compare;                                                                           \
        return select_rank(elements, count, rank, comparator);                                   \
    }                                                                                            \
    static const struct sde_ordering name##_ordering = {key_size, widen_##name, sift_##name,     \
                                                        select_##name}

#define DEFINE_COMPARATOR(name, type, is_nan)                      \
    static inline int order_##name(const void *p1, const void *p2) \
    {                                                              \
        type a, b;                                                 \
        memcpy(&a, p1, sizeof a);                                  \
        memcpy(&b, p2, sizeof b);                                  \
        if (PPL_UNLIKELY(is_nan(a) || is_nan(b)))                  \
            return !is_nan(b) - !is_nan(a);                        \
        return (a > b) - (a < b);                                  \
    }                                                              \
    int papi_sde_compare_##name(const void *p1, const void *p2)    \
    {                                                              \
        return order_##name(p1, p2);                               \
    }                                                              \
    DEFINE_ORDERING(name, sizeof(type), order_##name)

#define NEVER(value) false

DEFINE_COMPARATOR(long_long, long long, NEVER);
DEFINE_COMPARATOR(int, int, NEVER);
DEFINE_COMPARATOR(double, double, isnan);
DEFINE_COMPARATOR(float, float, isnan);
DEFINE_ORDERING(custom, 0, compare);

const struct sde_ordering *ppl_sde_ordering_of(sde_compare_fn compare)
{
    /* Volatile, so that the loader fills in the addresses: in a program that is not position
     * independent they are not those of the functions above. */
    static const volatile struct {
        sde_compare_fn compare;
        const struct sde_ordering *ordering;
    } built_in[] = {
        {papi_sde_compare_long_long, &long_long_ordering},
        {papi_sde_compare_int, &int_ordering},
        {papi_sde_compare_double, &double_ordering},
        {papi_sde_compare_float, &float_ordering},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(built_in); i++)
        if (built_in[i].compare == compare)
            return built_in[i].ordering;
    return &custom_ordering;
}
