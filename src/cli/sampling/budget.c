#include "cli/sampling/budget.h"

#include <sys/param.h>

enum {
    KIB = 1024,
    LARGEST_BUFFER = 2048 * KIB,
    MODEST_BUFFER = 128 * KIB,
    LARGEST_STACK = 32 * KIB,
    MODEST_STACK = 8 * KIB,
    REST_OF_SAMPLE = 512,
};

/** For each of @p count buffers, which take one more page for their header. */
static size_t largest_within(const struct budget *budget, size_t bytes, size_t count, size_t most)
{
    size_t size = MAX(most, budget->page_size);
    while (size >= budget->page_size && count * (size + budget->page_size) > bytes)
        size /= 2;
    return size >= budget->page_size ? size : 0;
}

struct buffer_sizes budget_divide(const struct budget *budget)
{
    /*
     * The kernel draws on the user's allowance first, so a rank that took both would starve later
     * ones. Within either alone, every rank gets its due.
     */
    size_t share = budget->user_bytes_per_cpu * budget->cpus / MIN(budget->ranks, budget->cpus);
    size_t bytes = MAX(share, budget->process_bytes), page = budget->page_size;
    size_t home = largest_within(budget, bytes, budget->home_cpus, MODEST_BUFFER);
    home = MAX(home, page);
    size_t left = bytes - MIN(bytes, budget->home_cpus * (home + page));
    size_t other = largest_within(budget, left, budget->other_cpus, MODEST_BUFFER);
    left = bytes - budget->other_cpus * (other ? other + page : 0);
    home = MAX(home, largest_within(budget, left, budget->home_cpus, LARGEST_BUFFER));
    return (struct buffer_sizes){home, other};
}

uint32_t budget_stack_size(size_t buffer_size)
{
    /* Deep stacks are worth less than room for the samples that come while we wait our turn. */
    size_t least = MIN((size_t)MODEST_STACK, buffer_size / 4 - REST_OF_SAMPLE);
    return (uint32_t)MAX(least, MIN(buffer_size / 32, (size_t)LARGEST_STACK));
}
