/* Writes JSON as it goes, so that a document of any size takes no memory. */
#ifndef CLI_SUPPORT_JSON_H
#define CLI_SUPPORT_JSON_H

#include <stdbool.h>
#include <stdio.h>

/** A failed write stays on the stream, for whoever closes it. */
struct cli_json {
    FILE *out;
    bool is_compact; /* on one line */
    bool is_in_page; /* with no '<', which could end its script element or open a comment */
    bool has_items;  /* the innermost object or list has */
    unsigned depth;
    unsigned line_depth; /* if compact, items this deep still begin a line; 0 for none */
    char closers[16];
};

/** Opens a document, and gives its "format". */
struct cli_json cli_json_begin(FILE *out, bool is_compact);

/** Closes all that is open, and ends the line. */
void cli_json_end(struct cli_json *json);

/* The key is NULL inside a list. */
void cli_json_object(struct cli_json *json, const char *key);
void cli_json_list(struct cli_json *json, const char *key);
void cli_json_close(struct cli_json *json);

/** From any bytes, as by cli_valid_text(). */
void cli_json_text(struct cli_json *json, const char *key, const char *text);

/** null if it is not finite. */
void cli_json_number(struct cli_json *json, const char *key, long double number);
void cli_json_truth(struct cli_json *json, const char *key, bool truth);

#endif
