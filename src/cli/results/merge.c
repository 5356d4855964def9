#include "cli/results/merge.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BARS = 1024 };

/* Stands for the whole run, where a file does not say when a thread was at a place. */
static const double EVER = 1e30;

void merge_begin(struct merge *merge, struct result *result, size_t bars)
{
    *merge = (struct merge){.result = result};
    result->busy = result_add(result, ROLE_OPERAND, "busy", "ns");
    result->busy_on_hosts = result_add(result, ROLE_OPERAND, "busy on hosts", "ns");
    result->bar_span = bars > MOST_BARS ? (bars - 1) / MOST_BARS + 1 : 1;
    result->bar_count = (bars + result->bar_span - 1) / result->bar_span;
    result->bar_workers = cli_allocate(result->bar_count, sizeof *result->bar_workers);
}

static bool is_shared(const struct quantity *quantity)
{
    return quantity->scope.kind != PAPILLON_THREAD && !quantity->is_level && !quantity->formula;
}

static void add_to_total(struct value *value, struct amount part, bool is_estimate)
{
    if (value->status == PAPILLON_ABSENT)
        *value = (struct value){0, PAPILLON_EXACT, value->parts};
    value->amount += part.inclusive;
    if (value->parts)
        value->parts->exclusive += part.exclusive;
    if (is_estimate)
        value->status = PAPILLON_SCALED;
}

static void enter(struct entered *entered, struct place *place)
{
    entered->places = cli_grow(entered->places, entered->count, sizeof(struct place *));
    entered->places[entered->count++] = place;
}

/* ---- Visits ---- */

static void sight(struct merge *merge, const struct visit *visit, const struct quantity *quantity,
                  struct amount amount)
{
    bool is_timed = !isnan(visit->start + visit->end);
    struct sighting seen = {(uint32_t)visit->place->id,
                            (uint32_t)quantity->index,
                            quantity->scope.kind == PAPILLON_CORE ? merge->core : 0,
                            .is_time = quantity == merge->result->busy,
                            .has_gaps = !(visit->length >= visit->end - visit->start),
                            .start = is_timed ? visit->start : -EVER,
                            .end = is_timed ? visit->end : EVER};
    amount_add(&seen.lone, visit->alone / visit->count, amount);
    amount_add(&seen.amount, 1 - visit->alone / visit->count, amount);
    sightings_add(&merge->of_thread, seen);
}

void merge_line_up(struct visit *visit, double origin)
{
    struct place *place = visit->place;
    if (place->thread_visits == 0)
        place->thread_ns = 0;
    visit->start = origin + place->thread_ns;
    visit->end = visit->start + visit->length;
    visit->alone = 0;
    place->thread_ns += visit->is_nested ? 0 : visit->length;
}

void merge_visit(struct merge *merge, const struct visit *visit)
{
    struct place *place = visit->place;
    if (place->thread_visits == 0)
        enter(&merge->by_thread, place);
    place->thread_visits += visit->count;
    place->unfinished += visit->unfinished;
    if (!visit->is_nested)
        sight(merge, visit, merge->result->busy, (struct amount){visit->length, 0});
}

void merge_value(struct merge *merge, const struct visit *visit, const struct quantity *quantity,
                 struct amount amount, double least, double most)
{
    struct value *value = place_edit(visit->place, quantity);
    if (!value->parts)
        *value_edit_parts(value) = (struct parts){.thread = {NAN, NAN}};
    struct parts *parts = value->parts;
    series_add(&parts->visits, least, 0);
    series_add(&parts->visits, most, 0);
    if (visit->place->thread_visits == visit->count)
        parts->thread = (struct amount){0, 0};
    amount.inclusive *= quantity->is_level ? visit->count : 1;
    if (visit->is_nested && !quantity->is_level)
        return;
    amount_add(&parts->thread, 1, amount);
    if (is_shared(quantity))
        sight(merge, visit, quantity, amount);
}

/* ---- Threads and processes ---- */

/* Of the thread or the process that is ending. */
static double own_value(const struct place *place, const struct quantity *quantity, bool of_thread)
{
    const struct parts *parts = place_value(place, quantity)->parts;
    double operands[PAPI_MAX_INFO_TERMS];
    for (size_t i = 0; i < quantity->operand_count; i++)
        operands[i] = own_value(place, quantity->operands[i], of_thread);
    if (quantity->formula)
        return ppl_formula_value(quantity->formula, operands);
    double visits = of_thread ? place->thread_visits : place->process_visits;
    return parts ? (of_thread ? parts->thread : parts->process).inclusive /
                       (quantity->is_level ? visits : 1)
                 : NAN;
}

static void raise_bar(const struct merge *merge, struct parts *parts, double number)
{
    const struct result *result = merge->result;
    if (!parts->bars) {
        parts->bars = cli_allocate(result->bar_count, sizeof *parts->bars);
        for (size_t i = 0; i < result->bar_count; i++)
            parts->bars[i] = NAN;
    }
    float *bar = &parts->bars[merge->bar / result->bar_span];
    *bar = fmaxf(*bar, (float)fmin(fmax(number, -1e38), 1e38));
}

