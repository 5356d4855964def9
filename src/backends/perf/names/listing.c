/* Listings and descriptions of events and their qualifiers. */
#include "backends/perf/cpus/built_in.h"
#include "backends/perf/event.h"
#include "backends/perf/names/pmus.h"
#include "backends/perf/names/tracepoints.h"
#include "common/error.h"

#include <errno.h>
#include <stdio.h>

/** The event's own masks, then the qualifiers that all events have. False past the last. */
static bool qualifier_at(const struct ppl_perf_event *event, size_t index, struct ppl_hal_mask *out)
{
    if (ppl_perf_built_in_mask(event, &index, out))
        return true;
    if (index >= event->entry.masks)
        return ppl_perf_qualifier_at(index - event->entry.masks, out);
    if (event->source == PPL_PERF_ENCODED)
        return ppl_hal_encoding_mask(&event->entry, index, out) == 0;
    ppl_perf_generic_mask(event, index, out);
    return true;
}

/** Finds the qualifier that @p word names, and gives the index after it; 0 if there is none. */
static size_t find_qualifier(const struct ppl_perf_event *event, struct ppl_perf_word word,
                             struct ppl_hal_mask *out)
{
    struct ppl_perf_word key = {word.text, strcspn(word.text, ":=")};
    for (size_t i = 0; qualifier_at(event, i, out); i++)
        if (ppl_perf_word_is(key, out->name) && (out->takes_value || key.length == word.length))
            return i + 1;
    return 0;
}

/** Where its masks and qualifiers begin. A tracepoint has a colon of its own. */
static const char *suffix_of(const struct ppl_event *event)
{
    const struct ppl_perf_event *perf = event->data;
    const char *suffix = ppl_perf_name_suffix(event->name);
    return perf->source == PPL_PERF_TRACEPOINT ? strchrnul(suffix + 1, ':') : suffix;
}

int ppl_perf_describe(const struct ppl_event *event, PAPI_event_info_t *info)
{
    const struct ppl_perf_event *perf = event->data;
    PPL_SET_TEXT(info->units, perf->units);
    PPL_SET_TEXT(info->long_descr, perf->entry.description);

    const char *rest = suffix_of(event), *separator = ", masks:";
    for (struct ppl_perf_word word; ppl_perf_take_word(&rest, &word);) {
        struct ppl_hal_mask mask;
        if (!find_qualifier(perf, word, &mask))
            continue;
        size_t used = strlen(info->long_descr);
        snprintf(info->long_descr + used, sizeof info->long_descr - used, "%s%s", separator,
                 mask.description);
        separator = ":";
    }
    return PAPI_OK;
}

static int event_counts[2]; /* of the uncore and the CPU; 0 until known */
static int shortage;        /* that made a listing pass over a name */

/* libpfm4 lists some names that it then refuses, such as a modifier for which 0 is no value. */
static bool resolves(const char *name, struct ppl_perf_event *event)
{
    ppl_trial_begin();
    int status = ppl_perf_parse_name(name, event);
    ppl_trial_end();
    if (status == PAPI_ENOMEM || status == PAPI_ESYS)
        shortage = status;
    return status == PAPI_OK;
}

/* A built-in event also has the masks and modifiers that libpfm4 knows for it. */
static void add_masks_of_libpfm(const char *name, struct ppl_perf_event *event)
{
    struct perf_event_attr attr;
    struct ppl_hal_event entry;
    int result = ppl_hal_encode(name, &attr, &entry);
    if (result == 0 || result == -ENODATA) {
        event->source = PPL_PERF_ENCODED;
        event->entry = entry;
    }
}

static bool next_qualifier(const struct ppl_event *after, char *name, size_t size)
{
    struct ppl_perf_event whole = *(const struct ppl_perf_event *)after->data, *event = &whole;
    const char *suffix = suffix_of(after), *rest = suffix;
    snprintf(name, size, "%.*s", (int)(suffix - after->name), after->name);
    if (event->source == PPL_PERF_BUILT_IN)
        add_masks_of_libpfm(name, event);
    struct ppl_hal_mask mask;
    size_t index = 0;
    for (struct ppl_perf_word word; ppl_perf_take_word(&rest, &word);)
        index = find_qualifier(event, word, &mask);

    for (; qualifier_at(event, index, &mask); index++) {
        snprintf(name, size, "%.*s:%s%s", (int)(suffix - after->name), after->name, mask.name,
                 mask.takes_value ? "=0" : "");
        /* libpfm4 has some of the common qualifiers too; each is listed where it comes first. */
        struct ppl_perf_word word = {mask.name, strlen(mask.name)};
        struct ppl_perf_event qualified;
        if (find_qualifier(event, word, &mask) == index + 1 && resolves(name, &qualified))
            return true;
    }
    return false;
}

