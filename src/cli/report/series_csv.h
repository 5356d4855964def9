/* The CSV of 'stat -I'. It has the values of its JSON, but no totals, command or notes. */
#ifndef CLI_REPORT_SERIES_CSV_H
#define CLI_REPORT_SERIES_CSV_H

#include "cli/report/mapping.h"
#include "cli/results/formats.h"

bool series_csv_is_saved(const struct mapping *mapping);

/** As series_print(). The series is named after @p path. */
char *series_csv_print(const struct mapping *mapping, const char *path, const struct format *format,
                       struct printer *printer);

#endif
