/* The counting calls that papi_cost and papi_multiplex_cost time. */
#ifndef UTILITIES_OPERATIONS_H
#define UTILITIES_OPERATIONS_H

#include <stddef.h>

enum operation { DO_NOTHING, START_AND_STOP, READ, READ_WITH_TIME, ACCUMULATE, RESET, OPERATIONS };

/** Stores the cycles of each of @p count calls on @p set, which is stopped. */
void utility_time_calls(enum operation operation, int set, long long *costs, size_t count);

#endif
