#include "core/events/suggest.h"

#include "common/error.h"
#include "core/events/derived.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST = PAPI_MAX_STR_LEN };

struct search {
    const char *typed; /* without its prefixes */
    size_t best;       /* only a candidate that is nearer than this is taken */
    char *nearest;
    size_t size;
};

static const char *without_prefixes(const char *name)
{
    for (const char *colons; (colons = strstr(name, "::"));)
        name = colons + strspn(colons, ":");
    return name;
}

static int fold(char letter)
{
    return letter == '-' ? '_' : toupper((unsigned char)letter);
}

static unsigned char least(size_t a, size_t b)
{
    return (unsigned char)(a < b ? a : b);
}

/* Edits between the two, a swap of neighbours being one; anything from @p limit on is "far". */
static size_t distance(const char *a, const char *b, size_t limit)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    if (b_length >= LONGEST || a_length >= b_length + limit || b_length >= a_length + limit)
        return limit;

    unsigned char rows[3][LONGEST] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        unsigned char *row = rows[i % 3];
        const unsigned char *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (unsigned char)(i + j);
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1U,
                           above[j - 1] + (size_t)(fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1U);
        }
    }
    return rows[a_length % 3][b_length];
}

/* @p core is the part of @p name to compare. */
static void consider(struct search *search, const char *component, const char *name,
                     const char *core)
{
    size_t edits = distance(search->typed, core, search->best);
    if (edits < search->best) {
        search->best = edits;
        snprintf(search->nearest, search->size, "%s%s%.*s", component ? component : "",
                 component ? ":::" : "", LONGEST, name);
    }
}

static void consider_derived(struct search *search, int first_code)
{
    const char *name = NULL;
    for (int code = first_code; (name = ppl_derived_name(code)); code++) {
        consider(search, NULL, name, name);
        if (IS_PRESET(code))
            consider(search, NULL, name, name + strlen("PAPI_"));
    }
}

/* Walks the listing without entering its names into the table of codes. Threads may have small
 * stacks, and the lock guards a static buffer. */
static void consider_natives(struct search *search, const struct ppl_component *component)
{
    const struct ppl_backend_ops *ops = component->ops;
    static char names[2][PAPILLON_MAX_NAME_LENGTH + 1];
    struct ppl_event event = {.backend = ops};
    for (size_t i = 0;; i++) {
        char *name = names[i % 2];
        bool has_more = ops->next(ops, i ? &event : NULL, PPL_NEXT_EVENT, name, sizeof names[0]);
        free(event.data);
        event = (struct ppl_event){.backend = ops};
        if (!has_more || ops->resolve(name, &event) != PAPI_OK)
            return;
        event.name = name + event.redundant;
        consider(search, component->index ? ops->short_name : NULL, event.name,
                 without_prefixes(name));
    }
}

/* The name may be right but for the prefix that its component wants. */
static void try_with_prefix(struct search *search, struct ppl_component *component)
{
    const struct ppl_backend_ops *ops = component->ops;
    struct ppl_event event = {.backend = ops};
    if (ppl_component_use(component) != PAPI_OK || ops->resolve(search->typed, &event) != PAPI_OK)
        return;
    free(event.data);
    consider(search, ops->short_name, search->typed, search->typed);
}

bool ppl_suggest(const char *typed, struct ppl_component *only, char *nearest, size_t size)
{
    typed = without_prefixes(typed);
    struct search search = {typed, least(2 + strlen(typed) / 4, 6), nearest, size};
    *nearest = '\0';
    if (!only) {
        consider_derived(&search, PAPI_PRESET_MASK);
        consider_derived(&search, PAPI_UE_MASK);
    }
    ppl_trial_begin();
    for (int i = 0; i < ppl_component_count(); i++) {
        struct ppl_component *component = ppl_component_at(i);
        if (only ? component == only : component->is_probed && !component->ops->needs_prefix)
            consider_natives(&search, component);
        else if (!only && component->ops->needs_prefix && !component->ops->bare_names)
            try_with_prefix(&search, component);
    }
    ppl_trial_end();
    return *nearest != '\0';
}
