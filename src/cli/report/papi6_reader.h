/* The region files of PAPI 6.0, which define no events and know neither visits nor nesting. */
#ifndef CLI_REPORT_PAPI6_READER_H
#define CLI_REPORT_PAPI6_READER_H

#include "cli/report/region_file.h"

/** Reads the list of threads, at which @p scanner stands, into a file that has only its clocks. */
void papi6_read_threads(struct scanner *scanner, struct region_file *file);

#endif
