/* For the tests that run under the tool. */
#ifndef TESTS_TRACED_MEASURE_H
#define TESTS_TRACED_MEASURE_H

#include "kernels.h"
#include "support/sets.h"
#include "support/tasks.h"

#include <sys/mman.h>

#define assert_within_a_percent(value, expected) \
    assert_in_range(value, (expected) - (expected) / 100, (expected) + (expected) / 100)

/** Zeroed memory that no cache has seen. */
static inline void *fresh_memory(size_t size)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/** Runs the kernel under the set, which has one event, and discards the set. */
static inline long long count_with(int set, kernel *work, long turns, void *memory)
{
    long long value;
    assert_ok(PAPI_start(set));
    work(turns, memory);
    assert_ok(PAPI_stop(set, &value));
    discard(set);
    return value;
}

static inline long long count(const char *event, kernel *work, long turns, void *memory)
{
    return count_with(set_named(event), work, turns, memory);
}

#endif
