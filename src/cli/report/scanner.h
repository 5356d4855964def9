/*
 * Walks JSON without building a tree, which for a large report would take ten times its size.
 * After the first error every call does nothing, so callers need only check at the end.
 */
#ifndef CLI_REPORT_SCANNER_H
#define CLI_REPORT_SCANNER_H

#include "cli/report/mapping.h"
#include "cli/support/base.h"

enum { SCANNER_MAX_DEPTH = 32 };

struct scanner {
    const char *start, *at, *end;
    const char *kept; /* the pages of a file before this have been given back; else NULL */
    bool opened;      /* an object or a list has just begun */
    char *text;       /* the latest key or text */
    size_t room;
    char *error; /* with its line; NULL if all is well */
};

void scanner_begin(struct scanner *scanner, const struct mapping *mapping);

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
long long scanner_whole(struct scanner *scanner); /* also if it is spelt 2.0 or 1e3 */

/** The key that has just been read, as a number. */
long long scanner_whole_key(struct scanner *scanner);

void scanner_skip(struct scanner *scanner);

/** Fails with @p cause unless only blanks are left. */
void scanner_expect_end(struct scanner *scanner, const char *cause);

/** Goes on from a value that was left for later, or opens it as a list. False for NULL. */
bool scanner_seek(struct scanner *scanner, const char *at);
bool scanner_list_at(struct scanner *scanner, const char *at);

/** Where a member's value goes: a char array, a char * for free(), a long long, a double, or its
 * position. */
struct member_place {
    const char *key;
    enum { MEMBER_TEXT, MEMBER_COPY, MEMBER_WHOLE, MEMBER_NUMBER, MEMBER_LATER } kind;
    void *to;
    size_t size; /* of the array */
};

#define MEMBER_TEXT_OF(owner, field)                                \
    {                                                               \
#field, MEMBER_TEXT, (owner)->field, sizeof((owner)->field) \
    }
#define MEMBER_WHOLE_OF(owner, field)            \
    {                                            \
#field, MEMBER_WHOLE, &(owner)->field, 0 \
    }
#define MEMBER_LATER_OF(owner, field)            \
    {                                            \
#field, MEMBER_LATER, &(owner)->field, 0 \
    }

/** Reads an object, and passes over the members that have no place. The last place has no key. */
void scanner_read(struct scanner *scanner, const struct member_place *places);
#define SCANNER_READ(scanner, ...) scanner_read(scanner, (struct member_place[]){__VA_ARGS__, {0}})

/** The same for the one member whose key has just been read. */
void scanner_read_member(struct scanner *scanner, const struct member_place *places);

#endif