/* An alias that needs a parameter is left out. */
static bool alias_after(const char *previous, char *name, size_t size)
{
    const struct ppl_perf_names *aliases;
    struct ppl_perf_event event;
    if (ppl_perf_list_aliases(&aliases) != PAPI_OK)
        return false;
    const char *alias = ppl_perf_names_after(aliases, previous);
    while (alias && !resolves(alias, &event))
        alias = ppl_perf_names_after(aliases, alias);
    return alias && snprintf(name, size, "%s", alias) > 0;
}

static bool tracepoint_after(const char *previous, char *name, size_t size)
{
    static const char prefix[] = "perf::";
    previous += strncmp(previous, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    const char *tracepoint = ppl_perf_tracepoint_after(previous);
    return tracepoint && snprintf(name, size, "%s", tracepoint) > 0;
}

static bool encoded_event_from(bool of_core, size_t pmu, size_t index, char *name, size_t size)
{
    for (struct ppl_hal_pmu info; ppl_hal_encoding_pmu(pmu, &info) == 0; pmu++, index = 0) {
        if (info.is_core != of_core)
            continue;
        for (struct ppl_hal_event entry; ppl_hal_encoding_event(pmu, index, &entry) == 0; index++) {
            struct ppl_perf_event event;
            snprintf(name, size, "%s::%s", info.name, entry.name);
            /* A name that a table has twice would send the listing round in a circle. */
            if (resolves(name, &event) && !event.row && event.entry.index == index)
                return true;
        }
    }
    return of_core && alias_after("", name, size);
}

static bool built_in_after(const struct ppl_perf_row *previous, char *name, size_t size)
{
    const struct ppl_perf_row *row = ppl_perf_built_in_after(previous);
    return row ? snprintf(name, size, "%s", row->name) > 0
               : encoded_event_from(true, 0, 0, name, size);
}

static bool generic_event_from(size_t index, char *name, size_t size)
{
    const char *generic = ppl_perf_generic_name(index);
    return generic ? snprintf(name, size, "perf::%s", generic) > 0
                   : built_in_after(NULL, name, size);
}

bool ppl_perf_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                   enum ppl_listing step, char *name, size_t size)
{
    (void)self;
    if (!after)
        return generic_event_from(0, name, size);
    if (step == PPL_NEXT_QUALIFIER)
        return next_qualifier(after, name, size);

    const struct ppl_perf_event *event = after->data;
    if (event->row)
        return built_in_after(event->row, name, size);
    switch (event->source) {
    case PPL_PERF_GENERIC:
        return generic_event_from(event->entry.index + 1, name, size);
    case PPL_PERF_ENCODED:
        return encoded_event_from(!ppl_perf_is_encoded_uncore(event), event->entry.pmu,
                                  event->entry.index + 1, name, size);
    case PPL_PERF_SYSFS:
        return alias_after(after->name, name, size);
    case PPL_PERF_TRACEPOINT_HEAD:
        return tracepoint_after("", name, size);
    case PPL_PERF_TRACEPOINT:
        return tracepoint_after(after->name, name, size);
    default:
        return false;
    }
}

bool ppl_perf_next_uncore(const struct ppl_backend_ops *self, const struct ppl_event *after,
                          enum ppl_listing step, char *name, size_t size)
{
    return after ? ppl_perf_next(self, after, step, name, size)
                 : encoded_event_from(false, 0, 0, name, size);
}

/* The tables overlap and hold names that do not resolve, so only a walk gives the number. */
int ppl_perf_count_events(const struct ppl_backend_ops *self)
{
    int *known = &event_counts[self->next == ppl_perf_next];
    if (*known)
        return *known;
    const struct ppl_perf_names *aliases;
    shortage = ppl_perf_list_aliases(&aliases);
    char names[2][PAPI_HUGE_STR_LEN];
    struct ppl_perf_event parsed;
    struct ppl_event latest = {.data = &parsed};
    int count = 0;
    while (shortage == PAPI_OK && self->next(self, count ? &latest : NULL, PPL_NEXT_EVENT,
                                             names[count % 2], sizeof names[0])) {
        latest.name = names[count++ % 2];
        if (!resolves(latest.name, &parsed))
            break;
    }
    *known = shortage == PAPI_OK ? count : 0;
    return shortage == PAPI_OK ? count : shortage;
}

void ppl_perf_forget_listing(void)
{
    memset(event_counts, 0, sizeof event_counts);
}
