#include "libsde/ordering.h"

#include <math.h>

void ppl_sde_swap_elements(char *a, char *b, size_t size)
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
            ppl_sde_swap_elements(rest, next, ordering->size);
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
