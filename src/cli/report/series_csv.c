#include "cli/report/series_csv.h"

#include "cli/report/series_sums.h"
#include "cli/report/stated.h"
#include "cli/results/intervals.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

enum column {
    NAME,
    VALUE,
    UNIT,
    SHARE,
    KIND,
    ORIGIN,
    ERROR,
    STATUS,
    SCOPE,
    TIME,
    THREAD,
    TYPE,
    LENGTH,
    COLUMNS
};

static const char *const headings[COLUMNS] = {"name",   "value", "unit",       "share", "kind",
                                              "origin", "error", "status",     "scope", "time",
                                              "thread", "type",  "interval_ms"};

enum { MOST_FIELDS = 64, MOST_QUANTITIES = 4096 };

struct reader {
    struct scanner scanner; /* for its place in the text, and its errors */
    char *fields[MOST_FIELDS];
    char separator; /* a spreadsheet may have saved it with another than the comma */
    size_t field_count, heading_count, positions[COLUMNS];
    bool has_rows; /* the interval that is being read has */
    struct result *result;
    struct series_sum *sums;
};

/* ---- Records ---- */

/* False at the end, and for a last line that stat has yet to finish. */
static bool read_record(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    if (!scanner_peek(scanner))
        return false;
    const char *end = memchr(scanner->at, '\n', (size_t)(scanner->end - scanner->at));
    scanner_raw_text(scanner, scanner->at, end ? end : scanner->end);
    if (!reader->separator)
        reader->separator = scanner->text[strcspn(scanner->text, ",;\t")];
    char *to = reader->fields[0] = scanner->text;
    reader->field_count = 1;
    bool is_quoted = false;
    for (const char *from = scanner->text; *from; from++) {
        if (*from == '"' && !(is_quoted && from[1] == '"')) {
            is_quoted = !is_quoted;
        } else if (*from == reader->separator && !is_quoted && reader->field_count < MOST_FIELDS) {
            *to++ = '\0';
            reader->fields[reader->field_count++] = to;
        } else {
            from += *from == '"';
            *to++ = *from;
        }
    }
    *to = '\0';
    for (size_t i = 0; i < reader->field_count; i++)
        reader->fields[i] = cli_trim(reader->fields[i]);
    return end || reader->field_count >= reader->heading_count;
}

/* Passes over empty records. */
static bool read_row(struct reader *reader)
{
    while (read_record(reader))
        for (size_t i = 0; i < reader->field_count; i++)
            if (*reader->fields[i])
                return true;
    return false;
}

static bool read_headings(struct reader *reader)
{
    bool has_all = read_row(reader);
    reader->heading_count = reader->field_count;
    for (size_t i = 0; has_all && i < COLUMNS; i++) {
        size_t *at = &reader->positions[i];
        while (*at < reader->field_count && strcasecmp(reader->fields[*at], headings[i]) != 0)
            ++*at;
        has_all = *at < reader->field_count;
    }
    return has_all;
}

static const char *field(const struct reader *reader, enum column column)
{
    size_t at = reader->positions[column];
    return at < reader->field_count ? reader->fields[at] : "";
}

/* NAN if it is empty. */
static double number(struct reader *reader, enum column column)
{
    char *end;
    double value = strtod(field(reader, column), &end);
    if (*end || !(fabs(value) < 1e100))
        scanner_fail(&reader->scanner, "'%.40s' is not a number", field(reader, column));
    return *field(reader, column) ? value : NAN;
}

static long long nanoseconds(struct reader *reader, enum column column, double unit)
{
    double ns = number(reader, column) * unit;
    if (ns >= 0 && ns < 1e18)
        return llround(ns);
    scanner_fail(&reader->scanner, "the column %s lacks a time; 'stat -I' gives it one",
                 headings[column]);
    return 0;
}

bool series_csv_is_saved(const struct mapping *mapping)
{
    struct reader reader = {0};
    scanner_begin(&reader.scanner, mapping);
    bool is_saved = scanner_peek(&reader.scanner) != '{' && read_headings(&reader);
    free(scanner_end(&reader.scanner));
    return is_saved;
}

/* ---- Intervals ---- */

static enum role role_of(const struct reader *reader)
{
    if (strcmp(field(reader, KIND), "event") == 0)
        return ROLE_EVENT;
    return strcmp(field(reader, NAME), "elapsed_time") ? ROLE_METRIC : ROLE_CLOCK;
}

