/* Setting a limit on power, in microwatts. Safe in a signal handler. */
#ifndef PPL_METERS_LIMITS_H
#define PPL_METERS_LIMITS_H

#include "backends/meters/catalog.h"

/** Whether @p value is in range. The one that the process first found always is. */
int ppl_limit_check(const struct ppl_meter *meter, long long value);

/** Writes nothing if the limit has that value already. */
int ppl_limit_set(const struct ppl_meter *meter, long long value);

#endif
