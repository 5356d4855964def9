/* A page is a text with one place for JSON, which its script reads. */
#ifndef CLI_RESULTS_PAGE_H
#define CLI_RESULTS_PAGE_H

#include "cli/support/json.h"

#include <string.h>

#define PAGE_PLACE_OF_DATA "[DATA GO HERE]"

/** Prints @p page up to that place, and gives the writer for one value. */
static inline struct cli_json page_begin(FILE *out, const char *page)
{
    fwrite(page, 1, (size_t)(strstr(page, PAGE_PLACE_OF_DATA) - page), out);
    return (struct cli_json){out, .is_compact = true, .is_in_page = true};
}

static inline const char *page_rest(const char *page)
{
    return strstr(page, PAGE_PLACE_OF_DATA) + strlen(PAGE_PLACE_OF_DATA);
}

/** Closes that value, and prints the rest. */
static inline void page_end(struct cli_json *json, const char *page)
{
    cli_json_close(json);
    fputs(page_rest(page), json->out);
}

#endif
