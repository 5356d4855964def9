/* papi_hl_output_writer: region files, merged into the JSON that PAPI's script of that name makes.
 */
#ifndef UTILITIES_HL_OUTPUT_WRITER_WRITER_H
#define UTILITIES_HL_OUTPUT_WRITER_WRITER_H

#include "cli/report/sources.h"

#include <jansson.h>

/* These two leave out, with a message, a file that cannot be read. */

/** Every visit, by rank and thread. */
json_t *writer_detail(struct sources *sources, bool is_derived);

/** The figures of each region's name. */
json_t *writer_summary(struct sources *sources, bool is_derived);

/** Consumes a record of a visit or of a summary, and gives it with seconds and rates. */
json_t *writer_derive(json_t *raw);

#endif
