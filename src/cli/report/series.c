#include "cli/report/series.h"

#include "cli/report/series_sums.h"
#include "cli/report/stated.h"
#include "cli/results/intervals.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_QUANTITIES = 4096 };

struct reader {
    struct scanner scanner;
    struct result *result;
    char **texts; /* the command's words, NULL, and the labels: all that the result does not own */
    size_t text_count;
    struct series_sum *sums;
};

bool series_is_saved(const struct mapping *mapping)
{
    struct scanner scanner;
    bool found = false;
    scanner_begin(&scanner, mapping);
    /* A tool that sorts members puts it last, but any file with "threads" is long and no series. */
    for (scanner_object(&scanner); scanner_member(&scanner); scanner_skip(&scanner))
        if ((found = scanner_key_is(&scanner, "series")) || scanner_key_is(&scanner, "threads") ||
            scanner_key_is(&scanner, "profile"))
            break;
    free(scanner_end(&scanner));
    return found;
}

static char *keep(struct reader *reader, char *text)
{
    reader->texts = cli_grow(reader->texts, reader->text_count, sizeof *reader->texts);
    return reader->texts[reader->text_count++] = text;
}

static void read_notes(struct reader *reader, const char *at)
{
    struct scanner *scanner = &reader->scanner;
    for (bool found = scanner_list_at(scanner, at); found && scanner_item(scanner);)
        result_note(reader->result, cli_copy(scanner_text(scanner)));
}

/* ---- The heading ---- */

/* Only a total that the file lacks is computed, so an operand that it does not show costs little.
 */
static void read_formula(struct reader *reader, const char *at, const char *postfix,
                         struct quantity *quantity)
{
    struct scanner *scanner = &reader->scanner;
    const struct result *result = reader->result;
    bool has_all = true;
    for (bool found = scanner_list_at(scanner, at); found && scanner_item(scanner);) {
        const char *name = scanner_text(scanner);
        const struct quantity *operand = result_find(result, ROLE_EVENT, name);
        operand = operand ? operand : result_find(result, ROLE_CLOCK, name);
        has_all &= operand && operand != quantity && quantity->operand_count < PAPI_MAX_INFO_TERMS;
        if (has_all)
            quantity->operands[quantity->operand_count++] = operand;
    }
    struct ppl_formula formula;
    struct ppl_formula_flaw flaw;
    if (has_all &&
        ppl_formula_compile(&formula, PPL_POSTFIX, postfix, quantity->operand_count, &flaw))
        quantity->formula = memcpy(cli_allocate(1, sizeof formula), &formula, sizeof formula);
    else
        quantity->operand_count = 0;
}

static void read_column(struct reader *reader, enum role role)
{
    struct scanner *scanner = &reader->scanner;
    struct stated stated = {.quality = "exact", .status = "exact"};
    const char *start = scanner->at, *by_thread = NULL, *estimate = NULL, *operands = NULL;
    char *label = NULL, *error = NULL;
    SCANNER_READ(scanner, {"label", MEMBER_COPY, &label, 0}, {"error", MEMBER_COPY, &error, 0},
                 {"by_thread", MEMBER_LATER, &by_thread, 0},
                 {"estimate", MEMBER_LATER, &estimate, 0}, {"operands", MEMBER_LATER, &operands, 0},
                 {"covers", MEMBER_TEXT, stated.scope, sizeof stated.scope});
    scanner_seek(scanner, start);
    stated_read(scanner, &stated);
    if (!stated.name)
        scanner_fail(scanner, "an event or a metric lacks its name");
    else if (result_find(reader->result, role, stated.name))
        scanner_fail(scanner, "it lists '%.100s' twice; remove one", stated.name);
    else if (reader->result->quantity_count > MOST_QUANTITIES)
        scanner_fail(scanner, "it has more than %d events and metrics", MOST_QUANTITIES);
    struct quantity *quantity = stated_add(reader->result, role, &stated, "", 0);
    free(quantity->formula);
    quantity->formula = NULL;
    quantity->label = label ? keep(reader, label) : quantity->label;
    quantity->error = error;
    quantity->is_by_thread = by_thread;
    quantity->is_estimate = estimate;
    quantity->is_asked_for = role == ROLE_METRIC && *stated.scope;
    quantity->is_ratio = strcmp(stated.type, "ratio") == 0;
    const char *end = scanner->at;
    read_formula(reader, operands, stated.formula, quantity);
    scanner_seek(scanner, end);
    free(stated.name);
}

