/* The forms of a report. Each run is printed and freed before the next is read. */
#ifndef CLI_REPORT_FORMATS_H
#define CLI_REPORT_FORMATS_H

#include "cli/report/tree.h"
#include "cli/support/table.h"

#include <jansson.h>
#include <stdio.h>

struct printer {
    FILE *out;
    size_t printed; /* runs, or files */
    void *context;  /* the format's own */
};

/** Any of the calls may be NULL. Nothing is printed unless some file can be read. */
struct format {
    void (*begin)(struct printer *printer);
    /** @p origin_ns is the earliest start of any process of the run. */
    void (*file)(struct printer *printer, const struct source *source,
                 const struct profile *profile, long long origin_ns);
    void (*run)(struct printer *printer, const struct tree *tree);
    void (*end)(struct printer *printer);
    bool wants_bars;
};

extern const struct format table_format, csv_format, json_format, trace_format, html_format;

/** Reads sorted @p sources and prints them. False if there was nothing to print. */
bool format_print(const struct format *format, struct printer *printer, struct sources *sources);

/** One element of the "runs" of the JSON format. */
json_t *format_run_json(const struct tree *tree);

/** "outer/inner" from the text of the parent, or NULL; cut at the front if long. For free(). */
char *format_path_text(const char *parent, const char *name);

/** Fills a cell with a value in a unit that suits it, or with "-". */
void format_quantity_cell(struct cli_table *table, double value, const char *unit);

/** "4 ranks, 8 threads on 2 hosts", for free(). */
char *format_extent(const struct tree *tree);

/** "ranks", or "processes" unless each is a rank. */
const char *format_process_word(const struct tree *tree);

#endif
