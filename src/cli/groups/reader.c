#include "cli/groups/expression.h"
#include "cli/groups/group.h"
#include "cli/support/text.h"

#include <ctype.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { LONGEST_NAME = 63 };

/* Formulas or results have another use for them. */
static const char *const reserved[] = {"seconds", "line_size",    "min",        "max",
                                       "cycles",  "elapsed_time", "elapsed_ns", "real_time_nsec"};

struct reader {
    struct group *group;
    struct group_metric *metric; /* the latest, or NULL */
    unsigned line;
    char *error;
};

CLI_PRINTF(2) static void fail(struct reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cause = cli_print_list(format, arguments);
    va_end(arguments);
    if (!reader->error)
        reader->error = cli_print("%s:%u: %s", reader->group->name, reader->line, cause);
    free(cause);
}

static void end_metric(struct reader *reader)
{
    if (reader->metric && !reader->metric->formula_count) {
        reader->line = reader->metric->line;
        fail(reader, "[%s] has no line 'formula = ...'", reader->metric->name);
    }
}

static void check_name(struct reader *reader, const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    if (!length || length > LONGEST_NAME || name[length] || isdigit((unsigned char)*name))
        fail(reader,
             "a metric's name has up to %d letters, digits and _, and no digit first; "
             "'label =' takes any text",
             LONGEST_NAME);
    for (size_t i = 0; i < CLI_COUNT_OF(reserved); i++)
        if (strcasecmp(name, reserved[i]) == 0)
            fail(reader, "the name '%s' is taken; choose another", name);
    for (size_t i = 0; i < reader->group->metric_count; i++)
        if (strcmp(name, reader->group->metrics[i].name) == 0)
            fail(reader, "[%s] is already on line %u", name, reader->group->metrics[i].line);
}

static void begin_metric(struct reader *reader, char *line)
{
    struct group *group = reader->group;
    char *end = strchr(line, ']');
    end_metric(reader);
    if (!end || end[1]) {
        fail(reader, "a metric begins with a line such as [name], with nothing after the ]");
        return;
    }
    *end = '\0';
    const char *name = cli_trim(line + 1);
    check_name(reader, name);
    if (group->metric_count == GROUP_MAX_METRICS) {
        fail(reader, "a group has at most %d metrics", GROUP_MAX_METRICS);
        return;
    }
    reader->metric = &group->metrics[group->metric_count++];
    *reader->metric = (struct group_metric){group, name, .line = reader->line};
}

static void stand_in(void *context, const char *name, bool is_in_braces,
                     struct ppl_formula *formula)
{
    (void)context, (void)name, (void)is_in_braces;
    ppl_formula_append(formula, (struct ppl_term){.kind = PPL_TERM_OPERAND});
}

/* @p condition is what follows the word "formula". */
static void add_formula(struct reader *reader, char *condition, const char *text)
{
    struct group_metric *metric = reader->metric;
    struct ppl_formula formula;
    struct ppl_formula_flaw flaw;
    bool has_cpus = strncasecmp(condition, "on", 2) == 0 && isblank((unsigned char)condition[2]);
    if (*condition && !has_cpus)
        fail(reader, "write 'formula = ...' or 'formula on CPU, CPU = ...'");
    if (!expression_compile(&formula, text, stand_in, NULL, &flaw))
        fail(reader, "%s%s", flaw.text,
             strchr(text, '/') && strchr(text, '=') && !strchr(text, '{')
                 ? "; an event with slashes goes in braces"
                 : "");
    metric->formulas = cli_grow(metric->formulas, metric->formula_count, sizeof *metric->formulas);
    metric->formulas[metric->formula_count++] = (struct group_formula){
        text, has_cpus ? cli_trim(condition + 2) : NULL, .line = reader->line};
}