/* Gives where the intervals are. They come last, and may have no end. */
static const char *read_heading(struct reader *reader, const char *at)
{
    struct scanner *scanner = &reader->scanner;
    struct result *result = reader->result;
    struct {
        const char *command, *events, *metrics, *threads, *notes, *intervals;
        char origin[16], start[32];
    } found = {0}, *own = &found;
    const struct member_place members[] = {MEMBER_LATER_OF(own, command),
                                           MEMBER_LATER_OF(own, events),
                                           MEMBER_LATER_OF(own, metrics),
                                           MEMBER_LATER_OF(own, threads),
                                           MEMBER_LATER_OF(own, notes),
                                           MEMBER_TEXT_OF(own, origin),
                                           MEMBER_TEXT_OF(own, start),
                                           MEMBER_TEXT_OF(&result->conditions, machine),
                                           MEMBER_WHOLE_OF(result, interval_ns),
                                           {"target", MEMBER_COPY, &result->target, 0},
                                           {"notice", MEMBER_COPY, &result->notice, 0},
                                           {0}};
    scanner_seek(scanner, at);
    for (scanner_object(scanner); scanner_member(scanner);) {
        found.intervals = scanner_key_is(scanner, "intervals") ? scanner->at : found.intervals;
        if (found.intervals == scanner->at && found.notes)
            break;
        scanner_read_member(scanner, members);
    }
    if (!found.intervals || result->interval_ns <= 0)
        scanner_fail(scanner, "the series lacks its intervals, or their length");

    for (bool has = scanner_list_at(scanner, found.command); has && scanner_item(scanner);)
        keep(reader, cli_copy(scanner_text(scanner)));
    keep(reader, NULL);
    result->origin = stated_quality(&(struct stated){0}, found.origin).origin;
    result_add(result, ROLE_CLOCK, "elapsed_time", "ns")->label = "elapsed time";
    for (bool has = scanner_list_at(scanner, found.events); has && scanner_item(scanner);)
        read_column(reader, ROLE_EVENT);
    for (bool has = scanner_list_at(scanner, found.metrics); has && scanner_item(scanner);)
        read_column(reader, ROLE_METRIC);
    result->words = reader->texts;

    struct place *whole = result_place(result, NULL, "");
    whole->visits = 1;
    struct tm start = {0};
    const char *fraction = strptime(found.start, "%Y-%m-%dT%H:%M:%S.", &start);
    if (fraction)
        whole->time =
            (struct timespec){timegm(&start), labs(strtol(fraction, NULL, 10) % 1000) * 1000000};
    for (bool has = scanner_list_at(scanner, found.threads); has && scanner_item(scanner);)
        if (result_place(result, whole, scanner_text(scanner))->id * result->quantity_count >
            RESULT_MAX_VALUES)
            scanner_fail(scanner, "it has more values than a report can");
    read_notes(reader, found.notes);
    return found.intervals;
}

/* ---- Values ---- */

/* Of the object that comes next. Without a @p quantity it is one of the totals, and has a name. */
static void read_value(struct reader *reader, struct place *place, enum role role,
                       struct quantity *quantity)
{
    char status[16] = "", *name = NULL, *error = NULL;
    double amount = NAN, share = 1;
    const char *estimate = NULL;
    SCANNER_READ(&reader->scanner, {"value", MEMBER_NUMBER, &amount, 0},
                 {"status", MEMBER_TEXT, status, sizeof status},
                 {"share", MEMBER_NUMBER, &share, 0}, {"name", MEMBER_COPY, &name, 0},
                 {"error", MEMBER_COPY, &error, 0}, {"estimate", MEMBER_LATER, &estimate, 0});
    quantity = name ? result_find(reader->result, role, name) : quantity;
    if (quantity) {
        place_put(place, quantity, amount,
                  (papillon_quality_t){stated_status(status, PAPILLON_EXACT),
                                       quantity->quality.origin,
                                       share >= 0 && share < 1 ? share : 1, false});
        quantity->is_estimate |= estimate != NULL;
        if (error && !quantity->error)
            quantity->error = cli_copy(error);
    }
    free(name);
    free(error);
}

static void read_threads(struct reader *reader);

/* The members of an interval, of a thread or of the totals. False for any other. */
static bool read_values(struct reader *reader, struct place *place)
{
    struct scanner *scanner = &reader->scanner;
    bool are_events = scanner_key_is(scanner, "values") || scanner_key_is(scanner, "events");
    enum role role = are_events ? ROLE_EVENT : ROLE_METRIC;
    if (scanner_key_is(scanner, "values") || scanner_key_is(scanner, "derived")) {
        for (scanner_object(scanner); scanner_member(scanner);)
            read_value(reader, place, role, result_find(reader->result, role, scanner->text));
    } else if (are_events || scanner_key_is(scanner, "metrics")) {
        for (scanner_list(scanner); scanner_item(scanner);)
            read_value(reader, place, role, NULL);
    } else if (scanner_key_is(scanner, "by_thread") && !place->parent) {
        read_threads(reader);
    } else {
        return false;
    }
    return true;
}

