#include "cli/results/result.h"

#include <jansson.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>

enum { LONGEST_PATH = 1000 };

const char *const view_by_names[] = {"function", "symbol", "line", "file", "tree", NULL};

void series_add(struct series *series, double number, size_t worker)
{
    if (isnan(number))
        return;
    /* Welford's method, which stays accurate for large counts that differ little. */
    double mean = series->count ? series->sum / series->count : number;
    if (!series->count || number < series->least)
        series->least = number;
    if (!series->count || number > series->most) {
        series->most = number;
        series->highest = (uint32_t)worker;
    }
    series->sum += number;
    series->count++;
    series->squares += (number - mean) * (number - series->sum / series->count);
}

struct summary series_summary(const struct series *series)
{
    if (!series->count)
        return (struct summary){NAN, NAN, NAN, NAN, NAN};
    double mean = series->sum / series->count;
    double imbalance = mean > 0 ? 100 * (series->most - mean) / mean : NAN;
    return (struct summary){series->least, mean, series->most,
                            series->count > 1 ? sqrt(series->squares / (series->count - 1)) : NAN,
                            series->least == series->most ? 0 : imbalance};
}

struct result *result_new(enum result_kind kind)
{
    struct result *result = cli_allocate(1, sizeof *result);
    *result = (struct result){.kind = kind, .conditions.exit_status = -1};
    result->quantities = cli_allocate(1, sizeof(struct quantity *)); /* for EACH_QUANTITY */
    return result;
}

void result_note(struct result *result, char *text)
{
    bool known = false;
    for (size_t i = 0; i < result->note_count; i++)
        known = known || strcmp(result->notes[i], text) == 0;
    if (known || result->note_count == RESULT_MAX_NOTES)
        free(text);
    else
        result->notes[result->note_count++] = text;
}

void result_lacks(struct result *result, const char *text)
{
    if (!*text)
        return;
    PPL_SET_TEXT(result->conditions.uncounted, text);
    result_note(result, cli_print("not the whole run: %s", text));
}

/* ---- Quantities ---- */

struct quantity *result_add(struct result *result, enum role role, const char *name,
                            const char *unit)
{
    struct quantity *quantity = cli_allocate(1, sizeof *quantity);
    *quantity = (struct quantity){.index = result->quantity_count,
                                  .name = cli_copy(name),
                                  .unit = cli_copy(unit),
                                  .role = role,
                                  .quality = {PAPILLON_ABSENT, result->origin, 0, false}};
    quantity->label = quantity->name;
    result->quantities = cli_grow(result->quantities, quantity->index, sizeof(struct quantity *));
    return result->quantities[result->quantity_count++] = quantity;
}

struct quantity *result_find(const struct result *result, enum role role, const char *name)
{
    EACH_QUANTITY (quantity, result)
        if (quantity->role == role && strcmp(quantity->name, name) == 0)
            return quantity;
    return NULL;
}

void result_drop_last(struct result *result)
{
    struct quantity *quantity = result->quantities[--result->quantity_count];
    free(quantity->name);
    free(quantity->unit);
    free(quantity->error);
    free(quantity->formula);
    free(quantity->description);
    free(quantity);
}

bool quantity_is_like(const struct quantity *one, const struct quantity *two)
{
    char texts[2][PPL_MAX_TERMS * sizeof(struct ppl_term_text)] = {"", ""};
    if (one->formula)
        ppl_formula_print(one->formula, texts[0], sizeof texts[0]);
    if (two->formula)
        ppl_formula_print(two->formula, texts[1], sizeof texts[1]);
    return one->is_level == two->is_level && strcmp(texts[0], texts[1]) == 0;
}

bool quantity_adds_up(const struct quantity *quantity)
{
    return !quantity->is_level && !quantity->is_ratio &&
           (!quantity->formula || ppl_formula_shape(quantity->formula) != PPL_NOT_ADDITIVE);
}

/* ---- Places ---- */

static int compare_places(const void *a, const void *b)
{
    const struct place *one = a, *two = b;
    return one->parent != two->parent ? (one->parent < two->parent ? -1 : 1)
                                      : strcmp(one->name, two->name);
}

static struct place *append_place(struct result *result, struct place *parent, const char *name)
{
    struct place *place = cli_allocate(1, sizeof *place);
    *place = (struct place){parent, cli_copy(name), result->place_count,
                            .depth = parent ? parent->depth + 1 : 0};
    result->places = cli_grow(result->places, place->id, sizeof(struct place *));
    return result->places[result->place_count++] = place;
}

struct place *result_place(struct result *result, struct place *parent, const char *name)
{
    struct place key = {.parent = parent, .name = (char *)name};
    struct place **found = tfind(&key, &result->index, compare_places);
    if (!found)
        found = tsearch(append_place(result, parent, name), &result->index, compare_places);
    return *(struct place **)cli_need(found);
}

struct place *result_add_site(struct result *result, struct place *parent, const char *name,
                              const struct site *site)
{
    struct place *place = append_place(result, parent, name);
    place->site = cli_allocate(1, sizeof *site);
    *place->site = *site;
    return place;
}

static void drop_parts(struct value *value)
{
    free(value_parts(value)->bars);
    free(value->parts);
    value->parts = NULL;
}

