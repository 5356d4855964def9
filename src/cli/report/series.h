/* The JSON of 'stat -I', read back one interval at a time. */
#ifndef CLI_REPORT_SERIES_H
#define CLI_REPORT_SERIES_H

#include "cli/report/mapping.h"
#include "cli/results/formats.h"

bool series_is_saved(const struct mapping *mapping);

/**
 * Prints it in a format that takes intervals. One that was cut short is printed as far as it goes,
 * with a note. Of a damaged one it gives the error, for free(); otherwise NULL.
 */
char *series_print(const struct mapping *mapping, const struct format *format,
                   struct printer *printer);

#endif
