/* What the two halves of profile_read() share: profile.c has PAPI's members, details.c ours. */
#ifndef CLI_REPORT_READER_H
#define CLI_REPORT_READER_H

#include "cli/report/profile.h"
#include "cli/report/scanner.h"

#define READ_TEXT(scanner, array) snprintf(array, sizeof(array), "%s", scanner_text(scanner))

struct reader {
    struct scanner scanner;
    struct profile *profile;
    /* Members of our own that have to wait for PAPI's; NULL if there is none. */
    const char *events_at, *threads_at;
    char clock_quality[16];
    size_t names_length, names_room, latest_name;
    size_t value_count;
};

/** The position of a metric, or the count if there is none. The search begins at @p guess. */
size_t reader_find_metric(const struct profile *profile, const char *name, size_t guess);

/** Orders threads and regions by their ids. */
int reader_compare_ids(const void *a, const void *b);

/** Reads the member "papillon", except for what it says of events and threads. */
void reader_read_header(struct reader *reader);

/** Reads those parts, once PAPI's members have been read. */
void reader_read_details(struct reader *reader);

#endif
