/* A result of stat, read as a file with one region, so that ranks' results merge as regions do. */
#ifndef CLI_REPORT_COMMAND_READER_H
#define CLI_REPORT_COMMAND_READER_H

#include "cli/report/mapping.h"
#include "cli/report/region_file.h"

/** As region_file_read(). */
char *command_file_read(struct region_file *file, const struct mapping *mapping);

#endif
