#include "libsde/quantiles.h"

#include <math.h>

/* ---- Comparing and moving elements ---- */

static void swap_elements(char *a, char *b, size_t size)
{
    char held[256];
    for (size_t done = 0, step; done < size && a != b; done += step) {
        step = size - done < sizeof held ? size - done : sizeof held;
        memcpy(held, a + done, step);
        memcpy(a + done, b + done, step);
        memcpy(b + done, held, step);
    }
}

static void *partition_any(const struct sde_ordering *ordering, void *first, void *end,
                           const void *pivot, bool or_equal)
{
    char *rest = first;
    for (char *next = first; next != end; next += ordering->size) {
        if (or_equal ? ordering->compare(pivot, next) >= 0 : ordering->compare(next, pivot) < 0) {
            swap_elements(rest, next, ordering->size);
            rest += ordering->size;
        }
    }
    return rest;
}

/* A number is swapped at every step, since a branch would be mispredicted at every other. */
#define DEFINE_BUILT_IN(name, type, less)                                                      \
    int papi_sde_compare_##name(const void *p1, const void *p2)                                \
    {                                                                                          \
        type a, b;                                                                             \
        memcpy(&a, p1, sizeof a);                                                              \
        memcpy(&b, p2, sizeof b);                                                              \
        return less(b, a) - less(a, b);                                                        \
    }                                                                                          \
    static void *partition_##name(const struct sde_ordering *ordering, void *first, void *end, \
                                  const void *pivot, bool or_equal)                            \
    {                                                                                          \
        (void)ordering;                                                                        \
        __typeof__(type) *rest = first, bound = *(const type *)pivot;                          \
        for (__typeof__(type) *next = first; next != end; next++) {                            \
            type element = *next;                                                              \
            *next = *rest;                                                                     \
            *rest = element;                                                                   \
            rest += or_equal ? !less(bound, element) : less(element, bound);                   \
        }                                                                                      \
        return rest;                                                                           \
    }

#define LESS(a, b) ((a) < (b))
#define LESS_WITH_NAN_LAST(a, b) (!isnan(a) & !isgreaterequal(a, b))

DEFINE_BUILT_IN(long_long, long long, LESS)
DEFINE_BUILT_IN(int, int, LESS)
DEFINE_BUILT_IN(double, double, LESS_WITH_NAN_LAST)
DEFINE_BUILT_IN(float, float, LESS_WITH_NAN_LAST)

bool ppl_sde_choose_ordering(struct sde_ordering *ordering, size_t size, sde_compare_fn compare)
{
    /* Volatile, so that the loader fills in the addresses: in a program that is not position
     * independent they are not those of the functions above. */
    static const volatile struct sde_ordering built_in[] = {
        {sizeof(long long), papi_sde_compare_long_long, partition_long_long},
        {sizeof(int), papi_sde_compare_int, partition_int},
        {sizeof(double), papi_sde_compare_double, partition_double},
        {sizeof(float), papi_sde_compare_float, partition_float},
    };
    *ordering = (struct sde_ordering){size, compare, partition_any};
    for (size_t i = 0; i < PPL_COUNT_OF(built_in); i++) {
        if (built_in[i].compare == compare && built_in[i].size > size)
            return false;
        if (built_in[i].compare == compare && built_in[i].size == size)
            *ordering = built_in[i];
    }
    return true;
}

/* ---- Selecting ---- */

enum { QUANTILES = 5 };

struct sde_quantiles {
    size_t length; /* of the log that they are of */
    char elements[];
};

struct selection {
    const struct sde_ordering *ordering;
    const char *wanted[QUANTILES]; /* the places that must end up as a sort would leave them */
    uint64_t random;
};

static bool is_wanted(const struct selection *selection, const char *first, const char *end)
{
    for (size_t i = 0; i < QUANTILES; i++)
        if (selection->wanted[i] >= first && selection->wanted[i] < end)
            return true;
    return false;
}

/* The median of three at random, so that no order of the elements is a bad one. */
static char *choose_pivot(struct selection *selection, char *first, const char *end)
{
    size_t size = selection->ordering->size, count = (size_t)(end - first) / size;
    sde_compare_fn compare = selection->ordering->compare;
    char *picks[3];
    for (size_t i = 0; i < PPL_COUNT_OF(picks); i++) {
        selection->random = selection->random * UINT64_C(6364136223846793005) + 1;
        picks[i] = first + (selection->random >> 16) % count * size;
    }
    bool rises = compare(picks[0], picks[1]) < 0;
    if (rises == (compare(picks[1], picks[2]) < 0))
        return picks[1];
    return rises == (compare(picks[0], picks[2]) < 0) ? picks[2] : picks[0];
}

/* Each round sets its pivot aside, so it ends even if the comparator is inconsistent. */
static void quickselect(struct selection *selection, char *first, char *end)
{
    const struct sde_ordering *ordering = selection->ordering;
    size_t size = ordering->size;
    while (is_wanted(selection, first, end)) {
        swap_elements(first, choose_pivot(selection, first, end), size);
        char *rest = ordering->partition(ordering, first + size, end, first, false);
        if (rest == first + size) {
            /* The pivot is the least, so all its equals can be set aside with it. */
            rest = ordering->partition(ordering, rest, end, first, true);
        } else {
            swap_elements(first, rest - size, size);
            quickselect(selection, first, rest - size);
        }
        first = rest;
    }
}

/* Of a log that is not empty. NULL without memory. */
static struct sde_quantiles *find_quantiles(const struct sde_log *log,
                                            const struct sde_ordering *ordering)
{
    size_t size = ordering->size, length;
    char *copy = ppl_sde_log_copy(log, &length);
    struct sde_quantiles *quantiles = copy ? malloc(sizeof *quantiles + QUANTILES * size) : NULL;
    if (quantiles) {
        struct selection selection = {ordering, .random = length};
        for (size_t i = 0; i < QUANTILES; i++)
            selection.wanted[i] = copy + (i == QUANTILES - 1 ? length - 1 : length * i / 4) * size;
        quickselect(&selection, copy, copy + length * size);
        quantiles->length = length;
        for (size_t i = 0; i < QUANTILES; i++)
            memcpy(&quantiles->elements[i * size], selection.wanted[i], size);
    }
    free(copy);
    return quantiles;
}

/* A read takes the last result away while it works, so no lock is held around the comparator. One
 * that comes meanwhile makes its own. */
int ppl_sde_quantile(struct sde_log *log, const struct sde_ordering *ordering, unsigned quarter,
                     void **element)
{
    size_t length = ppl_sde_log_length(log);
    if (length == 0)
        return SDE_OK;
    struct sde_quantiles *quantiles = SDE_SWAP(log->quantiles, NULL);
    if (!quantiles || quantiles->length < length) {
        free(quantiles);
        quantiles = find_quantiles(log, ordering);
    }
    *element = quantiles ? malloc(ordering->size) : NULL;
    if (*element)
        memcpy(*element, &quantiles->elements[quarter * ordering->size], ordering->size);
    free(SDE_SWAP(log->quantiles, quantiles));
    return *element ? SDE_OK : SDE_ENOMEM;
}