static void add_to_spreads(struct merge *merge, const struct entered *entered, bool of_thread)
{
    struct result *result = merge->result;
    bool has_bar = result->bar_count && result->bars_are_threads == of_thread;
    size_t worker = merge->worker_count++;
    result->workers = cli_grow(result->workers, worker, sizeof *result->workers);
    result->workers[worker] = merge->worker;
    if (has_bar && merge->bar % result->bar_span == 0)
        result->bar_workers[merge->bar / result->bar_span] = merge->worker;
    for (size_t i = 0; i < entered->count; i++) {
        EACH_QUANTITY (quantity, result) {
            struct parts *parts = place_value(entered->places[i], quantity)->parts;
            double number = parts ? own_value(entered->places[i], quantity, of_thread) : NAN;
            if (isnan(number))
                continue;
            series_add(of_thread ? &parts->threads : &parts->processes, number, worker);
            if (has_bar && quantity->role != ROLE_OPERAND)
                raise_bar(merge, parts, number);
        }
    }
}

/* Empties @p from. */
static void pass_on(struct sightings *from, struct sightings *to)
{
    for (size_t i = 0; i < from->count; i++)
        sightings_add(to, from->items[i]);
    free(from->items);
    *from = (struct sightings){0};
}

static void add_thread_to_process(struct value *value, const struct quantity *quantity)
{
    struct parts *parts = value->parts;
    if (!is_shared(quantity))
        add_to_total(value, parts->thread, false);
    /* A process is as slow as its slowest thread. */
    if (quantity->role == ROLE_CLOCK && !isnan(parts->process.inclusive))
        parts->process.inclusive = isnan(parts->thread.inclusive)
                                       ? NAN
                                       : fmax(parts->process.inclusive, parts->thread.inclusive);
    else if (!is_shared(quantity) || isnan(parts->thread.inclusive))
        amount_add(&parts->process, 1, parts->thread);
    parts->thread = (struct amount){NAN, NAN};
}

void merge_end_thread(struct merge *merge)
{
    merge->result->threads += merge->by_thread.count > 0;
    add_to_spreads(merge, &merge->by_thread, true);
    for (size_t i = 0; i < merge->by_thread.count; i++) {
        struct place *place = merge->by_thread.places[i];
        for (size_t k = 0; k < place->value_count; k++)
            if (place->values[k].parts)
                add_thread_to_process(&place->values[k], merge->result->quantities[k]);
        if (place->process_visits == 0)
            enter(&merge->by_process, place);
        place->process_visits += place->thread_visits;
        place->thread_visits = 0;
        place->threads++;
    }
    merge->by_thread.count = 0;
    sightings_settle(&merge->of_thread, SIGHTINGS_OF_ONE_THREAD);
    pass_on(&merge->of_thread, &merge->of_process);
}

static struct value *value_seen(const struct merge *merge, const struct sighting *sighting,
                                const struct quantity *quantity)
{
    return place_edit(merge->result->places[sighting->place], quantity);
}

void merge_end_process(struct merge *merge)
{
    struct sightings *own = &merge->of_process;
    sightings_settle(own, SIGHTINGS_APART);
    size_t kept = 0;
    for (size_t i = 0; i < own->count; i++) {
        struct sighting *seen = &own->items[i];
        amount_add(&seen->amount, 1, seen->lone);
        seen->lone = (struct amount){0, 0};
        const struct quantity *quantity = merge->result->quantities[seen->quantity];
        struct value *value = value_seen(merge, seen, quantity);
        if (value->parts)
            amount_add(&value->parts->process, 1, seen->amount);
        if (quantity->scope.kind == PAPILLON_PROCESS)
            add_to_total(value, seen->amount, seen->is_estimate);
        else
            own->items[kept++] = *seen;
    }
    own->count = kept;
    pass_on(own, &merge->of_host);
    sightings_compact(&merge->of_host);

    add_to_spreads(merge, &merge->by_process, false);
    for (size_t i = 0; i < merge->by_process.count; i++) {
        struct place *place = merge->by_process.places[i];
        for (size_t k = 0; k < place->value_count; k++)
            if (place->values[k].parts)
                place->values[k].parts->process = (struct amount){0, 0};
        place->visits += place->process_visits;
        place->process_visits = 0;
    }
    merge->by_process.count = 0;
    merge->result->processes++;
}

