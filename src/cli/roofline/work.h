/* From the counts at a place to its flops and bytes. */
#ifndef CLI_ROOFLINE_WORK_H
#define CLI_ROOFLINE_WORK_H

#include "cli/roofline/roofline.h"

/** What a traced run counts, with commas between. For free(). */
char *work_traced_events(void);

/** Of a function's own code, or of all that is in a region. NAN where counts are absent. */
struct work work_traced(const struct result *result, const struct place *place);

/** The same of one quantity, which may be NULL. */
double work_amount(const struct result *result, const struct place *place,
                   const struct quantity *quantity);

#endif
