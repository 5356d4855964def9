#include "cli/results/rows.h"

#include "cli/support/terminal.h"

#include <math.h>
#include <stdlib.h>

enum { DEEPEST_INDENT = 12, SHORTEST_NAME = 8 };

bool rows_can_show(const struct quantity *quantity)
{
    return quantity->role == ROLE_EVENT ||
           (quantity->role == ROLE_CLOCK && strcmp(quantity->unit, "ns") == 0);
}

const struct quantity *rows_find_cost(const struct result *result, const char *name)
{
    EACH_QUANTITY (quantity, result)
        if (rows_can_show(quantity) && quantity_adds_up(quantity) &&
            (!strcasecmp(name, quantity->label) || !strcasecmp(name, format_short_name(quantity))))
            return quantity;
    return NULL;
}

static bool has_no_value(const struct result *result, const struct quantity *quantity)
{
    for (size_t i = 0; i < result->place_count; i++)
        if (!isnan(place_value(result->places[i], quantity)->amount))
            return false;
    return true;
}

bool rows_pass_over(const struct result *result, const struct quantity *quantity)
{
    const struct quantity *time = rows_find_cost(result, "time");
    return quantity->role != ROLE_EVENT && !quantity->is_asked_for && time &&
           has_no_value(result, time) && has_no_value(result, quantity);
}

/* The time or, without one, the first event that has any count. */
static const struct quantity *first_cost(const struct result *result)
{
    if (!result->by) {
        const struct quantity *time = rows_find_cost(result, "time");
        if (time && has_no_value(result, time))
            EACH_QUANTITY (event, result)
                if (event->role == ROLE_EVENT && quantity_adds_up(event) &&
                    !has_no_value(result, event))
                    return event;
        return time;
    }
    EACH_QUANTITY (event, result)
        if (place_value(result->places[0], event)->amount > 0)
            return event;
    return result->quantities[0];
}

void rows_take_all(struct rows *rows, const struct result *result)
{
    size_t first = result->by ? 1 : 0;
    *rows = (struct rows){result, first_cost(result), .count = result->place_count - first};
    rows->places = cli_allocate(rows->count, sizeof(struct place *));
    for (size_t i = 0; i < rows->count; i++)
        rows->places[i] = result->places[first + i];
}

/* A place weighs as much as the costliest within it, so that a row never lacks its parent. */
static double *weigh(const struct rows *rows)
{
    const struct result *result = rows->result;
    double *weights = cli_allocate(result->place_count, sizeof *weights);
    for (size_t i = result->place_count; i-- > 0;) {
        const struct place *place = result->places[i];
        const struct value *value = place_value(place, rows->cost);
        weights[i] =
            fmax(weights[i], rows->by_self ? value_parts(value)->exclusive : (double)value->amount);
        if (place->parent)
            weights[place->parent->id] = fmax(weights[place->parent->id], weights[i]);
    }
    return weights;
}

static int by_weight(const void *a, const void *b, void *weights)
{
    size_t one = (*(struct place *const *)a)->id, two = (*(struct place *const *)b)->id;
    int order = CLI_ORDER(((double *)weights)[two], ((double *)weights)[one]);
    return order ? order : CLI_ORDER(one, two);
}

/* The rows of a flat view lie within each other, so only their exclusive costs add up. */
static double total_of(const struct result *result, const struct quantity *cost)
{
    if (result->by)
        return (double)place_value(result->places[0], cost)->amount;
    double total = 0;
    for (size_t i = 0; i < result->place_count; i++) {
        const struct value *value = place_value(result->places[i], cost);
        if (!result->places[i]->parent)
            total += result->is_flat ? value_parts(value)->exclusive : (double)value->amount;
    }
    return total;
}

/* Under --all-threads a region holds the counts of other threads' regions, but not their time. */
static const struct quantity *usual_cost(const struct rows *rows)
{
    const struct result *result = rows->result;
    if (*result->conditions.threads_counted && result->threads > result->processes)
        EACH_QUANTITY (event, result)
            if (event->role == ROLE_EVENT && event->scope.kind == PAPILLON_THREAD &&
                quantity_adds_up(event) && total_of(result, event) > 0)
                return event;
    return rows->cost;
}

bool rows_choose(struct rows *rows, const struct result *result, const char *sort, size_t limit)
{
    rows_take_all(rows, result);
    bool is_self = sort && !strcasecmp(sort, "self");
    bool is_inclusive = sort && !strcasecmp(sort, "inclusive");
    rows->by_self = is_self || (result->by && result->is_flat && !is_inclusive);
    const struct quantity *chosen =
        sort && !is_self && !is_inclusive ? rows_find_cost(result, sort) : usual_cost(rows);
    rows->cost = chosen ? chosen : rows->cost;
    rows->total = total_of(result, rows->cost);

    double *weights = weigh(rows);
    qsort_r(rows->places, rows->count, sizeof(struct place *), by_weight, weights);
    /* Most functions of a profile only call others, and would pad a short table. */
    while (result->by && limit != SIZE_MAX && rows->count > 1 &&
           weights[rows->places[rows->count - 1]->id] == 0)
        rows->count--;
    free(weights);
    rows->hidden_count = (rows->count > limit ? rows->count - limit : 0) + result->omitted_places;
    rows->count = rows->count < limit ? rows->count : limit;
    rows->hidden = rows->total;
    for (size_t i = 0; i < rows->count; i++)
        rows->hidden -= value_parts(place_value(rows->places[i], rows->cost))->exclusive;
    rows->hidden = rows->hidden < 0 ? 0 : rows->hidden;
    result_order_depth_first(result, rows->places, rows->count);
    return chosen;
}

const char *rows_heading(const struct result *result)
{
    return !result->by ? "region" : view_by_names[result->is_flat ? result->by - BY_FUNCTION : 0];
}

char *rows_title(const struct place *place, size_t width)
{
    const char *mark = place->unfinished > 0 ? " (unfinished)" : "";
    if (place->site && place->site->is_inlined && !place->site->line)
        mark = " (inlined)";
    /* Blanks may take a third of the width. Below that, a number tells the depth. */
    int deepest = (int)fmin(DEEPEST_INDENT, floor((double)width / 6));
    char *start = (int)place->depth > deepest
                      ? cli_print("%*s[%u] ", 2 * deepest, "", place->depth + 1)
                      : cli_print("%*s", 2 * (int)place->depth, "");
    if (*mark && strlen(start) + strnlen(place->name, SHORTEST_NAME) + strlen(mark) > width)
        mark = place->site ? "" : "*";
    char *name = cli_cut_text(place->name, width - strlen(start) - strlen(mark));
    char *title = cli_print("%s%s%s", start, name, mark);
    free(name);
    free(start);
    return title;
}

void rows_free(struct rows *rows)
{
    free(rows->places);
}
