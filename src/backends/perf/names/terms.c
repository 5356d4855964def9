#include "backends/perf/names/terms.h"

#include "common/error.h"
#include "common/event_list.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { WORD_BITS = 64 };

struct term {
    struct ppl_perf_word whole, key, value; /* value.text is NULL for a bare term */
};

/** Where a value goes: into these bits of a config word, from the lowest up. */
struct field {
    size_t word;
    uint64_t mask;
};

/** The terms of an alias, or those of the user. */
struct layer {
    uint64_t bits[PPL_PERF_CONFIG_WORDS], given[PPL_PERF_CONFIG_WORDS];
};

struct encoding {
    const char *pmu;
    struct ppl_perf_terms *out;
    struct layer user, alias;
};

static struct ppl_perf_word trimmed(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return (struct ppl_perf_word){start, (size_t)(end - start)};
}

/** Takes the next term off @p rest. False after the last. */
static bool take_term(struct ppl_perf_word *rest, struct term *term)
{
    if (!rest->text)
        return false;
    const char *start = rest->text, *comma = memchr(start, ',', rest->length);
    const char *end = comma ? comma : start + rest->length;
    const char *equals = memchr(start, '=', (size_t)(end - start));
    *term = (struct term){trimmed(start, end), trimmed(start, equals ? equals : end),
                          equals ? trimmed(equals + 1, end) : (struct ppl_perf_word){0}};
    rest->length -= comma ? (size_t)(comma + 1 - start) : rest->length;
    rest->text = comma ? comma + 1 : NULL;
    return true;
}

/* As perf reads them: decimal even after a zero, or hexadecimal after 0x. */
static bool parse_number(struct ppl_perf_word word, int base, uint64_t *number)
{
    if (word.length > 2 && strncasecmp(word.text, "0x", 2) == 0) {
        word = (struct ppl_perf_word){word.text + 2, word.length - 2};
        base = 16;
    }
    if (!word.length ||
        strspn(word.text, base == 16 ? "0123456789abcdefABCDEF" : "0123456789") != word.length)
        return false;
    errno = 0;
    *number = strtoull(word.text, NULL, base);
    return errno == 0;
}

struct search {
    struct ppl_perf_word wanted;
    char *found;
};

static bool match_in_any_case(const char *name, void *argument)
{
    const struct search *search = argument;
    if (!ppl_perf_word_is(search->wanted, name))
        return false;
    ppl_copy_text(search->found, PPL_PERF_NAME_SIZE, name);
    return true;
}

/** Reads a file of the PMU's @p folder, named in any case. 1, or 0 if there is none, or an error.
 */
static int look_up(const char *pmu, const char *folder, struct ppl_perf_word name,
                   char found[PPL_PERF_NAME_SIZE], char *text, size_t size)
{
    if (name.length >= PPL_PERF_NAME_SIZE)
        return 0;
    ppl_copy_text(found, name.length + 1, name.text);
    long result = ppl_perf_read_text(text, size, PPL_PERF_DEVICES "/%s/%s/%s", pmu, folder, found);
    if (result == -ENOENT) {
        result = ppl_perf_list(match_in_any_case, &(struct search){name, found},
                               PPL_PERF_DEVICES "/%s/%s", pmu, folder);
        if (result == 0)
            return 0;
        if (result == 1)
            result =
                ppl_perf_read_text(text, size, PPL_PERF_DEVICES "/%s/%s/%s", pmu, folder, found);
    }
    if (result >= (long)size - 1)
        result = -EFBIG;
    return result >= 0 ? 1 : ppl_perf_check_read(result);
}

static bool find_config_word(struct ppl_perf_word name, struct field *field)
{
    static const char *const words[PPL_PERF_CONFIG_WORDS] = {"config", "config1", "config2"};
    for (size_t i = 0; i < PPL_PERF_CONFIG_WORDS; i++) {
        if (ppl_perf_word_is(name, words[i])) {
            *field = (struct field){i, UINT64_MAX};
            return true;
        }
    }
    return false;
}

/* A format is like "config:0-7,32-35" or "config1:8". */
static bool parse_format(const char *format, struct field *field)
{
    char *at = strchr(format, ':');
    if (!at || !find_config_word((struct ppl_perf_word){format, (size_t)(at - format)}, field))
        return false;
    field->mask = 0;
    do {
        if (!isdigit((unsigned char)at[1]))
            return false;
        unsigned long first = strtoul(at + 1, &at, 10);
        unsigned long last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
        if (last < first || last >= WORD_BITS)
            return false;
        field->mask |= UINT64_MAX >> (WORD_BITS - 1 - last) & UINT64_MAX << first;
    } while (*at == ',');
    return *at == '\0';
}

/** 1 if the PMU has the field @p key, 0 if not, or an error. */
static int find_field(const char *pmu, struct ppl_perf_word key, struct field *field)
{
    if (find_config_word(key, field))
        return 1;
    char name[PPL_PERF_NAME_SIZE], format[PPL_PERF_NAME_SIZE];
    int found = look_up(pmu, "format", key, name, format, sizeof format);
    if (found == 1 && !parse_format(format, field))
        return ppl_fail(PAPI_EATTR,
                        "the field '%s' of %s is at '%s', which Papillon cannot set; leave it out",
                        name, pmu, format);
    return found;
}

/** False if @p value does not fit. */
static bool place(struct layer *layer, const struct field *field, uint64_t value)
{
    layer->given[field->word] |= field->mask;
    for (uint64_t rest = field->mask; rest; rest &= rest - 1, value >>= 1)
        layer->bits[field->word] |= value & 1 ? rest & -rest : 0;
    return value == 0;
}

