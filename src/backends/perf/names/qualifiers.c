/* The words of an event's name, and the qualifiers that belong to the kernel and not to a PMU. */
#include "backends/perf/event.h"
#include "common/error.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>

static const struct qualifier {
    const char *name, *description;
    uint64_t largest; /* 1 for a switch, which may go without a value */
} known[PPL_PERF_QUALIFIERS] = {
    [PPL_PERF_USER] = {"u", "count in user mode", 1},
    [PPL_PERF_KERNEL] = {"k", "count in kernel mode", 1},
    [PPL_PERF_HYPERVISOR] = {"h", "count in the hypervisor", 1},
    [PPL_PERF_PERIOD] = {"period", "events for each sample of 'papillon profile'", INT64_MAX},
    [PPL_PERF_FREQUENCY] = {"freq", "samples a second of 'papillon profile'", INT64_MAX},
    [PPL_PERF_PRECISE] = {"precise", "how little skid an overflow may have, from 0 to 3", 3},
    [PPL_PERF_EXCLUSIVE] = {"excl", "share the PMU with no other event set", 1},
    [PPL_PERF_GUEST] = {"mg", "count while a guest runs", 1},
    [PPL_PERF_HOST] = {"mh", "count while the host runs", 1},
    [PPL_PERF_CPU] = {"cpu", "count on this CPU only", INT_MAX},
    [PPL_PERF_PINNED] = {"pinned", "keep a counter all the time in a multiplexed set", 1},
    [PPL_PERF_OWN_CORES] = {"own_cores", "on a hybrid CPU, leave out the cores that lack the event",
                            1},
};

bool ppl_perf_word_is(struct ppl_perf_word word, const char *text)
{
    return strncasecmp(word.text, text, word.length) == 0 && text[word.length] == '\0';
}

bool ppl_perf_take_word(const char **rest, struct ppl_perf_word *word)
{
    if (**rest == '\0')
        return false;
    word->text = *rest + 1;
    *rest = strchrnul(word->text, ':');
    word->length = (size_t)(*rest - word->text);
    return true;
}

static bool parse_value(struct ppl_perf_word word, uint64_t largest, uint64_t *value)
{
    if (largest == 1 && word.length == 1 && strchr("yYtTnNfF", word.text[0])) {
        *value = strchr("yYtT", word.text[0]) != NULL;
        return true;
    }
    char *end;
    *value = strtoull(word.text, &end, 0);
    return word.text[0] >= '0' && word.text[0] <= '9' && end == word.text + word.length &&
           *value <= largest;
}

static int store(struct ppl_perf_qualifiers *qualifiers, unsigned which, uint64_t value)
{
    if (ppl_perf_qualifier_or(qualifiers, which, value) != value)
        return ppl_fail(PAPI_EATTR, "the qualifier ':%s' has two values; give it once",
                        known[which].name);
    qualifiers->given |= 1U << which;
    qualifiers->values[which] = value;
    return 1;
}

int ppl_perf_parse_qualifier(struct ppl_perf_word word, struct ppl_perf_qualifiers *qualifiers)
{
    struct ppl_perf_word key = {word.text, strcspn(word.text, ":=")};
    unsigned which = 0;
    while (which < PPL_PERF_QUALIFIERS && !ppl_perf_word_is(key, known[which].name))
        which++;
    if (which == PPL_PERF_QUALIFIERS)
        return 0;

    uint64_t value = 1, largest = known[which].largest;
    if (key.length == word.length) {
        /* Some PMUs have masks with such names as CPU. */
        if (largest != 1)
            return 0;
        qualifiers->only_these_modes |= which <= PPL_PERF_HYPERVISOR;
        return store(qualifiers, which, value);
    }
    struct ppl_perf_word digits = {key.text + key.length + 1, word.length - key.length - 1};
    if (!parse_value(digits, largest, &value))
        return ppl_fail(PAPI_EATTR, "':%.*s' has a bad value; give a whole number from 0 to %llu",
                        (int)word.length, word.text, (unsigned long long)largest);
    return store(qualifiers, which, value);
}

int ppl_perf_parse_modifiers(const char *text, struct ppl_perf_qualifiers *qualifiers)
{
    static const char letters[PPL_PERF_QUALIFIERS] = {
        [PPL_PERF_USER] = 'u',    [PPL_PERF_KERNEL] = 'k', [PPL_PERF_HYPERVISOR] = 'h',
        [PPL_PERF_PRECISE] = 'p', [PPL_PERF_GUEST] = 'G',  [PPL_PERF_EXCLUSIVE] = 'e',
        [PPL_PERF_HOST] = 'H',    [PPL_PERF_PINNED] = 'D'};
    for (; *text && *text != ':'; text++) {
        const char *letter = memchr(letters, *text, sizeof letters);
        unsigned which = letter ? (unsigned)(letter - letters) : 0;
        if (!letter || qualifiers->values[which] == known[which].largest)
            return ppl_fail(PAPI_EATTR,
                            "the modifier '%.1s' is unknown or repeated; after the last slash come "
                            "any of u, k, h, G, H, D, e and up to three p",
                            text);
        qualifiers->given |= 1U << which;
        qualifiers->values[which]++;
        qualifiers->only_these_modes |= which <= PPL_PERF_HYPERVISOR;
    }
    for (struct ppl_perf_word word; ppl_perf_take_word(&text, &word);) {
        int taken = ppl_perf_parse_qualifier(word, qualifiers);
        if (taken == 0)
            return ppl_fail(PAPI_EATTR,
                            "':%.*s' is no qualifier; a PMU's own fields go between the slashes",
                            (int)word.length, word.text);
        if (taken < 0)
            return taken;
    }
    return PAPI_OK;
}

bool ppl_perf_qualifier_at(size_t index, struct ppl_hal_mask *out)
{
    if (index >= PPL_PERF_QUALIFIERS)
        return false;
    *out = (struct ppl_hal_mask){known[index].name, known[index].description, true};
    return true;
}
