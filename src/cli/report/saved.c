#include "cli/report/saved.h"

#include "cli/report/stated.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_QUANTITIES = 4096 };

struct reader {
    struct scanner scanner;
    struct result *result;
    char origin[16], view[16];
    struct place **by_id;
    size_t id_count;
};

bool saved_is_result(const struct mapping *mapping)
{
    struct scanner scanner;
    bool found = false;
    scanner_begin(&scanner, mapping);
    for (scanner_object(&scanner); !found && scanner_member(&scanner); scanner_skip(&scanner))
        found = scanner_key_is(&scanner, "format");
    free(scanner_end(&scanner));
    return found;
}

/* Where there is a @p whole command, each quantity comes with its value there. */
static void read_quantities(struct reader *reader, const char *at, enum role role,
                            struct place *whole)
{
    struct scanner *scanner = &reader->scanner;
    for (bool found = scanner_list_at(scanner, at); found && scanner_item(scanner);) {
        struct stated stated = {.value = NAN};
        const char *start = scanner->at, *estimate = NULL;
        if (role == ROLE_METRIC) {
            SCANNER_READ(scanner, {"estimate", MEMBER_LATER, &estimate, 0},
                         {"covers", MEMBER_TEXT, stated.scope, sizeof stated.scope});
            scanner_seek(scanner, start);
        }
        stated_read(scanner, &stated);
        bool is_clock = strcmp(stated.type, "clock") == 0;
        /* Only its quality shows a report's origin, unless it states that itself. */
        if (is_clock && !*reader->origin)
            PPL_SET_TEXT(reader->origin, stated.quality);
        struct quantity *quantity = stated_add(reader->result, is_clock ? ROLE_CLOCK : role,
                                               &stated, reader->origin, PAPI_MAX_INFO_TERMS);
        quantity->is_estimate = estimate;
        const struct quantity *first = result_find(reader->result, quantity->role, quantity->name);
        /* stat repeats a name that it could not look up, with no value. */
        bool is_uncounted =
            whole && isnan(stated.value) && isnan(place_value(whole, first)->amount);
        if (!stated.name)
            scanner_fail(scanner, "an event or a metric lacks its name");
        else if (first != quantity && is_uncounted)
            result_drop_last(reader->result);
        else if (first != quantity)
            scanner_fail(scanner, "it lists '%.100s' twice; remove one", stated.name);
        else if (quantity->index > MOST_QUANTITIES)
            scanner_fail(scanner, "it has more than %d events and metrics", MOST_QUANTITIES);
        else if (whole)
            place_put(whole, quantity, stated.value, quantity->quality);
        free(stated.name);
    }
}

/* Papillon 0.1 says in its notes what later releases have members for. */
static void read_notes(struct reader *reader, const char *at)
{
    struct scanner *scanner = &reader->scanner;
    struct conditions *conditions = &reader->result->conditions;
    for (bool found = scanner_list_at(scanner, at); found && scanner_item(scanner);) {
        const char *note = scanner_text(scanner);
        if (!*conditions->ended)
            sscanf(note, "the program was interrupted by %15s", conditions->ended);
        if (!*conditions->domain && strstr(note, "perf events count user mode only") == note)
            PPL_SET_TEXT(conditions->domain, ppl_domain_name(PAPI_DOM_USER));
        result_note(reader->result, cli_copy(note));
    }
}

static void read_values(struct reader *reader, const char *at, struct place *place, enum role role)
{
    struct scanner *scanner = &reader->scanner;
    if (!scanner_seek(scanner, at))
        return;
    for (scanner_object(scanner); scanner_member(scanner);) {
        struct quantity *quantity = result_find(reader->result, role, scanner->text);
        if (!quantity && role == ROLE_EVENT)
            quantity = result_find(reader->result, ROLE_CLOCK, scanner->text);
        double amount = NAN;
        char status[16] = "";
        const char *threads = NULL;
        if (role == ROLE_METRIC)
            amount = scanner_number(scanner);
        else
            SCANNER_READ(scanner, {"inclusive", MEMBER_NUMBER, &amount, 0},
                         {"threads", MEMBER_LATER, &threads, 0},
                         {"status", MEMBER_TEXT, status, sizeof status});
        if (!quantity)
            continue;
        papillon_quality_t quality = quantity->quality;
        quality.status = *status ? stated_status(status, PAPILLON_EXACT) : quality.status;
        place_put(place, quantity, amount, quality);
        const char *end = scanner->at;
        if (quantity->scope.kind != PAPILLON_THREAD && scanner_seek(scanner, threads)) {
            struct series *series = &value_edit_parts(place_edit(place, quantity))->threads;
            SCANNER_READ(scanner, {"max", MEMBER_NUMBER, &series->most, 0});
            scanner_seek(scanner, end);
        }
    }
}