/* Where the text of a key goes; or NULL. */
static const char **place_of(struct reader *reader, const char *key)
{
    struct group_metric *metric = reader->metric;
    if (!metric)
        return strcasecmp(key, "description") ? NULL : &reader->group->description;
    struct group_formula *formula =
        metric->formula_count ? &metric->formulas[metric->formula_count - 1] : NULL;
    const struct {
        const char *key, **place;
    } places[] = {
        {"label", &metric->label},
        {"unit", &metric->unit},
        {"description", &metric->description},
        {"otherwise", &metric->otherwise},
        {"least_seconds", &metric->least_seconds},
        {"note", formula ? &formula->note : NULL},
        {"estimate", formula ? &formula->estimate : NULL},
    };
    for (size_t i = 0; i < CLI_COUNT_OF(places); i++)
        if (strcasecmp(key, places[i].key) == 0)
            return places[i].place;
    return NULL;
}

static void set_text(struct reader *reader, const char *key, const char *value)
{
    const char **place = place_of(reader, key);
    char *end;
    if (!place && !reader->metric)
        fail(reader, "only 'description' may come before the first [metric]");
    else if (!place)
        fail(reader,
             "'%.40s' is not expected here; a metric has label, unit, description, "
             "formula, otherwise, optional and least_seconds, and after a formula its "
             "note or estimate",
             key);
    else if (*place)
        fail(reader, "'%s' is given twice", key);
    else if (!strcasecmp(key, "least_seconds") && (!(strtod(value, &end) > 0) || *end))
        fail(reader, "least_seconds takes a number above 0, such as 0.5");
    else
        *place = value;
}

/* People quote texts, as other formats need. */
static char *unquoted(char *value)
{
    size_t length = strlen(value);
    if (length < 2 || !strchr("\"'", *value) || strchr(value + 1, *value) != value + length - 1)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static void read_setting(struct reader *reader, char *line)
{
    char *key = cli_trim(strsep(&line, "="));
    if (!line) {
        fail(reader, "expected [metric] or 'key = value'; a value stays on one line");
        return;
    }
    const char *value = unquoted(cli_trim(line));
    size_t word = strcspn(key, " \t");
    if (reader->metric && word == strlen("formula") && !strncasecmp(key, "formula", word)) {
        add_formula(reader, cli_trim(key + word), value);
    } else if (reader->metric && strcasecmp(key, "optional") == 0) {
        reader->metric->is_optional = strcasecmp(value, "yes") == 0;
        if (!reader->metric->is_optional && strcasecmp(value, "no") != 0)
            fail(reader, "optional takes yes or no");
    } else {
        set_text(reader, key, value);
    }
}

static void read_line(struct reader *reader, char *line)
{
    char *kept = line;
    for (const char *at = line; *at; at++) {
        bool is_space = strncmp(at, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0;
        at += is_space;
        *kept++ = (char)(is_space ? ' ' : *at);
    }
    *kept = '\0';
    for (char *at = line; (at = strchr(at, '#')); at++)
        if (at == line || isblank((unsigned char)at[-1])) {
            *at = '\0';
            break;
        }
    line = cli_trim(line);
    if (*line == '[')
        begin_metric(reader, line);
    else if (*line && *line != ';')
        read_setting(reader, line);
}

static void read_lines(struct reader *reader, char *text)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    while (*text && !reader->error) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        reader->line++;
        read_line(reader, line);
    }
    end_metric(reader);
}

struct group *group_read(const char *name, const char *bytes, size_t length, char **error)
{
    struct group *group = cli_allocate(1, sizeof *group);
    struct reader reader = {.group = group};
    group->name = cli_copy(name);
    if (length > GROUP_MAX_BYTES) {
        reader.error = cli_print("%s: a group's file has at most 64 KiB", name);
    } else if (memchr(bytes, '\0', length)) {
        reader.error = cli_print("%s: it is UTF-16, or no text at all; save it as UTF-8", name);
    } else {
        group->text = cli_print("%.*s", (int)length, bytes);
        read_lines(&reader, group->text);
    }
    size_t shown = 0;
    for (size_t i = 0; i < group->metric_count; i++)
        shown += !group_metric_is_helper(&group->metrics[i]);
    if (!reader.error && !shown)
        reader.error = cli_print("%s: it defines no metric; begin one with a line [name]", name);
    if (!(*error = reader.error))
        return group;
    group_free(group);
    return NULL;
}

void group_free(struct group *group)
{
    if (!group)
        return;
    for (size_t i = 0; i < group->metric_count; i++)
        free(group->metrics[i].formulas);
    free(group->name);
    free(group->text);
    free(group);
}
