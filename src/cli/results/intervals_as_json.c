/*
 * Intervals as JSON, and as a page with that JSON inside it. "series" comes first and says all that
 * its intervals need, so a document that was cut short can still be read.
 */
#include "cli/results/intervals_as_json.h"

#include "cli/results/intervals.h"
#include "cli/results/json_members.h"
#include "cli/results/page.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

static const char page[] =
#include "intervals.inc"
    ;

/* From which a reader can compute its total. */
static void put_recipe(struct cli_json *json, const struct quantity *quantity)
{
    char formula[PPL_MAX_TERMS * sizeof(struct ppl_term_text)];
    if (quantity->role == ROLE_METRIC &&
        ppl_formula_print(quantity->formula, formula, sizeof formula))
        cli_json_text(json, "formula", formula);
    cli_json_list(json, "operands");
    for (size_t i = 0; i < quantity->operand_count; i++)
        cli_json_text(json, NULL, quantity->operands[i]->name);
    cli_json_close(json);
}

static void put_columns(struct cli_json *json, const char *key, const struct result *result,
                        enum role role)
{
    cli_json_list(json, key);
    EACH_QUANTITY (quantity, result) {
        if (quantity->role != role)
            continue;
        /* Its quality is that of each value. */
        cli_json_object(json, NULL);
        cli_json_text(json, "name", quantity->name);
        cli_json_text(json, "label", quantity->label);
        cli_json_text(json, "unit", quantity->unit);
        cli_json_text(json, "origin", ppl_origin_names[quantity->quality.origin]);
        as_json_scope(json, quantity);
        cli_json_text(json, "type", intervals_type(quantity));
        if (quantity->is_by_thread)
            cli_json_truth(json, "by_thread", true);
        if (quantity->is_estimate)
            cli_json_truth(json, "estimate", true);
        if (quantity->error)
            cli_json_text(json, "error", quantity->error);
        if (quantity->formula)
            put_recipe(json, quantity);
        cli_json_close(json);
    }
    cli_json_close(json);
}

static void put_heading(struct cli_json *json, const struct result *result)
{
    cli_json_object(json, "series");
    as_json_subject(json, result);
    cli_json_text(json, "machine", result->conditions.machine);
    cli_json_text(json, "origin", ppl_origin_names[result->origin]);
    if (result->notice)
        cli_json_text(json, "notice", result->notice);
    if (result->places[0]->time.tv_sec)
        cli_json_text(json, "start", cli_timestamp(result->places[0]->time).text);
    cli_json_number(json, "interval_ns", result->interval_ns);
    put_columns(json, "events", result, ROLE_EVENT);
    put_columns(json, "metrics", result, ROLE_METRIC);
    cli_json_list(json, "threads");
    for (size_t i = 1; i < result->place_count; i++)
        cli_json_text(json, NULL, result->places[i]->name);
    cli_json_close(json);
    as_json_texts(json, "notes", result->notes, result->note_count);
    cli_json_list(json, "intervals");
    fputc('\n', json->out);
}

void intervals_begin_json(struct printer *printer, const struct result *result)
{
    printer->json = cli_json_begin(printer->out, true);
    put_heading(&printer->json, result);
}

static void put_values(struct cli_json *json, const char *key, const struct result *result,
                       const struct place *place, enum role role)
{
    cli_json_object(json, key);
    EACH_QUANTITY (quantity, result) {
        const struct value *value = place_value(place, quantity);
        if (quantity->role != role || !intervals_have_row(place, quantity))
            continue;
        cli_json_object(json, quantity->name);
        cli_json_number(json, "value", value->amount);
        cli_json_text(json, "quality", quality_word(value, quantity));
        if (value->status != PAPILLON_EXACT)
            cli_json_text(json, "status", ppl_status_names[value->status]);
        if (value->status == PAPILLON_SCALED && !place->parent)
            cli_json_number(json, "share", quantity->quality.share);
        cli_json_close(json);
    }
    cli_json_close(json);
}

static void put_place(struct cli_json *json, const struct result *result, const struct place *place)
{
    put_values(json, "values", result, place, ROLE_EVENT);
    put_values(json, "derived", result, place, ROLE_METRIC);
}

void intervals_put_threads(struct cli_json *json, const struct result *result)
{
    if (result->place_count == 1)
        return;
    cli_json_list(json, "by_thread");
    for (size_t i = 1; i < result->place_count; i++) {
        cli_json_object(json, NULL);
        cli_json_text(json, "thread", result->places[i]->name);
        put_place(json, result, result->places[i]);
        cli_json_close(json);
    }
    cli_json_close(json);
}

static long double elapsed_of(const struct result *result)
{
    return place_value(result->places[0], result->quantities[0])->amount;
}

/* Each is a whole line at once, so the comma between two begins the second. */
void interval_as_json(struct printer *printer, const struct result *result)
{
    struct cli_json *json = &printer->json;
    cli_json_object(json, NULL);
    cli_json_number(json, "time_ns", result->interval_end_ns);
    cli_json_number(json, "elapsed_ns", elapsed_of(result));
    put_place(json, result, result->places[0]);
    intervals_put_threads(json, result);
    cli_json_close(json);
    fputc('\n', json->out);
}

void intervals_end_json(struct cli_json *json)
{
    cli_json_close(json);
    cli_json_close(json);
}

/* ---- The page ---- */

void intervals_begin_page(struct printer *printer, const struct result *result)
{
    printer->json = page_begin(printer->out, page);
    cli_json_object(&printer->json, NULL);
    put_heading(&printer->json, result);
}

/* The time, the values, and a text with the sign of each, which is empty if none has one. */
static void put_row(struct cli_json *json, const char *key, const struct result *result)
{
    static const enum role roles[] = {ROLE_EVENT, ROLE_METRIC};
    char *marks = cli_allocate(result->place_count * result->quantity_count + 1, 1), *next = marks;
    cli_json_list(json, key);
    cli_json_number(json, NULL, result->interval_end_ns);
    for (size_t i = 0; i < CLI_COUNT_OF(roles) * result->place_count; i++) {
        const struct place *place = result->places[i / CLI_COUNT_OF(roles)];
        EACH_QUANTITY (quantity, result) {
            if (quantity->role != roles[i % CLI_COUNT_OF(roles)] ||
                !intervals_have_row(place, quantity))
                continue;
            const struct value *value = place_value(place, quantity);
            cli_json_number(json, NULL, value->amount);
            *next++ = *(*format_sign(value->status) ? format_sign(value->status) : " ");
        }
    }
    cli_json_text(json, NULL, marks[strspn(marks, " ")] ? marks : "");
    cli_json_close(json);
    free(marks);
}

void interval_in_page(struct printer *printer, const struct result *result)
{
    put_row(&printer->json, NULL, result);
}

void intervals_end_page(struct printer *printer, const struct result *result)
{
    struct cli_json *json = &printer->json;
    intervals_end_json(json);
    put_row(json, "totals", result);
    char *subject = format_subject(result);
    cli_json_text(json, "subject", subject);
    free(subject);
    cli_json_list(json, "notes");
    EACH_QUANTITY (quantity, result) {
        char *error =
            quantity->error && quantity->role != ROLE_OPERAND ? format_error(quantity) : NULL;
        if (error)
            cli_json_text(json, NULL, error);
        free(error);
    }
    for (size_t i = 0; i < result->note_count; i++)
        cli_json_text(json, NULL, result->notes[i]);
    cli_json_close(json);
    page_end(json, page);
}
