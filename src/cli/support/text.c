#include "cli/support/text.h"

#include "cli/support/memory.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"
#define LAST_CHARACTER 0x10FFFF

/* Returns the bytes of the first character. A stray byte is one byte, and WEOF. */
static size_t decode(const char *text, wint_t *character)
{
    /* Nearly every byte of a large report is ASCII. */
    if ((signed char)*text > 0) {
        *character = (wint_t)*text;
        return 1;
    }
    wchar_t wide = 0;
    size_t length = mbrtowc(&wide, text, strnlen(text, 4), &(mbstate_t){0});
    bool valid = length <= 4 && wide <= LAST_CHARACTER;
    *character = valid ? (wint_t)wide : WEOF;
    return valid ? length : 1;
}

static bool is_harmless(wint_t c)
{
    bool reorders_line = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c != WEOF && iswprint(c) && !reorders_line;
}

static bool is_harmless_in_file(wint_t c)
{
    return is_harmless(c) || c == '\n' || c == '\r' || c == '\t';
}

static bool is_valid(wint_t c)
{
    return c != WEOF;
}

/* What @p keep rejects becomes @p substitute or, if that is NULL, is spelt out. */
static char *filter(const char *text, bool (*keep)(wint_t), const char *substitute)
{
    char *copy = cli_allocate(strlen(text) + 1, strlen("\\xNN"));
    for (char *to = copy; *text;) {
        wint_t character;
        size_t length = decode(text, &character);
        if (keep(character))
            to = mempcpy(to, text, length);
        else if (substitute)
            to = stpcpy(to, substitute);
        else
            for (size_t i = 0; i < length; i++)
                to += sprintf(to, "\\x%02x", (unsigned char)text[i]);
        text += length;
    }
    return copy;
}

char *cli_valid_text(const char *text)
{
    return filter(text, is_valid, REPLACEMENT_CHARACTER);
}

char *cli_terminal_text(const char *text)
{
    return filter(text, is_harmless, NULL);
}

void cli_put_text(FILE *out, const char *text)
{
    char *safe = cli_terminal_text(text);
    fputs(safe, out);
    free(safe);
}

void cli_put_line(FILE *out, char *text)
{
    cli_put_text(out, text);
    fputc('\n', out);
    free(text);
}

/* Takes characters while @p room lasts, and gives their bytes. */
static size_t take_columns(const char *text, size_t *room)
{
    size_t taken = 0;
    while (text[taken]) {
        wint_t character;
        size_t length = decode(text + taken, &character);
        size_t width = (size_t)abs(wcwidth((wchar_t)character));
        if (width > *room)
            break;
        *room -= width;
        taken += length;
    }
    return taken;
}

size_t cli_text_width(const char *text)
{
    size_t room = SIZE_MAX;
    take_columns(text, &room);
    return SIZE_MAX - room;
}

size_t cli_text_span(const char *text, size_t width)
{
    return take_columns(text, &width);
}

static bool looks_like_formula(const char *field)
{
    char *end;
    strtod(field, &end);
    if (!*end && !field[strspn(field, "+-.0123456789eE")])
        return false;
    char first = field[strspn(field, " \n")];
    return first && strchr("=+-@\t\r", first);
}

void cli_csv_field(FILE *out, const char *field, bool quoted)
{
    char *safe = filter(field, is_harmless_in_file, NULL);
    /* Some spreadsheets also split at semicolons and tabs. */
    const char *quote = quoted || strpbrk(safe, ",;\t\"\r\n") ? "\"" : "";
    fprintf(out, "%s%s", quote, looks_like_formula(safe) ? "'" : "");
    for (const char *c = safe; *c; c++) {
        if (*c == '"')
            fputc('"', out);
        fputc(*c, out);
    }
    fputs(quote, out);
    free(safe);
}

void cli_csv_row(FILE *out, const char *const *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i)
            fputc(',', out);
        cli_csv_field(out, fields[i], false);
    }
    fputc('\n', out);
}

void cli_put_markup(FILE *out, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    char *safe = filter(text, is_harmless_in_file, NULL);
    for (const char *c = safe; *c; c++) {
        const char *found = strchr(special, *c);
        if (found)
            fputs(entities[found - special], out);
        else
            fputc(*c, out);
    }
    free(safe);
}

static void put_shell_word(FILE *out, const char *word)
{
    const char *quote = !*word || strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]^`{|}~") ? "'" : "";
    fputs(quote, out);
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            fputs("'\\'", out);
        fputc(*c, out);
    }
    fputs(quote, out);
}

char *cli_shell_text(char *const *words)
{
    char *line = NULL;
    size_t size;
    FILE *out = cli_need(open_memstream(&line, &size));
    for (size_t i = 0; words[i]; i++) {
        if (i)
            fputc(' ', out);
        put_shell_word(out, words[i]);
    }
    fclose(out);
    return cli_need(line);
}

char *cli_trim(char *text)
{
    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

void cli_put_code_span(FILE *out, const char *text, bool is_in_table)
{
    /* The fence is longer than any run of backticks, and a blank keeps it apart from them. */
    size_t longest = 0;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = strspn(at, "`") > longest ? strspn(at, "`") : longest;
    char *fence = memset(cli_allocate(longest + 2, 1), '`', longest + 1);
    fprintf(out, "%s%s", fence, longest ? " " : "");
    for (const char *at = text; *at; at++) {
        /* Readers disagree on whether a backslash can escape the one that escapes a bar. */
        if (is_in_table && (*at == '|' || (*at == '\\' && at[1] == '|')))
            fputs(*at == '|' ? "\\|" : "\\x5c", out);
        else
            fputc(*at, out);
    }
    fprintf(out, "%s%s", longest ? " " : "", fence);
    free(fence);
}