/* Hosts' clocks agree too roughly to set single visits side by side, so each gives only its sum. */
void merge_end_host(struct merge *merge)
{
    struct result *result = merge->result;
    sightings_settle(&merge->of_host, SIGHTINGS_IN_TOTAL);
    for (size_t i = 0; i < merge->of_host.count; i++) {
        const struct sighting *seen = &merge->of_host.items[i];
        const struct quantity *quantity = result->quantities[seen->quantity];
        if (quantity == result->busy) {
            sightings_add(&merge->of_run, *seen);
            quantity = result->busy_on_hosts;
        }
        add_to_total(value_seen(merge, seen, quantity), seen->amount, seen->is_estimate);
    }
    free(merge->of_host.items);
    merge->of_host = (struct sightings){0};
    sightings_compact(&merge->of_run);
    result->hosts++;
}

/* ---- Totals ---- */

static void conclude(struct result *result, struct quantity *quantity)
{
    papillon_quality_t stated = quantity->quality;
    for (size_t i = 0; i < result->place_count; i++) {
        struct place *place = result->places[i];
        struct value *value = place_edit(place, quantity);
        papillon_quality_t quality = {.status = value->status, .share = 1};
        ppl_quality_worsen(&quality, &stated);
        if (value->parts && value->parts->threads.count < place->threads)
            quality.status = PAPILLON_ABSENT;
        if (value->parts && (quantity->is_level || quality.status == PAPILLON_ABSENT))
            value->parts->exclusive = NAN;
        if (value->status == PAPILLON_SCALED && is_shared(quantity))
            result_note(result, cli_copy("where visits of different threads overlap, the total of "
                                         "a shared counter is an estimate"));
        place_put(place, quantity, value->amount / (quantity->is_level ? place->visits : 1),
                  quality);
    }
}

void merge_end(struct merge *merge)
{
    struct result *result = merge->result;
    sightings_settle(&merge->of_run, SIGHTINGS_IN_TOTAL);
    for (size_t i = 0; i < merge->of_run.count; i++) {
        const struct sighting *seen = &merge->of_run.items[i];
        add_to_total(value_seen(merge, seen, result->busy), seen->amount, seen->is_estimate);
    }
    free(merge->of_run.items);
    free(merge->by_thread.places);
    free(merge->by_process.places);
    result_order_depth_first(result, (const struct place **)result->places, result->place_count);
    for (size_t i = 0; i < result->place_count; i++)
        result->places[i]->id = i;
    EACH_QUANTITY (quantity, result)
        if (!quantity->formula)
            conclude(result, quantity);
    EACH_QUANTITY (quantity, result)
        if (quantity->formula)
            merge_apply_formula(result, quantity);
}

void merge_repeat(struct place *place, struct quantity *quantity, long run, long double amount,
                  papillon_quality_t quality)
{
    struct value *value = place_edit(place, quantity);
    struct series *runs = &value_edit_parts(value)->visits;
    bool is_absent = quality.status == PAPILLON_ABSENT || !isfinite(amount);
    double share = quantity->quality.share;
    series_add(runs, is_absent ? NAN : (double)amount, 0);
    if (!is_absent)
        place_put(place, quantity,
                  runs->count > 1 ? value->amount + (amount - value->amount) / runs->count : amount,
                  quality);
    /* The mean of the other runs stands in for one without a value. */
    if (runs->count && runs->count < run)
        ppl_quality_worsen(&quantity->quality, &(papillon_quality_t){.status = PAPILLON_SCALED});
    quantity->quality.share = share + ((is_absent ? 0 : quality.share) - share) / (double)run;
    value->status = quantity->quality.status;
}

void merge_apply_formula(struct result *result, struct quantity *quantity)
{
    /* Until it has a value, its quality is its operands'. */
    const papillon_quality_t best = {quantity->is_estimate ? PAPILLON_SCALED : PAPILLON_EXACT,
                                     .share = 1};
    quantity->quality = best;
    for (size_t k = 0; k < quantity->operand_count; k++) {
        ppl_quality_worsen(&quantity->quality, &quantity->operands[k]->quality);
        quantity->is_unstated |= quantity->operands[k]->is_unstated;
    }
    for (size_t i = 0; i < result->place_count; i++) {
        struct place *place = result->places[i];
        double inclusive[PAPI_MAX_INFO_TERMS], exclusive[PAPI_MAX_INFO_TERMS];
        papillon_quality_t quality = best;
        for (size_t k = 0; k < quantity->operand_count; k++) {
            const struct value *operand = place_value(place, quantity->operands[k]);
            papillon_quality_t own = value_quality(operand, quantity->operands[k]);
            ppl_quality_worsen(&quality, &own);
            inclusive[k] = (double)operand->amount;
            exclusive[k] = value_parts(operand)->exclusive;
        }
        if (quantity->least_ns > 0 &&
            !(place_value(place, result->busy)->amount > quantity->least_ns))
            quality.status = PAPILLON_ABSENT;
        place_put(place, quantity, ppl_formula_value(quantity->formula, inclusive), quality);
        if (place_value(place, quantity)->parts || result->kind == RESULT_OF_CODE)
            value_edit_parts(place_edit(place, quantity))->exclusive =
                ppl_formula_value(quantity->formula, exclusive);
    }
}