static void add_quantity(struct reader *reader)
{
    struct stated stated = {(char *)field(reader, NAME), .quality = "exact", .status = "exact"};
    PPL_SET_TEXT(stated.unit, field(reader, UNIT));
    PPL_SET_TEXT(stated.type, field(reader, TYPE));
    PPL_SET_TEXT(stated.scope, field(reader, SCOPE));
    struct result *result = reader->result;
    struct quantity *quantity =
        stated_add(result, role_of(reader), &stated, field(reader, ORIGIN), 0);
    quantity->is_ratio = strcmp(stated.type, "ratio") == 0;
    quantity->is_by_thread = *field(reader, THREAD);
    quantity->is_asked_for = quantity->role == ROLE_METRIC && *stated.scope;
    quantity->error = *field(reader, ERROR) ? cli_copy(field(reader, ERROR)) : NULL;
    if (quantity->quality.origin != PAPILLON_MEASURED)
        result->origin = quantity->quality.origin;
}

/* The first interval shows the quantities and the threads. The elapsed time is the last row of
 * each. */
static void read_layout(struct reader *reader)
{
    struct result *result = reader->result;
    result_add(result, ROLE_CLOCK, "elapsed_time", "ns")->label = "elapsed time";
    struct place *whole = result_place(result, NULL, "");
    whole->visits = 1;
    while (read_row(reader) && role_of(reader) != ROLE_CLOCK) {
        result->interval_ns = nanoseconds(reader, LENGTH, 1e6);
        if (!result_find(result, role_of(reader), field(reader, NAME)))
            add_quantity(reader);
        if (*field(reader, THREAD))
            result_place(result, whole, field(reader, THREAD));
        if (result->quantity_count > MOST_QUANTITIES ||
            result->place_count * result->quantity_count > RESULT_MAX_VALUES)
            scanner_fail(&reader->scanner, "it has more values than a report can");
    }
    if (!result->interval_ns && !reader->scanner.error)
        reader->scanner.error = cli_copy("it has no interval yet");
    if (result->origin != PAPILLON_MEASURED)
        result->notice = cli_copy("simulated machine: these values are not measurements");
}

/* The file has no row for the sum of its threads. */
static void add_up_threads(struct result *result)
{
    EACH_QUANTITY (event, result) {
        if (!event->is_by_thread || !quantity_adds_up(event))
            continue;
        long double sum = 0;
        for (size_t i = 1; i < result->place_count; i++)
            sum += place_value(result->places[i], event)->amount;
        place_put(result->places[0], event, sum, event->quality);
    }
}

/* True if it was the last of its interval. */
static bool read_value(struct reader *reader)
{
    struct result *result = reader->result;
    size_t known = result->place_count;
    struct place *place = result->places[0];
    if (*field(reader, THREAD))
        place = result_place(result, place, field(reader, THREAD));
    struct quantity *quantity = result_find(result, role_of(reader), field(reader, NAME));
    if (!quantity || result->place_count > known) {
        scanner_fail(&reader->scanner, "the first interval lacks this event or thread");
        return false;
    }
    double share = number(reader, SHARE);
    place_put(place, quantity, number(reader, VALUE),
              (papillon_quality_t){stated_status(field(reader, STATUS), PAPILLON_EXACT),
                                   quantity->quality.origin, share >= 0 && share < 1 ? share : 1,
                                   false});
    long long end = nanoseconds(reader, TIME, 1e9);
    if (reader->has_rows ? end != result->interval_end_ns : end < result->interval_end_ns)
        scanner_fail(&reader->scanner,
                     "its rows are out of order, or an interval lacks its elapsed_time");
    result->interval_end_ns = end;
    reader->has_rows = quantity->role != ROLE_CLOCK;
    return !reader->has_rows && !reader->scanner.error;
}

static void print_intervals(struct reader *reader, const struct format *format,
                            struct printer *printer)
{
    struct result *result = reader->result;
    long long end = 0;
    format->begin_intervals(printer, result);
    for (intervals_clear(result, 0); read_row(reader);) {
        if (!read_value(reader))
            continue;
        add_up_threads(result);
        series_sums_add(&reader->sums, result);
        format->print_interval(printer, result);
        end = result->interval_end_ns;
        intervals_clear(result, 0);
    }
    if (reader->scanner.error)
        return;
    result->interval_end_ns = end;
    series_sums_put(reader->sums, result);
    result_note(result, cli_copy("CSV has no totals, so those of counts are sums and the others "
                                 "are absent; JSON has all"));
}

char *series_csv_print(const struct mapping *mapping, const char *path, const struct format *format,
                       struct printer *printer)
{
    struct reader reader = {.result = result_new(RESULT_OF_COMMAND)};
    struct scanner *scanner = &reader.scanner;
    reader.result->words = (char *[]){NULL};
    reader.result->target = cli_copy(path);
    scanner_begin(scanner, mapping);
    read_headings(&reader);
    const char *first = scanner->at;
    read_layout(&reader);
    if (scanner_seek(scanner, first))
        print_intervals(&reader, format, printer);
    if (!scanner->error) {
        format_print(format, printer, reader.result);
        format_end(format, printer);
    }
    result_free(reader.result);
    free(reader.sums);
    return scanner_end(scanner);
}
