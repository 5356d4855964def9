/* Results as CSV: a record for each place and quantity. New columns go at the end. */
#include "cli/results/formats.h"
#include "cli/results/intervals.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

#define NUMBER(number) cli_plain(number).text
#define RECORD(out, ...)                            \
    cli_csv_row(out, (const char *[]){__VA_ARGS__}, \
                sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

static bool has_parts(const struct result *result)
{
    return result->interval_ns || result->place_count > 1;
}

static void begin_command(struct printer *printer, const struct result *result)
{
    fprintf(printer->out,
            "name,value,unit,quality,share,stddev,min,max,kind,origin,error,status,scope%s\n",
            has_parts(result) ? ",time,thread,type,interval_ms" : "");
}

static void print_count(FILE *out, const struct result *result, const struct place *place,
                        const struct quantity *quantity)
{
    enum { FIELDS_OF_ALL = 13 };
    const struct value *value = place_value(place, quantity);
    const struct series *runs = &value_parts(value)->visits;
    struct summary spread = series_summary(runs->count > 1 ? runs : &(struct series){0});
    bool is_event = quantity->role == ROLE_EVENT;
    double own_share = value->status == PAPILLON_EXACT ? 1 : NAN;
    const struct cli_number numbers[] = {
        cli_plain(value->amount),
        cli_plain(place->parent ? own_share : quantity->quality.share),
        cli_plain(spread.deviation),
        cli_plain(spread.least),
        cli_plain(spread.most),
        cli_plain(result->interval_end_ns / 1e9L),
        cli_plain(result->interval_ns ? result->interval_ns / 1e6L : NAN)};
    const char *const fields[] = {quantity->name,
                                  numbers[0].text,
                                  quantity->unit,
                                  quality_word(value, quantity),
                                  numbers[1].text,
                                  numbers[2].text,
                                  numbers[3].text,
                                  numbers[4].text,
                                  is_event ? "event" : "metric",
                                  ppl_origin_names[quantity->quality.origin],
                                  quantity->error ? quantity->error : "",
                                  ppl_status_names[value->status],
                                  is_event || quantity_is_shared_metric(quantity)
                                      ? ppl_scope_names[quantity->scope.kind]
                                      : "",
                                  numbers[5].text,
                                  place->name,
                                  intervals_type(quantity),
                                  numbers[6].text};
    cli_csv_row(out, fields, has_parts(result) ? CLI_COUNT_OF(fields) : FIELDS_OF_ALL);
}

static void print_counts(struct printer *printer, const struct result *result)
{
    for (size_t i = 0; i < result->place_count * result->quantity_count; i++) {
        const struct place *place = format_place_in_turn(result, i / result->quantity_count);
        if (intervals_have_part(place, format_in_turn(result, i)))
            print_count(printer->out, result, place, format_in_turn(result, i));
    }
}

/* No row is the sum of others, so that a column can be added up. */
static void print_command(struct printer *printer, const struct result *result)
{
    if (result->interval_ns)
        return;
    begin_command(printer, result);
    print_counts(printer, result);
}

static void print_path_record(FILE *out, const struct result *result, const struct place *place,
                              const char *path, const struct quantity *quantity)
{
    const struct value *value = place_value(place, quantity);
    const struct parts *parts = value_parts(value);
    struct summary visits = series_summary(&parts->visits),
                   threads = series_summary(&parts->threads),
                   ranks = series_summary(&parts->processes);
    bool is_metric = quantity->role == ROLE_METRIC;
    RECORD(out, result->run, path, place->name, quantity->name, quantity->unit,
           quality_word(value, quantity), NUMBER(place->id),
           place->parent ? NUMBER(place->parent->id) : "", NUMBER(place->visits),
           NUMBER(place->unfinished), NUMBER(value->amount), NUMBER(parts->exclusive),
           NUMBER(visits.least), NUMBER(visits.most), is_metric ? "" : NUMBER(parts->threads.count),
           NUMBER(threads.least), NUMBER(threads.mean), NUMBER(threads.most),
           NUMBER(threads.imbalance), is_metric ? "" : NUMBER(parts->processes.count),
           NUMBER(ranks.least), NUMBER(ranks.mean), NUMBER(ranks.most), NUMBER(ranks.imbalance),
           quantity->is_unstated ? "" : ppl_status_names[value->status],
           quantity->is_unstated ? "" : ppl_origin_names[quantity->quality.origin],
           is_metric && !quantity_is_shared_metric(quantity)
               ? ""
               : ppl_scope_names[quantity->scope.kind]);
}

static void print_paths(struct printer *printer, const struct result *result)
{
    if (!printer->printed)
        fputs("run,path,region,metric,unit,quality,id,parent,visits,unfinished,inclusive,exclusive,"
              "visit_min,visit_max,threads,thread_min,thread_mean,thread_max,thread_imbalance,"
              "ranks,rank_min,rank_mean,rank_max,rank_imbalance,status,origin,scope\n",
              printer->out);
    for (size_t i = 0; i < result->place_count; i++) {
        char *path = place_path(result->places[i]);
        EACH_QUANTITY (quantity, result)
            if (quantity->role != ROLE_OPERAND)
                print_path_record(printer->out, result, result->places[i], path, quantity);
        free(path);
    }
    format_warn(result);
}

static void print_site_record(FILE *out, const struct result *result, const struct place *place,
                              const struct quantity *quantity)
{
    const struct site *site = format_site(place);
    const struct value *value = place_value(place, quantity);
    double self = value_parts(value)->exclusive;
    long double total =
        quantity->role == ROLE_EVENT ? place_value(result->places[0], quantity)->amount : NAN;
    RECORD(out, place->site ? view_by_names[result->by - BY_FUNCTION] : "total", NUMBER(place->id),
           place->parent ? NUMBER(place->parent->id) : "", site->function, site->module, site->file,
           site->line ? NUMBER(site->line) : "", site->is_inlined ? "yes" : "", quantity->name,
           quantity->unit, NUMBER(self), NUMBER(value->amount), NUMBER(100 * self / total),
           NUMBER(100 * value->amount / total), quality_word(value, quantity),
           ppl_status_names[value->status], ppl_origin_names[quantity->quality.origin],
           result->is_sampled && !place->site && quantity->role == ROLE_EVENT
               ? NUMBER(quantity->sampling.samples)
               : "");
}

static void print_code(struct printer *printer, const struct result *result)
{
    fputs("view,id,parent,function,module,file,line,inlined,metric,unit,self,inclusive,self_share,"
          "inclusive_share,quality,status,origin,samples\n",
          printer->out);
    for (size_t i = 0; i < result->place_count; i++)
        EACH_QUANTITY (quantity, result)
            print_site_record(printer->out, result, result->places[i], quantity);
    format_warn(result);
}

/* The last columns are for meters alone, so that POWER9's records stay as they were. */
static void print_sensors(struct printer *printer, const struct result *result)
{
    enum { FIELDS_OF_ALL = 9 };
    const struct place *moment = format_latest(result);
    bool has_meters = format_has_meters(result);
    if (!printer->printed)
        fprintf(printer->out,
                "time,origin,occ,sensor,value,unit,quality,energy_joules,energy_quality%s\n",
                has_meters ? ",component,total,total_unit,part_of,description" : "");
    const struct cli_number time = cli_timestamp(moment->time);
    EACH_QUANTITY (sensor, result) {
        if (!format_shows_sensor(printer, result, sensor))
            continue;
        const struct value *value = place_value(moment, sensor);
        const struct cli_number numbers[] = {
            cli_plain(has_meters ? NAN : (long double)sensor->occ), cli_plain(value->amount),
            cli_plain(format_energy(result, sensor)), cli_plain(format_total(result, sensor))};
        const char *const fields[] = {time.text,
                                      ppl_origin_names[result->origin],
                                      numbers[0].text,
                                      sensor->name,
                                      numbers[1].text,
                                      sensor->unit,
                                      quality_word(value, sensor),
                                      numbers[2].text,
                                      format_energy_quality(result, sensor),
                                      sensor->component,
                                      numbers[3].text,
                                      sensor->total ? sensor->total->unit : "",
                                      sensor->part_of ? sensor->part_of : "",
                                      sensor->description};
        cli_csv_row(printer->out, fields, has_meters ? CLI_COUNT_OF(fields) : FIELDS_OF_ALL);
    }
}

static void print_changes(FILE *out, const struct comparison *comparison)
{
    enum { FIELDS_OF_ALL = 8 };
    bool is_code = comparison->results[OLD]->kind == RESULT_OF_CODE;
    fprintf(out, "path,metric,unit,old,new,change,quality,verdict%s\n",
            is_code ? ",view,function,file,old_line,new_line,change_of_total" : "");
    for (struct change change = {0}; comparison_next(comparison, &change);) {
        char *path = place_path(change.place);
        const struct site *site = format_site(change.place);
        const struct cli_number numbers[] = {
            cli_plain(change.amounts[OLD]), cli_plain(change.amounts[NEW]),
            cli_plain(change.percent),      cli_plain(change.lines[OLD]),
            cli_plain(change.lines[NEW]),   cli_plain(change.percent_of_total)};
        const char *const fields[] = {path,
                                      change.quantity->name,
                                      change.quantity->unit,
                                      numbers[0].text,
                                      numbers[1].text,
                                      numbers[2].text,
                                      change.quality,
                                      change.verdict,
                                      change.view,
                                      site->function,
                                      site->file,
                                      numbers[3].text,
                                      numbers[4].text,
                                      numbers[5].text};
        cli_csv_row(out, fields, is_code ? CLI_COUNT_OF(fields) : FIELDS_OF_ALL);
        free(path);
    }
}

const struct format csv_format = {.print = {print_command, print_paths, print_sensors, print_code},
                                  .print_changes = print_changes,
                                  .begin_intervals = begin_command,
                                  .print_interval = print_counts};
