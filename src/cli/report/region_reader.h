/* Reading a region file. */
#ifndef CLI_REPORT_REGION_READER_H
#define CLI_REPORT_REGION_READER_H

#include "cli/report/region_file.h"

/** NULL, or what is wrong with the bytes, for free(). Either way call region_file_free(). */
char *region_file_read(struct region_file *file, const struct mapping *mapping);

/** As much of the header as can be read, with little work. */
void region_file_read_header(struct region_header *header, const struct mapping *mapping);

#endif
