#include "cli/report/scanner.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { KEPT_BYTES = 4 << 20 };

void scanner_begin(struct scanner *scanner, const struct mapping *mapping)
{
    const char *bytes = mapping->bytes;
    size_t length = mapping->length;
    *scanner = (struct scanner){
        bytes,    bytes, bytes + length, mapping->is_of_file ? bytes : NULL, .text = cli_copy(""),
        .room = 1};
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (length >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0)
        scanner->at += mark;
}

char *scanner_end(struct scanner *scanner)
{
    free(scanner->text);
    return scanner->error;
}

void scanner_fail(struct scanner *scanner, const char *format, ...)
{
    if (scanner->error)
        return;
    size_t line = 1;
    for (const char *at = scanner->start; at < scanner->at; at++)
        line += *at == '\n';
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    scanner->error = cli_print("line %zu: %s", line,
                               scanner->at < scanner->end ? cause : "the file is truncated");
}

char scanner_peek(struct scanner *scanner)
{
    if (scanner->error)
        return 0;
    const char *at = scanner->at;
    while (at < scanner->end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    scanner->at = at;
    return (char)(at < scanner->end ? *at : 0);
}

static bool accept(struct scanner *scanner, char byte)
{
    bool found = scanner_peek(scanner) == byte;
    scanner->at += found;
    return found;
}

static void expect(struct scanner *scanner, char byte)
{
    if (!accept(scanner, byte))
        scanner_fail(scanner, "expected '%c'", byte);
}

void scanner_object(struct scanner *scanner)
{
    expect(scanner, '{');
    scanner->opened = true;
}

void scanner_list(struct scanner *scanner)
{
    expect(scanner, '[');
    scanner->opened = true;
}

static bool has_more(struct scanner *scanner, char closer)
{
    for (; scanner->kept && scanner->at - scanner->kept > 2L * KEPT_BYTES;
         scanner->kept += KEPT_BYTES)
        madvise((void *)scanner->kept, KEPT_BYTES, MADV_DONTNEED);
    bool first = scanner->opened;
    scanner->opened = false;
    if (!first && scanner_peek(scanner) != closer && !accept(scanner, ','))
        scanner_fail(scanner, "expected ',' or '%c'", closer);
    /* The closer may follow a comma: PAPI leaves one after a thread without regions. */
    return !accept(scanner, closer) && !scanner->error;
}

bool scanner_member(struct scanner *scanner)
{
    if (!has_more(scanner, '}'))
        return false;
    if (scanner_peek(scanner) != '"')
        scanner_fail(scanner, "expected a key in quotes");
    scanner_text(scanner);
    expect(scanner, ':');
    return !scanner->error;
}

bool scanner_key_is(const struct scanner *scanner, const char *key)
{
    return strcmp(scanner->text, key) == 0;
}

bool scanner_item(struct scanner *scanner)
{
    return has_more(scanner, ']');
}

static const char *set_text(struct scanner *scanner, const char *from, size_t length)
{
    if (length >= scanner->room) {
        scanner->room = 2 * length + 1;
        scanner->text = cli_resize(scanner->text, scanner->room, 1);
    }
    *(char *)mempcpy(scanner->text, from, length) = '\0';
    return scanner->text;
}

const char *scanner_raw_text(struct scanner *scanner, const char *from, const char *end)
{
    scanner->at = end;
    return set_text(scanner, from, (size_t)(end - from));
}

static void take_string(struct scanner *scanner)
{
    const char *from = scanner->at, *at = from + 1;
    bool plain = true;
    for (; at < scanner->end && *at != '"'; at++) {
        if ((signed char)*at >= ' ' && *at != '\\')
            continue;
        plain = false;
        at += *at == '\\' && at + 1 < scanner->end;
    }
    if (at == scanner->end) {
        scanner->at = at;
        scanner_fail(scanner, "a string has no end");
        return;
    }
    if (plain) {
        scanner_raw_text(scanner, from + 1, at);
    } else {
        json_error_t error;
        json_t *string = json_loadb(from, (size_t)(at + 1 - from), JSON_DECODE_ANY, &error);
        if (string)
            set_text(scanner, json_string_value(string), json_string_length(string));
        else
            scanner_fail(scanner, "%s", error.text);
        json_decref(string);
    }
    scanner->at = at + 1;
}

const char *scanner_text(struct scanner *scanner)
{
    scanner->text[0] = '\0';
    if (scanner_peek(scanner) == '"') {
        take_string(scanner);
        return scanner->text;
    }
    const char *end = scanner->at;
    while (end < scanner->end && *end && strchr("0123456789+-.Eaeflnrstu", *end))
        end++;
    if (end == scanner->at)
        scanner_fail(scanner, "expected a string or a number");
    return scanner->error ? scanner->text : scanner_raw_text(scanner, scanner->at, end);
}

double scanner_number(struct scanner *scanner)
{
    const char *text = scanner_text(scanner);
    if (!*text || strcmp(text, "null") == 0)
        return NAN;
    char *end;
    errno = 0;
    double number = (double)strtoll(text, &end, 10);
    if (*end || errno)
        number = strtod(text, &end);
    /* The bound keeps every sum finite. */
    if (*end || !(fabs(number) < 1e100))
        scanner_fail(scanner, "'%.40s' is not a number", text);
    return number;
}

long long scanner_whole_key(struct scanner *scanner)
{
    char *end;
    errno = 0;
    long long number = strtoll(scanner->text, &end, 10);
    if (!*end && end > scanner->text && !errno)
        return number;
    long double real = strtold(scanner->text, &end);
    if (!*end && end > scanner->text && fabsl(real) < 0x1p63L && real == truncl(real))
        return (long long)real;
    scanner_fail(scanner, "'%.40s' is not a whole number", scanner->text);
    return 0;
}

long long scanner_whole(struct scanner *scanner)
{
    scanner_text(scanner);
    return scanner_whole_key(scanner);
}

static void skip(struct scanner *scanner, unsigned depth)
{
    char first = scanner_peek(scanner);
    if (depth > SCANNER_MAX_DEPTH) {
        scanner_fail(scanner, "the JSON is nested more than %d deep", SCANNER_MAX_DEPTH);
    } else if (first == '{') {
        for (scanner_object(scanner); scanner_member(scanner);)
            skip(scanner, depth + 1);
    } else if (first == '[') {
        for (scanner_list(scanner); scanner_item(scanner);)
            skip(scanner, depth + 1);
    } else {
        scanner_text(scanner);
    }
}

void scanner_skip(struct scanner *scanner)
{
    skip(scanner, 1);
}

void scanner_expect_end(struct scanner *scanner, const char *cause)
{
    if (scanner_peek(scanner) || scanner->at < scanner->end)
        scanner_fail(scanner, "%s", cause);
}

bool scanner_seek(struct scanner *scanner, const char *at)
{
    if (!at || scanner->error)
        return false;
    scanner->at = at;
    if (scanner->kept && at < scanner->kept)
        scanner->kept = at - (at - scanner->start) % KEPT_BYTES;
    return true;
}

bool scanner_list_at(struct scanner *scanner, const char *at)
{
    bool found = scanner_seek(scanner, at);
    if (found)
        scanner_list(scanner);
    return found;
}

static void read_member(struct scanner *scanner, const struct member_place *place)
{
    switch (place->kind) {
    case MEMBER_TEXT:
        snprintf(place->to, place->size, "%s", scanner_text(scanner));
        break;
    case MEMBER_COPY:
        free(*(char **)place->to);
        *(char **)place->to = cli_copy(scanner_text(scanner));
        break;
    case MEMBER_WHOLE:
        *(long long *)place->to = scanner_whole(scanner);
        break;
    case MEMBER_NUMBER:
        *(double *)place->to = scanner_number(scanner);
        break;
    case MEMBER_LATER:
        *(const char **)place->to = scanner->at;
        scanner_skip(scanner);
    }
}

void scanner_read_member(struct scanner *scanner, const struct member_place *places)
{
    while (places->key && !scanner_key_is(scanner, places->key))
        places++;
    if (places->key)
        read_member(scanner, places);
    else
        scanner_skip(scanner);
}

void scanner_read(struct scanner *scanner, const struct member_place *places)
{
    for (scanner_object(scanner); scanner_member(scanner);)
        scanner_read_member(scanner, places);
}
