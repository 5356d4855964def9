#include "core/events/event_file.h"

#include "common/error.h"
#include "core/events/component.h"
#include "core/events/derived.h"
#include "core/events/fields.h"
#include "core/events/names.h"
#include "core/events/warning.h"
#include "hal/environment.h"
#include "hal/files.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_FILE_BYTES = 4 << 20, MAX_LINE_BYTES = 8192 };

struct reader {
    const char *path;
    size_t line;
    bool has_section, section_applies, in_section_head, any_section_applies;
    const char *defining; /* the name on the present line, or "" */
};

static const char text_keywords[PPL_TEXT_KINDS][8] = {
    [PPL_SUMMARY] = "SDESC", [PPL_DESCRIPTION] = "LDESC", [PPL_NOTE] = "NOTE"};

static size_t text_kind(const char *field)
{
    size_t kind = 0;
    while (kind < PPL_TEXT_KINDS && strcasecmp(field, text_keywords[kind]) != 0)
        kind++;
    return kind;
}

static const char *unwrap(char *text)
{
    static const char pairs[][3] = {"\"\"", "''", "()", "<>", "{}", "[]"};
    size_t length = strlen(text);
    for (size_t i = 0; length >= 2 && i < PPL_COUNT_OF(pairs); i++) {
        if (text[0] == pairs[i][0] && strchr(text + 1, pairs[i][1]) == text + length - 1) {
            text[length - 1] = '\0';
            return text + 1;
        }
    }
    return text;
}

/* In PAPI's tables, a line such as "cuda,GA100" heads the presets of that GPU. */
static bool is_gpu_component(const char *keyword)
{
    static const char names[][12] = {"cuda", "rocm", "rocp_sdk", "intel_gpu"};
    for (size_t i = 0; i < PPL_COUNT_OF(names); i++)
        if (strcasecmp(keyword, names[i]) == 0)
            return true;
    return false;
}

static int read_section(struct reader *reader, struct ppl_fields *fields)
{
    const char *pmu = ppl_fields_next_filled(fields);
    struct ppl_component *cpu = ppl_component_at(0);
    int result = ppl_component_inspect(cpu);
    if (!reader->in_section_head)
        reader->section_applies = false;
    reader->has_section = reader->in_section_head = true;
    if (!pmu)
        return ppl_fail(PAPI_EINVAL, "CPU needs the name of a PMU after it");
    reader->section_applies |= strcasecmp(pmu, cpu->ops->short_name) == 0;
    for (size_t i = 0; i < PAPI_PMU_MAX && cpu->info->pmu_names[i]; i++)
        reader->section_applies |= strcasecmp(pmu, cpu->info->pmu_names[i]) == 0;
    reader->any_section_applies |= reader->section_applies;
    return result;
}

static int read_derivation(struct ppl_fields *fields, struct ppl_recipe *recipe)
{
    const char *type = ppl_fields_next_filled(fields);
    for (size_t i = 0; type && i < PPL_COUNT_OF(ppl_derivation_names); i++) {
        if (strcasecmp(type, ppl_derivation_names[i]) != 0)
            continue;
        recipe->derivation = (enum ppl_derivation)i;
        fields->keeps_parentheses = true;
        if (i == PPL_POSTFIX || i == PPL_INFIX)
            recipe->formula = ppl_fields_next_filled(fields);
        fields->keeps_parentheses = false;
        return PAPI_OK;
    }
    return ppl_fail(PAPI_EINVAL,
                    "\"%.64s\" is no type; use NOT_DERIVED, or DERIVED_ with ADD, SUB, "
                    "PS, ADD_PS, CMPD, POSTFIX or INFIX",
                    type ? type : "");
}

/* Calls match prefixes by case, but a file may be written in any. */
static int find_operand(char *name, int *code)
{
    *code = ppl_preset_named(name);
    int result = *code ? PAPI_OK : ppl_name_to_code(name, code);
    if (result != PAPI_ENOEVNT || !strstr(name, "::"))
        return result;
    for (char *at = name; strstr(at, "::"); at++)
        *at = (char)tolower((unsigned char)*at);
    return ppl_name_to_code(name, code);
}

static int read_operands_and_texts(struct ppl_fields *fields, struct ppl_recipe *recipe)
{
    bool past_operands = false;
    fields->keeps_terms = true;
    for (char *field; (field = ppl_fields_next_filled(fields));) {
        size_t kind = text_kind(field);
        if (kind < PPL_TEXT_KINDS) {
            fields->keeps_terms = false;
            char *text = ppl_fields_next(fields);
            recipe->texts[kind] = text ? unwrap(text) : NULL;
            past_operands = true;
            continue;
        }
        if (past_operands)
            return ppl_fail(PAPI_EINVAL,
                            "\"%.64s\" follows a text; put a text that holds a comma "
                            "in double quotes",
                            field);
        if (recipe->count == PPL_MAX_OPERANDS)
            return ppl_fail(PAPI_EINVAL,
                            "there are more than %d operands; define a part of them "
                            "as an event of its own",
                            PPL_MAX_OPERANDS);
        int result = find_operand(field, &recipe->operands[recipe->count++]);
        if (result != PAPI_OK)
            return result;
    }
    return recipe->count ? PAPI_OK : ppl_fail(PAPI_EINVAL, "the line ends before any operand");
}

