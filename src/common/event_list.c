#include "common/event_list.h"

#include <strings.h>

#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
#define BLANKS " \t\r\n"

const char *ppl_event_terms(const char *name)
{
    const char *end = name + strspn(name, WORD);
    return end > name && *end == '/' ? end : NULL;
}

static const char *terms_after_component(const char *name)
{
    const char *end = name + strspn(name, WORD);
    return ppl_event_terms(strncmp(end, ":::", 3) == 0 ? end + 3 : name);
}

/* Other components' names may have slashes too: "a/b,c/d" is two. So only modifiers may follow. */
static const char *closing_slash(const char *opening)
{
    const char *slash = opening + 1 + strspn(opening + 1, WORD BLANKS ",=?'");
    if (*slash != '/')
        return NULL;
    const char *after = slash + 1 + strspn(slash + 1, "ukhGHpPDeISWb");
    return strchr(",:=" BLANKS, *after) ? slash : NULL;
}

char *ppl_event_list_end(const char *list)
{
    const char *opening = terms_after_component(list + strspn(list, BLANKS));
    const char *closing = opening ? closing_slash(opening) : NULL;
    return strchrnul(closing ? closing : list, ',');
}

char *ppl_event_list_next(char **rest)
{
    char *name = *rest, *end = ppl_event_list_end(name);
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return name;
}

bool ppl_event_label_of(const char *value, char label[PPL_LABEL_SIZE])
{
    bool is_quoted = *value == '\'';
    const char *start = value + is_quoted, *end = start + strspn(start, WORD);
    if (end == start || end - start >= PPL_LABEL_SIZE || (is_quoted && *end != '\''))
        return false;
    ppl_copy_text(label, (size_t)(end - start) + 1, start);
    end += is_quoted;
    return strchr(",/", end[strspn(end, BLANKS)]) != NULL;
}

const char *ppl_event_label(const char *name, char label[PPL_LABEL_SIZE])
{
    static const char key[] = "name";
    for (const char *at = terms_after_component(name); at; at = strchr(at + 1, ',')) {
        const char *term = at + 1 + strspn(at + 1, BLANKS);
        if (strncasecmp(term, key, strlen(key)) != 0)
            continue;
        const char *equals = term + strlen(key) + strspn(term + strlen(key), BLANKS);
        if (*equals == '=' && ppl_event_label_of(equals + 1 + strspn(equals + 1, BLANKS), label))
            return label;
    }
    return name;
}
