/* Counting a group of meters: operations of struct ppl_backend_ops. */
#ifndef PPL_METERS_GROUP_H
#define PPL_METERS_GROUP_H

#include "backends/backend.h"

int ppl_meters_configure(void **handle, const struct ppl_group_config *config,
                         const struct ppl_counter *counters, size_t count);
void ppl_meters_close(void *handle);
void ppl_meters_forked(void *handle);
int ppl_meters_start(void *handle, struct ppl_sample *samples);
int ppl_meters_read(void *handle, struct ppl_sample *samples, unsigned reasons);
int ppl_meters_stop(void *handle, struct ppl_sample *samples, unsigned reasons);

/** For a component with limits. */
int ppl_meters_write(void *handle, const long long *values);

#endif
