#include "cli/results/formats.h"

#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

void format_print(const struct format *format, struct printer *printer, const struct result *result)
{
    format->print[result->kind](printer, result);
    printer->printed++;
}

bool format_end(const struct format *format, struct printer *printer)
{
    if (printer->printed && format->end)
        format->end(printer);
    return printer->printed;
}

char *format_error(const struct quantity *quantity)
{
    char *mention = cli_print(" %s: ", quantity->name);
    bool names_event = strcasestr(quantity->error, mention);
    free(mention);
    return names_event ? cli_copy(quantity->error)
                       : cli_print("%s: %s", quantity->name, quantity->error);
}

void format_warn(const struct result *result)
{
    EACH_QUANTITY (quantity, result) {
        char *line =
            quantity->error && quantity->role != ROLE_OPERAND ? format_error(quantity) : NULL;
        if (line)
            cli_warn("%s", line);
        free(line);
    }
    if (result->omitted_places)
        cli_warn("the %zu cheapest rows are left out; the formats folded and callgrind have all",
                 result->omitted_places);
    for (size_t i = 0; i < result->note_count; i++)
        cli_warn("%s%s", result->kind == RESULT_OF_PATHS ? "note: " : "", result->notes[i]);
}

static const struct mark {
    const char *sign, *meaning;
} marks[] = {
    [PAPILLON_EXACT] = {"", NULL},
    [PAPILLON_SCALED] = {"~", "~ is an estimate."},
    [PAPILLON_STALE] = {"?", "? is stale."},
    [PAPILLON_ABSENT] = {"", "- is absent."},
};

const char *format_sign(papillon_status_t status)
{
    return marks[status].sign;
}

void format_explain_signs(char **text, unsigned statuses)
{
    for (size_t i = 0; i < CLI_COUNT_OF(marks); i++)
        if (statuses & 1U << i && marks[i].meaning)
            cli_append(text, "%s%s", **text ? " " : "", marks[i].meaning);
}

char *format_amount(const char *sign, long double amount, const char *unit, bool is_rounded)
{
    /* The event's name says that already. */
    bool is_count = !*unit || strcmp(unit, "cycles") == 0;
    struct cli_number number =
        is_count && is_rounded ? cli_abridged(amount) : cli_quantity(amount, unit);
    if (!isfinite(amount))
        return cli_copy(number.text);
    char *safe = cli_terminal_text(is_count ? "" : number.unit);
    char *text = cli_print("%s%s%s%s", sign, number.text, is_count ? "" : " ", safe);
    free(safe);
    return text;
}

void format_quantity_cell(struct cli_table *table, long double amount, const char *unit)
{
    cli_table_take(table, format_amount("", amount, unit, false));
}

const char *format_short_name(const struct quantity *quantity)
{
    const char *name = quantity->role == ROLE_METRIC ? quantity->name : quantity->label;
    for (const char *colons; (colons = strstr(name, "::"));)
        name = colons + strspn(colons, ":");
    return name;
}

const char *format_process_word(const struct result *result)
{
    return result->ranks == result->processes ? "ranks" : "processes";
}

char *format_extent(const struct result *result)
{
    char *text = cli_copy("");
    if (result->processes > 1)
        cli_append(&text, "%zu %s", result->processes, format_process_word(result));
    if (!result->is_of_commands)
        cli_append(&text, "%s%zu thread%s", *text ? ", " : "", result->threads,
                   result->threads == 1 ? "" : "s");
    else if (!*text)
        cli_append(&text, "1 %s", result->ranks ? "rank" : "command");
    if (*result->conditions.threads_counted)
        cli_append(&text, " with regions (--all-threads)");
    if (*result->host)
        cli_append(&text, " on %s", result->host);
    else if (result->hosts > 1)
        cli_append(&text, " on %zu hosts", result->hosts);
    return text;
}

char *format_subject(const struct result *result)
{
    char *command = cli_shell_text(result->words);
    if (!result->target)
        return command;
    char *text = cli_print("%s%s%s", result->target, *command ? " during " : "", command);
    free(command);
    return text;
}

const struct site *format_site(const struct place *place)
{
    static const struct site nowhere = {"", "", .file = ""};
    return place->site ? place->site : &nowhere;
}

const char *format_site_file(const struct site *site)
{
    return basename(*site->file ? site->file : site->module);
}

bool format_shows_sensor(const struct printer *printer, const struct result *result,
                         const struct quantity *sensor)
{
    return sensor->role == ROLE_EVENT && !sensor->error &&
           (printer->with_absent || sensor->component ||
            !isnan(place_value(format_latest(result), sensor)->amount));
}

long double format_total(const struct result *result, const struct quantity *sensor)
{
    return sensor->total ? place_value(format_latest(result), sensor->total)->amount : NAN;
}

long double format_energy(const struct result *result, const struct quantity *sensor)
{
    return sensor->energy ? place_value(format_latest(result), sensor->energy)->amount / 1e6L : NAN;
}

const char *format_energy_quality(const struct result *result, const struct quantity *sensor)
{
    if (!sensor->energy)
        return "";
    const struct value *value = place_value(format_latest(result), sensor->energy);
    return value->status == PAPILLON_SCALED ? "scaled" : quality_word(value, sensor->energy);
}