static void read_region(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    const char *values = NULL, *derived = NULL;
    char *name = NULL;
    long long id = (long long)reader->id_count;
    double parent = NAN, unfinished = 0;
    SCANNER_READ(scanner, {"id", MEMBER_WHOLE, &id, 0}, {"parent", MEMBER_NUMBER, &parent, 0},
                 {"name", MEMBER_COPY, &name, 0}, {"unfinished", MEMBER_NUMBER, &unfinished, 0},
                 {"values", MEMBER_LATER, &values, 0}, {"derived", MEMBER_LATER, &derived, 0});
    const char *end = scanner->at;
    bool is_known = parent >= 0 && parent < (double)reader->id_count && parent == trunc(parent);
    struct place *outer = is_known ? reader->by_id[(size_t)parent] : NULL;
    /* Whoever has taken regions out has left gaps among the ids. */
    if (!name || id < (long long)reader->id_count || id >= RESULT_MAX_VALUES)
        scanner_fail(scanner, "region %lld lacks its name, or is out of order", id);
    else if (!outer && !isnan(parent))
        scanner_fail(scanner, "the parent of region %lld is not an earlier region", id);
    else if (reader->result->place_count * reader->result->quantity_count >
             8 * (size_t)RESULT_MAX_VALUES)
        scanner_fail(scanner, "it has more values than a report can");
    if (!scanner->error && name) {
        struct place *place = result_place(reader->result, outer, name);
        place->unfinished = unfinished;
        for (; reader->id_count <= (size_t)id; reader->id_count++) {
            reader->by_id = cli_grow(reader->by_id, reader->id_count, sizeof(struct place *));
            reader->by_id[reader->id_count] = reader->id_count == (size_t)id ? place : NULL;
        }
        read_values(reader, derived, place, ROLE_METRIC);
        read_values(reader, values, place, ROLE_EVENT);
        scanner_seek(scanner, end);
    }
    free(name);
}

/* The members of a result of stat, of a report, and of a report's run. */
struct members {
    long long format, processes, ranks, threads;
    double elapsed_ns;
    const char *runs, *notes, *events, *metrics, *derived, *regions;
};

static struct members read_members(struct reader *reader)
{
    struct members found = {.elapsed_ns = NAN}, *at = &found;
    struct conditions *conditions = &reader->result->conditions;
    SCANNER_READ(&reader->scanner, MEMBER_WHOLE_OF(at, format), MEMBER_WHOLE_OF(at, processes),
                 MEMBER_WHOLE_OF(at, ranks), MEMBER_WHOLE_OF(at, threads),
                 {"elapsed_ns", MEMBER_NUMBER, &found.elapsed_ns, 0}, MEMBER_LATER_OF(at, runs),
                 MEMBER_LATER_OF(at, notes), MEMBER_LATER_OF(at, events),
                 MEMBER_LATER_OF(at, metrics), MEMBER_LATER_OF(at, derived),
                 MEMBER_LATER_OF(at, regions), MEMBER_TEXT_OF(reader, origin),
                 MEMBER_TEXT_OF(reader, view), STATED_CONDITIONS(conditions));
    return found;
}

static void read_command(struct reader *reader, const struct members *members)
{
    struct place *whole = result_place(reader->result, NULL, "");
    read_quantities(reader, members->events, ROLE_EVENT, whole);
    if (!isnan(members->elapsed_ns))
        place_put(whole, result_add(reader->result, ROLE_CLOCK, "elapsed_ns", "ns"),
                  members->elapsed_ns, (papillon_quality_t){.share = 1});
    read_quantities(reader, members->metrics, ROLE_METRIC, whole);
    read_notes(reader, members->notes);
}

/* Reads the last, and gives their number. */
static size_t read_runs(struct reader *reader, const char *at)
{
    struct scanner *scanner = &reader->scanner;
    struct members run = {0};
    size_t count = 0;
    for (scanner_list_at(scanner, at); scanner_item(scanner); count++)
        run = read_members(reader);
    reader->result->kind = RESULT_OF_PATHS;
    reader->result->is_flat = strcmp(reader->view, "flat") == 0;
    reader->result->processes = (size_t)run.processes;
    reader->result->ranks = (size_t)run.ranks;
    reader->result->threads = (size_t)run.threads;
    read_quantities(reader, run.metrics, ROLE_EVENT, NULL);
    read_quantities(reader, run.derived, ROLE_METRIC, NULL);
    read_notes(reader, run.notes);
    for (bool found = scanner_list_at(scanner, run.regions); found && scanner_item(scanner);)
        read_region(reader);
    return count;
}

struct result *saved_read(const struct mapping *mapping, const char *path)
{
    struct reader reader = {.result = result_new(RESULT_OF_COMMAND)};
    struct scanner *scanner = &reader.scanner;
    reader.result->is_saved = true;
    scanner_begin(scanner, mapping);
    struct members members = read_members(&reader);
    scanner_expect_end(scanner, "more text follows the result");
    bool is_known = members.format == 1 && (members.events || members.runs);
    size_t runs = 1;
    if (is_known && members.events)
        read_command(&reader, &members);
    else if (is_known)
        runs = read_runs(&reader, members.runs);
    free(reader.by_id);
    char *error = scanner_end(scanner);
    if (error)
        cli_warn("%s: %s", path, error);
    else if (!is_known)
        cli_warn("%s: not a result of this version's stat or report", path);
    else if (runs != 1)
        cli_warn(SAVED_NOT_ONE_RUN, path, runs);
    else
        return reader.result;
    free(error);
    result_free(reader.result);
    return NULL;
}
