/* What jansson lacks for users' text and measured values. */
#ifndef CLI_SUPPORT_JSON_H
#define CLI_SUPPORT_JSON_H

#include <jansson.h>

/** A string from any bytes, as by cli_valid_text(); null for NULL. */
json_t *cli_json_text(const char *text);

/** An integer if @p value is one, null if it is not finite, or else a real. */
json_t *cli_json_number(double value);

/** Prints an indented document and a newline, and releases @p document. */
void cli_json_print(FILE *out, json_t *document);

#endif