static int read_definition(struct reader *reader, struct ppl_fields *fields)
{
    reader->in_section_head = false;
    if (reader->has_section && !reader->section_applies)
        return PAPI_OK;
    const char *name = ppl_fields_next(fields);
    if (!name || !*name || strlen(name) >= PAPI_MAX_STR_LEN)
        return ppl_fail(PAPI_EINVAL, "a definition needs a name of 1 to %d characters",
                        PAPI_MAX_STR_LEN - 1);
    reader->defining = name;
    if (!reader->has_section)
        return ppl_fail(PAPI_EINVAL, "no CPU line comes before it; add one, such as CPU,%s",
                        ppl_component_at(0)->ops->short_name);

    struct ppl_recipe recipe = {.count = 0};
    int result = read_derivation(fields, &recipe);
    if (result == PAPI_OK)
        result = read_operands_and_texts(fields, &recipe);
    return result == PAPI_OK ? ppl_derived_define(name, &recipe) : result;
}

static int read_line(struct reader *reader, char *line)
{
    if (strlen(line) > MAX_LINE_BYTES)
        return ppl_fail(PAPI_EINVAL, "the line is longer than %d bytes", MAX_LINE_BYTES);
    struct ppl_fields fields = ppl_fields_of(line);
    const char *keyword = ppl_fields_next_filled(&fields);
    if (!keyword || *keyword == '#')
        return PAPI_OK;
    if (strcasecmp(keyword, "CPU") == 0)
        return read_section(reader, &fields);
    if (is_gpu_component(keyword)) {
        reader->has_section = true;
        reader->section_applies = false;
        return ppl_component_inspect(ppl_component_at(0)); /* to say which section is lacking */
    }
    if (strcasecmp(keyword, "PRESET") == 0 || strcasecmp(keyword, "EVENT") == 0)
        return read_definition(reader, &fields);
    return ppl_fail(PAPI_EINVAL,
                    "the line starts with \"%.64s\"; start it with CPU, PRESET or "
                    "EVENT and a comma, or with # for a comment",
                    keyword);
}

/* Turns the failure just recorded into a warning, unless memory has run out. */
static int pass_over(int result, const char *event)
{
    return result == PAPI_ENOMEM ? result : ppl_warn(ppl_error_message(), event);
}

static int read_lines(struct reader *reader, char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    while (*text) {
        /* On any line, since files get joined. */
        if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
            text += strlen(byte_order_mark);
        char *line = text, *end = line + strcspn(line, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n') + (*end != '\0');
        *end = '\0';

        reader->line++;
        reader->defining = "";
        int result = read_line(reader, line);
        if (result != PAPI_OK) {
            ppl_error_prefix("%s:%zu%s%s", reader->path, reader->line,
                             *reader->defining ? ": " : "", reader->defining);
            if (pass_over(result, reader->defining) != PAPI_OK)
                return PAPI_ENOMEM;
        }
    }
    return PAPI_OK;
}

static int read_text(const char *path, char *text, size_t length)
{
    if (strlen(text) != length)
        return ppl_fail(PAPI_EINVAL, "%s holds NUL bytes, as UTF-16 does; save it as UTF-8 text",
                        path);
    struct reader reader = {.path = path};
    int result = read_lines(&reader, text);
    if (result != PAPI_OK || !reader.has_section || reader.any_section_applies)
        return result;
    const char *pmu = ppl_component_at(0)->info->pmu_names[0];
    return ppl_fail(PAPI_EINVAL, "%s has no section for this machine; add CPU,%s to one", path,
                    pmu ? pmu : ppl_component_at(0)->ops->short_name);
}

static int load(const char *variable)
{
    const char *path = ppl_hal_env_path(variable);
    if (!path)
        return PAPI_OK;
    char *text = NULL;
    long length = ppl_hal_file_load(path, MAX_FILE_BYTES, &text);
    int result = PAPI_ENOMEM;
    if (length >= 0) {
        result = read_text(path, text, (size_t)length);
        free(text);
    } else if (length == -EFBIG) {
        result = ppl_fail(PAPI_EINVAL, "%s is over the limit of %d MiB; check %s", path,
                          MAX_FILE_BYTES >> 20, variable);
    } else if (length != -ENOMEM) {
        result = ppl_fail(PAPI_ESYS, "cannot read %s: %s; check %s", path, strerror((int)-length),
                          variable);
    }
    return result == PAPI_OK ? PAPI_OK : pass_over(result, "");
}

int ppl_event_files_load(void)
{
    if (ppl_hal_env_path("PAPI_CSV_EVENT_FILE"))
        ppl_derived_drop_built_in();
    ppl_trial_begin();
    int result = load("PAPI_CSV_EVENT_FILE");
    if (result == PAPI_OK)
        result = load("PAPI_USER_EVENTS_FILE");
    ppl_trial_end();
    return result == PAPI_OK ? PAPI_OK : ppl_out_of_memory();
}