/* They are in the order of the heading. */
static void read_threads(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    size_t id = 1;
    for (scanner_list(scanner); scanner_item(scanner); id++) {
        if (id == reader->result->place_count)
            scanner_fail(scanner, "it has more threads here than in its heading");
        for (scanner_object(scanner); scanner_member(scanner);)
            if (!read_values(reader, reader->result->places[id]))
                scanner_skip(scanner);
    }
}

/* The members of an interval, or those of the document; gives the elapsed time, or -1. */
static long long read_counts(struct reader *reader, const struct member_place *others)
{
    struct scanner *scanner = &reader->scanner;
    struct result *result = reader->result;
    long long elapsed = -1;
    intervals_clear(result, 0);
    while (scanner_member(scanner)) {
        if (scanner_key_is(scanner, "elapsed_ns"))
            elapsed = scanner_whole(scanner);
        else if (!read_values(reader, result->places[0]))
            scanner_read_member(scanner, others);
    }
    place_put(result->places[0], result->quantities[0], elapsed, (papillon_quality_t){.share = 1});
    return scanner->error ? -1 : elapsed;
}

static void print_intervals(struct reader *reader, const char *at, const struct format *format,
                            struct printer *printer)
{
    struct scanner *scanner = &reader->scanner;
    struct result *result = reader->result;
    for (scanner_list_at(scanner, at); scanner_item(scanner);) {
        long long end = -1;
        scanner_object(scanner);
        long long elapsed =
            read_counts(reader, (struct member_place[]){{"time_ns", MEMBER_WHOLE, &end, 0}, {0}});
        if (elapsed < 0 || end < result->interval_end_ns)
            scanner_fail(scanner, "an interval lacks its times, or is out of order");
        if (scanner->error)
            return;
        result->interval_end_ns = end;
        series_sums_add(&reader->sums, result);
        format->print_interval(printer, result);
    }
}

/* False if the file ends before them. */
static bool read_totals(struct reader *reader, const char *document)
{
    struct scanner *scanner = &reader->scanner;
    const char *notes = NULL;
    if (!scanner_seek(scanner, document))
        return false;
    scanner_object(scanner);
    long long elapsed =
        read_counts(reader, (struct member_place[]){STATED_CONDITIONS(&reader->result->conditions),
                                                    {"notes", MEMBER_LATER, &notes, 0},
                                                    {0}});
    scanner_expect_end(scanner, "more text follows the result");
    read_notes(reader, notes);
    return elapsed >= 0 && !scanner->error;
}

static void put_sums(struct reader *reader)
{
    struct result *result = reader->result;
    series_sums_put(reader->sums, result);
    PPL_SET_TEXT(result->conditions.ended, "cut short");
    result_note(result,
                cli_print("the series stops after %.3f s, as stat was killed or still runs; "
                          "the totals are those of its intervals",
                          (double)result->interval_end_ns / 1e9));
}

static void print_series(struct reader *reader, const struct format *format,
                         struct printer *printer)
{
    struct scanner *scanner = &reader->scanner;
    struct result *result = reader->result;
    const char *document = scanner->at;
    for (scanner_object(scanner); scanner_member(scanner) && !scanner_key_is(scanner, "series");)
        scanner_skip(scanner);
    const char *intervals = read_heading(reader, scanner->at);
    if (scanner->error)
        return;
    format->begin_intervals(printer, result);
    print_intervals(reader, intervals, format, printer);
    if (!read_totals(reader, document))
        put_sums(reader);
    if (scanner->error && scanner->at == scanner->end) {
        free(scanner->error);
        scanner->error = NULL;
    }
    if (scanner->error)
        return;
    format_print(format, printer, result);
    format_end(format, printer);
    if (format == &csv_format)
        format_warn(result);
}

char *series_print(const struct mapping *mapping, const struct format *format,
                   struct printer *printer)
{
    struct reader reader = {.result = result_new(RESULT_OF_COMMAND)};
    scanner_begin(&reader.scanner, mapping);
    print_series(&reader, format, printer);
    result_free(reader.result);
    while (reader.text_count)
        free(reader.texts[--reader.text_count]);
    free(reader.texts);
    free(reader.sums);
    return scanner_end(&reader.scanner);
}
