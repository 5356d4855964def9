/* Reads what was measured and counted. The verdicts in the file are drawn anew. */
#include "cli/report/scanner.h"
#include "cli/roofline/formats.h"

#include <math.h>
#include <stdlib.h>

/* Limits that no machine comes near, within which all arithmetic stays finite. */
static const double largest = 1e24, most_threads = 1e6;

bool roofline_is_saved(const char *path)
{
    struct mapping mapping;
    struct scanner scanner;
    bool found = false;
    mapping_open(&mapping, path);
    scanner_begin(&scanner, &mapping);
    /* Other files may be long, and have one of the last three ahead of their bulk. */
    for (scanner_object(&scanner); scanner_member(&scanner); scanner_skip(&scanner))
        if ((found =
                 scanner_key_is(&scanner, "roofline") || scanner_key_is(&scanner, "ceilings")) ||
            scanner_key_is(&scanner, "profile") || scanner_key_is(&scanner, "threads") ||
            scanner_key_is(&scanner, "runs"))
            break;
    free(scanner_end(&scanner));
    mapping_close(&mapping);
    return found;
}

static void check(struct scanner *scanner, const char *key, double number, double least,
                  double most)
{
    if (isnan(number))
        scanner_fail(scanner, "a number for \"%s\" is missing", key);
    else if (number < least || number > most)
        scanner_fail(scanner, "%g is out of range for \"%s\"", number, key);
}

/* Reads an object with some of the @p names, which end in NULL. The others get NAN. */
static void read_numbers(struct scanner *scanner, const char *const *names, double *numbers)
{
    struct member_place places[LEVELS + 1] = {{0}};
    for (size_t i = 0; names[i]; i++) {
        numbers[i] = NAN;
        places[i] = (struct member_place){names[i], MEMBER_NUMBER, &numbers[i], 0};
    }
    scanner_read(scanner, places);
}

/* False, with an error, if the member was not there. */
static bool seek(struct scanner *scanner, const char *key, const char *at)
{
    if (!at)
        scanner_fail(scanner, "\"%s\" is missing", key);
    return scanner_seek(scanner, at);
}

static void read_flops(struct scanner *scanner, const char *key, const char *at, bool may_be_0,
                       double flops[CEILINGS_WIDTHS][CEILINGS_PRECISIONS])
{
    const char *widths[CEILINGS_WIDTHS] = {NULL};
    if (seek(scanner, key, at))
        SCANNER_READ(scanner, {width_names[0], MEMBER_LATER, &widths[0], 0},
                     {width_names[1], MEMBER_LATER, &widths[1], 0});
    for (int width = 0; width < CEILINGS_WIDTHS; width++) {
        if (!seek(scanner, width_names[width], widths[width]))
            return;
        read_numbers(scanner, precision_names, flops[width]);
        for (int precision = 0; precision < CEILINGS_PRECISIONS; precision++)
            if (!may_be_0 || flops[width][precision] != 0)
                check(scanner, key, flops[width][precision], 1e-3, largest);
    }
}

/* Only memory is known everywhere. */
static void read_bytes(struct scanner *scanner, const char *key, const char *at, bool may_be_0,
                       double bytes[LEVELS])
{
    if (!seek(scanner, key, at))
        return;
    read_numbers(scanner, level_names, bytes);
    for (enum level level = 0; level < LEVELS; level++)
        if ((level == LEVEL_MEMORY || !isnan(bytes[level])) && (!may_be_0 || bytes[level] != 0))
            check(scanner, level_names[level], bytes[level], 1e-3, largest);
}

static void read_team(struct scanner *scanner, struct roofline *roofline)
{
    struct {
        long long threads;
        char instructions[64];
        const char *flops_per_second, *bytes_per_second, *notes;
    } found = {0}, *at = &found;
    SCANNER_READ(scanner, MEMBER_WHOLE_OF(at, threads), MEMBER_TEXT_OF(at, instructions),
                 MEMBER_LATER_OF(at, flops_per_second), MEMBER_LATER_OF(at, bytes_per_second),
                 MEMBER_LATER_OF(at, notes));
    const char *end = scanner->at;
    check(scanner, "threads", (double)found.threads, 1, most_threads);
    struct ceilings team = {.threads = (int)found.threads,
                            .instructions = roofline_keep(roofline, found.instructions)};
    double bytes[LEVELS] = {0};
    read_flops(scanner, "flops_per_second", found.flops_per_second, false, team.flops_per_second);
    read_bytes(scanner, "bytes_per_second", found.bytes_per_second, false, bytes);
    for (enum level level = 0; level < LEVELS; level++)
        if (bytes[level] > 0)
            team.levels[team.level_count++] =
                (struct ceilings_level){level_names[level], .bytes_per_second = bytes[level]};
    for (bool has = scanner_list_at(scanner, found.notes); has && scanner_item(scanner);) {
        const char *note = scanner_text(scanner);
        if (team.note_count < CEILINGS_MAX_NOTES)
            team.notes[team.note_count++] = roofline_keep(roofline, note);
    }
    scanner_seek(scanner, end);
    if (!roofline_add_team(roofline, &team))
        scanner_fail(scanner,
                     "it has ceilings for %d threads twice, or for over %d numbers of them",
                     team.threads, ROOFLINE_MOST_TEAMS);
}