static int set_field(const struct encoding *encoding, struct layer *layer, const struct term *term,
                     const struct field *field)
{
    uint64_t value = 1;
    int length = (int)term->whole.length;
    if (layer == &encoding->alias && term->value.text && ppl_perf_word_is(term->value, "?")) {
        if (field->mask & ~encoding->user.given[field->word])
            return ppl_fail(
                PAPI_EATTR, "%s/%s/ needs a parameter; add '%.*s=N' between the slashes",
                encoding->pmu, encoding->out->alias, (int)term->key.length, term->key.text);
        return PAPI_OK;
    }
    if (term->value.text && !parse_number(term->value, 10, &value))
        return ppl_fail(PAPI_EATTR,
                        "'%.*s' has a bad value; give a whole number of up to 64 bits, in decimal "
                        "or after 0x",
                        length, term->whole.text);
    if (!place(layer, field, value))
        return ppl_fail(PAPI_EATTR, "'%.*s' is too large for that field of %s; give at most %#llx",
                        length, term->whole.text, encoding->pmu,
                        (1ULL << __builtin_popcountll(field->mask)) - 1);
    return PAPI_OK;
}

bool ppl_perf_is_alias_file(const char *name)
{
    static const char *const endings[] = {".scale", ".unit", ".per-pkg", ".snapshot"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < PPL_COUNT_OF(endings); i++)
        if (strcmp(dot, endings[i]) == 0)
            return false;
    return true;
}

/** 1 if @p name is an alias, which is then the event's; 0 if not; or an error. */
static int take_alias(struct encoding *encoding, struct ppl_perf_word name)
{
    struct ppl_perf_terms alias, *out = encoding->out;
    int found = look_up(encoding->pmu, "events", name, alias.alias, alias.definition,
                        sizeof alias.definition);
    if (found != 1 || !ppl_perf_is_alias_file(alias.alias))
        return found < 0 ? found : 0;
    if (*out->alias)
        return ppl_fail(PAPI_EATTR, "'%s' and '%s' are two events; give each its own %s/.../",
                        out->alias, alias.alias, encoding->pmu);
    PPL_SET_TEXT(out->alias, alias.alias);
    PPL_SET_TEXT(out->definition, alias.definition);
    return 1;
}

/* The terms that say nothing to the PMU. 1 if @p term is one, 0 if not, or an error. */
static int take_setting(struct ppl_perf_terms *out, const struct term *term)
{
    if (!term->value.text)
        return 0;
    if (ppl_perf_word_is(term->key, "name"))
        return ppl_event_label_of(term->value.text, (char[PPL_LABEL_SIZE]){0})
                   ? 1
                   : ppl_fail(
                         PAPI_EATTR,
                         "'%.*s' is a bad name; give up to %d letters, digits, '_', '-' or '.'",
                         (int)term->whole.length, term->whole.text, PPL_LABEL_SIZE - 1);
    if (ppl_perf_word_is(term->key, "period"))
        return parse_number(term->value, 10, &out->period);
    return ppl_perf_word_is(term->key, "freq") && parse_number(term->value, 10, &out->frequency);
}

/* "r1c2" or "r0x1c2". */
static bool take_raw(struct layer *layer, struct ppl_perf_word word)
{
    uint64_t code;
    if (word.text[0] != 'r' ||
        !parse_number((struct ppl_perf_word){word.text + 1, word.length - 1}, 16, &code))
        return false;
    layer->bits[0] |= code;
    return true;
}

static int apply_term(struct encoding *encoding, struct layer *layer, const struct term *term)
{
    if (!term->key.length)
        return ppl_fail(PAPI_EATTR, "a term is empty; write the event as %s/NAME=VALUE,.../",
                        encoding->pmu);
    /* "event=cycles" is another way to name an alias. */
    bool is_users = layer == &encoding->user;
    bool names_alias = term->value.length && ppl_perf_word_is(term->key, "event") &&
                       isalpha((unsigned char)term->value.text[0]);
    int found = is_users && names_alias
                    ? take_alias(encoding, term->value)
                    : take_setting(is_users ? encoding->out : &(struct ppl_perf_terms){0}, term);
    struct field field;
    if (!found && (found = find_field(encoding->pmu, term->key, &field)) == 1)
        return set_field(encoding, layer, term, &field);
    if (!found && is_users && !term->value.text && !(found = take_alias(encoding, term->key)))
        found = take_raw(layer, term->key);
    if (found)
        return found < 0 ? found : PAPI_OK;
    return ppl_fail(
        PAPI_ENOEVNT,
        "the PMU %s has no %s '%.*s'; the folders 'events' and 'format' in " PPL_PERF_DEVICES
        "/%s show what it has",
        encoding->pmu, term->value.text ? "field" : "event or field", (int)term->key.length,
        term->key.text, encoding->pmu);
}

static int apply_terms(struct encoding *encoding, struct layer *layer, struct ppl_perf_word text)
{
    int status = PAPI_OK;
    for (struct term term; status == PAPI_OK && take_term(&text, &term);)
        status = apply_term(encoding, layer, &term);
    return status;
}

int ppl_perf_encode_terms(const char *pmu, struct ppl_perf_word text, struct ppl_perf_terms *out)
{
    struct encoding encoding = {.pmu = pmu, .out = out};
    *out = (struct ppl_perf_terms){0};
    int status = apply_terms(&encoding, &encoding.user, text);
    if (status == PAPI_OK && *out->alias)
        status = apply_terms(&encoding, &encoding.alias,
                             (struct ppl_perf_word){out->definition, strlen(out->definition)});
    for (size_t i = 0; i < PPL_PERF_CONFIG_WORDS; i++)
        out->config[i] = encoding.user.bits[i] | (encoding.alias.bits[i] & ~encoding.user.given[i]);
    return status;
}
