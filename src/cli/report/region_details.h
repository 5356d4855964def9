/* The member "papillon" of a region file. */
#ifndef CLI_REPORT_REGION_DETAILS_H
#define CLI_REPORT_REGION_DETAILS_H

#include "cli/report/region_file.h"

/** Where the members are that have to wait for PAPI's; NULL if there is none. */
struct region_details {
    const char *events, *operands, *threads;
    char clock_quality[16];
};

/** Reads all but those. */
void region_details_begin(struct scanner *scanner, struct region_file *file,
                          struct region_details *details);

/** Reads those, once PAPI's members have been read. */
void region_details_end(struct scanner *scanner, struct region_file *file,
                        const struct region_details *details);

#endif
