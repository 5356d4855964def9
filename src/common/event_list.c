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
    return strchr(",:=}" BLANKS, *after) ? slash : NULL;
}

/* Omni-Path's driver ends the names of its narrow counters so. */
static bool begins_width(const char *name, const char *comma)
{
    return strncmp(comma, ",32", 3) == 0 && strchr(",:=}" BLANKS, comma[3]) &&
           memmem(name, (size_t)(comma - name), "_ext:", strlen("_ext:"));
}

char *ppl_event_list_end(const char *list)
{
    const char *opening = terms_after_component(list + strspn(list, BLANKS));
    const char *closing = opening ? closing_slash(opening) : NULL;
    char *end = strchrnul(closing ? closing : list, ',');
    return begins_width(list, end) ? strchrnul(end + 1, ',') : end;
}

char *ppl_event_list_next(char **rest)
{
    char *name = *rest, *end = ppl_event_list_end(name);
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return name;
}

static void find_fault(struct ppl_braced_list *list, bool has_it, const char *fault)
{
    if (has_it && !list->fault)
        list->fault = fault;
}

static void open_braces(struct ppl_braced_list *list)
{
    while (*(list->rest += strspn(list->rest, BLANKS)) == '{') {
        find_fault(list, list->is_open, "braces cannot be nested");
        list->is_open = true;
        list->pairs++;
        list->rest++;
    }
    list->pair = list->is_open ? list->pairs : 0;
}

/* Libraries and users name their own events, so a name may have braces too. */
static void close_braces(struct ppl_braced_list *list, char *name)
{
    char *brace = name;
    for (int depth = 0; *brace && (*brace != '}' || depth > 0); brace++)
        depth += (*brace == '{') - (*brace == '}');
    if (!*brace || (!list->is_open && strstr(name, ":::")))
        return;
    char after = brace[1 + strspn(brace + 1, BLANKS)];
    find_fault(list, !list->is_open || after == '}', "a '}' has no '{' before it");
    find_fault(list, after, "only a comma may follow a '}'; give each event its own modifiers");
    list->is_open = false;
    *brace = '\0';
}

char *ppl_braced_list_next(struct ppl_braced_list *list)
{
    while (list->rest) {
        open_braces(list);
        char *name = ppl_event_list_next(&list->rest);
        close_braces(list, name);
        for (char *end = name + strlen(name); end > name && strchr(BLANKS, end[-1]);)
            *--end = '\0';
        if (*name)
            return name;
    }
    find_fault(list, list->is_open, "a '{' has no '}' after it");
    return NULL;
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