static void free_place(struct place *place)
{
    for (size_t i = 0; i < place->value_count; i++)
        drop_parts(&place->values[i]);
    free(place->values);
    free(place->name);
    free(place->site);
    free(place);
}

struct place *result_moment(struct result *result, struct timespec time)
{
    if (result->place_count == RESULT_MAX_MOMENTS) {
        free_place(result->places[0]);
        result->place_count--;
        for (size_t i = 0; i < result->place_count; i++)
            (result->places[i] = result->places[i + 1])->id = i;
    }
    struct place *moment = append_place(result, NULL, "");
    moment->time = time;
    return moment;
}

void result_truncate(struct result *result, size_t count)
{
    while (result->place_count > count) {
        struct place *place = result->places[--result->place_count];
        if (!place->site)
            tdelete(place, &result->index, compare_places);
        free_place(place);
    }
}

void result_order_depth_first(const struct result *result, const struct place **places,
                              size_t count)
{
    size_t *sizes = cli_allocate(2 * result->place_count, sizeof *sizes);
    size_t *next_child = sizes + result->place_count, next_root = 0;
    const struct place **given = cli_allocate(count, sizeof(struct place *));
    for (size_t i = count; i-- > 0;) {
        const struct place *place = given[i] = places[i];
        sizes[place->id]++;
        if (place->parent)
            sizes[place->parent->id] += sizes[place->id];
    }
    for (size_t i = 0; i < count; i++) {
        const struct place *place = given[i];
        size_t *next = place->parent ? &next_child[place->parent->id] : &next_root;
        next_child[place->id] = *next + 1;
        places[*next] = place;
        *next += sizes[place->id];
    }
    free(sizes);
    free(given);
}

double result_unfinished(const struct result *result)
{
    double count = 0;
    for (size_t i = 0; i < result->place_count; i++)
        count += result->places[i]->unfinished;
    return count;
}

void result_drop_parts(struct result *result)
{
    for (size_t i = 0; i < result->place_count; i++)
        for (size_t k = 0; k < result->places[i]->value_count; k++)
            if (result->quantities[k]->scope.kind == PAPILLON_THREAD)
                drop_parts(&result->places[i]->values[k]);
}

void result_free(struct result *result)
{
    if (!result)
        return;
    result_truncate(result, 0);
    while (result->quantity_count)
        result_drop_last(result);
    while (result->note_count)
        free(result->notes[--result->note_count]);
    json_decref(result->definitions);
    void *blocks[] = {
        result->places,  result->quantities, result->workers, result->bar_workers, result->run,
        result->command, result->host,       result->notice,  result->target,      result};
    for (size_t i = 0; i < CLI_COUNT_OF(blocks); i++)
        free(blocks[i]);
}

char *place_path(const struct place *place)
{
    char above[LONGEST_PATH + sizeof ".../"] = "", *start = &above[sizeof above - 1];
    const struct place *outer = place->parent;
    for (; outer && strlen(outer->name) + 1 + strlen(".../") <= (size_t)(start - above);
         outer = outer->parent) {
        *--start = '/';
        start -= strlen(outer->name);
        memcpy(start, outer->name, strlen(outer->name));
    }
    return cli_print("%s%s%s", outer ? ".../" : "", start, place->name);
}

/* ---- Values ---- */

static const struct value no_value = {NAN, PAPILLON_ABSENT, NULL};
static const struct parts no_parts = {.exclusive = NAN};

const struct value *place_value(const struct place *place, const struct quantity *quantity)
{
    return quantity->index < place->value_count ? &place->values[quantity->index] : &no_value;
}

struct value *place_edit(struct place *place, const struct quantity *quantity)
{
    if (quantity->index >= place->value_count)
        place->values = cli_resize(place->values, quantity->index + 1, sizeof *place->values);
    while (place->value_count <= quantity->index)
        place->values[place->value_count++] = no_value;
    return &place->values[quantity->index];
}

void place_put(struct place *place, struct quantity *quantity, long double amount,
               papillon_quality_t quality)
{
    struct value *value = place_edit(place, quantity);
    bool is_absent = !isfinite(amount) || quality.status == PAPILLON_ABSENT;
    value->amount = is_absent ? NAN : amount;
    value->status = is_absent ? PAPILLON_ABSENT : quality.status;
    if (!is_absent)
        ppl_quality_include(&quantity->quality, &quality);
}

const struct parts *value_parts(const struct value *value)
{
    return value->parts ? value->parts : &no_parts;
}

struct parts *value_edit_parts(struct value *value)
{
    if (!value->parts) {
        value->parts = cli_allocate(1, sizeof *value->parts);
        *value->parts = no_parts;
    }
    return value->parts;
}

papillon_quality_t value_quality(const struct value *value, const struct quantity *quantity)
{
    papillon_quality_t quality = quantity->quality;
    quality.status = value->status;
    return quality;
}

const char *quality_word(const struct value *value, const struct quantity *quantity)
{
    papillon_quality_t quality = value ? value_quality(value, quantity) : quantity->quality;
    bool is_unstated = quantity->is_unstated && quality.status == PAPILLON_EXACT &&
                       quality.origin == PAPILLON_MEASURED;
    return is_unstated ? "unstated" : ppl_quality_name(&quality);
}