static void read_row(struct scanner *scanner, struct roofline_row *row)
{
    const char *flops = NULL, *bytes = NULL;
    row->cpu_ns = row->threads = NAN;
    SCANNER_READ(
        scanner, {"name", MEMBER_COPY, &row->name, 0}, {"module", MEMBER_COPY, &row->module, 0},
        {"no_verdict", MEMBER_COPY, &row->doubt, 0}, {"cpu_ns", MEMBER_NUMBER, &row->cpu_ns, 0},
        {"threads", MEMBER_NUMBER, &row->threads, 0}, {"flops", MEMBER_LATER, &flops, 0},
        {"bytes", MEMBER_LATER, &bytes, 0});
    const char *end = scanner->at;
    if (!row->name)
        scanner_fail(scanner, "a row lacks its name");
    row->module = row->module ? row->module : cli_copy("");
    check(scanner, "cpu_ns", row->cpu_ns, 1, largest);
    check(scanner, "threads", row->threads, 1, most_threads);
    if (row->doubt && !flops) {
        row->work = unknown_work;
    } else {
        read_flops(scanner, "flops", flops, true, row->work.flops);
        read_bytes(scanner, "bytes", bytes, true, row->work.bytes);
    }
    scanner_seek(scanner, end);
}

struct members {
    long long format;
    char roofline[16], by[16], widths[16];
    const char *origins, *notes, *ceilings, *rows;
};

static void read_head(struct scanner *scanner, struct roofline *roofline, struct members *at)
{
    struct result *run = roofline->run;
    SCANNER_READ(
        scanner, MEMBER_WHOLE_OF(at, format), MEMBER_TEXT_OF(at, roofline), MEMBER_TEXT_OF(at, by),
        MEMBER_TEXT_OF(at, widths), MEMBER_TEXT_OF(&run->conditions, machine),
        {"command", MEMBER_COPY, &run->command, 0}, {"cpu_ns", MEMBER_NUMBER, &roofline->cpu_ns, 0},
        MEMBER_LATER_OF(at, notes), MEMBER_LATER_OF(at, ceilings), MEMBER_LATER_OF(at, rows),
        MEMBER_LATER_OF(at, origins));
    scanner_expect_end(scanner, "more text follows the roofline");
    run->command = run->command ? run->command : cli_copy("");
    roofline->lacks_widths = !strcmp(at->widths, "unknown");
    roofline->is_of_regions = !strcmp(at->by, "region");
    while (method_names[roofline->method] &&
           strcmp(method_names[roofline->method], at->roofline) != 0)
        roofline->method++;
    if (!isnan(roofline->cpu_ns))
        check(scanner, "cpu_ns", roofline->cpu_ns, 1, largest);
    if (scanner->error)
        return;
    if (!*at->roofline)
        scanner->error = cli_copy("not a roofline; 'papillon roofline' saves one");
    else if (at->format != 1)
        scanner->error = cli_print("a roofline of format %lld; this version reads 1", at->format);
    else if (!method_names[roofline->method])
        scanner->error = cli_print("a roofline by the unknown method '%s'", at->roofline);
}

static void read_all(struct scanner *scanner, struct roofline *roofline)
{
    struct members members = {0};
    char ceilings[16] = "", memory[16] = "";
    read_head(scanner, roofline, &members);
    if (scanner_seek(scanner, members.origins))
        SCANNER_READ(scanner, {"ceilings", MEMBER_TEXT, ceilings, sizeof ceilings},
                     {"memory_bytes", MEMBER_TEXT, memory, sizeof memory});
    roofline->has_measured_memory = !strcmp(memory, "measured");
    roofline->has_saved_teams = !strcmp(ceilings, "file");
    for (bool has = scanner_list_at(scanner, members.notes); has && scanner_item(scanner);)
        result_note(roofline->run, cli_copy(scanner_text(scanner)));
    for (bool has = scanner_list_at(scanner, members.ceilings); has && scanner_item(scanner);)
        read_team(scanner, roofline);
    if (!roofline->team_count && !scanner->error)
        scanner->error = cli_copy("the roofline has no ceilings");
    for (bool has = scanner_list_at(scanner, members.rows); has && scanner_item(scanner);) {
        if (roofline->row_count == ROOFLINE_MOST_ROWS)
            scanner_fail(scanner, "it has more than %d rows", ROOFLINE_MOST_ROWS);
        else
            read_row(scanner, &roofline->rows[roofline->row_count++]);
    }
    if (roofline->row_count && roofline->method == METHOD_NONE)
        scanner_fail(scanner, "it has rows, and does not say how they were taken");
}

struct roofline *roofline_read(const struct mapping *mapping, char **error)
{
    struct roofline *roofline = roofline_new();
    struct scanner scanner;
    scanner_begin(&scanner, mapping);
    read_all(&scanner, roofline);
    if (!(*error = scanner_end(&scanner)))
        return roofline;
    roofline_free(roofline);
    return NULL;
}

struct roofline *roofline_load(const char *path)
{
    struct mapping mapping;
    char *error;
    const char *problem = mapping_open(&mapping, path);
    struct roofline *roofline = roofline_read(&mapping, &error);
    mapping_close(&mapping);
    if (!roofline)
        cli_warn("%s: %s", path, problem ? problem : error);
    free(error);
    return roofline;
}
