/*
 * Walks JSON without building a tree, which for a large report would take ten times its size.
 * After the first error every call does nothing, so callers need only check at the end.
 */
#ifndef CLI_REPORT_SCANNER_H
#define CLI_REPORT_SCANNER_H

#include "cli/support/base.h"

enum { SCANNER_MAX_DEPTH = 32 };

struct scanner {
    const char *start, *at, *end;
    bool opened; /* an object or a list has just begun */
    char *text;  /* the latest key or text */
    size_t room;
    char *error; /* with its line; NULL if all is well */
};

void scanner_begin(struct scanner *scanner, const char *bytes, size_t length);

/** Gives the error, if any, for free(). */
char *scanner_end(struct scanner *scanner);

CLI_PRINTF(2) void scanner_fail(struct scanner *scanner, const char *format, ...);

/** The next byte that is not blank; 0 at the end and after an error. */
char scanner_peek(struct scanner *scanner);

/** for (scanner_object(s); scanner_member(s);) leaves each key in s->text, ahead of its value. */
void scanner_object(struct scanner *scanner);
bool scanner_member(struct scanner *scanner);
bool scanner_key_is(const struct scanner *scanner, const char *key);

void scanner_list(struct scanner *scanner);
bool scanner_item(struct scanner *scanner);

/** A string, or the spelling of a number. It lasts until the next call. */
const char *scanner_text(struct scanner *scanner);

/** Takes the bytes up to @p end as they are, for the text, and goes on from there. */
const char *scanner_raw_text(struct scanner *scanner, const char *from, const char *end);

/** A number, in quotes or not. NAN for "" and null. */
double scanner_number(struct scanner *scanner);
long long scanner_whole(struct scanner *scanner);

/** The key that has just been read, as a number. */
long long scanner_whole_key(struct scanner *scanner);

void scanner_skip(struct scanner *scanner);

#endif
