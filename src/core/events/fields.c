#include "core/events/fields.h"

#include "common/event_list.h"

#include <string.h>

struct ppl_fields ppl_fields_of(char *line)
{
    /* A line begins with a keyword, so the first separator in it is never part of a text. */
    const char *first = strpbrk(line, ",;");
    const char *tab = strchr(line + strspn(line, " \t"), '\t');
    if (!first || (tab && tab + strspn(tab, " \t") < first))
        first = "\t";
    return (struct ppl_fields){line, .separator = *first};
}

static size_t blank_length(const char *text, char separator)
{
    static const char no_break_space[] = "\xc2\xa0";
    if (*text == ' ' || (*text == '\t' && separator != '\t'))
        return 1;
    return strncmp(text, no_break_space, 2) == 0 ? 2 : 0;
}

static char *skip_blanks(char *text, char separator)
{
    for (size_t length; (length = blank_length(text, separator)) > 0;)
        text += length;
    return text;
}

/* The quote that closes the one at @p start, if the field ends there; otherwise NULL. */
static char *closing_quote(char *start, char separator)
{
    char *quote = strchr(start + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    if (!quote)
        return NULL;
    char next = *skip_blanks(quote + 1, separator);
    return next == separator || next == '\0' ? quote : NULL;
}

/* The first separator that no parenthesis encloses; @p otherwise if one never closes. */
static char *end_outside_parentheses(char *at, char *otherwise, char separator)
{
    int depth = 0;
    for (; *at && (depth > 0 || *at != separator); at++)
        depth += (*at == '(') - (*at == ')');
    return depth > 0 ? otherwise : at;
}

char *ppl_fields_next(struct ppl_fields *fields)
{
    if (!fields->rest)
        return NULL;
    char separator = fields->separator;
    char *start = skip_blanks(fields->rest, separator);
    char *quote = *start == '"' ? closing_quote(start, separator) : NULL;
    char *end = strchrnul(quote ? quote : start, separator);
    if (fields->keeps_parentheses && !quote)
        end = end_outside_parentheses(start, end, separator);
    if (fields->keeps_terms && !quote && separator == ',')
        end = ppl_event_list_end(start);
    fields->rest = *end ? end + 1 : NULL;
    *(quote ? quote : end) = '\0';

    /* Moves the text to the front, making doubled quotes single and dropping trailing blanks. */
    char *to = start;
    char *from = skip_blanks(quote ? start + 1 : start, separator);
    while (*skip_blanks(from, separator)) {
        from += quote && *from == '"';
        *to++ = *from++;
    }
    *to = '\0';
    return start;
}

char *ppl_fields_next_filled(struct ppl_fields *fields)
{
    char *field = ppl_fields_next(fields);
    while (field && *field == '\0')
        field = ppl_fields_next(fields);
    return field;
}
