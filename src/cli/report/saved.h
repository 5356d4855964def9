/* The JSON that stat and report have written, read back with its totals. */
#ifndef CLI_REPORT_SAVED_H
#define CLI_REPORT_SAVED_H

#include "cli/report/mapping.h"
#include "cli/results/result.h"

#define SAVED_NOT_ONE_RUN "%s: it holds %zu runs; name the folder or file of one"

/** Such a result has a "format" at the top level, and a region file does not. */
bool saved_is_result(const struct mapping *mapping);

/** NULL, with a message that names @p path, unless it holds one whole result. */
struct result *saved_read(const struct mapping *mapping, const char *path);

#endif
