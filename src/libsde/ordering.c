#include "libsde/ordering.h"

#include <math.h>

/* Whether one element sorts before another. A built-in order has no use for @p compare. */
typedef bool (*less_fn)(const void *a, const void *b, sde_compare_fn compare);

SDE_INLINE void widen(const void *extremes[2], struct sde_span span, less_fn less,
                      sde_compare_fn compare)
{
    for (const char *element = span.first; span.count-- > 0; element += span.size) {
        if (PPL_UNLIKELY(less(element, extremes[0], compare)))
            extremes[0] = element;
        else if (PPL_UNLIKELY(less(extremes[1], element, compare)))
            extremes[1] = element;
    }
}

/* The first loop has no branch, since one would be mispredicted for every other element. */
SDE_INLINE void sift(struct sde_band *band, struct sde_span span, less_fn less,
                     sde_compare_fn compare)
{
    size_t has_low = band->low != NULL, has_high = band->high != NULL, below = 0, near = 0;
    const void *low = has_low ? band->low : span.first, *high = has_high ? band->high : span.first;
    const void **candidates = band->inside + band->count;
    for (const char *element = span.first; span.count-- > 0; element += span.size) {
        size_t is_below = has_low & less(element, low, compare);
        size_t is_above = has_high & less(high, element, compare);
        below += is_below;
        candidates[near] = element;
        near += (is_below | is_above) ^ 1;
    }
    band->below += below;
    for (size_t i = 0; i < near; i++) {
        if (has_low && !less(low, candidates[i], compare))
            band->at_low++;
        else if (has_high && !less(candidates[i], high, compare))
            band->at_high++;
        else
            band->inside[band->count++] = candidates[i];
    }
}

static inline void swap(const void **elements, size_t a, size_t b)
{
    const void *element = elements[a];
    elements[a] = elements[b];
    elements[b] = element;
}

/* Hoare's, around the element at @p from. @return where that ends up. */
SDE_INLINE size_t partition(const void **elements, size_t from, size_t to, less_fn less,
                            sde_compare_fn compare)
{
    const void *pivot = elements[from];
    for (size_t left = from, right = to;; swap(elements, left, right)) {
        while (++left < to && less(elements[left], pivot, compare))
            continue;
        while (--right > from && less(pivot, elements[right], compare))
            continue;
        if (left >= right) {
            swap(elements, from, right);
            return right;
        }
    }
}

/* An earlier selection has left good pivots near the rank; random ones then bound the work. */
SDE_INLINE const void *select_rank(const void **elements, size_t count, size_t rank, less_fn less,
                                   sde_compare_fn compare)
{
    enum { HOPEFUL_ROUNDS = 3 };
    uint64_t state = count;
    for (size_t from = 0, to = count, round = 0; from < to; round++) {
        swap(elements, from,
             round < HOPEFUL_ROUNDS ? rank : from + sde_random(&state) % (to - from));
        size_t place = partition(elements, from, to, less, compare);
        if (rank <= place)
            to = place;
        if (rank >= place)
            from = place + 1;
    }
    return elements[rank];
}

#define DEFINE_ORDERING(name, key_size)                                                          \
    static void widen_##name(const void *extremes[2], struct sde_span span,                      \
                             sde_compare_fn compare)                                             \
    {                                                                                            \
        widen(extremes, span, less_##name, compare);                                             \
    }                                                                                            \
    static void sift_##name(struct sde_band *band, struct sde_span span, sde_compare_fn compare) \
    {                                                                                            \
        sift(band, span, less_##name, compare);                                                  \
    }                                                                                            \
    static const void *select_##name(const void **elements, size_t count, size_t rank,           \
                                     sde_compare_fn compare)                                     \
    {                                                                                            \
        return select_rank(elements, count, rank, less_##name, compare);                         \
    }                                                                                            \
    static const struct sde_ordering name##_ordering = {key_size, widen_##name, sift_##name,     \
                                                        select_##name}

#define DEFINE_BUILT_IN(name, type, a_before_b)                                            \
    static inline bool less_##name(const void *p1, const void *p2, sde_compare_fn compare) \
    {                                                                                      \
        type a, b;                                                                         \
        (void)compare;                                                                     \
        memcpy(&a, p1, sizeof a);                                                          \
        memcpy(&b, p2, sizeof b);                                                          \
        return a_before_b;                                                                 \
    }                                                                                      \
    int papi_sde_compare_##name(const void *p1, const void *p2)                            \
    {                                                                                      \
        return less_##name(p2, p1, NULL) - less_##name(p1, p2, NULL);                      \
    }                                                                                      \
    DEFINE_ORDERING(name, sizeof(type))

DEFINE_BUILT_IN(long_long, long long, a < b);
DEFINE_BUILT_IN(int, int, a < b);
DEFINE_BUILT_IN(double, double, !isnan(a) & !isgreaterequal(a, b));
DEFINE_BUILT_IN(float, float, !isnan(a) & !isgreaterequal(a, b));

static inline bool less_custom(const void *a, const void *b, sde_compare_fn compare)
{
    return compare(a, b) < 0;
}

DEFINE_ORDERING(custom, 0);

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
