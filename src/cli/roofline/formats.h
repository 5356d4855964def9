/* A roofline's file, which docs/formats.md describes, and the ways to show it. */
#ifndef CLI_ROOFLINE_FORMATS_H
#define CLI_ROOFLINE_FORMATS_H

#include "cli/report/mapping.h"
#include "cli/roofline/roofline.h"

/** Shows the @p limit costliest rows; 0 for the usual number. JSON and CSV have all. */
typedef void roofline_writer(FILE *out, const struct roofline *roofline, size_t limit);
roofline_writer roofline_as_table, roofline_as_csv, roofline_as_json, roofline_as_svg,
    roofline_as_page;

/** Whether the file claims to be one. */
bool roofline_is_saved(const char *path);

/** NULL unless the bytes are a whole one; @p error then says what is wrong, for free(). */
struct roofline *roofline_read(const struct mapping *mapping, char **error);

/** The same of a file, with a message. */
struct roofline *roofline_load(const char *path);

#endif
