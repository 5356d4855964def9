/* What the file of a component of meters includes. */
#ifndef PPL_METERS_BACKEND_H
#define PPL_METERS_BACKEND_H

#include "backends/meters/component.h"
#include "backends/meters/group.h"

#include <stdio.h>
#include <stdlib.h>

/** In a struct ppl_backend_ops. The further arguments initialise a struct ppl_meters. */
#define PPL_METERS(component, ...)                                                              \
    .name = (component), .short_name = (component), .needs_prefix = true,                       \
    .variant = &(const struct ppl_meters){__VA_ARGS__,                                          \
                                          .catalog = &(struct ppl_catalog){.status = PAPI_OK}}, \
    .probe = ppl_meters_probe, .inspect = ppl_meters_inspect, .shutdown = ppl_meters_shut_down, \
    .resolve = ppl_meters_resolve, .describe = ppl_meters_describe, .next = ppl_meters_next,    \
    .configure = ppl_meters_configure, .close = ppl_meters_close, .forked = ppl_meters_forked,  \
    .start = ppl_meters_start, .read = ppl_meters_read, .stop = ppl_meters_stop

#define PPL_EACH_ROW(row, table)                                                             \
    for (const struct ppl_meter_row *(row) = (table); (row) < (table) + PPL_COUNT_OF(table); \
         (row)++)

#endif
